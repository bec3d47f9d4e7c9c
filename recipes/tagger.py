"""Train the English tagger on spaCy's tags, write its tables, and print its held-out agreement with spaCy."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Bytes, Floats, Ints, Longs, expect, kernel
from kanrengo.engine.text.english import tagger
from kanrengo.engine.text.english.lists import FLAGS
from kanrengo.engine.text.english.sentences import split_sentences
from kanrengo.engine.text.english.tagger import PARTS, evident_part, feature_rows, remembered, sentence_style
from kanrengo.engine.text.english.words import CODE, Words, split_words, table_of, word_hash
from kanrengo.engine.text.kinds import NOUN, PROPER, VERB
from kanrengo.engine.text.normalize import normalized
from recipes.data import Inputs
from recipes.tagger_labels import Passage, labelled_passages, part_of, parts_of

SLOTS = 1 << 17
FOLDS = 8
OWN_HABITS = 400  # so many of the commonest words have a habit each
EPOCHS = 5
RATE = 0.12
WORD_LISTS = 6000
_PARTICIPLE, _GERUND, _INFINITIVE, _ADJECTIVE, _ADVERB, _NUMERAL, _NEARLY_CLOSED, _MARK, _SMALL = range(8, 17)
_GROUPS = {
    "MD": tagger.AUXILIARY, "VBZ": tagger.TENSED, "VBP": tagger.TENSED, "VBD": tagger.PAST,
    "NNS": tagger.PLURAL, "VBN": _PARTICIPLE, "VBG": _GERUND, "VB": _INFINITIVE,
}  # fmt: skip
_OTHER_GROUPS = {
    tagger.COMMON_NOUN: tagger.SINGULAR, tagger.NAME: tagger.NAMING, tagger.PARTICLE: tagger.CLOSED,
    tagger.ADJECTIVE: _ADJECTIVE, tagger.ADVERB: _ADVERB, tagger.NUMERAL: _NUMERAL,
}  # fmt: skip
_AUXILIARIES = {"am", "is", "are", "was", "were", "has", "have", "had", "do", "does", "did"}
_NEGATIONS = """don't doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't can't cannot won't
    couldn't wouldn't shouldn't"""

Counts = dict[str, Counter[int]]


class Examples(NamedTuple):
    chars: Ints
    words: Words
    bounds: Ints
    parts: Bytes


def tag_counts(passages: Sequence[Passage]) -> Counts:
    """How often each word has each group of tags, and how often it is in lower case."""
    seen: Counter[tuple[str, str]] = Counter()
    for passage in passages:
        seen.update(zip(passage.words(), passage.tags, strict=True))
    counts: Counts = defaultdict(Counter)
    for (word, tag), count in seen.items():
        group = _GROUPS.get(tag) or _OTHER_GROUPS[part_of(tag)]
        if word.isalpha() or (word.startswith("'") and word[1:].isalpha()):
            counts[word.lower()][tagger.AUXILIARY if word.lower() in _AUXILIARIES else group] += count
            counts[word.lower()][_SMALL] += count * word.islower()
    return counts


def gerunds_of(counts: Counts) -> set[str]:
    return {word for word, seen in counts.items() if seen[tagger.SINGULAR] > 0.2 * seen[_GERUND] > 0}


def possible_parts(wordnet: Path) -> dict[str, str]:
    """What WordNet allows for each form of a word: n(oun), v(erb), a(djective), r for an adverb."""
    possible: dict[str, set[str]] = defaultdict(set)
    for name, letter in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
        for line in (wordnet / f"index.{name}").read_text().splitlines():
            word = line.split(" ")[0]
            if not word.isalpha():
                continue
            forms = [word]
            stem = word[:-1] + "i" if word[-1] == "y" and word[-2:-1] not in "aeiou" else word
            if letter in "nv":
                forms.append(
                    stem + ("es" if stem != word or word.endswith(("s", "x", "z", "ch", "sh")) else "s")
                )
            if letter == "v":
                forms += [stem.removesuffix("e") + "ed", word.removesuffix("e") + "ing"]
            for form in forms:
                possible[form].add(letter)
    for line in (wordnet / "verb.exc").read_text().splitlines():
        possible[line.split()[0]].add("v")
    return {word: "".join(sorted(letters)) for word, letters in possible.items()}


