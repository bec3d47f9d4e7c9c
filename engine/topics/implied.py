"""The default implied topics: the words that the text's terms point to together."""

import math
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, inner, kernel
from kanrengo.engine.knowledge import (
    UNKNOWN_AGREEMENT,
    UNKNOWN_TOPICAL,
    USUAL_TOP_IDF,
    Graph,
    Names,
    Traits,
    Vocabulary,
)
from kanrengo.engine.topics.evidence import PREDICATE, Evidence
from kanrengo.engine.topics.mentions import Pieces
from kanrengo.engine.topics.neighbourhood import Neighbourhood
from kanrengo.engine.topics.nodes import REASONS, add_reason, find
from kanrengo.engine.topics.rankers import Ranker, columns, log_odds, logistic
from kanrengo.engine.topics.ranking import close, offer, ranking
from kanrengo.engine.topics.spreading import Spreading
from kanrengo.engine.topics.topics import Topics
from kanrengo.engine.vectors import cosine

CANDIDATES = 50  # for each text, whatever `top` is, so that a shorter list begins a longer one
SHORTEST_STEM = 4  # letters
OPENING = 12  # pieces of evidence, after which one counts half as much for being early


class ImpliedSignals(NamedTuple):
    # What the candidate receives
    received: int
    share_of_best: int
    sources: int  # how many terms point to it
    from_strongest: int  # the share that one of them gives
    # Its sources, averaged by what they give
    source_early: int
    source_uses: int
    source_rarity: int
    source_topical: int
    source_agreement: int
    source_predicate: int
    # The word itself
    idf: int
    topical: int
    breadth: int
    agreement: int  # of its vector with the text's
    agreement_lead: int  # over that of the best candidates
    lone_kanji: int
    no_kanji: int
    long: int
    restates: int  # it is another form of one of its reasons: singing for sing
    # The text
    text_size: int
    coherence: int


S = columns(ImpliedSignals)


class Candidates(NamedTuple):
    """Of a batch."""

    term: Ints
    signals: Floats
    because: Ints
    text_candidates: Ints


@kernel
def room_for_candidates(texts: int) -> Candidates:
    room = texts * CANDIDATES
    because, bounds = np.empty((room, REASONS), np.int32), np.zeros(texts + 1, np.int32)
    return Candidates(np.empty(room, np.int32), np.empty((room, len(S))), because, bounds)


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
def _describe_word(known: Vocabulary, term: int, text_vector: Ints, own: Floats) -> None:
    own[S.idf] = min(known.idf[term] * known.idf_scale[0], USUAL_TOP_IDF) / 3
    own[S.topical] = math.log(known.traits.topical[term] + 0.02)
    own[S.breadth] = math.log(known.traits.breadth[term] + 0.02)
    own[S.agreement] = cosine(text_vector, known.traits.vectors, term)
    names, kanji, spaces = known.names, 0, 0
    for place in range(names.start[term], names.start[term + 1]):
        kanji += int(0xE4 <= names.utf8[place] <= 0xE9)
        spaces += int(names.utf8[place] == 32)
    own[S.lone_kanji] = kanji == 1 and names.start[term + 1] - names.start[term] == 3
    own[S.long], own[S.no_kanji] = kanji > 2 or spaces > 0, kanji == 0


@inner
def _is_form_of(names: Names, term: int, other: int) -> bool:
    """Whether two words in Latin letters differ only in case and ending."""
    first, second = names.start[term], names.start[other]
    sizes = names.start[term + 1] - first, names.start[other + 1] - second
    same = 0
    while same < min(sizes) and names.utf8[first + same] | 32 == names.utf8[second + same] | 32 < 128:
        same += 1
    return bool(same >= max(SHORTEST_STEM, min(sizes), max(sizes) - 3))


