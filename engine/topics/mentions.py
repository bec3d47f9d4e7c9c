"""The terms that a batch of texts names."""

from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Bytes, Ints, inner, kernel
from kanrengo.engine.text.characters import HIRAGANA, script
from kanrengo.engine.text.kinds import NUMBER, SUFFIX, TIME
from kanrengo.engine.text.lexicon import Lexicon, find_terms, fold
from kanrengo.engine.text.tokens import Tokens, bounds_of, part_of
from kanrengo.engine.text.trie import LINE, ROOT, expect_walk, step


class Mentions(NamedTuple):
    term: Ints
    first: Ints  # token
    after: Ints
    is_part: Bytes  # whether it is an ambiguous word inside the last mention before it that is none
    sentence_mentions: Ints
    text_sentences: Ints


class Pieces(NamedTuple):
    """Every spelling of a term in the texts, wherever it stands: inside a compound too, or as a verb."""

    term: Ints
    begin: Ints  # in `chars`
    end: Ints
    sentence_pieces: Ints


@kernel
def find_mentions(tokens: Tokens, lexicon: Lexicon, meaning: Ints) -> Mentions:
    """By longest match. An alias stands for its target, and an ignored term is left out."""
    term, first, after, _ = find_terms(tokens, lexicon)
    count = 0
    for match in range(len(term)):
        term[count], first[count], after[count] = meaning[term[match]], first[match], after[match]
        count += int(term[count] >= 0)
    sentence_mentions = bounds_of(first[:count], tokens.sentence_tokens[:-1])
    is_part = np.zeros(count, np.uint8)
    return Mentions(
        term[:count], first[:count], after[:count], is_part, sentence_mentions, tokens.text_sentences
    )


@inner
def _add_spellings(tokens: Tokens, trie: Ints, token: int, stop: int, found: Ints, count: int) -> int:
    """Those that begin in a token. Only kanji and katakana spell words across the boundaries of tokens."""
    chars = tokens.chars
    whole = (
        tokens.english
        or max(script(chars[tokens.begin[token]]), script(chars[tokens.end[token] - 1])) <= HIRAGANA
    )
    for begin in range(tokens.begin[token], tokens.begin[token] + 1 if whole else tokens.end[token]):
        node, last = ROOT, token
        for at in range(begin, stop):
            node = step(trie, node, fold(chars[at]) if tokens.english else chars[at])
            if node < 0 or count == found.shape[1]:
                break
            last += int(at >= tokens.end[last])
            found[0, count], found[1, count], found[2, count] = trie[node + LINE], begin, at + 1
            count += int(trie[node + LINE] >= 0) * int(not whole or tokens.end[last] == at + 1)
    return count


@kernel
def find_pieces(tokens: Tokens, lexicon: Lexicon, meaning: Ints) -> Pieces:
    """In the order of their beginnings, then their ends."""
    found, count = np.empty((3, 3 * len(tokens.chars)), np.int32), 0
    for sentence in range(len(tokens.sentence_begin)):
        stop = tokens.sentence_end[sentence]
        for begin in range(stop if tokens.english else tokens.sentence_begin[sentence], stop):
            expect_walk(lexicon.trie, tokens.chars, begin)
        for token in range(tokens.sentence_tokens[sentence], tokens.sentence_tokens[sentence + 1]):
            count = _add_spellings(tokens, lexicon.trie, token, stop, found, count)
    term, begins, ends, kept = found[0], found[1], found[2], 0
    for piece in range(count):
        term[piece] = meaning[lexicon.name[term[piece]]]
    for piece in range(count):
        term[kept], begins[kept], ends[kept] = term[piece], begins[piece], ends[piece]
        kept += int(term[kept] >= 0)
    return Pieces(term[:kept], begins[:kept], ends[:kept], bounds_of(begins[:kept], tokens.sentence_begin))


@inner
def _is_affix(tokens: Tokens, token: int) -> bool:
    """A noun that longest match passes over: the 株 of 優先株 or of 300株."""
    is_counter = tokens.kind[token] == TIME and token > 0 and tokens.kind[token - 1] == NUMBER
    return bool(tokens.kind[token] == SUFFIX or is_counter)


@kernel
def with_ambiguous_words(tokens: Tokens, mentions: Mentions, pieces: Pieces, term_senses: Ints) -> Mentions:
    """Add those that stand inside a mention, as its parts, and those that are suffixes or counters."""
    rows = np.empty((3, len(mentions.term) + len(tokens.kind) + 1), np.int32)
    term, first, after, is_part = rows[0], rows[1], rows[2], np.zeros(rows.shape[1], np.uint8)
    count = mention = piece = free = 0
    for token in range(len(tokens.kind)):
        if mention < len(mentions.term) and mentions.first[mention] == token:
            term[count], first[count], after[count] = mentions.term[mention], token, mentions.after[mention]
            count, mention = count + 1, mention + 1
        is_inside = mention > 0 and token < mentions.after[mention - 1]
        stop = mentions.after[mention - 1] if is_inside else token + int(_is_affix(tokens, token))
        term[count] = -1
        while piece < len(pieces.term) and pieces.begin[piece] <= tokens.begin[token]:
            word = pieces.term[piece]
            if pieces.begin[piece] == tokens.begin[token] and term_senses[word] < term_senses[word + 1]:
                for last in range(token, stop):
                    is_whole = is_inside and token == mentions.first[mention - 1] and last + 1 == stop
                    if tokens.end[last] == pieces.end[piece] and not is_whole:
                        term[count], first[count], after[count] = word, token, last + 1
            piece += 1
        if (
            term[count] >= 0
            and token >= free
            and not (is_inside and term[count] == mentions.term[mention - 1])
        ):
            is_part[count], free = is_inside, after[count]
            count += 1
    sentence_mentions = bounds_of(first[:count], tokens.sentence_tokens[:-1])
    return Mentions(
        term[:count], first[:count], after[:count], is_part[:count], sentence_mentions, tokens.text_sentences
    )


@kernel
def pieces_of_text(pieces: Pieces, text_sentences: Ints, text: int) -> Pieces:
    own, bounds = part_of(pieces.sentence_pieces, text_sentences, text)
    return Pieces(pieces.term[own], pieces.begin[own], pieces.end[own], bounds)
