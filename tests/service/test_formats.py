"""What an earlier release wrote opens whole. The fixtures are its own output, and are never made again."""

import shutil
from pathlib import Path

import ladybug
import pytest
from graph_contents import add_own_node, column, contents, weights
from small_knowledge import RELATED

import kanrengo
from kanrengo.cypher import embedded
from kanrengo.cypher.schema import knowledge
from kanrengo.cypher.schema.meta import FORMAT
from kanrengo.cypher.schema.model import Property
from kanrengo.loaders.packs.reader import PackReader

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORED_FORMAT = "MATCH (m:Meta {key: 'kanrengo:format'}) RETURN m.value"


@pytest.fixture
def old_file(tmp_path):
    shutil.unpack_archive(FIXTURES / "database-1.tar.xz", tmp_path / "old", filter="data")
    return tmp_path / "old" / "kb.lbug"


@pytest.fixture
def old(db, old_file):
    """A database of format 1, of each kind."""
    if "://" in db:
        with kanrengo.open(db) as kb:
            kb.load(FIXTURES / "pack-1")
            kb.cypher("MATCH (m:Meta {key: 'kanrengo:format'}) SET m.value = '1'", write=True)
    with kanrengo.open(db if "://" in db else old_file) as opened:
        yield opened


@pytest.fixture
def later_schema(monkeypatch):
    for kind in (knowledge.TERM, knowledge.RELATED):
        monkeypatch.setitem(kind.properties, "later_text", Property("STRING", ""))
        monkeypatch.setitem(kind.properties, "later_list", Property("DOUBLE[]", ""))


def test_the_pack_and_database_of_format_1_hold_the_same(kb, old_file):
    kb.load(FIXTURES / "pack-1")
    with kanrengo.open(old_file) as old:
        assert contents(old) == contents(kb)
        assert weights(old, "鉄") == RELATED["鉄"]
        assert [document.name for document in old.documents.list()] == ["match", "steel.txt"]
    assert {"Sentence-MENTIONS-Term", "Phrase-TAGGED-Tag", "Term-ALIAS_OF-Term"} <= contents(kb).keys()


def test_later_properties_are_null_from_the_first_read_on(old, later_schema, tmp_path):
    later = "MATCH (t:Term)-[r:RELATED]->() RETURN DISTINCT t.later_text, t.later_list, r.later_list"
    assert [list(row.values()) for row in old.cypher(later)] == [[None] * 3]
    old.cypher("MATCH (t:Term {key: 'ja:銅'})-[r:RELATED]->() SET r.later_list = [0.5]", write=True)
    old.export(tmp_path / "again")
    old.load(tmp_path / "again", replace=True)
    assert column(old, "MATCH (:Term {key: 'ja:銅'})-[r:RELATED]->() RETURN r.later_list") == [[0.5]]
    assert column(old, STORED_FORMAT) == [str(FORMAT)]
    (terms,) = PackReader(FIXTURES / "pack-1").stored(knowledge.TERM, ["key", "name", "lang", "later_list"])
    assert terms["later_list"].null_count == len(terms) > 0


def test_the_first_call_may_be_a_write_that_also_reads(old, later_schema, tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "SECONDS_TO_WAIT", 0)
    (tmp_path / "words.csv").write_text("term,alias_of\nスタジアム,競技場\n", "utf-8")
    old.terms.add(tmp_path / "words.csv")
    assert ("スタジアム", "競技場") in [(each.term, each.alias_of) for each in old.terms.list()]
    assert column(old, STORED_FORMAT) == [str(FORMAT)]


def test_rows_of_format_1_are_known_again_when_their_file_is_saved(old, tmp_path):
    table = tmp_path / "t.csv"
    for name, text in (("1", "鉄。"), ("2", "銅。"), (f"{table}, row 9", "金属。")):
        old.analyze(text, name=name, save=True)
    old.cypher("MATCH (d:Document) SET d.digest = NULL", write=True)
    add_own_node(old, "Document", "saved:1")
    for text in ("鉄。", "鉄と銅。"):
        table.write_text(f"id,text\n1,{text}\n2,投手。\n", "utf-8")
        old.documents.add(table)
    assert column(old, "MATCH (:Note)-->(d:Document) RETURN d.text") == ["鉄と銅。"]
    texts = "MATCH (d:Document) WHERE NOT d.name IN ['match', 'steel.txt'] RETURN d.text"
    assert sorted(column(old, texts)) == sorted(["鉄と銅。", "銅。", "投手。"])


def test_a_users_property_with_a_later_name_is_kept_under_another(old, db, old_file, request, caplog):
    own = "MATCH (d:Document {name: 'match'}) SET d.file = [1, 2]"
    if "://" in db:
        request.getfixturevalue("neo4j_driver").execute_query(own)
    else:
        with ladybug.Database(old_file) as database, ladybug.Connection(database) as connection:
            connection.execute(f"ALTER TABLE Document ADD file INT64[]; {own}")
    assert [document.file for document in old.documents.list()] == [None, None]
    assert column(old, "MATCH (d:Document {name: 'match'}) RETURN d.own_file") == [[1, 2]]
    assert "yours is called own_file" in caplog.text


def test_a_file_that_cannot_be_changed_is_read_as_it_is(old_file, later_schema, monkeypatch):
    before = old_file.read_bytes()
    monkeypatch.setattr("os.access", lambda path, _mode: Path(path) != old_file)  # root may write anything
    with kanrengo.open(old_file) as old:
        assert column(old, "MATCH (t:Term {key: 'ja:鉄'}) RETURN t.later_list") == [None]
        assert old.analyze("鉄と銅。").keywords
    assert old_file.read_bytes() == before
