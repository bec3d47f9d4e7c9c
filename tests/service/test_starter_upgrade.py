"""The default database takes a newer starter, and keeps what is the user's."""

import pytest
from graph_contents import column, weights
from small_knowledge import built, write_pack

import kanrengo
from kanrengo.loaders.packs import fingerprints, starters
from kanrengo.loaders.packs.reader import PackReader

OLD = {"鉄": 1, "銅": 2, "錫": 3, "鉛": 4}, [("鉄", "銅", 0.1), ("鉄", "錫", 0.1), ("銅", "鉄", 0.1)]
NEW = {"鉄": 5, "銅": 6, "金": 7}, [("鉄", "金", 0.2), ("銅", "金", 0.2), ("金", "鉄", 0.2)]
RELEASED = ["909ba30102ac20cb", "b47a54088c1fdf27"]
EDIT = "MATCH (:Term {key: 'ja:銅'})-[r:RELATED]->() SET r.weight = 0.9"


@pytest.fixture
def ship(tmp_path, monkeypatch):
    def ship_starter(content, *, earlier_is_recorded=True):
        earlier = starters.starter_path("ja")
        monkeypatch.setattr(starters, "FOLDER", tmp_path / str(len(content[0])))
        built(starters.starter_path("ja"), *content)
        built(starters.starter_path("en"), {"iron": 1}, lang="en")
        if content is NEW and earlier_is_recorded:
            fingerprints.record(PackReader(earlier))

    ship_starter(OLD)
    return ship_starter


@pytest.fixture
def default(ship):
    with kanrengo.open() as kb:
        yield kb


def idfs(kb):
    return {
        row["t.name"]: row["t.idf"] for row in kb.cypher("MATCH (t:Term {lang: 'ja'}) RETURN t.name, t.idf")
    }


@pytest.mark.parametrize("is_recorded", [True, False])
def test_words_edges_and_documents_stay(default, ship, tmp_path, is_recorded):
    (tmp_path / "words.csv").write_text("term,alias_of\nXR-200,\nくろがね,鉄\n", "utf-8")
    default.terms.add(tmp_path / "words.csv")
    default.load(
        write_pack(tmp_path / "own", {"銅": 9}, {"鉄": {"銅": 0.7, "鉛": 0.6}}, {}), lang="ja", add=True
    )
    default.analyze("錫の板。", name="note", save=True)
    listed = default.terms.list()

    ship(NEW, earlier_is_recorded=is_recorded)
    assert weights(default, "くろがね") == {"銅": 0.7, "鉛": 0.6, "金": 0.2}
    assert weights(default, "銅") == {"金": 0.2}
    assert {name: idfs(default)[name] for name in "鉄銅鉛錫"} == {"鉄": 5, "銅": 9, "鉛": 4, "錫": None}
    assert default.terms.list() == listed
    assert "錫" in column(default, "MATCH (:Document {name: 'note'})-[:ABOUT]->(t) RETURN t.name")


def test_edits_and_added_packs_stay(default, ship, tmp_path):
    default.load(
        built(tmp_path / "more", {"鉛": 1, "亜鉛": 8}, [("亜鉛", "鉛", 0.5), ("鉛", "亜鉛", 0.4)]), add=True
    )
    default.cypher(EDIT, write=True)
    ship(NEW)
    assert weights(default, "鉄") == {"金": 0.2}
    assert weights(default, "銅") == {"鉄": 0.9, "金": 0.2}
    assert (weights(default, "亜鉛"), weights(default, "鉛")) == ({"鉛": 0.5}, {"亜鉛": 0.4})
    assert idfs(default) == NEW[0] | {"亜鉛": 8, "鉛": 4}


def test_edits_to_a_starter_without_a_record_hold_the_newer_one_back(default, ship, tmp_path, caplog):
    default.cypher(EDIT, write=True)
    ship(NEW, earlier_is_recorded=False)
    assert weights(default, "銅") == {"鉄": 0.9}
    assert "load starter --replace" in caplog.text
    with kanrengo.open(tmp_path / "own.lbug") as own:
        with pytest.raises(kanrengo.KanrengoError, match="load starter"):
            own.related("鉄")
        own.load("starter", lang="ja")
        assert weights(own, "鉄") == {"金": 0.2}


@pytest.mark.parametrize("digest", RELEASED)
def test_every_released_starter_has_its_record(digest):
    assert fingerprints.record_path(digest).exists()
