"""Find terms in tokens by longest match."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Bytes, Ints, Longs, inner, kernel, one_off
from kanrengo.engine.text.characters import HYPHEN, LINE_FEED, SPACE, lower
from kanrengo.engine.text.inflections import inflections
from kanrengo.engine.text.kinds import FUNCTION, LAST_NOUN, NOUN, SUFFIX, VERB
from kanrengo.engine.text.mecab import base_form
from kanrengo.engine.text.normalize import normalized
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.text.trie import LINE, ROOT, expect_walk, step, trie_of

COUNTED = 0  # came from a build: it matches only where it is used as a noun
WRITTEN = 1  # was written into a pack: it also matches where the tagger doubts it
LISTED = 2  # is on the user's word list: it matches anywhere


class Lexicon(NamedTuple):
    """A name has one spelling, and also those of its other number or, if it is listed, its inflections."""

    trie: Ints  # of the spellings
    alternative: Ints  # the next spelling at the same node, or -1
    capitals: Longs  # a bit for each of a spelling's first 62 letters
    name: Ints  # the place of each spelling's name among those given
    trust: Bytes  # of each name


class Matches(NamedTuple):
    """Terms in the order of the text."""

    name: Ints
    first: Ints  # token
    after: Ints
    sentence_matches: Ints  # sentence s has the matches from [s] up to [s + 1]


def lexicon_of(names: Sequence[str], lang: str, trust: Bytes | None = None) -> Lexicon:
    """Where two names are spelt alike, the earlier one wins."""
    spellings, owners = [" ".join(name.split()) for name in names], list(range(len(names)))
    trust = np.full(len(names), COUNTED, np.uint8) if trust is None else trust
    if lang == "en":
        from kanrengo.engine.text.english import other_numbers

        inflected = {owner: other_numbers(name) for owner, name in enumerate(spellings)}
    else:
        listed = np.flatnonzero(trust == LISTED).tolist()
        inflected = {owner: _forms_of_listed(spellings[owner]) for owner in listed}
    for owner, forms in inflected.items():
        spellings += forms
        owners += [owner] * len(forms)
    chars = normalized(spellings).chars
    capitals = np.zeros(len(spellings), np.int64)
    if lang == "en":
        with one_off(len(chars) // 50):
            chars = _fold_all(chars, capitals)
    return Lexicon(*trie_of(chars), capitals, np.array(owners, np.int32), trust)


def _forms_of_listed(name: str) -> list[str]:
    """A listed verb or adjective matches in every form. A lone kanji would match much else."""
    forms = [form for form in inflections(name) if len(form) > 1]
    return forms if forms and base_form(name) == name else []


@inner
def fold(char: int) -> int:
    """English matches whatever the case, and with a hyphen as with a space."""
    return SPACE if char == HYPHEN else lower(char)


@inner
def _capitals(chars: Ints, begin: int, end: int) -> int:
    bits = 0
    for at in range(begin, min(end, begin + 62)):
        if lower(chars[at]) != chars[at]:
            bits |= 1 << (at - begin)
    return bits


@kernel
def _fold_all(chars: Ints, capitals: Longs) -> Ints:
    folded = np.empty_like(chars)
    line = begin = 0
    for at in range(len(chars)):
        folded[at] = fold(chars[at])
        if chars[at] == LINE_FEED:
            capitals[line] = _capitals(chars, begin, at)
            line, begin = line + 1, at + 1
    return folded


@inner
def _by_case(lexicon: Lexicon, spelling: int, capitals: int, common_start: bool) -> int:
    """Among spellings that differ in case only: the one as written, else the one in lower case."""
    best, best_rank = spelling, 0
    while spelling >= 0:
        own = lexicon.capitals[spelling]
        rank = 3 if common_start and own == capitals & ~1 else 2 if own == capitals else 1 if own == 0 else 0
        if rank > best_rank:
            best, best_rank = spelling, rank
        spelling = int(lexicon.alternative[spelling])
    return best


@inner
def expect_matches(tokens: Tokens, lexicon: Lexicon, sentence: int) -> None:
    """Call it before matching a sentence's tokens, so that they do not wait for memory one by one."""
    for token in range(tokens.sentence_tokens[sentence], tokens.sentence_tokens[sentence + 1]):
        if tokens.kind[token] < FUNCTION and not tokens.english:
            expect_walk(lexicon.trie, tokens.chars, tokens.begin[token])


@inner
def longest_match(tokens: Tokens, lexicon: Lexicon, first: int, stop: int, opening: bool) -> tuple[int, int]:
    """The longest name that starts at a token and ends before `stop`, and the token after it; or -1."""
    name, after, node = -1, first, ROOT
    has_noun = has_word = False
    for token in range(first, stop):
        if token > first and tokens.begin[token] > tokens.end[token - 1]:
            node = step(lexicon.trie, node, SPACE)
        at = int(tokens.begin[token])
        while node >= 0 and at < tokens.end[token]:
            node = step(lexicon.trie, node, fold(tokens.chars[at]) if tokens.english else tokens.chars[at])
            at += 1
        if node < 0:
            break
        kind = tokens.kind[token]
        has_noun = has_noun or kind <= LAST_NOUN or (kind == SUFFIX and token > first)
        has_word = has_word or not tokens.english or token > first or kind not in (VERB, FUNCTION)
        spelling = int(lexicon.trie[node + LINE])
        if spelling < 0:
            continue
        if tokens.english and lexicon.alternative[spelling] >= 0:
            capitals = _capitals(tokens.chars, int(tokens.begin[first]), at)
            spelling = _by_case(lexicon, spelling, capitals, opening and tokens.kind[first] == NOUN)
        found = int(lexicon.name[spelling])
        if has_noun or (has_word and lexicon.trust[found] != COUNTED):
            name, after = found, token + 1
    return name, after


@kernel
def find_terms(tokens: Tokens, lexicon: Lexicon) -> Matches:
    """From left to right in each sentence, the longest name that begins and ends on token boundaries."""
    name = np.empty(len(tokens.kind), np.int32)
    first = np.empty(len(tokens.kind), np.int32)
    after = np.empty(len(tokens.kind), np.int32)
    sentence_matches = np.zeros(len(tokens.sentence_tokens), np.int32)
    count = 0
    for sentence in range(len(tokens.sentence_begin)):
        opening, stop = int(tokens.sentence_tokens[sentence]), int(tokens.sentence_tokens[sentence + 1])
        token = opening
        expect_matches(tokens, lexicon, sentence)
        while token < stop:
            found, end = longest_match(tokens, lexicon, token, stop, token == opening)
            if found < 0:
                token += 1
                continue
            name[count], first[count], after[count] = found, token, end
            count += 1
            token = end
        sentence_matches[sentence + 1] = count
    return Matches(name[:count], first[:count], after[:count], sentence_matches)


def look_up(lexicon: Lexicon, word: str, lang: str) -> int:
    """The place of the name that a word matches as a whole, or -1."""
    chars = normalized([" ".join(word.split())]).chars[:-1]
    node = ROOT
    for char in chars.tolist():
        node = step(lexicon.trie, node, fold(char) if lang == "en" else char)
        if node < 0:
            return -1
    if lexicon.trie[node + LINE] < 0:
        return -1
    capitals = _capitals(chars, 0, len(chars)) if lang == "en" else 0
    return int(lexicon.name[_by_case(lexicon, int(lexicon.trie[node + LINE]), capitals, False)])
