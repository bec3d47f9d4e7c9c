import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanrengo.cypher.arrow import completed, table_of
from kanrengo.cypher.schema.knowledge import RELATED, SENSE, TERM
from kanrengo.errors import InputError, KanrengoError
from kanrengo.loaders.packs import exporting, writer
from kanrengo.loaders.packs.reader import PackReader
from kanrengo.loaders.packs.writer import PackWriter

TERMS = table_of(
    TERM, key=["ja:鉄", "ja:銅", "ja:tin"], name=["鉄", "銅", "錫"], lang="ja", idf=[1.0, 2.0, None]
)
EDGES = table_of(
    RELATED, source=["ja:鉄", "ja:銅", "ja:銅"], target=["ja:銅", "ja:鉄", "ja:tin"], weight=[0.9, 0.5, 0.1]
)


def write(path, step=3):
    with PackWriter(path) as pack:
        pack.about["sources"] = ["metals"]
        for start in range(0, 3, step):
            pack.add_nodes(TERM, TERMS.slice(start, step))
        for start in range(0, 3, step):
            pack.add_edges(RELATED, EDGES.slice(start, step))
    return path


def test_the_bytes_do_not_depend_on_the_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "ROWS_A_GROUP", 2)
    one, other = write(tmp_path / "one", 1), write(tmp_path / "other [2]")
    assert {path.name: path.read_bytes() for path in one.iterdir()} == {
        path.name: path.read_bytes() for path in other.iterdir()
    }


def test_a_pack_on_another_file_system_reads_back(tmp_path):
    pack = PackReader(write(f"memory://{tmp_path.name}/pack"))
    pack.validate()
    assert pack.table(TERM) == completed(TERM, TERMS, {"packed": True})
    assert pack.table(RELATED) == completed(RELATED, EDGES, {"packed": True})
    assert (pack.manifest.languages, pack.manifest.about) == (["ja"], {"sources": ["metals"]})


@given(
    st.dictionaries(
        st.text(),
        st.tuples(st.none() | st.text(), st.none() | st.lists(st.floats(allow_nan=False))),
        min_size=1,
    )
)
def test_any_rows_read_back(tmp_path_factory, senses):
    glosses, coefficients = map(list, zip(*senses.values(), strict=True))
    table = completed(SENSE, table_of(SENSE, key=list(senses), gloss=glosses, coefficients=coefficients))
    with PackWriter(path := tmp_path_factory.mktemp("pack")) as pack:
        pack.add_nodes(SENSE, table)
    assert PackReader(path).table(SENSE) == table


def test_a_failed_write_leaves_nothing_and_an_existing_pack_is_never_overwritten(tmp_path):
    with pytest.raises(InputError, match="ja:鉄"), PackWriter(tmp_path / "pack") as pack:
        pack.add_nodes(TERM, TERMS.slice(1))
        pack.add_edges(RELATED, EDGES)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(InputError, match="already exists"):
        write(write(tmp_path / "pack"))


@pytest.mark.parametrize(
    ("kind", "column", "values", "message"),
    [
        (RELATED, "weight", [0.9, 1.5, 0.1], r"RELATED-Term\.parquet, row 2: weight 1\.5"),
        (RELATED, "weight", [0.9, 0.5, float("nan")], "row 3: weight nan"),
        (RELATED, "weight", ["0.9", "abc", "0.1"], "abc"),
        (RELATED, "target", [1, 0, 3], "row 3: target 3"),
        (RELATED, "source", [None, 1, 1], "row 1: source"),
        (TERM, "name", ["鉄", "鉄", "錫"], r"Term\.parquet, row 2: 'ja:鉄' is listed twice"),
    ],
)
def test_a_changed_table_is_refused_with_its_row(tmp_path, kind, column, values, message):
    path = write(tmp_path / "pack") / f"{kind.table}.parquet"
    table = pq.read_table(path)
    pq.write_table(table.set_column(table.column_names.index(column), column, [values]), path)
    with pytest.raises(InputError, match=message):
        PackReader(path.parent).validate()


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("Term.parquet", lambda content: content[:-20], r"Term\.parquet is damaged"),
        (
            "Term.parquet",
            lambda content: content[:45] + b"\xff" * 4 + content[49:],
            r"Term\.parquet is damaged",
        ),
        ("manifest.json", lambda content: content[:-20], "not the manifest"),
        ("manifest.json", lambda content: content.replace(b'"rows": 3', b'"rows": 4'), "3 rows"),
        (
            "manifest.json",
            lambda content: json.dumps(json.loads(content) | {"format": 99}).encode(),
            "99.*up to 2",
        ),
    ],
)
def test_a_damaged_or_newer_pack_is_refused(tmp_path, name, change, message):
    path = write(tmp_path / "pack") / name
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(KanrengoError, match=message):
        PackReader(path.parent).validate()


def test_sorting_on_disk_gives_the_order_of_sorting_in_memory(monkeypatch):
    pieces = [
        pa.table({"key": ["銅", "a", None], "n": [1, 2, 3]}),
        pa.table({"key": ["𠮷", "ｱ", "a"], "n": [4, 5, 0]}),
    ]
    (in_memory,) = exporting.in_order(pieces, ["key", "n"])
    monkeypatch.setattr(exporting, "SORTED_IN_MEMORY", 1)
    assert pa.concat_tables(exporting.in_order(pieces, ["key", "n"])) == in_memory
