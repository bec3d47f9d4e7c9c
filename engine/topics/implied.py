"""The default implied topics: the words that the text's terms point to together."""

import math
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, inner, kernel
from kanrengo.engine.knowledge import USUAL_TOP_IDF, Graph, Names
from kanrengo.engine.topics.evidence import Evidence, row_of
from kanrengo.engine.topics.mentions import Pieces
from kanrengo.engine.topics.neighbourhood import Neighbourhood
from kanrengo.engine.topics.nodes import REASONS, add_reason, find
from kanrengo.engine.topics.rankers import Ranker, logistic, logit
from kanrengo.engine.topics.ranking import close, offer, ranking
from kanrengo.engine.topics.topics import Topics

CANDIDATES = 40  # for each text, whatever `top` is, so that a shorter list begins a longer one
SCORE_SHIFT = 3.0  # the ranker gives the odds of being the one main topic, which are small for any
OPENING_BONUS = 1.0  # for the first sentence, and a falling share of it for the next ones
# The signals of a candidate: what it receives, and what kind of word it is
SHARE, RECEIVED, FROM_RARE, FROM_OPENING, FAINTLY, STRONGEST = range(6)
IDF, LONE_KANJI, LONG, NO_KANJI, SIGNALS = range(6, 11)


class Spreading(NamedTuple):
    """What the named nodes of a text pass on."""

    strength: Floats
    row: Ints  # through which each spreads
    shown: Ints  # the term that each is given as, among the reasons
    in_opening: int  # so many stand in the first sentence
    received: Floats  # by every node


class Candidates(NamedTuple):
    term: Ints
    signals: Floats
    because: Ints


@kernel
def spread(around: Neighbourhood, evidence: Evidence, sense: Ints) -> Spreading:
    """An ambiguous term spreads through the sense that most of its mentions have. A term that only stands
    inside a compound is shown as that compound.
    """
    strength, votes = np.zeros(around.named), np.zeros(around.named)
    rows, shown = np.empty(around.named, np.int32), np.empty(around.named, np.int32)
    in_opening = mentioned = 0
    for sentence in range(len(evidence.sentence_evidence) - 1):
        for item in range(evidence.sentence_evidence[sentence], evidence.sentence_evidence[sentence + 1]):
            node, row = int(around.node[item]), row_of(around, evidence, sense, item)
            if evidence.mention[item] >= 0:
                mentioned = shown[node] = evidence.term[item]
            elif not strength[node]:
                shown[node] = mentioned
            strength[node] += evidence.share[item] * (1 + OPENING_BONUS / (1 + sentence))
            if votes[node] <= 0:
                rows[node] = row
            votes[node] += evidence.share[item] if rows[node] == row else -evidence.share[item]
            if sentence == 0:
                in_opening = max(in_opening, node + 1)
    received = np.zeros(len(around.term))
    for node in range(around.named):
        passed = strength[node] = math.sqrt(strength[node]) * around.rarity[node]
        for edge in range(around.start[rows[node]], around.start[rows[node] + 1]):
            received[around.target[edge]] += passed * around.weight[edge]
    return Spreading(strength, rows, shown, in_opening, received)


@inner
def note_support(around: Neighbourhood, evidence: Evidence, spreading: Spreading, support: Floats) -> None:
    """For each mention: what the text's other terms pass to it."""
    for item in range(len(evidence.mention)):
        if evidence.mention[item] >= 0:
            support[evidence.mention[item]] = spreading.received[around.node[item]]


@kernel
def _unspelt(graph: Graph, around: Neighbourhood, received: Floats, spelt: Pieces) -> Floats:
    """What each node receives, but 0 for one that the text spells anywhere."""
    unspelt = received.copy()
    for node in range(around.named):
        unspelt[node] = 0.0
    for piece in range(len(spelt.term)):
        node = find(graph.nodes, spelt.term[piece])
        if node >= 0 and spelt.end[piece] - spelt.begin[piece] > 1:
            unspelt[node] = 0.0
    return unspelt


