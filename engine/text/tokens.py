"""A batch of texts as arrays of sentences and tokens."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Bytes, Ints, expect, inner, kernel, taken
from kanrengo.engine.text.characters import text_of
from kanrengo.engine.text.kinds import Reading
from kanrengo.engine.text.normalize import normalized
from kanrengo.engine.text.wrapping import english_wraps, japanese_wraps


class Tokens(NamedTuple):
    """Tokens and sentences are numbered through the whole batch, and their spans point into `chars`.

    `chars[b:e]` of text `t` is `texts[t][start[b] - text_start[t] : stop[e - 1] - text_start[t]]`.
    A text's result never depends on the others in its batch.
    """

    english: bool
    chars: Ints  # normalised code points; each text is followed by a line feed
    start: Ints
    stop: Ints
    text_start: Ints
    begin: Ints  # of each token
    end: Ints
    kind: Bytes
    sentence_begin: Ints
    sentence_end: Ints
    sentence_tokens: Ints  # sentence s has the tokens from [s] up to [s + 1]
    text_sentences: Ints  # likewise, the sentences of each text


def tokenize(texts: Sequence[str], lang: str) -> Tokens:
    """Batches of a few hundred thousand characters are the fastest."""
    expect(sum(map(len, texts)))
    english = lang == "en"
    text = normalized(texts, list(map(english_wraps if english else japanese_wraps, texts)), " " * english)
    begin, end, kind, sentence_begin, sentence_end = _reader(lang)(text.chars)
    bounds = _bounds(begin, sentence_begin, text.start, text.text_start)
    return Tokens(english, *text, begin, end, kind, sentence_begin, sentence_end, *bounds)


@cache
def _reader(lang: str) -> Callable[[Ints], Reading]:
    if lang == "en":
        from kanrengo.engine.text.english.reading import read
    else:
        from kanrengo.engine.text.japanese import read
    return read


@kernel
def _bounds(begin: Ints, sentence_begin: Ints, start: Ints, text_start: Ints) -> tuple[Ints, Ints]:
    return bounds_of(begin, sentence_begin), bounds_of(taken(start, sentence_begin, 0), text_start[:-1])


@kernel
def bounds_of(items: Ints, starts: Ints) -> Ints:
    """Cut ordered items into groups by where each starts: group g has those from [g] up to [g + 1]."""
    bounds, item = np.empty(len(starts) + 1, np.int32), 0
    for group in range(len(starts)):
        while item < len(items) and items[item] < starts[group]:
            item += 1
        bounds[group] = item
    bounds[-1] = len(items)
    return bounds


@kernel
def part_of(sentence_items: Ints, text_sentences: Ints, text: int) -> tuple[slice, Ints]:
    """Where one text's items are among the batch's, and how its sentences divide them, counted from 0."""
    bounds = sentence_items[text_sentences[text] : text_sentences[text + 1] + 1].copy()
    low, high = bounds[0], bounds[-1]
    for sentence in range(len(bounds)):
        bounds[sentence] -= low
    return slice(low, high), bounds


@kernel
def by_sentence(tokens: Tokens) -> Tokens:
    """The same, with each sentence as a text of its own."""
    count = len(tokens.sentence_begin)
    text_start, text_sentences = np.empty(count + 1, np.int32), np.empty(count + 1, np.int32)
    for sentence in range(count + 1):
        text_start[sentence] = (
            tokens.start[tokens.sentence_begin[sentence]] if sentence < count else tokens.text_start[-1]
        )
        text_sentences[sentence] = sentence
    return Tokens(
        tokens.english,
        tokens.chars,
        tokens.start,
        tokens.stop,
        text_start,
        tokens.begin,
        tokens.end,
        tokens.kind,
        tokens.sentence_begin,
        tokens.sentence_end,
        tokens.sentence_tokens,
        text_sentences,
    )


@inner
def text_at(tokens: Tokens, char: int) -> int:
    """The number of the text that holds a place of `chars`."""
    low, size = 0, len(tokens.text_start) - 1
    while size > 1:
        half = size >> 1
        low += half * int(tokens.text_start[low + half] <= tokens.start[char])
        size -= half
    return low


def surfaces(tokens: Tokens, first: Ints, after: Ints) -> list[str]:
    """The normalised text of each run of tokens from `first` up to `after`."""
    text = text_of(tokens.chars)
    return [
        text[b:e] for b, e in zip(tokens.begin[first].tolist(), tokens.end[after - 1].tolist(), strict=True)
    ]


@kernel
def offsets(tokens: Tokens, begin: Ints, end: Ints) -> Ints:
    """Three rows for spans of `chars`: each one's text, and its start and end there as given."""
    found = np.empty((3, len(begin)), np.int32)
    for span in range(len(begin)):
        text = found[0, span] = text_at(tokens, begin[span])
        found[1, span] = tokens.start[begin[span]] - tokens.text_start[text]
        found[2, span] = tokens.stop[end[span] - 1] - tokens.text_start[text]
    return found
