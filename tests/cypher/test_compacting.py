"""What is deleted leaves the embedded file, and nothing else does."""

import random
from pathlib import Path

import pytest
from graph_contents import column, contents
from small_knowledge import IDF, write_pack

import kanrengo
from kanrengo.cypher import embedded_compacting, embedded_session
from kanrengo.home import home

pytestmark = pytest.mark.usefixtures("never_compiled")
SECRET = "極秘精錬炉"
TEXT = f"{SECRET}で鉄と銅を溶かす。{SECRET}は新しい。"
OWN_TABLES = """
CREATE SEQUENCE ticket; CREATE MACRO doubled(x) AS x * 2;
CREATE NODE TABLE `Own thing`(
    id SERIAL PRIMARY KEY, number INT64 DEFAULT nextval('ticket'), note STRING DEFAULT 'none', wait INTERVAL,
    data JSON, parts STRUCT(size INT32, tags STRING[]), price DECIMAL(10, 2), day DATE);
COMMENT ON TABLE `Own thing` IS 'it\\'s mine';
CREATE REL TABLE NOTES(FROM `Own thing` TO Term, FROM `Own thing` TO `Own thing`, why STRING, MANY_ONE);
ALTER TABLE RELATED ADD checked DATE; ALTER TABLE Term ADD reading STRING;
CREATE (:`Own thing` {note: 'gone'}), (:`Own thing` {note: '', wait: interval('1 month 3 days'),
    data: '{"a":1}', parts: {size: 1, tags: ['a,b', '']}, price: 1.25, day: date('2026-04-01')});
MATCH (n:`Own thing` {id: 1}), (t:Term {key: 'ja:鉄'})
CREATE (n)-[:NOTES {why: 'a'}]->(t), (n)-[:NOTES]->(n) SET t.reading = 'てつ';
MATCH (:Term {key: 'ja:銅'})-[r:RELATED]->() SET r.checked = date('2026-04-02')
"""


@pytest.fixture
def kb(tmp_path):
    with kanrengo.open(tmp_path / "db" / "kb.lbug") as kb:
        kb.load(write_pack(tmp_path / "pack"), lang="ja")
        yield kb


def holders(kb, text=SECRET):
    files = (path for top in (Path(kb._db.store.location).parent, home()) for path in top.rglob("*"))
    return [path.name for path in files if path.is_file() and text.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    "removal",
    [
        lambda kb: kb.documents.remove("memo"),
        lambda kb: kb.analyze("鉄と銅を溶かす。", name="memo", save=True),
        lambda kb: kb.cypher(
            "MATCH (d:Document {name: 'memo'})-[:HAS_SENTENCE]->(s) SET d.text = '' DETACH DELETE s;"
            f"MATCH (t:Term) WHERE t.name CONTAINS '{SECRET}' DETACH DELETE t",
            write=True,
        ),
    ],
    ids=["removed", "replaced", "by Cypher"],
)
def test_no_byte_of_a_removed_text_stays(kb, removal):
    before = kb.analyze("球場の投手。", name="stays", save=True)
    kb.analyze(TEXT, name="memo", save=True)
    assert holders(kb) == ["kb.lbug"]
    removal(kb)
    assert holders(kb) == []
    assert "stays" in [document.name for document in kb.documents.list()]
    assert kb.analyze("球場の投手。", name="stays") == before


def test_the_terms_of_a_replaced_pack_leave_the_cache_too(kb, tmp_path):
    kb.load(write_pack(tmp_path / "private", IDF | {SECRET: 9}), lang="ja", replace=True)
    kb.analyze(TEXT)
    assert len(holders(kb)) > 1
    kb.load(tmp_path / "pack", lang="ja", replace=True)
    assert holders(kb) == []


def test_a_change_that_loses_no_text_does_not_pay_for_it(kb, monkeypatch):
    kb.analyze(TEXT, name="memo", save=True)
    monkeypatch.delattr(embedded_compacting, "compact")
    kb.analyze(TEXT, name="memo", save=True)
    kb.cypher("MATCH ()-[r:RELATED]->() SET r.weight = 0.5", write=True)
    assert kb.documents.refresh().refreshed == 1


def test_the_users_tables_come_through_with_their_rules(kb):
    def everything():
        queries = (
            "MATCH (n:`Own thing` {id: 1}) RETURN n, CAST(n.wait AS STRING), doubled(n.number)",
            "MATCH ()-[r:NOTES]->(m) RETURN r.why, label(m) AS kind ORDER BY kind",
            "MATCH (t:Term)-[r:RELATED]->(u) RETURN t.key, t.reading, u.key, r.checked ORDER BY t.key, u.key",
        )
        tables = kb.cypher("CALL show_tables() RETURN name, comment")
        return [contents(kb), sorted(map(str, tables)), *map(kb.cypher, queries)]

    kb.cypher(OWN_TABLES, write=True)
    before = everything()
    assert holders(kb, "gone")
    kb.cypher("MATCH (n:`Own thing` {id: 0}) DELETE n", write=True)
    assert not holders(kb, "gone") and everything() == before
    created = kb.cypher("CREATE (n:`Own thing`) RETURN n.id, n.number, n.note", write=True)
    assert list(created[0].values()) == [2, 3, "none"]


def test_a_table_that_cannot_be_copied_exactly_is_kept_and_named(kb, caplog):
    odd = "CREATE NODE TABLE Odd(id INT64 PRIMARY KEY, waits INTERVAL[]);"
    kb.cypher(odd + "CREATE (:Odd {id: 1, waits: [interval('1 month')]})", write=True)
    before = contents(kb)
    kb.analyze(TEXT, name="memo", save=True)
    kb.documents.remove("memo")
    assert "may remain" in caplog.text and "Odd" in caplog.text
    assert column(kb, "MATCH (n:Odd) RETURN CAST(n.waits AS STRING)") == ["[1 month]"]
    assert contents(kb) == before


def test_cached_numbers_of_nodes_do_not_outlive_a_renumbering(kb, tmp_path):
    kb.analyze(TEXT, name="memo", save=True)
    kb.load(write_pack(tmp_path / "en", {"iron": 5, "metal": 4}, {"iron": {"metal": 0.9}}, {}), lang="en")
    before = kb.analyze("The iron is hot.").to_dict()
    kb.documents.remove("memo")
    for edges in home().rglob("*.alledges"):
        edges.unlink()
    assert kb.analyze("The iron is hot.").to_dict() == before and before["implied"]


@pytest.mark.parametrize("few_edges", [1, 10**9], ids=["table rewritten", "edges deleted"])
def test_replacing_a_pack_does_not_grow_the_file(tmp_path, monkeypatch, few_edges):
    monkeypatch.setattr(embedded_session, "FEW_EDGES", few_edges)
    chance, names = random.Random(0), [*IDF, *(f"語{number}" for number in range(200))]
    related = {name: {other: chance.random() for other in chance.sample(names, 40)} for name in names}
    pack, path, sizes = write_pack(tmp_path / "pack", dict.fromkeys(names, 5), related), tmp_path / "kb", []
    with kanrengo.open(path) as kb:
        for _ in range(4):
            kb.load(pack, lang="ja", replace=True)
            sizes.append(path.stat().st_size)
    assert max(sizes) < sizes[0] * 1.5
