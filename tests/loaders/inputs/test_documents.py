import gzip
import io
import subprocess
import sys
import zipfile

import pytest

from kanrengo.errors import InputError
from kanrengo.loaders.inputs.documents import read_documents


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


def blocks(path):
    [document] = read_documents([path])
    assert document.extracted
    return document.text.split("\n\n")


def word_file(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f'<document xmlns="{namespace}"><body>{body}</body></document>')
    return out.getvalue()


def test_plain_text_is_kept_as_given(write):
    path = write("a.txt", "\ufeff 鉄  と\r\n銅\x00 ")
    [document] = read_documents([path])
    assert (document.name, document.text, document.identity) == ("a.txt", " 鉄  と\r\n銅\x00 ", str(path))
    assert not document.extracted


def test_a_folder_is_read_in_order_past_its_bad_files(write, tmp_path):
    for name in ("b.txt", "a.txt", "in/a.txt", ".hidden", ".git/config", "~$b.docx"):
        write(name, "鉄")
    write("ab.png", bytes(range(256)))
    errors = []
    documents = list(read_documents([tmp_path, tmp_path / "gone.txt"], on_error=errors.append))
    assert [document.name for document in documents] == ["a.txt", "b.txt", "in/a.txt"]
    assert "ab.png is binary" in str(errors[0]) and "gone.txt does not exist" in str(errors[1])


def test_files_of_one_name_are_told_apart(write):
    paths = [write("x/a.txt", "鉄"), write("y/a.txt", "銅")]
    assert [document.name for document in read_documents(paths)] == [str(path) for path in paths]


def test_json_lines_are_named_by_title_or_id_or_row(write):
    path = write(
        "a.jsonl.gz",
        gzip.compress(b'{"text":" a ","title":"T","id":7}\n{"text":"b","id":"x"}\n{"text":null}'),
    )
    assert [(each.name, each.text, each.identity) for each in read_documents([path])] == [
        ("T", " a ", f"{path}, id 7"),
        ("x", "b", f"{path}, id x"),
        ("a.jsonl.gz, row 3", "", f"{path}, row 3"),
    ]


def test_rows_carry_their_id_and_kept_columns(write):
    path = write("a.csv", "No,Subject,Body,Date\n007,件名,本文,2024-03-01\n")
    [document] = read_documents([path], columns=["subject", "body"], id_column="no", keep=["date"])
    assert (document.name, document.id, document.identity) == ("007", "007", "007")
    assert (document.text, document.kept) == ("件名\n\n本文", {"date": "2024-03-01"})


def test_repeated_and_empty_ids_are_skipped(write):
    paths = [write("a.csv", "no,text\n1,a\n,b\n"), write("b.csv", "no,text\n2,c\n1,d\n")]
    errors = []
    assert [each.text for each in read_documents(paths, id_column="no", on_error=errors.append)] == ["a", "c"]
    assert "a.csv, row 3: its no is empty" in str(errors[0])
    assert str(errors[1]) == f"{paths[1]}, row 3: the id '1' is repeated. It is also in {paths[0]}, row 2."


def test_a_missing_column_names_the_choices(write):
    with pytest.raises(InputError, match=r"no column 'text'\. Its columns are: 'body'"):
        list(read_documents([write("a.csv", "body\n鉄\n")]))


@pytest.mark.parametrize(
    ("given", "columns", "texts"),
    [
        ("鉄\r\n銅", [], ["鉄\r\n銅"]),
        ('{"text": "鉄"}\n{"text": "銅"}\n', [], ["鉄", "銅"]),
        ("no,body\n1,鉄\n", ["body"], ["鉄"]),
        ("<!DOCTYPE html><p>鉄</p>", [], ["鉄"]),
    ],
)
def test_standard_input(monkeypatch, given, columns, texts):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
    assert [document.text for document in read_documents(["-"], columns=columns)] == texts


def test_html_gives_its_main_text(write):
    page = """<html><head><meta charset="shift_jis"><title>題</title><style>p {}</style></head>
    <body class="has-sidebar"><header>金属新聞</header><nav>ホーム</nav>
    <div><ul><li><a href="/a">政治</a><li><a href="/b">経済</a></ul></div>
    <div class="with-sidebar"><h1>溶解</h1>
    <p><ruby>坩堝<rp>(</rp><rt>るつぼ</rt><rp>)</rp></ruby>で溶かす。
    <p>鉄は
    <b>硬い</b>。<sup><a href="#n">[1]</a></sup><span hidden>隠</span>10<sup>2</sup> MPa &amp; 銅
    <script>x()</script><ul><li>一<li>二</ul></div>
    <div id="sidebar">広告です</div><footer>著作権</footer></body></html>"""
    expected = ["溶解", "坩堝で溶かす。", "鉄は硬い。10² MPa & 銅", "一", "二"]
    assert blocks(write("a.html", page.encode("cp932"))) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<div>Sign up today</div><main><p>Iron is hard.</p></main>", ["Iron is hard."]),
        ("<p>Hello</p><article><header><h1>Iron</h1></header>It is hard.</article>", ["Iron", "It is hard."]),
        (
            "<article>Iron is hard.</article><article>Tin is soft.</article>",
            ["Iron is hard.", "Tin is soft."],
        ),
        ("<html><body><p>Iron</p></body></html><p>Tin</p>", ["Iron", "Tin"]),
        ("<ul><li><a href='/'>Only links</a></ul>", ["Only links"]),
        ("", [""]),
    ],
)
def test_the_main_part_of_a_page(write, page, expected):
    assert blocks(write("a.html", page)) == expected


def test_markdown_gives_its_prose(write):
    text = (
        "---\ntitle: x\n---\n# 鉄\n**「鋼」**は[合金](https://example.org/alloy)\nである。\n\n"
        "- one *item*\n- `two`\n\n```python\ncode()\n```\n\n| a | b |\n|---|---|\n| c | d |\n"
    )
    assert blocks(write("a.md", text)) == [
        "鉄",
        "「鋼」は合金である。",
        "one item",
        "two",
        "a",
        "b",
        "c",
        "d",
    ]


def test_word_gives_the_text_as_it_stands(write):
    body = """<p><pPr><tabs><tab/></tabs></pPr><r><ruby><rt><r><t>るつぼ</t></r></rt>
    <rubyBase><r><t>坩堝</t></r></rubyBase></ruby></r><del><r><delText>誤</delText></r></del>
    <ins><r><t>で溶かす。</t></r></ins></p>
    <tbl><tr><tc><p><r><instrText>PAGE</instrText><t>10</t></r>
    <r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r><r><tab/><t>MPa</t></r></p></tc></tr></tbl>"""
    assert blocks(write("a.docx.gz", gzip.compress(word_file(body)))) == ["坩堝で溶かす。", "10² MPa"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.docx", word_file("<p/>")[:-30], "damaged"),
        ("a.docx", word_file("<p>"), "broken XML"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "old format"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("a.rtf", rb"{\rtf1 iron}", "rich text"),
        ("a.jsonl", b'{"text": ["a"]}', "is not text"),
    ],
    ids=range(6),
)
def test_broken_files_are_named(write, name, content, words):
    with pytest.raises(InputError, match=f"{name}.*{words}"):
        list(read_documents([write(name, content)]))


def test_plain_text_needs_no_heavy_library(write):
    script = f"""import sys
from kanrengo.loaders.inputs.documents import read_documents
list(read_documents([{str(write("a.txt", "鉄"))!r}]))
print(sorted({{"lxml", "fsspec", "openpyxl", "pypdfium2", "markdown_it"}} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