@inner
def _add_sources(
    traits: Traits,
    around: Neighbourhood,
    evidence: Evidence,
    spreading: Spreading,
    text_vector: Ints,
    places: Ints,
    found: Candidates,
    passed: Floats,
) -> None:
    """Sum what each source gives to the candidates. `places` has the row of each node that is one."""
    signals = found.signals
    for source in range(around.named):
        row, rare, term = spreading.row[source], around.rarity[source], around.term[source]
        early = 1 / (1 + spreading.first_item[source] / OPENING)
        uses = math.log(spreading.uses[source])
        topical, agreement = traits.topical[term], cosine(text_vector, traits.vectors, term)
        topical = UNKNOWN_TOPICAL if math.isnan(topical) else topical
        agreement = UNKNOWN_AGREEMENT if math.isnan(agreement) else agreement
        is_predicate = evidence.role[spreading.first_item[source]] == PREDICATE
        for edge in range(around.start[row], around.start[row + 1]):
            place = places[around.target[edge]]
            if place >= 0:
                amount = spreading.strength[source] * around.weight[edge]
                signals[place, S.sources] += rare
                signals[place, S.from_strongest] = max(signals[place, S.from_strongest], amount)
                signals[place, S.source_early] += amount * early
                signals[place, S.source_uses] += amount * uses
                signals[place, S.source_rarity] += amount * rare
                signals[place, S.source_topical] += amount * topical
                signals[place, S.source_agreement] += amount * agreement
                signals[place, S.source_predicate] += amount * is_predicate
                add_reason(found.because, passed, place, spreading.shown[source], amount)


@kernel
def add_candidates(
    graph: Graph,
    known: Vocabulary,
    around: Neighbourhood,
    evidence: Evidence,
    spreading: Spreading,
    spelt: Pieces,
    text_vector: Ints,
    coherence: float,
    text: int,
    batch: Candidates,
) -> None:
    """`spelt` has the pieces of this text alone."""
    terms, largest = _best_terms(around, _unspelt(graph, around, spreading.received, spelt))
    low = batch.text_candidates[text]
    high = batch.text_candidates[text + 1] = low + len(terms)
    found = Candidates(terms, batch.signals[low:high], batch.because[low:high], batch.text_candidates)
    places, signals = np.full(len(around.term), -1, np.int32), found.signals
    for place, term in enumerate(terms):
        places[find(graph.nodes, term)], batch.term[low + place] = place, term
    signals.fill(0.0)
    found.because.fill(-1)
    passed = np.zeros(found.because.shape)
    _add_sources(known.traits, around, evidence, spreading, text_vector, places, found, passed)
    size = agreement = agreeing = 0.0
    for node in range(around.named):
        size += spreading.strength[node]
    for place, term in enumerate(terms):
        received, own = spreading.received[find(graph.nodes, term)], signals[place]
        for column in range(S.from_strongest, S.source_predicate + 1):
            own[column] /= received
        own[S.received], own[S.share_of_best] = math.log(received + 0.02), math.log(received / largest + 0.02)
        own[S.sources], own[S.text_size], own[S.coherence] = (
            math.log(own[S.sources]),
            math.log1p(size),
            coherence,
        )
        _describe_word(known, term, text_vector, own)
        for reason in found.because[place]:
            if reason >= 0 and _is_form_of(known.names, term, reason):
                own[S.restates] = 1.0
        if not math.isnan(own[S.agreement]):
            agreement, agreeing = agreement + received * own[S.agreement], agreeing + received
    for place in range(len(terms)):
        signals[place, S.agreement_lead] = signals[place, S.agreement] - agreement / max(agreeing, 1e-9)


@kernel
def rank_implied(found: Candidates, ranker: Ranker, min_score: float, topics: Topics) -> None:
    bounds = found.text_candidates
    odds = log_odds(ranker, found.signals[: bounds[-1]])
    for text in range(len(bounds) - 1):
        for place in range(bounds[text], bounds[text + 1]):
            if logistic(odds[place]) >= min_score:
                offer(topics.implied, found.term[place], logistic(odds[place]))
        close(topics.implied)
        for row in range(topics.implied.start[text], topics.implied.start[text + 1]):
            place = bounds[text]
            while found.term[place] != topics.implied.item[row]:
                place += 1
            for reason in range(REASONS):
                topics.because[row, reason] = found.because[place, reason]
