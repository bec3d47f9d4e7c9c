"""Each query of the library gives the same rows on both databases."""

import math

import pytest
from small_knowledge import write_pack

from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.connect import connect
from kanrengo.cypher.schema.documents import ABOUT, ACTIVATES, DOCUMENT, HAS_SENTENCE, SENTENCE
from kanrengo.errors import KanrengoError, NotFoundError

TOPICS = {
    "a.txt": ("2026-03-02", {"球場": (3.0, False), "野球": (4.0, True)}),
    "b.txt": ("2026-03-20", {"鉄": (1.0, False)}),
    "c.txt": ("2026-04-01", {"野球": (2.0, False), "投手": (2.0, True)}),
    "d.txt": ("2026-04-09", {"野球": (5.0, True)}),
}


@pytest.fixture
def ask(kb, db, tmp_path):
    kb.load(write_pack(tmp_path / "pack", aliases=[("ベースボール", "野球")]), lang="ja")
    keys, dates = [f"saved:/{name}" for name in TOPICS], [date for date, _ in TOPICS.values()]
    about = [
        (f"saved:/{name}", f"ja:{term}", *how)
        for name, (_, own) in TOPICS.items()
        for term, how in own.items()
    ]
    sentences = ["saved:/a.txt#0", "saved:/a.txt#1"]
    store = connect(db)
    with store.writing() as writer:
        ids = [f"/{name}" for name in TOPICS]
        writer.put_nodes(DOCUMENT, table_of(DOCUMENT, key=keys, name=list(TOPICS), id=ids, date=dates))
        writer.put_nodes(DOCUMENT, table_of(DOCUMENT, key=keys[3], collection="drafts"))
        writer.put_nodes(
            SENTENCE,
            table_of(SENTENCE, key=sentences, name="s", position=[0, 1], text=["球場だ。", "はい。"]),
        )
        writer.add_edges(HAS_SENTENCE, table_of(HAS_SENTENCE, source=keys[0], target=sentences))
        writer.add_edges(
            ABOUT, table_of(ABOUT, **dict(zip(ABOUT.columns, zip(*about, strict=True), strict=True)))
        )
        active = {"target": ["ja:野球", "ja:球場"], "importance": [0.3, 0.85], "implied": [True, False]}
        writer.add_edges(ACTIVATES, table_of(ACTIVATES, source=sentences[0], **active))
    store.close()
    return lambda name, **params: [tuple(row.values()) for row in kb.cypher(name, params)]


def test_queries_about_words(ask):
    neighbours = [("ja", "野球", "投手", 0.9), ("ja", "野球", "球場", 0.6)]
    assert ask("neighbourhood") == ask("neighbourhood", word="ベースボール", lang="ja") == neighbours
    assert ask("neighbourhood", top=1) == neighbours[:1]
    assert ask("neighbourhood", word=" ﾍﾞｰｽﾎﾞｰﾙ", lang="JA", top=0) == neighbours
    assert ask("neighbourhood", word="業績") == []
    with pytest.raises(NotFoundError, match="is not a term"):
        ask("neighbourhood", word="'}) DETACH DELETE")
    with pytest.raises(NotFoundError, match="no knowledge in the language 'en'"):
        ask("neighbourhood", lang="en")

    assert ask("senses", word="WBC") == [
        ("ja", "評議会", 0.6, "ボクシング", 0.9),
        ("ja", "評議会", 0.6, "王座", 0.6),
        ("ja", "大会", 0.4, "野球", 0.9),
        ("ja", "大会", 0.4, "投手", 0.3),
    ]

    assert ask("path", **{"from": "東京ドーム", "to": "投手"}) == [
        (["東京ドーム", "野球", "投手"], 2, 0.45),
        (["東京ドーム", "球場", "投手"], 2, 0.27),
    ]
    assert ask("path", **{"from": "判定", "to": "ベースボール"}) == [
        (["判定", "王座", "WBC", "野球"], 3, 0.216)
    ]
    assert ask("path", **{"from": "鉄", "to": "野球"}) == ask("path", **{"from": "鉄", "to": "鉄"}) == []


def test_queries_about_documents(ask):
    assert ask("document-topics", document="a.txt") == [
        (0, "球場だ。", "球場", 0.85, False, "/a.txt"),
        (0, "球場だ。", "野球", 0.3, True, "/a.txt"),
        (1, "はい。", None, None, None, "/a.txt"),
    ]
    assert ask("implied-topic", word="野球") == [("d.txt", 5.0, "/d.txt"), ("a.txt", 4.0, "/a.txt")]
    assert ask("similar-documents", document="/a.txt") == [
        ("d.txt", 0.8, 1, "/d.txt"),
        ("c.txt", pytest.approx(0.8 / math.sqrt(2), abs=1e-6), 1, "/c.txt"),
    ]
    for before, after in (("2026-03", "2026/4"), ("２０２６年３月", 202604)):
        assert ask("rising-topics", before=before, after=after) == [("投手", 0, 1, 0.5), ("野球", 1, 2, 0.5)]

    assert ask("implied-topic", word="野球", collection="drafts") == [("d.txt", 5.0, "/d.txt")]
    assert [row[0] for row in ask("similar-documents", document="a.txt", collection="default")] == ["c.txt"]
    assert ask("rising-topics", before="2026.3.20", after="2026/4", collection="default") == [
        ("投手", 0, 1, 1.0),
        ("野球", 0, 1, 1.0),
    ]
    for query, params, cause in (
        ("document-topics", {"document": "R9999"}, "No saved document has the name"),
        ("implied-topic", {"word": "野球", "collection": "draft"}, "collections are: default, drafts"),
        ("rising-topics", {"before": "2020/02"}, "dated 2020-02.*from 2026-03-02 to 2026-04-09"),
        ("rising-topics", {"before": "2026-13"}, "A period is"),
        ("implied-topic", {"top": -1}, "top is a count"),
        ("step-temperatures", {}, "papers add"),
        ("rank-tags", {}, "load starter"),
    ):
        with pytest.raises(KanrengoError, match=cause):
            ask(query, **params)
