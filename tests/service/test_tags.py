import pytest
from small_knowledge import built
from small_tags import small_starter  # noqa: F401

import kanrengo
from kanrengo.errors import InputError, NotFoundError, UsageError
from kanrengo.loaders.packs import starters
from kanrengo.service import tag_store

# n(tag, EVE, "under"), entropy, P(tag | EVE, "under") and P(EVE | tag). The paper misprints PRO's entropy.
TABLE_2 = {
    "CDT": (66, 0.999, 0.394, 0.367),
    "QAN": (35, 0.828, 0.243, 0.264),
    "QAL": (18, 0.569, 0.194, 0.222),
    "CON": (2, 0.111, 0.190, 0.219),
    "PRO": (4, 0.194, 0.185, 0.214),
    "MET": (9, 0.355, 0.183, 0.212),
} | dict.fromkeys(("APA", "COMP", "LAW", "STRU", "TOL"), (0, 0, 0, 0))
TABLE_3 = {
    "CDT": -13.050, "QAN": -13.372, "QAL": -14.717, "MET": -15.745, "PRO": -16.712, "CON": -19.003,
    "TOL": -7.072, "COMP": -7.744, "STRU": -8.048, "APA": -8.342, "LAW": -11.947,
}  # fmt: skip


@pytest.fixture
def empty(tmp_path):
    with kanrengo.open(tmp_path / "empty.lbug") as opened:
        yield opened


def tag_of(kb, word):
    phrase = kb.papers.parse_text(f"It was put into the {word}.").sentences[0].phrases[-1]
    return phrase.tag, phrase.source


def test_tables_2_and_3(empty, tmp_path):
    rows = empty.tags.infer("MAT", "EVE", "under", method="paper", counts="paper", top=0)
    assert [row.tag for row in rows] == list(TABLE_2)
    for row in rows:
        assert (row.frequency, row.entropy, row.probability, row.score) == pytest.approx(
            TABLE_2[row.tag], abs=0.001
        )
    rows = empty.tags.infer("mat", "eve", "Under", method="naive-bayes", counts="paper", top=0)
    assert [(row.tag, round(row.score, 3)) for row in rows] == list(TABLE_3.items())
    assert [row.barred for row in rows] == [False] * 6 + [True] * 5
    assert not (tmp_path / "empty.lbug").exists()


def test_the_default_network_is_a_distribution_that_sees_more(empty):
    unseen = empty.tags.infer("ALY", "PHE", "betwixt", top=0)
    assert sum(row.score for row in unseen) == pytest.approx(1)
    assert min(row.score for row in unseen) > 0
    assert empty.tags.infer("MAT", "MES", "with", word="zetameter")[0].tag == "APA"
    assert empty.tags.infer("MAT", "ACT", "in", verb="dissolved", category=None)[0].tag == "SOU"
    by_count = [row.tag for row in empty.tags.infer("MAT", "EVE", "under", counts="paper")]
    assert by_count.index("MET") < by_count.index("CON")


def test_a_and_b_are_settings(tmp_path):
    with kanrengo.open(tmp_path / "kb.lbug", settings={"a": 1, "b": 0}) as kb:
        assert kb.tags.infer("MAT", "EVE", "under", method="paper", counts="paper")[0].probability == 66 / 134


def test_wrong_usage_is_named(empty, tmp_path):
    with pytest.raises(UsageError, match="'CDT' is not an ENTITY tag"):
        empty.tags.infer("CDT", "EVE", "under")
    with pytest.raises(UsageError, match=r"\.bif"):
        empty.tags.export(tmp_path / "network.txt")
    with pytest.raises(UsageError, match="needs a term"):
        empty.tags.load([], tags={" ": "MET"})
    with pytest.raises(NotFoundError, match="papers add"):
        empty.tags.train()


@pytest.mark.usefixtures("small_starter")
def test_the_graph_holds_the_term_data_and_the_networks(kb, tmp_path, monkeypatch):
    terms = tmp_path / "terms.csv"
    terms.write_text("term,tag,broader\nHearths,APA,\nzork,,blorb\nblorb,,zork|crucible\n")
    assert kb.tags.load(terms) == kanrengo.service.tags.LoadedTerms(4, 4)
    assert [tag_of(kb, word) for word in ("hearth", "zork")] == [("APA", "terms"), ("CON", "thesaurus")]

    terms.write_text("term,tag\nzork,TOL\nblorb,BOX\n")
    with pytest.raises(InputError, match="row 3"):
        kb.tags.load(terms)
    assert tag_of(kb, "zork") == ("CON", "thesaurus")

    kb.cypher(
        "MATCH (t:Tag {name: 'LAW'}) CREATE (:Concept {key: 'q', name: 'quux'})-[:TAGGED]->(t)", write=True
    )
    kb.cypher("MATCH (c:Concept {name: 'vacuum'}) DETACH DELETE c", write=True)
    assert tag_of(kb, "quux") == ("LAW", "terms")
    assert tag_of(kb, "vacuum")[1] == "network"

    for counts in ("paper", "trained"):
        for method in tag_store.METHODS:
            ours = kb.tags.infer("MAT", "EVE", "under", method=method, counts=counts, top=0)
            library = kb.cypher("rank-tags", {"method": method, "counts": counts})
            assert [row["tag"] for row in library] == [row.tag for row in ours]
            assert [row["score"] for row in library] == pytest.approx([row.score for row in ours], abs=1e-9)

    terms.write_text("term,tag\nzork,TOL\n")
    kb.tags.load(terms, replace=True)
    assert (tag_of(kb, "zork"), tag_of(kb, "crucible")[1]) == (("TOL", "terms"), "network")

    kb.tags.load([], tags={"furnace": "LAW"})
    kb.cypher("MATCH (:Tag {name: 'MAN'})-[r:PREDICTS]->() DELETE r", write=True)
    monkeypatch.setattr(starters, "FOLDER", tmp_path)
    built(tmp_path / "en", {"steel": 5}, lang="en")
    assert "is back" in " ".join(kb.load("starter", lang="en", replace=True).notes)
    assert [tag_of(kb, word)[0] for word in ("zork", "furnace", "crucible")] == ["TOL", "LAW", "CON"]
    assert kb.tags.links() == tag_store.starter_links("trained")


@pytest.mark.usefixtures("small_starter")
def test_a_newer_starter_replaces_only_one_that_is_unchanged(monkeypatch):
    def record(kb):
        with kb._db.reading() as reader:
            return reader.rows("papers/record", key=tag_store.RECORD_KEY)[0]["value"]

    def version():
        with kanrengo.open() as kb:
            kb.tags.infer()
            return record(kb)

    version()
    monkeypatch.setattr(tag_store, "starter_version", lambda: "second")
    assert "second" in version()
    with kanrengo.open() as kb:
        kb.tags.load([], tags={"zork": "CON"})
    monkeypatch.setattr(tag_store, "starter_version", lambda: "third")
    assert "second" in version()
