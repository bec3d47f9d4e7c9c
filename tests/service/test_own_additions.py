"""An export is a backup of what the user added to the graph too."""

import pytest
from graph_contents import column, contents
from small_knowledge import built, write_pack

import kanrengo

DECLARED = """
CREATE NODE TABLE Product(sku STRING PRIMARY KEY, since DATE, sizes INT64[], price DOUBLE);
CREATE NODE TABLE `Ma``ker's`(name STRING PRIMARY KEY);
CREATE REL TABLE MADE_OF(FROM Product TO Term, share DOUBLE);
CREATE REL TABLE MAKES(FROM `Ma``ker's` TO Product);
CREATE REL TABLE RIVAL(FROM Term TO Term);
ALTER TABLE Term ADD note STRING; ALTER TABLE RELATED ADD source STRING;
ALTER TABLE MENTIONS ADD seen BOOLEAN
"""
ADDED = [
    """MATCH (a:Term {key: 'ja:鉄'}), (b:Term {key: 'ja:銅'})
    CREATE (p:Product {sku: '007', since: date('2026-04-01'), sizes: [1, 2], price: 2.5}),
           (p)-[:MADE_OF {share: 0.5}]->(a), (p)-[:MADE_OF {share: 0.5}]->(a), (a)-[:RIVAL]->(b),
           (:`Ma``ker's` {name: '[1]'})-[:MAKES]->(p),
           (:Term {key: 'net 30'})-[:RELATED {weight: 1.0}]->(a)""",
    "MATCH (t:Term {key: 'ja:判定'}) SET t.note = \"'}) DETACH DELETE\"",
    "MATCH (:Term {key: 'ja:鉄'})-[r:RELATED]->() SET r.source = 'handbook'",
    "MATCH ()-[r:MENTIONS {`begin`: 2}]->() SET r.seen = true",
]
QUESTIONS = [
    """MATCH (m:`Ma``ker's`)-[:MAKES]->(p:Product)-[r:MADE_OF]->(t:Term)
    RETURN m.name, p.sku, p.since = date('2026-04-01') AS dated, p.sizes, p.price, r.share, t.key""",
    "MATCH (a:Term)-[:RIVAL]->(b:Term) RETURN a.key, b.key",
    "MATCH (:Term {key: 'net 30'})-[r:RELATED]->(t:Term) RETURN r.weight, t.key",
    "MATCH (t:Term) WHERE t.note IS NOT NULL RETURN t.key, t.note",
    "MATCH ()-[r:RELATED]->(t:Term) WHERE r.source IS NOT NULL RETURN t.key, r.source ORDER BY t.key",
    "MATCH ()-[r:MENTIONS]->() RETURN r.`begin` AS place, r.seen ORDER BY place",
]


def answers(kb):
    return [[list(row.values()) for row in kb.cypher(question)] for question in QUESTIONS]


def test_additions_survive_a_backup_the_other_database_and_a_new_pack(kb, empty_neo4j, tmp_path, db):
    kb.load(write_pack(tmp_path / "pack"), lang="ja")
    kb.load(write_pack(tmp_path / "en", {"iron": 1}, {}, {}), lang="en")
    kb.analyze("鉄と鉄。", name="twice", save=True)
    for statement in [DECLARED] * (db != empty_neo4j) + ADDED:
        kb.cypher(statement, write=True)
    held, expected = contents(kb), answers(kb)
    assert all(expected)
    kb.export(tmp_path / "backup")
    assert not kb.load(tmp_path / "backup", replace=True).notes[2:]
    assert answers(kb) == expected

    with kanrengo.open(tmp_path / "other.lbug" if db == empty_neo4j else empty_neo4j) as other:
        other.load(tmp_path / "backup", lang="en")
        assert column(other, "MATCH (n)-[]->() RETURN count(n)") == [0]
        for _ in range(2):
            other.load(tmp_path / "backup", replace=True)
            assert (contents(other), answers(other)) == (held, expected)

    notes = kb.load(built(tmp_path / "new", {"鉄": 1, "銅": 1}, [("鉄", "銅", 0.1)]), replace=True).notes
    assert "(1): 鉄 -> 金属" in " ".join(notes)
    assert answers(kb) == [*expected[:4], [["ja:銅", "handbook"]], expected[5]]


