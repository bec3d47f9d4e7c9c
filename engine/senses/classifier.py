"""Apply the senses' linear classifiers to mentions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, Longs, inner, kernel
from kanrengo.engine.senses.features import Features, code_of, codes_of, gather, room
from kanrengo.engine.senses.training import Linear
from kanrengo.engine.text.tokens import Tokens


class Classifiers(NamedTuple):
    """Senses are numbered word by word. A word's coefficients are sorted by the code of their feature."""

    word_senses: Ints  # word w has the senses from [w] up to [w + 1]
    bias: Floats  # NaN for a sense that has no classifier
    word_features: Longs
    code: Longs
    sense: Ints  # counted within the word
    coefficient: Floats


def classifiers_of(word_senses: Ints, linears: Sequence[Linear | None]) -> Classifiers:
    """`linears` has an entry for each sense."""
    sizes = [len(linear.features) if linear else 0 for linear in linears]
    senses = np.repeat(np.arange(len(linears)), sizes)
    words = word_senses.searchsorted(senses, side="right") - 1
    codes = codes_of([name for linear in linears if linear for name in linear.features])
    coefficients = np.array([value for linear in linears if linear for value in linear.coefficients], float)
    order = np.lexsort((codes, words))
    return Classifiers(
        word_senses,
        np.array([linear.bias if linear else math.nan for linear in linears], float),
        words.searchsorted(np.arange(len(word_senses))),
        codes[order],
        (senses - word_senses[words])[order].astype(np.int32),
        coefficients[order],
    )


@inner
def _add_margins(
    tokens: Tokens,
    classifiers: Classifiers,
    word: int,
    count: int,
    found: Features,
    margins: Floats,
    offset: int,
) -> None:
    """Write each sense's margin for the `count` features found, from `margins[offset]` on."""
    first_sense = classifiers.word_senses[word]
    for sense in range(classifiers.word_senses[word + 1] - first_sense):
        margins[offset + sense] = classifiers.bias[first_sense + sense]
    low, stop = classifiers.word_features[word], classifiers.word_features[word + 1]
    codes, entries, size = found.code, found.entry, stop - low
    for place in range(count):
        codes[place] = code_of(
            tokens.chars, int(found.spans[place, 0]), found.spans[place, 1], found.spans[place, 2]
        )
        entries[place] = low
    while size > 1:  # all the binary searches take a step together, so that none waits for memory alone
        half = size >> 1
        for place in range(count):
            entries[place] += half * (classifiers.code[entries[place] + half - 1] < codes[place])
        size -= half
    for place in range(count):
        entry = entries[place]
        while entry < stop and classifiers.code[entry] == codes[place]:
            margins[offset + classifiers.sense[entry]] += classifiers.coefficient[entry] * found.value[place]
            entry += 1


@kernel
def score_starts(word_senses: Ints, words: Ints) -> Longs:
    """Where each mention's scores start, if it has one for each sense of its word."""
    starts = np.zeros(len(words) + 1, np.int64)
    for mention in range(len(words)):
        starts[mention + 1] = starts[mention] + word_senses[words[mention] + 1] - word_senses[words[mention]]
    return starts


@kernel
def margins_of(
    tokens: Tokens, classifiers: Classifiers, words: Ints, first: Ints, after: Ints, window: int
) -> tuple[Longs, Floats]:
    """Where each mention's margins start, and the margins: NaN for a sense that has no classifier."""
    starts, found = score_starts(classifiers.word_senses, words), room()
    margins = np.full(starts[-1], np.nan)
    for mention in range(len(words)):
        word = words[mention]
        if classifiers.word_features[word] < classifiers.word_features[word + 1]:
            count = gather(tokens, int(first[mention]), int(after[mention]), window, found)
            _add_margins(tokens, classifiers, word, count, found, margins, starts[mention])
    return starts, margins


def label(
    tokens: Tokens,
    classifiers: Classifiers,
    words: Ints,
    first: Ints,
    after: Ints,
    window: int,
    least_lead: float = 0,
) -> Ints:
    """The sense with the widest margin for each mention; -1 with no classifier, or too small a lead."""
    starts, margins = margins_of(tokens, classifiers, words, first, after, window)
    mentions = np.repeat(np.arange(len(words)), np.diff(starts))
    order = np.lexsort((-margins, mentions))  # NaN sorts last
    has_senses = np.flatnonzero(np.diff(starts))
    best = order[starts[has_senses]]
    labels = np.full(len(words), -1, np.int32)
    chosen = classifiers.word_senses[words[has_senses]] + best - starts[has_senses]
    is_close = margins[best] - margins[order[starts[has_senses] + 1]] < least_lead
    labels[has_senses] = np.where(np.isnan(margins[best]) | is_close, -1, chosen)
    return labels
