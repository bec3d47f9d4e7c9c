"""Cut English into words, numbers and marks, and look each up by its hash."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Bytes, Ints, inner, kernel
from kanrengo.engine.text.characters import (
    FULL_STOP,
    HYPHEN,
    LATIN,
    LINE_FEED,
    OTHER,
    SPACE,
    is_dotted_name,
    lower,
    script,
)

APOSTROPHE, AMPERSAND, COMMA, COLON, SLASH, UNDERSCORE, PLUS, SHARP, EN_DASH = map(ord, "'&,:/_+#–")

# The shapes of a token.
LOWER = 0
CAPITALISED = 1
INITIAL = 2  # one capital
CAPITALS = 3  # NASA, iPhone
CODE = 4  # 316L, H2O
DIGITS = 5  # 0.5, 19th, 10km
MARK = 6
LINK = 7  # a hyphen inside a compound
BREAK = 8


class Words(NamedTuple):
    begin: Ints
    end: Ints
    word: Ints  # a hash that ignores case
    habit: Ints  # the word's entry in the tagger's vocabulary, or 0
    shape: Bytes


@inner
def _hashed(word: int, char: int) -> int:
    return (word * 1000003 + char) & 0x7FFFFFFF


def word_hash(text: str) -> int:
    word = 0
    for char in text:
        word = _hashed(word, lower(ord(char)))
    return word


@inner
def _slot(word: int, slots: int) -> int:
    return (word * 2654435761 >> 24) & (slots - 1)


def table_of(values: Mapping[int, int], slots: int) -> Ints:
    """A hash table from word hashes to values from 1 to 65,535. `slots` is an ample power of two."""
    table = np.zeros(slots, np.int32)
    for word, value in values.items():
        slot = _slot(word, slots)
        while table[slot]:
            slot = (slot + 1) % slots
        table[slot] = (word & 0x7FFF) << 16 | value
    return table


@inner
def value_in(table: Ints, word: int) -> int:
    slot = _slot(word, len(table))
    while table[slot] != 0 and table[slot] >> 16 != word & 0x7FFF:
        slot = (slot + 1) & (len(table) - 1)
    return int(table[slot]) & 0xFFFF


@inner
def is_digit(char: int) -> bool:
    return 48 <= char <= 57


@inner
def is_small(char: int) -> bool:
    return 97 <= char <= 122


@inner
def _is_clitic(chars: Ints, at: int) -> bool:
    """Whether 's, 'd, 'm, 'll, 're or 've stands at an apostrophe."""
    first = lower(chars[at + 1])
    if first == ord("s") or first == ord("d") or first == ord("m"):
        return script(chars[at + 2]) != LATIN
    if first == ord("l") or first == ord("r") or first == ord("v"):
        return (
            lower(chars[at + 2]) == (first if first == ord("l") else ord("e"))
            and script(chars[at + 3]) != LATIN
        )
    return False


@inner
def _binds(chars: Ints, begin: int, at: int) -> bool:
    """Whether a mark belongs to the word that runs up to it: 0.5, 1,050, U.S, Node.js, O'Brien, R&D, C++."""
    char, before, after = chars[at], chars[at - 1], chars[at + 1]
    if char == PLUS:
        return bool(at - begin <= 2 and not is_digit(before) and (after == PLUS) != (before == PLUS))
    if script(after) != LATIN:
        return bool(char == SHARP and at - begin == 1 and not is_digit(before))
    if char == FULL_STOP:
        if is_digit(after) or is_digit(before):
            return is_digit(after) and is_digit(before)
        return is_small(after) or (not is_small(chars[at + 2]) and (at - begin <= 2 or not is_small(before)))
    if char == COMMA:
        return is_digit(before) and is_digit(after) and is_digit(chars[at + 2]) and is_digit(chars[at + 3])
    if char == APOSTROPHE:
        return not _is_clitic(chars, at)
    return char in (AMPERSAND, UNDERSCORE)


@inner
def _shape(first: int, last: int, smalls: int, capitals: int, digits: int) -> int:
    if digits:
        lowered_code = smalls == 1 and (last == ord("d") or last == ord("l"))  # 3d, 316l
        return DIGITS if is_digit(first) and capitals == 0 and not lowered_code else CODE
    if capitals == 0:
        return LOWER
    if capitals == 1 and lower(first) != first:
        return CAPITALISED if smalls else INITIAL
    return CAPITALS


@inner
def _is_link(chars: Ints, at: int) -> bool:
    if chars[at] != HYPHEN and chars[at] != EN_DASH:
        return False
    before, after = chars[at - 1], chars[at + 1]
    return script(before) == LATIN and script(after) == LATIN and not (is_digit(before) and is_digit(after))


@kernel
def split_words(chars: Ints, vocabulary: Ints) -> Words:
    """`chars` ends with a line feed. Line feeds are tokens here, and so is the stop of an abbreviation."""
    begin = np.empty(len(chars), np.int32)
    end = np.empty(len(chars), np.int32)
    words = np.empty(len(chars), np.int32)
    habit = np.empty(len(chars), np.int32)
    shapes = np.empty(len(chars), np.uint8)
    count = at = 0
    while at < len(chars):
        first = int(chars[at])
        if first == SPACE:
            at += 1
            continue
        start, word, writing = at, lower(first), script(first)
        if first == FULL_STOP and is_dotted_name(chars, at):
            writing = LATIN
        at += 1
        if writing == LATIN or (first == APOSTROPHE and _is_clitic(chars, start)):
            capitals, digits = int(word != first), int(is_digit(first))
            while True:
                char = int(chars[at])
                if not is_small(char):
                    if char <= SPACE or (script(char) != LATIN and not _binds(chars, start, at)):
                        break
                    capitals += int(lower(char) != char)
                    digits += int(is_digit(char))
                    char = lower(char)
                word = _hashed(word, char)
                at += 1
            shape = _shape(first, chars[at - 1], at - start - capitals - digits, capitals, digits)
            if char == COLON and chars[at + 1] == SLASH and chars[at + 2] == SLASH:  # a web address
                while chars[at] > SPACE and (chars[at] != FULL_STOP or chars[at + 1] > SPACE):
                    at += 1
                shape = MARK
        elif writing != OTHER:
            while script(chars[at]) == writing:
                at += 1
            shape = CODE
        else:
            shape = BREAK if first == LINE_FEED else LINK if _is_link(chars, start) else MARK
        begin[count], end[count], words[count], shapes[count] = start, at, word, shape
        habit[count] = value_in(vocabulary, word)
        count += 1
    return Words(begin[:count], end[:count], words[:count], habit[:count], shapes[:count])
