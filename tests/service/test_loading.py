import csv
from pathlib import Path

import pytest
from graph_contents import add_own_node, column, contents, weights
from hypothesis import given, settings
from hypothesis import strategies as st
from small_knowledge import IDF, RELATED, built, write_pack

import kanrengo
from kanrengo.cypher.schema import knowledge
from kanrengo.errors import DatabaseError, InputError
from kanrengo.loaders.packs.reader import PackReader
from kanrengo.service import loading

AWKWARD = ["C:\\", '5" disk', "a,b", "NA", "null", "007", "'}) DETACH DELETE", "=1+1", "[1]", "a#b:c"]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_awkward_names_and_documents_survive_every_route(kb, tmp_path):
    related = {name: {AWKWARD[place - 1]: 0.5} for place, name in enumerate(AWKWARD)}
    pack = write_pack(tmp_path / "hand", dict.fromkeys(AWKWARD, 2), related, {}, [("N/A", "NA")])
    with (pack / "senses.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("term", "name", "probability", "gloss"), ("null", "007", 1, 'two\n"lines"')]
        )
    kb.load(pack, lang="en")
    kb.load(write_pack(tmp_path / "ja"), lang="ja")
    kb.analyze("WBCの球場に投手が立つ。\0鉄と銅。", save=True)
    held = contents(kb)
    assert {row["name"] for row in held["Term"] if row["lang"] == "en"} == {*AWKWARD, "N/A"}
    assert kb.senses("null", lang="en")[0].gloss == 'two\n"lines"'
    assert {name: weights(kb, name) for name in AWKWARD} == related

    kb.export(tmp_path / "first")
    with kanrengo.open(tmp_path / "copy.lbug") as copy:
        copy.load(tmp_path / "first")
        assert contents(copy) == held
        copy.export(tmp_path / "second")
    assert files(tmp_path / "second") == files(tmp_path / "first")
    kb.load(tmp_path / "second", replace=True)
    assert contents(kb) == held
    assert not kb.documents.list()[0].stale

    with kanrengo.open(tmp_path / "english.lbug") as english:
        assert english.load(tmp_path / "first", lang="en").terms == len(AWKWARD) + 1
        assert [(each.lang, each.documents) for each in english.info()] == [("en", 0)]


@settings(max_examples=3)
@given(st.dictionaries(st.text(min_size=1), st.floats(0, 20), min_size=8), st.randoms())
def test_any_pack_comes_back_from_a_database(kb, tmp_path_factory, idf, random):
    folder = tmp_path_factory.mktemp("packs")
    edges = [(source, random.choice(list(idf)), random.random()) for source in idf]
    kb.load(built(folder / "in", idf, edges), replace=True)
    kb.export(folder / "out")
    for kind, key in ((knowledge.TERM, "key"), (knowledge.RELATED, "source")):
        before, after = (PackReader(folder / name).table(kind).sort_by(key) for name in ("in", "out"))
        assert before == after


def test_a_second_or_bad_pack_changes_nothing(kb, tmp_path):
    kb.load(pack := write_pack(tmp_path / "pack"), lang="ja")
    held = contents(kb)
    with pytest.raises(DatabaseError, match=r"--replace.*--add"):
        kb.load(pack, lang="ja")
    bad = write_pack(tmp_path / "bad", {"錫": 1}, {"錫": {"鉛": 0.5}}, {})
    for how in ("replace", "add"):
        with pytest.raises(InputError, match=r"related\.csv, row 2: target '鉛'"):
            kb.load(bad, lang="ja", **{how: True})
    with pytest.raises(InputError, match="holds ja, not en"):
        kb.load(built(tmp_path / "built", {"錫": 1}), lang="en")
    assert contents(kb) == held