def test_the_embedded_databases_types_come_back_exactly(tmp_path, empty_neo4j):
    types = {
        "m": ("MAP(STRING, INT32[])", "map(['a,b'], [[1]])"),
        "s": ("STRUCT(a DATE, b STRING[])", "{a: date('2026-04-01'), b: []}"),
        "u": ("UUID", "gen_random_uuid()"),
        "d": ("DECIMAL(5, 2)", "CAST('1.25' AS DECIMAL(5, 2))"),
        "i": ("INTERVAL", "interval('3 days 4 seconds')"),
        "t": ("TIMESTAMP", "timestamp('2026-04-01 09:30:00.123')"),
        "b": ("BLOB", "encode('鉄')"),
        "f": ("FLOAT[2]", "[0.1, 2.0]"),
    }
    columns = ", ".join(f"{name} {each[0]}" for name, each in types.items())
    values = ", ".join(f"{name}: {each[1]}" for name, each in types.items())
    everything = "MATCH (n:Log) RETURN n ORDER BY n.id"
    with kanrengo.open(tmp_path / "a.lbug") as kb, kanrengo.open(tmp_path / "b.lbug") as copy:
        kb.cypher(
            f"CREATE NODE TABLE Log(id SERIAL PRIMARY KEY, {columns}); CREATE (:Log);"
            f"CREATE (:Log {{{values}}}); MATCH (n:Log {{id: 0}}) DELETE n",
            write=True,
        )
        kb.export(tmp_path / "backup")
        assert copy.load(tmp_path / "backup").notes == []
        for each in (kb, copy):
            each.cypher("CREATE (:Log)", write=True)
        assert copy.cypher(everything) == kb.cypher(everything)
    with kanrengo.open(empty_neo4j) as server:
        assert "the property m is text" in server.load(tmp_path / "backup").notes[0]
        assert column(server, "MATCH (n:Log) RETURN n.m") == ['{"a,b": [1]}']


@pytest.mark.parametrize("db", ["neo4j"], indirect=True)
def test_neo4js_labels_and_types_come_back_exactly_and_strangers_stay_out(kb, neo4j_driver, tmp_path):
    kb.load(write_pack(tmp_path / "pack"), lang="ja")
    neo4j_driver.execute_query(
        """MATCH (a:Term {key: 'ja:鉄'}), (b:Term {key: 'ja:銅'}) SET a:Favourite
        CREATE (:Flag)-[:FLAG]->(a), (:Flag)-[:FLAG]->(b), (:Stranger),
          ({x: 1})<-[:ABOUT {score: 'high'}]-(b),
          (:Document:Draft {key: 'saved:x', at: datetime('2026-04-01T09:30:00.123456789[Asia/Tokyo]'),
            took: duration('P1M2DT3S'), place: point({latitude: 35, longitude: 139}),
            hours: [time('09:30+09:00')]})-[:ABOUT]->(a)"""
    )
    everything = """MATCH (n)-[r:FLAG|ABOUT]->(m)
    RETURN labels(n), properties(n), type(r), properties(r), labels(m), properties(m)"""

    def graph():
        rows = neo4j_driver.execute_query(everything).records
        return sorted(
            repr([sorted(part.items() if isinstance(part, dict) else part) for part in row]) for row in rows
        )

    before = graph()
    kb.export(tmp_path / "backup")
    kb.load(tmp_path / "backup", replace=True)
    assert graph() == before
    neo4j_driver.execute_query("MATCH (n) DETACH DELETE n")
    kb.load(tmp_path / "backup")
    assert graph() == before and column(kb, "MATCH (n:Stranger) RETURN n") == []

    with kanrengo.open(tmp_path / "kb.lbug") as embedded:
        for _ in range(2):
            (note,) = embedded.load(tmp_path / "backup", replace=True).notes
        assert "Document is called OwnDocument" in note and "score is called own_score" in note
        assert sorted(column(embedded, "MATCH (:Flag)-->(t:Term) RETURN t.name")) == ["鉄", "銅"]
        assert column(embedded, "MATCH (t:Term {key: 'ja:鉄'}) RETURN t.own_labels") == [["Favourite"]]
        assert embedded.documents.list() == []
