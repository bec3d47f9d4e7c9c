import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanrengo.engine import kernels
from kanrengo.engine.text.characters import text_of
from kanrengo.engine.text.english import other_numbers, singular
from kanrengo.engine.text.english import tagger as english_tagger
from kanrengo.engine.text.kinds import FUNCTION, LAST_NOUN, NUMBER, TIME, VERB
from kanrengo.engine.text.phrases import noun_phrases
from kanrengo.engine.text.tokens import surfaces, tokenize
from recipes.tagger import examples_of, train
from recipes.tagger_labels import Passage, parts_of

PIECES = [
    *[
        "the",
        "Steel",
        "runs",
        "U.S",
        "Fig",
        "Dr",
        "C",
        "e.g",
        "3",
        "050",
        "316L",
        "s",
        "May",
        "鉄",
        "é",
        "http://",
    ],
    *" \n.....,-'\"()[]?!+#&_°–。",
    ". ",
    " ",
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
quick = settings(max_examples=150, deadline=None, derandomize=True)


def tagged(text):
    tokens = tokenize([text], "en")
    numbers = np.arange(len(tokens.kind))
    return list(zip(surfaces(tokens, numbers, numbers + 1), tokens.kind.tolist(), strict=True))


def sentences(text):
    tokens = tokenize([text], "en")
    chars = text_of(tokens.chars)
    return [chars[b:e] for b, e in zip(tokens.sentence_begin, tokens.sentence_end, strict=True)]


def phrases(text):
    tokens = tokenize([text], "en")
    return surfaces(tokens, *noun_phrases(tokens))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the U.S. Army", "the U.S. Army"),
        ("C++ and C#, not a+b", "C++ and C# , not a + b"),
        ("0.5 or 1,050 or 1,2", "0.5 or 1,050 or 1 , 2"),
        ("316L and Ti-6Al-4V", "316L and Ti - 6Al - 4V"),
        ("the company’s R&D", "the company 's R&D"),
        ("O'Brien doesn't, we'll see", "O'Brien doesn't , we 'll see"),
        ("the players' 'union'", "the players ' ' union '"),
        ("Node.js at https://example.org/a.html.", "Node.js at https://example.org/a.html ."),
        ("café 東京", "café 東京"),
    ],
)
def test_tokens(text, expected):
    assert [word for word, _ in tagged(text)] == expected.split()