@kernel
def _best_terms(around: Neighbourhood, received: Floats) -> tuple[Ints, float]:
    """And the most that one receives. A bar, lowered until enough pass, spares the heap most nodes."""
    largest = 1e-9
    for value in received:
        largest = max(largest, value)
    bar, passing = largest, 0
    while passing < CANDIDATES and bar > 1e-9 * largest:
        bar, passing = bar * (0.75 if bar > 0.01 * largest else 1e-9), 0
        for node in range(len(received)):
            passing += int(received[node] >= bar)
    best = ranking(1, CANDIDATES, CANDIDATES)
    for node in range(len(received)):
        if received[node] >= bar:
            offer(best, around.term[node], received[node])
    close(best)
    return best.item[: best.start[1]], largest


@inner
def _describe(graph: Graph, names: Names, term: int, received: float, largest: float, own: Floats) -> None:
    """Finish a candidate's signals, which hold sums so far."""
    own[SHARE], own[RECEIVED] = math.log(received / largest + 0.01), math.log(received + 0.1)
    own[FROM_RARE] = math.log(own[FROM_RARE] + 0.05)
    for column in (FROM_OPENING, FAINTLY, STRONGEST):
        own[column] = math.log(own[column] + 0.1)
    own[IDF] = min(graph.idf[term] * graph.idf_scale, USUAL_TOP_IDF) / 3
    # A lone kanji is seldom a topic, and a long compound is seldom the plainest name for one.
    kanji = spaces = 0
    for place in range(names.start[term], names.start[term + 1]):
        kanji += int(0xE4 <= names.utf8[place] <= 0xE9)
        spaces += int(names.utf8[place] == 32)
    own[LONE_KANJI] = kanji == 1 and names.start[term + 1] - names.start[term] == 3
    own[LONG], own[NO_KANJI] = kanji > 2 or spaces > 0, kanji == 0


@kernel
def implied_candidates(
    graph: Graph, names: Names, around: Neighbourhood, spreading: Spreading, spelt: Pieces
) -> Candidates:
    """`spelt` has the pieces of this text alone."""
    terms, largest = _best_terms(around, _unspelt(graph, around, spreading.received, spelt))
    places = np.full(len(around.term), -1, np.int32)
    for place in range(len(terms)):
        places[find(graph.nodes, terms[place])] = place
    signals, because = np.zeros((len(terms), SIGNALS)), np.full((len(terms), REASONS), -1, np.int32)
    passed = np.zeros(because.shape)
    for source in range(around.named):
        row, rare = spreading.row[source], around.rarity[source]
        for edge in range(around.start[row], around.start[row + 1]):
            place = places[around.target[edge]]
            if place >= 0:
                amount = spreading.strength[source] * around.weight[edge]
                signals[place, FROM_RARE] += amount * rare**3
                signals[place, FROM_OPENING] += (source < spreading.in_opening) * rare * around.weight[edge]
                signals[place, FAINTLY] += rare
                signals[place, STRONGEST] = max(signals[place, STRONGEST], amount)
                add_reason(because, passed, place, spreading.shown[source], amount)
    for place, term in enumerate(terms):
        _describe(graph, names, term, spreading.received[find(graph.nodes, term)], largest, signals[place])
    return Candidates(terms, signals, because)


@inner
def rank_implied(found: Candidates, weights: Ranker, text: int, topics: Topics) -> None:
    for place, term in enumerate(found.term):
        offer(topics.implied, term, logistic(logit(weights, found.signals, place) + SCORE_SHIFT))
    close(topics.implied)
    for row in range(topics.implied.start[text], topics.implied.start[text + 1]):
        place = 0
        while found.term[place] != topics.implied.item[row]:
            place += 1
        for reason in range(REASONS):
            topics.because[row, reason] = found.because[place, reason]
