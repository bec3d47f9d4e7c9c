"""The candidates for keywords: whole compounds and names, known or not, and the parts that recur."""

from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, Longs, inner, kernel, taken
from kanrengo.engine.knowledge import Vocabulary
from kanrengo.engine.text.characters import span_hash
from kanrengo.engine.text.kinds import JOINER, LAST_NOUN, MODIFIER
from kanrengo.engine.text.lexicon import LISTED, Lexicon, longest_match
from kanrengo.engine.text.phrases import noun_phrases
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.topics.mentions import Mentions

LONGEST_JAPANESE, LONGEST_ENGLISH = 18, 60  # characters
MOST_TOKENS = 8
IGNORED = -2
_S, _E, _I, _Y = map(ord, "seiy")


class Occurrences(NamedTuple):
    """Where candidates stand, in the order of the text."""

    first: Ints  # token
    after: Ints
    term: Ints  # or -1 for a phrase that the knowledge lacks
    whole: Ints  # 1 if it is no part of a longer phrase here
    support: Floats
    sentence_occurrences: Ints


class Numbering(NamedTuple):
    """Equal things of one text have one number. Numbers run on through the batch, by first appearance."""

    number: Ints
    text_numbers: Ints


class Keyphrases(NamedTuple):
    occurrences: Occurrences
    candidates: Numbering  # of the occurrences
    words: Numbering  # of the tokens; -1 for those that are no part of a noun phrase


@kernel
def find_keyphrases(tokens: Tokens, known: Vocabulary, mentions: Mentions, support: Floats) -> Keyphrases:
    firsts, afters = noun_phrases(tokens)
    found = _occurrences(tokens, known.lexicon, known.meaning, mentions, support, firsts, afters)
    word_keys, candidate_keys = _keys(tokens, found)
    return Keyphrases(
        found,
        _number(candidate_keys, taken(found.sentence_occurrences, tokens.text_sentences, 0)),
        _number(word_keys, taken(tokens.sentence_tokens, tokens.text_sentences, 0)),
    )


@inner
def term_at(tokens: Tokens, lexicon: Lexicon, meaning: Ints, first: int, after: int) -> int:
    """The term that some tokens spell exactly: -1 for none, IGNORED for an ignored one."""
    name, end = longest_match(tokens, lexicon, first, after, False)
    return -1 if end != after else IGNORED if meaning[name] < 0 else int(meaning[name])


@inner
def _add(
    tokens: Tokens,
    found: Occurrences,
    count: int,
    first: int,
    after: int,
    term: int,
    whole: bool,
    support: float,
) -> int:
    length = tokens.end[after - 1] - tokens.begin[first]
    fits = (
        1 < length <= (LONGEST_ENGLISH if tokens.english else LONGEST_JAPANESE)
        and after - first <= MOST_TOKENS
    )
    if term == IGNORED or (term < 0 and not fits):
        return count
    found.first[count], found.after[count], found.term[count] = first, after, term
    found.whole[count], found.support[count] = whole, support
    return count + 1


@inner
def _is_listed(tokens: Tokens, lexicon: Lexicon, token: int) -> bool:
    name, _after = longest_match(tokens, lexicon, token, token + 1, False)
    return name >= 0 and bool(lexicon.trust[name] == LISTED)


@kernel
def _occurrences(
    tokens: Tokens,
    lexicon: Lexicon,
    meaning: Ints,
    mentions: Mentions,
    support: Floats,
    firsts: Ints,
    afters: Ints,
) -> Occurrences:
    room = 4 * len(tokens.kind)
    spans = np.empty((4, room), np.int32)
    sentence_occurrences = np.zeros(len(tokens.sentence_tokens), np.int32)
    found = Occurrences(spans[0], spans[1], spans[2], spans[3], np.empty(room), sentence_occurrences)
    count = phrase = mention = 0
    for sentence in range(len(tokens.sentence_begin)):
        stop = tokens.sentence_tokens[sentence + 1]
        while True:
            first = min(
                firsts[phrase] if phrase < len(firsts) else stop,
                mentions.first[mention] if mention < len(mentions.term) else stop,
            )
            if first >= stop:
                break
            # A unit is the union of the noun phrases and mentions that overlap.
            after, inside, total = first + 1, mention, 0.0
            while True:
                if phrase < len(firsts) and firsts[phrase] < after:
                    after, phrase = max(after, afters[phrase]), phrase + 1
                elif mention < len(mentions.term) and mentions.first[mention] < after:
                    total += support[mentions.first[mention]]
                    after, mention = max(after, mentions.after[mention]), mention + 1
                else:
                    break
            if mention == inside + 1 and mentions.first[inside] == first and mentions.after[inside] == after:
                count = _add(tokens, found, count, first, after, mentions.term[inside], True, total)
                continue
            mean, before = total / max(mention - inside, 1), count
            has_listed = False
            for token in range(first, after):
                has_listed = has_listed or _is_listed(tokens, lexicon, token)
            if not has_listed:
                count = _add(
                    tokens,
                    found,
                    count,
                    first,
                    after,
                    term_at(tokens, lexicon, meaning, first, after),
                    True,
                    mean,
                )
            stands_in = count == before  # the unit is no candidate, so its terms are as whole as it gets
            for part in range(inside, mention):
                span = mentions.first[part], mentions.after[part]
                count = _add(
                    tokens, found, count, span[0], span[1], mentions.term[part], stands_in, support[span[0]]
                )
            if tokens.english and not has_listed:
                count = _add_english_parts(tokens, lexicon, meaning, found, count, first, after, mean)
        sentence_occurrences[sentence + 1] = count
    return Occurrences(
        spans[0, :count],
        spans[1, :count],
        spans[2, :count],
        spans[3, :count],
        found.support[:count],
        sentence_occurrences,
    )


