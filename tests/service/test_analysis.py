import pytest
from small_knowledge import write_pack

import kanrengo
from kanrengo.errors import InputError, NotFoundError, UsageError
from kanrengo.loaders.knowledge import cache
from kanrengo.service import batches

TEXT = "東京ドームがＷＢＣの球場として選ばれた。くろがねと銅の決算は増収増益だ。"


@pytest.fixture
def loaded(kb, tmp_path):
    kb.load(write_pack(tmp_path / "pack", aliases=[("くろがね", "鉄")]), lang="ja")
    return kb


def test_an_alias_is_reported_under_its_term(loaded):
    mention = loaded.analyze(TEXT).sentences[1].mentions[0]
    assert (mention.term, TEXT[mention.start : mention.end]) == ("鉄", "くろがね")


def test_an_edit_shows_in_the_next_call_and_in_the_next_process(loaded, db):
    def metal(kb):
        return kb.analyze("鉄と銅。", method="paper").sentences[0].importance["金属"]

    before = metal(loaded)
    with kanrengo.open(db) as other:
        assert metal(other) == before
        other.cypher("MATCH (:Term {name: '銅'})-[r:RELATED]->(:Term) SET r.weight = 0.1", write=True)
    assert metal(loaded) == pytest.approx(0.85 * (0.9 + 0.1) * 5 / ((1 + 0.4) * 6), abs=1e-6) != before


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_large_graph_gives_the_same_from_a_documents_subgraph(loaded, db, method, monkeypatch, tmp_path):
    whole = loaded.analyze(TEXT, method=method, top=0)
    monkeypatch.setattr(cache, "LARGE", 0)
    monkeypatch.setenv("KANRENGO_HOME", str(tmp_path / "other home"))
    with kanrengo.open(db) as kb:
        part = kb.analyze(TEXT, method=method, top=0)
    assert (part, part.links, part.cues) == (whole, whole.links, whole.cues)
    assert {path.suffix for path in (tmp_path / "other home").glob("cache/*/*")} == {".terms", ".checked"}


def test_a_damaged_cache_is_made_again(loaded, db):
    expected = loaded.analyze(TEXT).to_dict()
    files = list(cache.home().glob("cache/*/*"))
    for path in files:
        data = path.read_bytes()
        path.unlink()
        path.write_bytes(data[: len(data) // 2])
    with kanrengo.open(db) as kb:
        assert files and kb.analyze(TEXT).to_dict() == expected


@pytest.mark.parametrize(
    ("lang", "text"), [("ja", TEXT), ("en", "The 野球 at the 球場 had 鉄 and 銅 in it. " * 2)]
)
def test_workers_give_the_same_in_the_same_order(tmp_path, monkeypatch, lang, text):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 200)
    texts = [text[number % 30 :] for number in range(60)]
    with kanrengo.open(tmp_path / "kb.lbug") as kb:
        kb.load(write_pack(tmp_path / "pack"), lang=lang)
        alone = [kb.analyze(text, lang=lang) for text in texts]
        assert alone[0].keywords and list(kb.analyze_texts(texts, lang=lang, jobs=2)) == alone


def test_results_as_a_data_frame(loaded):
    frame = loaded.analyze("鉄と銅。").to_pandas()
    assert frame[frame.kind == "implied"].term.tolist() == ["金属"]
    assert list(loaded.analyze("").to_pandas().columns) == list(frame.columns)


def test_bad_arguments(loaded):
    with pytest.raises(NotFoundError, match="load starter --lang en"):
        loaded.analyze("This is the text.")
    with pytest.raises(UsageError, match="default or paper"):
        loaded.analyze(TEXT, method="best")
    with pytest.raises(InputError, match="too large"):
        loaded.analyze("鉄" * 10_000_001)
    with pytest.raises(UsageError, match="theta"):
        kanrengo.open(settings={"theta": "high"})
