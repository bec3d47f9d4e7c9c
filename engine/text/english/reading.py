"""From normalised English to its tokens, their kinds, and sentences."""

import numpy as np

from kanrengo.engine.kernels import Bytes, Ints, inner, kernel
from kanrengo.engine.text.characters import FULL_STOP
from kanrengo.engine.text.english.lists import (
    ASIDE,
    COURTESY,
    DATE,
    DATE_OR_NAME,
    EPONYMOUS,
    FLAGS,
    NUMBERED,
    PERIOD,
    UNIT,
    VAGUE,
)
from kanrengo.engine.text.english.sentences import split_sentences
from kanrengo.engine.text.english.tagger import (
    ADJECTIVE,
    COMMON_NOUN,
    KIND_OF_PART,
    NAME,
    NUMERAL,
    PARTICLE,
    PAST,
    model,
    tag_of,
    tag_parts,
)
from kanrengo.engine.text.english.words import (
    APOSTROPHE,
    CAPITALISED,
    LINK,
    LOWER,
    Words,
    split_words,
    value_in,
)
from kanrengo.engine.text.kinds import FUNCTION, JOINER, MODIFIER, NOUN, PROPER, TIME, VERB, Reading

PLURAL_S = ord("s")


def read(chars: Ints) -> Reading:
    """A hyphen inside a word is a token of its own, of the kind JOINER. A possessive is one too."""
    vocabulary, weights = model()
    words, bounds = split_sentences(chars, split_words(chars, vocabulary), FLAGS)
    kinds = _kinds(chars, words, bounds, tag_parts(chars, words, bounds, weights), FLAGS)
    return Reading(words.begin, words.end, kinds, words.begin[bounds[:-1]], words.end[bounds[1:] - 1])


@inner
def _listed_kind(listed: int, part: int, shape: int, after_number: bool, after_name: bool) -> int:
    if (listed & ASIDE and shape == LOWER) or listed & COURTESY:
        return FUNCTION
    if (
        listed & DATE
        or (listed & (UNIT | PERIOD) and after_number)
        or (listed & PERIOD and part == COMMON_NOUN)
    ):
        return TIME
    if listed & DATE_OR_NAME and shape <= CAPITALISED and (after_number or (part == NAME and not after_name)):
        return TIME
    return FUNCTION if listed & VAGUE and part == ADJECTIVE else int(KIND_OF_PART[part])


@kernel
def _kinds(chars: Ints, words: Words, bounds: Ints, parts: Bytes, flags: Ints) -> Bytes:
    """Parts of speech as kinds, with the closed lists applied and hyphenated compounds kept whole."""
    begin, end, word, habit, shape = words
    kinds = np.empty(len(parts), np.uint8)
    for sentence in range(len(bounds) - 1):
        first, stop = int(bounds[sentence]), int(bounds[sentence + 1])
        after_number = after_name = False
        for token in range(first, stop):
            part = int(parts[token])
            kind = int(KIND_OF_PART[part])
            if part <= ADJECTIVE:
                listed = value_in(flags, int(word[token]))
                if listed:
                    kind = _listed_kind(listed, part, shape[token], after_number, after_name)
                    if listed & NUMBERED and chars[end[token] - 1] == FULL_STOP:  # Fig. 3
                        kind = TIME
                    possessed = token > first + 1 and chars[begin[token - 1]] == APOSTROPHE
                    if listed & EPONYMOUS and possessed and kinds[token - 2] == PROPER:
                        kinds[token - 1] = MODIFIER
            if token > first:
                if shape[token] == LINK:
                    kind = JOINER
                    if (
                        parts[token - 1] > NAME or kinds[token - 1] > PROPER
                    ):  # well-known, state-of-the-art, 2-propanol
                        kinds[token - 1] = MODIFIER
                elif kinds[token - 1] == JOINER and kind in (FUNCTION, TIME):  # trade-off, 5-year
                    kind = MODIFIER if part == ADJECTIVE or kind == TIME else NOUN
                elif chars[begin[token] - 1] == ord("°") and part <= PARTICLE:
                    kind = TIME
                elif kind == NOUN and shape[token] == LOWER and kinds[token - 1] <= PROPER:
                    after_plural = chars[end[token - 1] - 1] == PLURAL_S
                    if after_plural and tag_of(int(habit[token])) == PAST:  # its shares rose
                        kind = VERB
            kinds[token] = kind
            after_number, after_name = part == NUMERAL, kind == PROPER
    return kinds
