from kanrengo.cli.output import MOST_WRAPPED_ROWS, print_rows


def test_a_long_table_has_an_aligned_line_for_each_row(capsys):
    rows = [{"term": "野球", "n": 1 / 3, "note": "a\nb\x1b"}, {"term": "x", "n": 12, "note": None}]
    print_rows(rows * MOST_WRAPPED_ROWS, "table")
    header, *lines = capsys.readouterr().out.splitlines()
    assert header == "term       n   note"
    assert lines == ["野球   0.333   a b", "x         12"] * MOST_WRAPPED_ROWS
