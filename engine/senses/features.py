"""What a classifier sees around a mention: the paper's word unigrams, and finer cues beside them."""

import math
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, Longs, inner, kernel, one_off
from kanrengo.engine.text.characters import KANJI, LINE_FEED, code_points, script, span_hash, text_of
from kanrengo.engine.text.kinds import FUNCTION
from kanrengo.engine.text.tokens import Tokens, text_at

# A feature is stored as `w:野球`: a word, the word to the left, to the right, or a kanji or English stem.
LETTERS = "wlrc"
WORD, LEFT, RIGHT, PART = range(len(LETTERS))
MAX_FEATURES = 1024
STEM = 5  # letters
NEAR = 4  # tokens, at which a word counts for 1 / sqrt(2)
FUNCTION_VALUE = 0.25
NEIGHBOUR_VALUE = 0.5

_LETTER_CODES = code_points(LETTERS)


class Features(NamedTuple):
    """Room for the features of one mention."""

    spans: Ints  # rows of sort, begin, end
    value: Floats
    code: Longs
    entry: Longs  # among a classifier's coefficients


@inner
def _add(found: Features, count: int, sort: int, begin: int, end: int, value: float) -> int:
    if count == MAX_FEATURES:
        return count
    found.spans[count, 0], found.spans[count, 1], found.spans[count, 2] = sort, begin, end
    found.value[count] = value
    return count + 1


@inner
def gather(tokens: Tokens, first: int, after: int, window: int, found: Features) -> int:
    """Fill in the features within `window` characters of a mention, in its own text. Their length is 1."""
    text = text_at(tokens, tokens.begin[first])
    lowest = tokens.sentence_tokens[tokens.text_sentences[text]]
    highest = tokens.sentence_tokens[tokens.text_sentences[text + 1]]
    count = 0
    for side in range(LEFT, RIGHT + 1):
        token, distance = first - 1 if side == LEFT else after, 0
        while lowest <= token < highest:
            begin, end = int(tokens.begin[token]), int(tokens.end[token])
            if (tokens.begin[first] - end if side == LEFT else begin - tokens.end[after - 1]) > window:
                break
            value = 1 / math.sqrt(1 + distance / NEAR)
            content = tokens.kind[token] < FUNCTION
            count = _add(found, count, WORD, begin, end, value if content else value * FUNCTION_VALUE)
            if distance == 0:
                count = _add(found, count, side, begin, end, NEIGHBOUR_VALUE)
            if content and tokens.english:
                count = _add(found, count, PART, begin, min(end, begin + STEM), value)
            elif content:
                for at in range(begin, end):
                    if script(tokens.chars[at]) == KANJI:
                        count = _add(found, count, PART, at, at + 1, value)
            token += -1 if side == LEFT else 1
            distance += 1
    squares = 0.0
    for place in range(count):
        squares += found.value[place] ** 2
    for place in range(count):
        found.value[place] /= math.sqrt(squares)
    return count


@inner
def code_of(chars: Ints, sort: int, begin: int, end: int) -> int:
    return span_hash(chars, begin, end) * 4 + sort


@kernel
def room() -> Features:
    code, entry = np.empty(MAX_FEATURES, np.int64), np.empty(MAX_FEATURES, np.int64)
    return Features(np.empty((MAX_FEATURES, 3), np.int32), np.empty(MAX_FEATURES), code, entry)


@kernel
def _gather_one(tokens: Tokens, first: int, after: int, window: int, found: Features) -> int:
    return gather(tokens, first, after, window, found)


def contexts(tokens: Tokens, first: Ints, after: Ints, window: int) -> list[dict[str, float]]:
    """The named features of each mention, for training."""
    text, found, named = text_of(tokens.chars), room(), []
    for mention in zip(first.tolist(), after.tolist(), strict=True):
        count = _gather_one(tokens, *mention, window, found)
        context: dict[str, float] = {}
        for (sort, begin, end), value in zip(
            found.spans[:count].tolist(), found.value[:count].tolist(), strict=True
        ):
            name = f"{LETTERS[sort]}:{text[begin:end].lower()}"
            context[name] = context.get(name, 0.0) + value
        named.append(context)
    return named


def codes_of(names: list[str]) -> Longs:
    """The code that `code_of` gives each named feature; -1 for a name of another form."""
    chars = code_points("".join([name.replace("\n", " ") + "\n" for name in names]))
    with one_off(len(chars) // 50):
        return _codes(chars, len(names))


@kernel
def _codes(chars: Ints, count: int) -> Longs:
    codes = np.full(count, -1, np.int64)
    line = begin = 0
    for at in range(len(chars)):
        if chars[at] == LINE_FEED:
            for sort in range(len(_LETTER_CODES)):
                if chars[begin] == _LETTER_CODES[sort]:
                    codes[line] = code_of(chars, sort, begin + 2, at)
            line, begin = line + 1, at + 1
    return codes
