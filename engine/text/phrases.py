"""Noun phrases: the candidates for new terms and for keywords that the knowledge lacks."""

import numpy as np

from kanrengo.engine.kernels import Ints, inner, kernel
from kanrengo.engine.text.characters import KATAKANA, LATIN, LINE_FEED, lower, script
from kanrengo.engine.text.kinds import (
    FUNCTION,
    JOINER,
    LAST_NOUN,
    MODIFIER,
    NUMBER,
    PROPER,
    SUFFIX,
    SYMBOL,
    TIME,
    VERB,
)
from kanrengo.engine.text.tokens import Tokens

MODEL_DIGITS = 3  # a longer number after a name is a year
ZERO, NINE, PERCENT = map(ord, "09%")


@inner
def _is_model_number(tokens: Tokens, token: int) -> bool:
    """A number that follows a name after a space, and counts nothing: iPhone 15 Pro."""
    chars, begin, end = tokens.chars, tokens.begin[token], tokens.end[token]
    is_named = False
    for at in range(tokens.begin[token - 1], tokens.end[token - 1]):
        is_named = is_named or lower(chars[at]) != chars[at]
    if not is_named or (tokens.english and tokens.kind[token - 1] != PROPER) or end - begin > MODEL_DIGITS:
        return False
    for at in range(begin, end):
        if not ZERO <= chars[at] <= NINE:
            return False
    if chars[end] == LINE_FEED or token + 1 == len(tokens.kind):
        return True
    following, char = tokens.kind[token + 1], chars[tokens.begin[token + 1]]
    if following == SYMBOL:
        return bool(char != PERCENT and not ZERO <= chars[tokens.end[token + 1]] <= NINE)
    return bool(following in (VERB, FUNCTION) or (following <= LAST_NOUN and lower(char) != char))


@inner
def _joins(tokens: Tokens, token: int, in_latin_name: bool) -> bool:
    """Whether a token can go on with the phrase that the one before it is in."""
    kind, begin, previous_end = tokens.kind[token], tokens.begin[token], tokens.end[token - 1]
    touching = begin == previous_end
    if kind == JOINER or tokens.kind[token - 1] == JOINER:
        if not touching or kind == tokens.kind[token - 1]:
            return False
        # Between Japanese words in kanji, ・ and a dash make a list or a range.
        beside = tokens.chars[previous_end - 1] if kind == JOINER else tokens.chars[begin]
        if script(beside) not in (LATIN, KATAKANA):
            return False
    elif not (touching or tokens.english or (in_latin_name and script(tokens.chars[begin]) == LATIN)):
        return False
    if kind == NUMBER and not touching:
        return _is_model_number(tokens, token)
    if kind == NUMBER or (kind == TIME and tokens.kind[token - 1] == NUMBER):
        return bool(touching and in_latin_name and script(tokens.chars[begin]) == LATIN)  # XR-200, PS4
    return bool(kind <= JOINER)


@kernel
def noun_phrases(tokens: Tokens) -> tuple[Ints, Ints]:
    """The longest runs of nouns with their affixes and adjectives: first tokens, and those after."""
    first = np.empty(len(tokens.kind), np.int32)
    after = np.empty(len(tokens.kind), np.int32)
    count = 0
    for sentence in range(len(tokens.sentence_begin)):
        token, stop = int(tokens.sentence_tokens[sentence]), int(tokens.sentence_tokens[sentence + 1])
        while token < stop:
            if tokens.kind[token] > LAST_NOUN and tokens.kind[token] != MODIFIER:
                token += 1
                continue
            first[count] = token
            last = -1
            in_latin_name = False
            while token == first[count] or (token < stop and _joins(tokens, token, in_latin_name)):
                kind = tokens.kind[token]
                if kind <= LAST_NOUN or (last >= 0 and kind in (SUFFIX, NUMBER, TIME)):
                    last = token
                if kind != JOINER:
                    in_latin_name = script(tokens.chars[tokens.begin[token]]) == LATIN
                token += 1
            if last >= 0:
                after[count] = last + 1
                count += 1
    return first[:count], after[:count]