def _habit(tag: int, signature: object, common: bool) -> int:
    return tagger.COMMON * common | tag << tagger.TAG_SHIFT | zlib.crc32(repr(signature).encode()) % 2047 + 1


def vocabulary_of(counts: Counts, possible: dict[str, str], frequent: set[str]) -> Ints:
    """The commonest words come first, so that they are found at the first probe."""
    habits = {mark: _habit(_MARK, mark, False) for mark in ",.-()\"':;%/[]?!$&=–—"}
    habits |= dict.fromkeys(_NEGATIONS.split(), _habit(tagger.AUXILIARY, "n't", True))
    for word, seen in sorted(counts.items(), key=lambda item: (-item[1].total(), item[0])):
        tags = sorted(((count, tag) for tag, count in seen.items() if tag != _SMALL and count), reverse=True)
        total, tag = sum(count for count, _ in tags), tags[0][1] if tags else 0
        if total < 2:
            continue
        if tag == tagger.CLOSED:
            nouns = seen[tagger.SINGULAR] + seen[tagger.PLURAL] + seen[_INFINITIVE]
            tag = tag if total >= 20 and tags[0][0] > 0.7 * total and nouns < 0.01 * total else _NEARLY_CLOSED
        others = sorted(tag for count, tag in tags[1:] if count > 0.15 * total)
        signature = word if word in frequent else (others, possible.get(word), tags[0][0] > 0.97 * total > 12)
        habits[word] = _habit(tag, signature, seen[_SMALL] > 0.4 * total)
    for word, letters in possible.items():
        if word not in habits and word.isalpha() and ("v" in letters or (letters == "a" and len(word) < 9)):
            ending = next((end for end in ("ing", "ed", "s") if word.endswith(end)), "")
            habits[word] = _habit(tagger.UNSEEN, (letters, ending), True)
    return table_of({word_hash(word): habit for word, habit in habits.items()}, SLOTS)


def title_case(text: str) -> str:
    small = {"a", "an", "the", "and", "or", "of", "in", "on", "at", "to", "for", "by", "with", "from", "as"}
    return " ".join(word if word in small else word[:1].upper() + word[1:] for word in text.split(" "))


def examples_of(
    passages: Sequence[Passage], vocabulary: Ints, gerunds: set[str], cases: Sequence[Callable[[str], str]]
) -> Examples:
    """The passages take the cases in turn. Their tags are always those of the text as written."""
    texts = [cases[at % len(cases)](passage.text) for at, passage in enumerate(passages)]
    text = normalized(
        [new if len(new) == len(old.text) else old.text for new, old in zip(texts, passages, strict=True)]
    )
    starts = np.concatenate([np.add(p.starts, at) for p, at in zip(passages, text.text_start, strict=False)])
    parts = np.array([part for passage in passages for part in parts_of(passage, gerunds)], np.uint8)
    words, bounds = split_sentences(text.chars, split_words(text.chars, vocabulary), FLAGS)
    return Examples(
        text.chars, words, bounds, parts[starts.searchsorted(text.start[words.begin], "right") - 1]
    )


