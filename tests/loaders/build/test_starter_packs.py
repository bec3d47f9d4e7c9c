import pytest

from kanrengo.cypher.schema.knowledge import SENSE, TERM
from kanrengo.loaders.inputs.rows import read_rows
from kanrengo.loaders.packs.reader import PackReader
from kanrengo.loaders.packs.starters import starter_path
from recipes.glossary import FOLDER


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_a_starter_is_small_and_whole_and_holds_no_outside_text(lang):
    pack = PackReader(starter_path(lang))
    pack.validate()
    assert sum(file.stat().st_size for file in starter_path(lang).iterdir()) < 25_000_000
    assert pack.count(TERM) > 100_000
    glossary = read_rows(FOLDER / f"glossary-{lang}.tsv", ["sense", "definition"])
    senses = {(sense["name"], sense["gloss"]) for sense in pack.table(SENSE).to_pylist()}
    assert senses == {(row.text("sense"), row.text("definition")) for row in glossary}
    sources = " ".join(source["name"] for source in pack.manifest.about["sources"])
    assert not any(word in sources for word in ("dev", "test", "coarse", "keywords", "livedoor", "bbc"))