@inner
def _add_english_parts(
    tokens: Tokens,
    lexicon: Lexicon,
    meaning: Ints,
    found: Occurrences,
    count: int,
    first: int,
    after: int,
    support: float,
) -> int:
    """English piles adjectives and heads around a term, so unknown beginnings and ends count too."""
    for cut in range(first + 1, after):
        if tokens.kind[cut] == JOINER or tokens.kind[cut - 1] == JOINER:
            continue
        opens = tokens.kind[cut] <= LAST_NOUN or tokens.kind[cut] == MODIFIER
        if opens and after - cut > 1 and term_at(tokens, lexicon, meaning, cut, after) == -1:
            count = _add(tokens, found, count, cut, after, -1, False, support)
        closes = tokens.kind[cut - 1] <= LAST_NOUN
        if closes and cut - first > 1 and term_at(tokens, lexicon, meaning, first, cut) == -1:
            count = _add(tokens, found, count, first, cut, -1, False, support)
    return count


@inner
def _stem_end(chars: Ints, begin: int, end: int) -> int:
    """Where what an English word shares with its plural ends: `batter` of battery and batteries."""
    stop = end - int(end - begin > 2 and chars[end - 1] == _S)
    if stop - begin > 4 and chars[stop - 1] == _Y:
        return stop - 1
    return stop - 2 if stop - begin > 5 and chars[stop - 2] == _I and chars[stop - 1] == _E else stop


@kernel
def _keys(tokens: Tokens, found: Occurrences) -> tuple[Longs, Longs]:
    """Keys that ignore case, hyphens and an English plural."""
    words = np.full(len(tokens.kind), -1, np.int64)
    for token in range(len(tokens.kind)):
        if tokens.kind[token] <= MODIFIER:
            begin, end = tokens.begin[token], tokens.end[token]
            words[token] = span_hash(
                tokens.chars, begin, _stem_end(tokens.chars, begin, end) if tokens.english else end
            )
    candidates = np.empty(len(found.term), np.int64)
    for place in range(len(found.term)):
        key = 0
        for token in range(found.first[place], found.after[place]):
            if tokens.kind[token] != JOINER:
                own = (
                    words[token]
                    if words[token] >= 0
                    else span_hash(tokens.chars, tokens.begin[token], tokens.end[token])
                )
                key = (key * 8191 + int(own)) & 0xFFFFFFFFFFFF
        candidates[place] = found.term[place] if found.term[place] >= 0 else key + (1 << 48)
    return words, candidates


@kernel
def _number(keys: Longs, text_keys: Ints) -> Numbering:
    longest = 0
    for text in range(len(text_keys) - 1):
        longest = max(longest, text_keys[text + 1] - text_keys[text])
    size = 2
    while size < 2 * longest:
        size *= 2
    table = np.full(size, -1, np.int32)  # holds places in `keys`; those of earlier texts count as empty
    number, text_numbers = np.full(len(keys), -1, np.int32), np.zeros(len(text_keys), np.int32)
    count = 0
    for text in range(len(text_keys) - 1):
        for place in range(text_keys[text], text_keys[text + 1]):
            key = int(keys[place])
            if key < 0:
                continue
            slot = (key * 8191 + (key >> 17)) & (size - 1)
            while table[slot] >= text_keys[text] and keys[table[slot]] != key:
                slot = (slot + 1) & (size - 1)
            if table[slot] < text_keys[text]:
                table[slot], number[place] = place, count
                count += 1
            else:
                number[place] = number[table[slot]]
        text_numbers[text + 1] = count
    return Numbering(number, text_numbers)