@pytest.mark.parametrize(
    "parts",
    [
        ["Fig. 3 shows 0.5 wt.% C, as in Lee et al. (2004)."],
        ["Dr. Smith met George W. Bush and J. R. R. Tolkien.", "They talked."],
        ["It is made in the U.S.", "The U.S. Army buys it."],
        ["Acme Co. Ltd. sells nails, screws, etc.", "Prices are low."],
        ["It was heated to 800 °C.", "Specimens were then cooled."],
        ["He took vitamin C.", "It helped."],
        ["She ate a fig.", "It was No. 3 on the menu."],
        ["Metals, e.g. Iron, rust.", "E. coli does not."],
        ['"Why?" he asked.', '"Because."', "Fine!"],
        ["Steel is hard.[1][2]", "Lead is soft."],
        ["Well... perhaps."],
        ["1. Cut the bar.", "2. Polish it."],
        ["It ended in 1945.", "Peace followed."],
        ["the u.s. army met john f. kennedy.", "he left.", "steel is hard ."],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == parts


def test_a_forgotten_space_still_ends_a_sentence():
    assert sentences("Steel is hard.Lead is soft.") == ["Steel is hard.", "Lead is soft."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The bank raised interest rates last year.", ["bank", "interest rates"]),
        ("Whisk the batter and plant the seeds.", ["batter", "seeds"]),
        ("They record songs, and the record sells well.", ["songs", "record"]),
        ("We compare several machine learning methods.", ["machine learning methods"]),
        ("The annealed specimens were polished.", ["annealed specimens"]),
        ("It is a trade-off in state-of-the-art design.", ["trade-off", "state-of-the-art design"]),
        ("Her father has Parkinson's disease.", ["father", "Parkinson's disease"]),
        ("The company's profits fell on Monday, 3 March 2021.", ["company", "profits"]),
        ("The 316L steel was held at 800 °C for 2 h.", ["316L steel"]),
        ("the court ruled that the law was void", ["court", "law"]),
        ("The Senate Rejects the Budget", ["Senate", "Budget"]),
        ("The zorblax ate a quuxium.", ["zorblax", "quuxium"]),
    ],
)
def test_noun_phrases(text, expected):
    assert phrases(text) == expected


@pytest.mark.parametrize(
    "text", ["iron steel carbon.", "bank pitch light", "dog, cat, bark", "Python", "zorblax"]
)
def test_a_list_of_words_is_nouns(text):
    assert all(kind <= LAST_NOUN for word, kind in tagged(text) if word.isalpha())


def test_kinds_that_are_no_topics():
    kinds = dict(tagged("In May she may quickly run 10 km."))
    assert [kinds[word] for word in ("In", "she", "May", "km", "10")] == [
        FUNCTION,
        FUNCTION,
        TIME,
        TIME,
        NUMBER,
    ]
    assert kinds["may"] == kinds["quickly"] == kinds["run"] == VERB


@pytest.mark.parametrize(
    "pair",
    [
        "cell/cells",
        "city/cities",
        "movie/movies",
        "virus/viruses",
        "house/houses",
        "church/churches",
        "hero/heroes",
        "gas/gases",
        "state/states",
        "analysis/analyses",
        "field mouse/field mice",
        "fireman/firemen",
        "ATM/ATMs",
        "Neural Network/Neural Networks",
    ],
)
def test_number(pair):
    one, many = pair.split("/")
    assert singular(many) == singular(one) == one
    assert many in other_numbers(one)
    assert other_numbers(many) == [one]


@pytest.mark.parametrize(
    "word", ["Texas", "physics", "news", "status", "glass", "specimen", "C++", "1990s", ""]
)
def test_what_is_no_plural_stays(word):
    assert singular(word) == word


def test_the_plural_goes_before_of():
    assert other_numbers("bird of prey") == ["birds of prey"]


@quick
@given(texts)
def test_tokens_and_sentences_cover_the_text(text):
    assert "".join(word for word, _ in tagged(text)) == "".join(text_of(tokenize([text], "en").chars).split())
    assert "".join("".join(sentences(text)).split()) == "".join(word for word, _ in tagged(text))


@quick
@given(texts, texts, texts)
def test_a_text_does_not_depend_on_its_batch(before, text, after):
    batch, alone = tokenize([before, text, after], "en"), tokenize([text], "en")
    bounds = batch.sentence_tokens[batch.text_sentences[1] : batch.text_sentences[2] + 1]
    assert (bounds - bounds[0]).tolist() == alone.sentence_tokens.tolist()
    assert batch.kind[bounds[0] : bounds[-1]].tolist() == alone.kind.tolist()


@pytest.mark.filterwarnings("error")  # numpy warns of overflow
@quick
@given(texts)
def test_plain_python_and_compiled_code_agree(text):
    results = []
    for threshold in (float("inf"), -1):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(kernels, "PLAIN_CHARACTERS", threshold)
            results.append((tagged(text), sentences(text)))
    assert results[0] == results[1]


def passage(text, tags):
    words = text.split()
    return Passage(text, np.cumsum([0, *(len(word) + 1 for word in words[:-1])]).tolist(), tags.split())


def test_participles_in_noun_phrases_are_labelled_as_their_parts():
    parts = parts_of(passage("the annealed steel was annealed", "DT VBN NN VBD VBN"), set())
    assert (parts[1], parts[4]) == (english_tagger.ADJECTIVE, english_tagger.OTHER_VERB)


def test_training_learns_from_context():
    taught = [passage("the plant grows .", "DT NN VBZ ."), passage("we plant trees .", "PRP VBP NNS .")]
    vocabulary, weights = train([taught[at % 3 % 2] for at in range(240)], {})
    chars, words, bounds, parts = examples_of(taught, vocabulary, set(), [str])
    guesses = english_tagger.tag_parts(chars, words, bounds, weights.view("<i8").ravel())
    assert (
        guesses[[1, 5]].tolist()
        == parts[[1, 5]].tolist()
        == [english_tagger.COMMON_NOUN, english_tagger.FINITE_VERB]
    )