def word_lists(counts: Counts, chance: random.Random) -> list[Passage]:
    """Nouns in a row, as in tags, headings and queries."""
    nouns = [
        word
        for word, seen in counts.items()
        if seen[tagger.SINGULAR] > max(1, 0.1 * (seen.total() - seen[_SMALL]))
    ]
    shares = np.cumsum([counts[word][tagger.SINGULAR] ** 0.5 for word in nouns]).tolist()
    lists = []
    for _ in range(WORD_LISTS // FOLDS):
        row = chance.choices(nouns, cum_weights=shares, k=chance.randint(1, 6))
        lists.append(
            Passage(chance.choice([" ", " ", ", "]).join(row) + chance.choice(["", "."]), [0], ["NN"])
        )
    return lists


@kernel
def _learn(examples: Examples, order: Longs, weights: Floats, squares: Floats) -> None:
    """A pass of logistic regression by AdaGrad. As in use, each token sees the guesses before it."""
    chars, words, bounds, parts = examples
    odds = np.empty(PARTS)
    for sentence in order:
        first, stop = int(bounds[sentence]), int(bounds[sentence + 1])
        style, last_verb = sentence_style(words.habit, words.shape, first, stop)
        history = 255
        for token in range(first, stop):
            part = evident_part(int(words.habit[token]), int(words.shape[token]))
            if part < 0:
                rows = feature_rows(chars, words, token, first, stop, history, style, last_verb)
                for part in range(PARTS):
                    score = 0.0
                    for row in rows:
                        score += weights[row, part]
                    odds[part] = np.exp(score)
                total = odds.sum()
                for part in range(PARTS):
                    error = odds[part] / total - (part == parts[token])
                    if abs(error) > 0.002:
                        for row in rows:
                            squares[row, part] += error * error
                            weights[row, part] -= RATE * error / np.sqrt(squares[row, part])
                part = int(odds.argmax())
            history = remembered(history, part)


def train(passages: Sequence[Passage], possible: dict[str, str]) -> tuple[Ints, Bytes]:
    """Each fold is read with the vocabulary of the others, so that words are as often unknown as in use."""
    counts, chance = tag_counts(passages), random.Random(0)
    frequent = set(sorted(counts, key=lambda word: -counts[word].total())[:OWN_HABITS])
    cases: list[Callable[[str], str]] = [*[str] * 13, *[str.lower] * 4, title_case, title_case, str.upper]
    folds = []
    for fold in range(FOLDS):
        own = tag_counts(passages[fold::FOLDS])
        others = {word: seen - own[word] if word in own else seen for word, seen in counts.items()}
        vocabulary = vocabulary_of(others, possible, frequent)
        folds.append(
            examples_of(
                [*passages[fold::FOLDS], *word_lists(own, chance)], vocabulary, gerunds_of(counts), cases
            )
        )
    weights, squares = np.zeros((tagger.ROWS, PARTS)), np.full((tagger.ROWS, PARTS), 0.3)
    shuffler = np.random.default_rng(0)
    for examples in folds * EPOCHS:
        _learn(examples, shuffler.permutation(len(examples.bounds) - 1), weights, squares)
    leads = np.roll(weights - weights[:, :1], -1, axis=1) * tagger.SCALE
    return vocabulary_of(counts, possible, frequent), leads.round().clip(-127, 127).astype(np.int8).view(
        np.uint8
    )


def report(passages: Sequence[Passage], gerunds: set[str]) -> None:
    vocabulary, weights = tagger.model()
    for name, case in (("as written", str), ("lower case", str.lower), ("Title Case", title_case)):
        chars, words, bounds, parts = examples_of(passages, vocabulary, gerunds, [case])
        guesses = tagger.tag_parts(chars, words, bounds, weights)
        ours, theirs = (tagger.KIND_OF_PART[each[words.shape < CODE]] for each in (guesses, parts))
        ours[ours == PROPER], theirs[theirs == PROPER] = NOUN, NOUN
        print(
            f"{name}: {len(ours):,} words, same kind {np.mean(ours == theirs):.3f}, "
            f"nouns found {np.mean(ours[theirs == NOUN] == NOUN):.3f}, "
            f"verbs taken for nouns {np.mean(ours[theirs == VERB] == NOUN):.3f}"
        )


def make_tagger(inputs: Inputs) -> None:
    expect()
    passages = labelled_passages(inputs.data, inputs.wordnet, inputs.work / "tagged.jsonl")
    vocabulary, weights = train(
        [p for at, p in enumerate(passages) if at % 20], possible_parts(inputs.wordnet)
    )
    for file, table in ((tagger.VOCABULARY_FILE, vocabulary), (tagger.WEIGHTS_FILE, weights.view(np.int8))):
        np.save(file.with_suffix(".new.npy"), table)
        file.with_suffix(".new.npy").replace(file)  # a running process keeps the file that it has mapped
    tagger.model.cache_clear()
    print(f"{np.count_nonzero(vocabulary):,} words in the vocabulary")
    report(passages[::20], gerunds_of(tag_counts(passages)))
