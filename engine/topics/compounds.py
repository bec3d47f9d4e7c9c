"""Mend the Japanese compounds that longest match on MeCab's tokens would cut wrongly (section 6)."""

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, inner, kernel
from kanrengo.engine.knowledge import Graph
from kanrengo.engine.text.characters import KANJI, KATAKANA, script
from kanrengo.engine.text.kinds import NOUN, PERSON, PLACE, PROPER
from kanrengo.engine.text.phrases import noun_phrases
from kanrengo.engine.text.recut import recut
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.topics.mentions import Pieces
from kanrengo.engine.topics.nodes import Nodes, clear, find, number_of

# Costs are on the scale of idf, which is minus the log of a term's probability.
LONGEST = 16  # characters
AFFIX_COST = 5.0
UNKNOWN_COST, UNKNOWN_COST_PER_CHARACTER = 9.0, 2.0
CUT_COST = 2.0  # for a cut inside one of MeCab's tokens
CONTEXT_GAIN = 4.0  # at most, for a part whose related words are in the text
MARGIN = 1.0


@kernel
def with_compounds_mended(tokens: Tokens, pieces: Pieces, graph: Graph) -> Tokens:
    firsts, afters = noun_phrases(tokens)
    begins, ends = _better_parts(tokens, pieces, graph, firsts, afters, graph.nodes)
    return recut(tokens, begins, ends, NOUN)


@inner
def _cost_of_term(graph: Graph, in_text: Nodes, term: int) -> float:
    support = 0.0
    for edge in range(graph.start[term], graph.start[term + 1]):
        if find(in_text, graph.target[edge]) >= 0:
            support += graph.weight[edge]
    return float(graph.idf[term] * graph.idf_scale - CONTEXT_GAIN * min(support, 1.0))


@inner
def _cost_of_token(tokens: Tokens, token: int) -> float:
    length = int(tokens.end[token] - tokens.begin[token])
    return AFFIX_COST if length == 1 else UNKNOWN_COST + UNKNOWN_COST_PER_CHARACTER * length


@inner
def _is_doubtful(tokens: Tokens, pieces: Pieces, low: int, high: int, token_at: Ints, begin: int) -> bool:
    """Whether a term cuts a token or crosses another, in a compound that is no term itself."""
    doubtful, reach, reach_from = False, 0, 0
    for piece in range(low, high):
        start, end = pieces.begin[piece], pieces.end[piece]
        if start == begin and end - begin == len(token_at) - 1:
            return False
        if end - begin < len(token_at) and _is_sturdy(tokens, pieces, piece, token_at, begin):
            doubtful |= token_at[start - begin] < 0 or reach_from < start < reach < end
            if end > reach:
                reach, reach_from = end, start
    return doubtful


@inner
def _is_sturdy(tokens: Tokens, pieces: Pieces, piece: int, token_at: Ints, begin: int) -> bool:
    """A short run of characters inside a token spells a term by chance too often."""
    start, end = pieces.begin[piece], pieces.end[piece]
    if token_at[start - begin] >= 0 and token_at[end - begin] >= 0:
        return True
    written_in = script(tokens.chars[start])
    return bool((written_in == KANJI and end - start >= 2) or (written_in == KATAKANA and end - start >= 3))


@inner
def _relax(cost: Floats, last: Ints, start: int, end: int, piece: int, own_cost: float) -> None:
    if cost[start] + own_cost < cost[end]:
        cost[end], last[end, 0], last[end, 1] = cost[start] + own_cost, start, piece


@inner
def _add_cover(
    last: Ints, longest_at: Ints, begin: int, end: int, begins: Ints, ends: Ints, count: int
) -> int:
    """Follow the cheapest cover back from the end, and list its terms from the start. One that longest match
    finds too is left out, and so keeps the tokens inside it.
    """
    at, stop = end - begin, count
    while at > 0:
        at, stop = last[at, 0], stop + int(last[at, 1] >= 0 and longest_at[last[at, 0]] != at)
    at, place = end - begin, stop
    while at > 0:
        if last[at, 1] >= 0 and longest_at[last[at, 0]] != at:
            place -= 1
            begins[place], ends[place] = begin + last[at, 0], begin + at
        at = last[at, 0]
    return stop


@kernel
def _better_parts(
    tokens: Tokens, pieces: Pieces, graph: Graph, firsts: Ints, afters: Ints, in_text: Nodes
) -> tuple[Ints, Ints]:
    """The terms of each compound's cheapest cover, where that clearly beats the cover by longest match."""
    begins, ends = np.empty(len(tokens.chars), np.int32), np.empty(len(tokens.chars), np.int32)
    tokens_at, last = np.empty(LONGEST + 1, np.int32), np.empty((LONGEST + 1, 2), np.int32)
    cost, longest_at = np.empty(LONGEST + 1), np.empty(LONGEST + 1, np.int32)
    count = low = text = 0
    marked = -1
    for phrase in range(len(firsts)):
        begin, end = tokens.begin[firsts[phrase]], tokens.end[afters[phrase] - 1]
        while low < len(pieces.begin) and pieces.begin[low] < begin:
            low += 1
        if not 4 <= end - begin <= LONGEST:
            continue
        high = low
        while high < len(pieces.begin) and pieces.begin[high] < end:
            high += 1
        token_at = tokens_at[: end - begin + 1]
        token_at[:] = -1
        for token in range(firsts[phrase], afters[phrase]):
            token_at[tokens.begin[token] - begin] = token_at[tokens.end[token] - begin] = token
        if not _is_doubtful(tokens, pieces, low, high, token_at, begin):
            continue

        while tokens.sentence_tokens[tokens.text_sentences[text + 1]] <= firsts[phrase]:
            text += 1
        if marked != text:
            marked = text
            clear(in_text)
            opening, closing = tokens.text_sentences[text], tokens.text_sentences[text + 1]
            for piece in range(pieces.sentence_pieces[opening], pieces.sentence_pieces[closing]):
                number_of(in_text, pieces.term[piece])

        cost[:] = np.inf
        cost[0] = greedy = 0.0
        greedy_end, piece = 0, low
        for start in range(end - begin):
            token = token_at[start]
            longest, longest_cost = start + 1, 0.0
            if token >= 0 and tokens.end[token] - begin > start:
                longest, longest_cost = tokens.end[token] - begin, _cost_of_token(tokens, token)
                if tokens.kind[token] in (PROPER, PERSON, PLACE):
                    longest_cost = min(longest_cost, UNKNOWN_COST + 2 * UNKNOWN_COST_PER_CHARACTER)
                _relax(cost, last, start, longest, -1, longest_cost)
            elif token >= 0:
                _relax(cost, last, start, longest, -1, 0.0)  # a space
            while piece < high and pieces.begin[piece] - begin == start:
                stop = pieces.end[piece] - begin
                if stop <= end - begin and _is_sturdy(tokens, pieces, piece, token_at, begin):
                    own_cost = _cost_of_term(graph, in_text, pieces.term[piece])
                    _relax(cost, last, start, stop, piece, own_cost + (CUT_COST if token < 0 else 0.0))
                    if token_at[stop] >= 0:
                        longest, longest_cost = stop, own_cost
                piece += 1
            longest_at[start] = longest if start == greedy_end else -1
            if start == greedy_end:
                greedy_end, greedy = longest, greedy + longest_cost
        if cost[end - begin] < greedy - MARGIN:
            count = _add_cover(last, longest_at, begin, end, begins, ends, count)
    return begins[:count], ends[:count]