@pytest.mark.parametrize("rows_a_transaction", [10_000, 1])
def test_replacing_keeps_what_is_the_users(kb, tmp_path, monkeypatch, rows_a_transaction):
    monkeypatch.setattr(loading, "ROWS_A_TRANSACTION", rows_a_transaction)
    kb.load(write_pack(tmp_path / "old", aliases=[("てつ", "鉄")]), lang="ja")
    kb.analyze("増収と増益。", name="report", save=True)
    (tmp_path / "words.csv").write_text(
        "term,alias_of,ignore\nXR-200,,\nスタジアム,球場,\n東京,,yes\n", "utf-8"
    )
    kb.terms.add(tmp_path / "words.csv")
    kb.load(
        write_pack(tmp_path / "more", {}, {"XR-200": {"鉄": 0.7}, "鉄": {"銅": 0.1, "王座": 0.2}}, {}),
        lang="ja",
        add=True,
    )
    add_own_node(kb, "Term", "ja:判定")
    topics = contents(kb)["Document-ABOUT-Term"]

    new = {"鉄": 1, "銅": 2, "東京": 3, "スタジアム": 4, "XR-200": 5, "錫": 6}
    notes = " ".join(
        kb.load(built(tmp_path / "new", new, [("鉄", "銅", 0.6), ("鉄", "錫", 0.5)]), replace=True).notes
    )

    terms = {row["name"]: row["idf"] for row in contents(kb)["Term"]}
    labels = dict.fromkeys(["増収", "増益", "業績", "判定", "王座", "スタジアム"])
    assert terms == new | labels | {"球場": IDF["球場"]}
    assert weights(kb, "鉄") == {"錫": 0.5, "銅": 0.1}
    assert weights(kb, "XR-200") == {"鉄": 0.7}
    assert [(each.term, each.alias_of, each.ignore) for each in kb.terms.list()] == [
        ("XR-200", None, False),
        ("スタジアム", "球場", False),
        ("東京", None, True),
    ]
    assert contents(kb)["Document-ABOUT-Term"] == topics
    assert column(kb, "MATCH (:Note)-->(t:Term) RETURN t.name") == ["判定"]
    assert column(kb, "MATCH (s:Sense) RETURN s.name") == []
    assert "鉄 -> 王座" in notes and "documents refresh" in notes and "Cypher" not in notes


def test_replacing_keeps_an_edge_made_with_cypher_and_reports_an_edit(kb, tmp_path):
    kb.load(pack := write_pack(tmp_path / "pack", related=RELATED | {"判定": {"王座": 1 / 3}}), lang="ja")
    assert kb.load(pack, lang="ja", replace=True).notes == []
    edit = "MATCH (a:Term {key: 'ja:銅'})-[r:RELATED]->(), (b:Term {key: 'ja:鉄'}) SET r.weight = 0.1"
    kb.cypher(f"{edit} CREATE (a)-[:RELATED {{weight: 0.3}}]->(b)", write=True)
    (note,) = kb.load(pack, lang="ja", replace=True).notes
    assert "related words" in note and "not kept" in note
    assert weights(kb, "銅") == {"金属": 0.8, "鉄": 0.3}


def test_adding_corrects_by_hand_and_fills_in_from_a_built_pack(kb, tmp_path):
    kb.load(write_pack(tmp_path / "pack", aliases=[("てつ", "鉄")]), lang="ja")
    senses = {"WBC": {"白血球": (0.1, {"野球": 0.2, "錫": 0.4})}}
    more = write_pack(tmp_path / "more", {"錫": 9}, {"錫": {"てつ": 0.5}, "鉄": {"銅": 0.2}}, senses)
    for _ in range(2):
        kb.load(more, lang="ja", add=True)
    kb.load(
        built(tmp_path / "built", {"鉄": 1, "銅": 1, "鉛": 3}, [("鉄", "銅", 0.9), ("鉄", "鉛", 0.3)]),
        add=True,
    )
    assert weights(kb, "錫") == {"鉄": 0.5}
    assert weights(kb, "鉄") == RELATED["鉄"] | {"銅": 0.2, "鉛": 0.3}
    assert (weights(kb, "WBC")["野球"], weights(kb, "WBC")["錫"]) == (0.9, 0.4)
    assert [sense.name for sense in kb.senses("WBC")] == ["評議会", "大会", "白血球"]
    assert column(kb, "MATCH (t:Term {key: 'ja:鉄'})-[:RELATED]->() RETURN t.idf") == [IDF["鉄"]] * 3


@pytest.mark.parametrize("db", ["neo4j"], indirect=True)
@pytest.mark.parametrize("how", [{}, {"add": True}])
def test_a_load_that_was_cut_off_is_refused_until_it_is_run_again(kb, tmp_path, monkeypatch, how):
    monkeypatch.setattr(loading, "ROWS_A_TRANSACTION", 1)
    pack = write_pack(tmp_path / "pack")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("kanrengo.loaders.packs.merging.Merge.finish", lambda _merge: 1 / 0)
        kb.load(pack, lang="ja", **how)
    with pytest.raises(DatabaseError, match=f"kanrengo load {pack}"):
        kb.related("鉄")
    kb.load(pack, lang="ja", **how)
    assert column(kb, "MATCH (:Term {key: 'ja:鉄'})-[r]->() RETURN count(r)") == [2]


def test_a_database_of_a_newer_format_is_refused(kb, db, tmp_path):
    kb.load(pack := write_pack(tmp_path / "pack"), lang="ja")
    kb.cypher("MATCH (m:Meta {key: 'kanrengo:format'}) SET m.value = '99'", write=True)
    written = Path(db).read_bytes() if Path(db).exists() else None
    for use in (lambda later: later.related("鉄"), lambda later: later.load(pack, lang="ja", replace=True)):
        with kanrengo.open(db) as later, pytest.raises(DatabaseError, match=r"format 99.*up to 2"):
            use(later)
    assert written is None or Path(db).read_bytes() == written
