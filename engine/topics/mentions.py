"""The terms that a batch of texts names."""

from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Ints, inner, kernel
from kanrengo.engine.text.characters import HIRAGANA, script
from kanrengo.engine.text.lexicon import Lexicon, find_terms, fold
from kanrengo.engine.text.tokens import Tokens, bounds_of, part_of
from kanrengo.engine.text.trie import LINE, ROOT, expect_walk, step


class Mentions(NamedTuple):
    term: Ints
    first: Ints  # token
    after: Ints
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
    return Mentions(term[:count], first[:count], after[:count], sentence_mentions, tokens.text_sentences)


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


@kernel
def pieces_of_text(pieces: Pieces, text_sentences: Ints, text: int) -> Pieces:
    own, bounds = part_of(pieces.sentence_pieces, text_sentences, text)
    return Pieces(pieces.term[own], pieces.begin[own], pieces.end[own], bounds)
