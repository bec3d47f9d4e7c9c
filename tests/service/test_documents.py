import json

import pytest
from graph_contents import add_own_node, column, contents
from small_knowledge import RELATED, write_pack

from kanrengo.errors import InputError, NotFoundError
from kanrengo.loaders.packs import saving
from kanrengo.service import analysis, batches
from kanrengo.service.document_tables import date_of


@pytest.fixture
def kb(kb, tmp_path):
    kb.load(write_pack(tmp_path / "pack"), lang="ja")
    return kb


def test_a_saved_document_holds_its_analysis_and_changes_no_other(kb):
    text = "𠮷田の新型精錬炉。\nWBCの球場に投手が立つ。" + " " * 300_000
    result = kb.analyze(text, name="match", save=True)
    saved = contents(kb)
    assert [row["text"] for row in saved["Document"]] == [text]
    assert {(row["target"][3:], row["score"], row["implied"]) for row in saved["Document-ABOUT-Term"]} == {
        (topic.term, topic.score, implied)
        for topics, implied in ((result.keywords, False), (result.implied, True))
        for topic in topics
    }
    assert [row["text"] for row in saved["Sentence"]] == [
        text[each.start : each.end] for each in result.sentences
    ]
    assert {
        (row["target"][3:], row["begin"], row["finish"], row["sense"])
        for row in saved["Sentence-MENTIONS-Term"]
    } == {
        (each.term, each.start, each.end, each.sense)
        for sentence in result.sentences
        for each in sentence.mentions
    }
    assert {
        row["target"][3:]: row["importance"]
        for row in saved["Sentence-ACTIVATES-Term"]
        if row["source"].endswith("#1")
    } == result.sentences[1].importance
    assert kb.analyze(text, name="match") == result


def test_saving_again_replaces_and_removing_leaves_nothing(kb):
    before = contents(kb)
    kb.analyze("新型精錬炉の鉄。銅もある。", name="note", save=True)
    add_own_node(kb, "Document", "saved:note")
    kb.analyze("球場の投手。", name="note", save=True)
    assert column(kb, "MATCH (:Note)-->(:Document)-->(s:Sentence) RETURN s.text") == ["球場の投手。"]
    assert sorted(column(kb, "MATCH (:Sentence)-[:MENTIONS]->(t) RETURN t.name")) == ["投手", "球場"]
    with pytest.raises(NotFoundError, match="other"):
        kb.documents.remove("note", "other")
    assert kb.documents.remove("note") == 1
    assert contents(kb) == before


def test_two_files_of_one_name_stay_apart(kb, db, run, tmp_path, monkeypatch):
    for folder, text in (("one", "鉄。"), ("two", "銅。")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(text, "utf-8")
        monkeypatch.chdir(tmp_path / folder)
        assert db in run("analyze", "a.txt", "a.txt", "--save", "--db", db).stderr
    monkeypatch.chdir(tmp_path)
    refused = run("documents", "remove", "a.txt", "--db", db)
    assert refused.returncode == 1 and str(tmp_path / "two" / "a.txt") in refused.stderr
    assert run("documents", "remove", "one/a.txt", "--db", db).returncode == 0
    assert column(kb, "MATCH (s:Sentence) RETURN s.text") == ["銅。"]


def test_rows_keep_their_identity_and_only_stored_texts_are_refreshed(kb, db, run, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1)
    monkeypatch.setattr(saving, "ROWS_A_GROUP", {"ladybug": 1, "neo4j": 1})
    monkeypatch.setattr(saving, "ROWS_A_TRANSACTION", 1)
    rows = {"april.csv": "1,2026/4/1,鉄\n2,2026/4/2,鉄\n", "may.csv": "2,2026/5/2,投手\n"}
    for name, text in rows.items():
        (tmp_path / name).write_text("no,date,text\n" + text, "utf-8")
        options = "--id-column", "no", "--keep", "date", "--replace", "--jobs", 1, "--db", db
        assert run("analyze", tmp_path / name, "--save-topics", *options).returncode == 0
    assert sorted(column(kb, "MATCH (d:Document) RETURN d.date")) == ["2026-04-01", "2026-05-02"]
    assert column(kb, "MATCH (s:Sentence) RETURN s") == []
    kb.analyze("鉄と銅。", name="metals", method="paper", save=True)

    related = RELATED | {"鉄": {"王座": 0.9}, "銅": {"王座": 0.9}}
    kb.load(write_pack(tmp_path / "new", related=related), lang="ja", replace=True)
    assert "Refreshed: 1" in run("documents", "refresh", "--jobs", 1, "--db", db).stderr
    listed = map(json.loads, run("documents", "list", "--format", "json", "--db", db).stdout.splitlines())
    assert {row["id"]: (row["stale"], row["kept"]) for row in listed} == {
        "1": (True, {"date": "2026/4/1"}),
        "2": (True, {"date": "2026/5/2"}),
        "metals": (False, {}),
    }
    implied = (
        "MATCH (d:Document {name: 'metals', method: 'paper'})-[:ABOUT {implied: true}]->(t) RETURN t.name"
    )
    assert column(kb, implied) == ["王座"]
    assert kb.documents.remove(all=True) == 3


@pytest.mark.parametrize("rows_a_transaction", [1, 1000])
def test_a_fault_in_the_analysis_leaves_only_whole_documents(kb, monkeypatch, rows_a_transaction):
    monkeypatch.setattr(saving, "ROWS_A_GROUP", {"ladybug": 1, "neo4j": 1})
    monkeypatch.setattr(saving, "ROWS_A_TRANSACTION", rows_a_transaction)

    def batches():
        for text in ("鉄。", "銅。"):
            yield from kb.analyze_documents([analysis.text_document(text, text)], versioned=True)
        raise InputError("unreadable")

    with pytest.raises(InputError, match="unreadable"):
        kb.documents.save(batches())
    has_begun = rows_a_transaction == 1 and kb._db.store.dialect == "neo4j"
    assert [document.name for document in kb.documents.list()] == ["鉄。"] * has_begun
    assert column(kb, "MATCH (:Document)-[:ABOUT {implied: false}]->(t) RETURN t.name") == ["鉄"] * has_begun


@pytest.mark.parametrize(
    ("kept", "date"),
    [
        ({"受付": "２０２６年４月１日"}, "2026-04-01"),
        ({"when": "2026-04-01T09:30:00"}, "2026-04-01"),
        ({"due": "2026.5.1", "Date": "20260401"}, "2026-04-01"),
        ({"month": "2026-04"}, "2026-04-01"),
        ({"order": "20260401", "version": "2026.1"}, None),
        ({"date": "01/02/2026"}, None),
        ({"date": "2026-13-01"}, None),
    ],
)
def test_the_date_is_never_a_guess(kept, date):
    assert date_of(kept) == date
