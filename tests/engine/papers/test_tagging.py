import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanrengo.engine.papers.network import DefaultNetwork
from kanrengo.engine.papers.published import FormulaNetwork
from kanrengo.engine.papers.scoring import tally
from kanrengo.engine.papers.syntax import packed, parse_text, unpacked
from kanrengo.engine.papers.tagging import Tagger
from kanrengo.engine.papers.tags import CATEGORY, TAGS
from kanrengo.engine.papers.thesaurus import Thesaurus
from kanrengo.engine.settings import Settings
from kanrengo.loaders.papers.model import parser
from kanrengo.loaders.papers.starter import starter_concepts, starter_links

SENTENCE_1 = (
    "Low density inclusions such as oxides and nitrides are allowed to rise to the surface in the hearth "
    "and are then either swept back by the beam and/or physically restrained by a mechanical barrier from "
    "reaching the solidifying ingot at the other end."
)
SENTENCE_2 = "It was then filled into mild steel cans under vacuum and extruded to 130 mm diameter bars."


@pytest.fixture(scope="module")
def tagger():
    return Tagger(Thesaurus(starter_concepts()), DefaultNetwork(starter_links("trained")))


def phrases(tagger, text):
    sentences, _ = tagger.tag(parse_text(parser(), text))
    return {phrase.text: phrase for sentence in sentences for phrase in sentence.phrases}


def test_the_starter_covers_every_tag(tagger):
    tagged = [concept for concept in tagger.thesaurus.concepts.values() if concept.tags]
    assert len(tagged) >= 1500
    assert {tag for concept in tagged for tag in concept.tags} == set(TAGS)
    assert all(map(tagger.thesaurus.tags_of, tagger.thesaurus.concepts))


def test_the_paper_s_sentence_1(tagger):
    expected = {
        "Low density inclusions": "QAL", "oxides": "ATO", "surface": "PART", "beam": "SOU", "allowed": "EVE",
        "hearth": "CON", "mechanical barrier": "TOL", "solidifying ingot": "MAT", "other end": "UNK",
    }  # fmt: skip
    found = phrases(tagger, SENTENCE_1)
    assert {text: found[text].tag for text in expected} == expected


def test_the_paper_s_sentence_2(tagger):
    found = phrases(tagger, SENTENCE_2)
    expected = {
        "mild steel cans": ("CON", "filled", "into"),
        "vacuum": ("CDT", "filled", "under"),
        "130 mm": ("QAN", "extruded", "to"),
        "130 mm diameter bars": ("MAT", "extruded", "to"),
    }
    assert {
        text: (found[text].tag, found[text].governor, found[text].preposition) for text in expected
    } == expected
    assert not any(phrase.inferred for phrase in found.values())


@pytest.mark.parametrize("counts", ["paper", "trained"])
def test_the_paper_s_network_infers_an_unknown_vacuum(counts):
    thesaurus = Thesaurus(concept for concept in starter_concepts() if concept.name != "vacuum")
    network = FormulaNetwork(starter_links(counts), Settings())
    vacuum = phrases(Tagger(thesaurus, network), SENTENCE_2)["vacuum"]
    assert (vacuum.tag, vacuum.inferred) == ("CDT", True)
    assert 0 < vacuum.confidence < 1
    assert phrases(Tagger(thesaurus), SENTENCE_2)["vacuum"].tag == "UNK"


def test_each_condition_has_its_own_event(tagger):
    found = phrases(
        tagger, "Ti-6Al-4V was solution treated at 1050 °C for 1 h and aged at 720 °C for 8 h [3]."
    )
    assert [found[text].governor for text in ("1050 °C", "1 h", "720 °C", "8 h")] == [
        *["solution treated"] * 2,
        "aged",
        "aged",
    ]
    assert found["solution treated"].concept == "solution treating"


def test_the_network_tags_unknown_words_by_their_form_and_context(tagger):
    found = phrases(tagger, "The powder was dissolved in trifluorotoluene and measured with a zetameter.")
    assert (found["trifluorotoluene"].category, found["zetameter"].tag) == ("ENTITY", "APA")
    assert found["zetameter"].inferred


def test_the_network_chooses_among_a_word_s_tags(tagger):
    found = phrases(tagger, "The melt was poured into a mold.")["mold"]
    assert (found.tag, found.inferred) == ("CON", True)


def test_an_abbreviation_takes_the_tag_of_its_long_form(tagger):
    text = "We built a rotary vacuum kiln (RVK). Nothing else was as hot as the RVK."
    sentences, abbreviations = tagger.tag(parse_text(parser(), text))
    assert abbreviations == {"RVK": "rotary vacuum kiln"}
    assert (sentences[1].phrases[-1].tag, sentences[1].phrases[-1].source) == ("APA", "abbreviation")


PIECES = st.sampled_from("the|steel|was|annealed|at|800 °C|(|)|SEM|Nb-doped|,|.|of|-|_|5|\n".split("|"))  # noqa: SIM905


@given(st.lists(PIECES | st.text(max_size=4), max_size=25).map(" ".join))
def test_phrases_slice_back_and_a_stored_parse_gives_the_same(tagger, text):
    syntax = parse_text(parser(), text)
    sentences, _ = tagger.tag(syntax)
    for sentence in sentences:
        assert text[sentence.start : sentence.end] == sentence.text
        for phrase in sentence.phrases:
            assert text[phrase.start : phrase.end] == phrase.text
            assert phrase.category == CATEGORY[phrase.tag]
    assert [unpacked(each.text, each.start, packed(each.words)) for each in syntax] == syntax


def test_a_sentence_without_end_is_cut(tagger):
    text = "steel and " * 500
    assert max(len(sentence.words) for sentence in parse_text(parser(), text)) == 200


def test_the_shortest_phrase_over_the_last_character_is_scored(tagger):
    mentions = [("Material", 24, 34), ("Synthesis-Apparatus", 35, 39), ("Material", 46, 52), ("Brand", 0, 2)]
    counts = tally(list(phrases(tagger, SENTENCE_2).values()), mentions, len(SENTENCE_2))
    assert np.array_equal(counts, [[1, 2, 1, 2], [0, 0, 2, 2], [1, 1, 0, 1], [0, 0, 2, 2]])
