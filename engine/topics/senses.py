"""The default choice of senses: the graph around a mention, its classifier, and the word's other mentions."""

import math
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Longs, inner, kernel
from kanrengo.engine.knowledge import Graph, Vocabulary
from kanrengo.engine.senses.classifier import margins_of
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.topics.evidence import Evidence, share_of
from kanrengo.engine.topics.mentions import Mentions
from kanrengo.engine.topics.neighbourhood import Neighbourhood, Vector, vector_over
from kanrengo.engine.topics.nodes import find
from kanrengo.engine.topics.profiles import widen
from kanrengo.engine.topics.rankers import Ranker, columns, log_odds
from kanrengo.engine.topics.topics import Topics


class SenseSignals(NamedTuple):
    """Of a sense at a mention."""

    prior: int
    margin: int  # of its classifier
    fits_nearby: int
    fits_text: int


S = columns(SenseSignals)

NEARBY = 9  # pieces of evidence on each side
NEAR = 1.5  # pieces, at which one counts for 1 / sqrt(2)
OTHER_SENTENCE = 0.6  # what evidence from another sentence counts for
UNTRAINED_MARGIN = -0.4  # of a sense without examples, beside senses that have them
FAINT = 0.04  # a cosine well below this counts as none
CLEAR = 0.85  # the probability at which a mention's own sentence settles it
ONE_SENSE_PER_TEXT = 1.5  # the most that a word's other mentions add to the log odds of their sense
FAINTEST_REASON = 0.25  # in log odds; chosen


class Contexts(NamedTuple):
    """The signals in two contexts. Each has a row for each entry of `Topics.sense_score`."""

    in_text: Floats
    in_sentence: Floats  # as if the mention's sentence were the whole text


@kernel
def own_signals(
    tokens: Tokens, mentions: Mentions, known: Vocabulary, window: int, score_start: Longs
) -> Floats:
    """The signals that need no graph. A classifier's bias would count the prior twice."""
    classifiers = known.classifiers
    _, margins = margins_of(tokens, classifiers, mentions.term, mentions.first, mentions.after, window)
    signals = np.empty((len(margins), len(S)))
    for mention, term in enumerate(mentions.term):
        for place in range(score_start[mention], score_start[mention + 1]):
            sense = classifiers.word_senses[term] + place - score_start[mention]
            margin = margins[place] - classifiers.bias[sense]
            signals[place, S.prior] = math.log(max(known.probability[sense], 1e-9))
            signals[place, S.margin] = UNTRAINED_MARGIN if math.isnan(margin) else margin
    return signals


@inner
def _has_senses(graph: Graph, term: int) -> bool:
    return bool(graph.term_senses[term] < graph.term_senses[term + 1])


@inner
def _is_ambiguous(graph: Graph, evidence: Evidence, item: int) -> bool:
    return bool(evidence.mention[item] >= 0) and _has_senses(graph, evidence.term[item])


@inner
def _read_nearby(
    around: Neighbourhood, evidence: Evidence, near: Vector, item: int, sentence: int, low: int, high: int
) -> int:
    """Counted in pieces of evidence, so that it reaches through a sentence that names nothing."""
    size = 0
    for other in range(max(low, item - NEARBY), min(high, item + NEARBY + 1)):
        node = around.node[other]
        if node != around.node[item]:
            beside = evidence.sentence_evidence[sentence] <= other < evidence.sentence_evidence[sentence + 1]
            closeness = (1.0 if beside else OTHER_SENTENCE) / math.sqrt(1 + abs(other - item) / NEAR)
            size = widen(
                around, near, size, node, share_of(evidence, other) * around.rarity[node] ** 2 * closeness
            )
    return size


@inner
def _read_whole(graph: Graph, around: Neighbourhood, whole: Vector, seen: Floats, low: int, high: int) -> int:
    """Each term counts once. Ambiguous ones are left out: each would speak for all of its own senses."""
    size = 0
    for node in around.node[low:high]:
        seen[node] = 0.0
    for node in around.node[low:high]:
        if not seen[node] and not _has_senses(graph, around.term[node]):
            seen[node] = 1.0
            size = widen(around, whole, size, node, around.rarity[node] ** 2)
    return size


@inner
def _length(around: Neighbourhood, vector: Vector, size: int) -> float:
    squares = 1e-12
    for node in vector.members[:size]:
        squares += (vector.value[node] * around.rarity[node]) ** 2
    return math.sqrt(squares)


@inner
def _empty(vector: Vector, size: int) -> None:
    for node in vector.members[:size]:
        vector.value[node] = 0.0


@inner
def _products(graph: Graph, sense: int, near: Vector, whole: Vector) -> tuple[float, float]:
    """Of a sense's profile with both contexts."""
    profiles, with_near, with_whole = graph.profiles, 0.0, 0.0
    for place in range(profiles.start[sense], profiles.start[sense + 1]):
        node = find(graph.nodes, profiles.target[place])
        with_near += profiles.weight[place] * near.value[node]
        with_whole += profiles.weight[place] * whole.value[node]
    return with_near, with_whole


@kernel
def add_fits(
    graph: Graph, around: Neighbourhood, evidence: Evidence, reach: int, score_start: Longs, signals: Floats
) -> None:
    """How well each sense fits its context, where each run of `reach` sentences is a context apart."""
    near, whole, seen = vector_over(around), vector_over(around), np.empty(around.named)
    bounds, sentences = evidence.sentence_evidence, len(evidence.sentence_evidence) - 1
    for opening in range(0, sentences, max(reach, 1)):
        low, high = bounds[opening], bounds[opening + reach]
        whole_size, whole_length = 0, 0.0
        for sentence in range(opening, opening + reach):
            for item in range(bounds[sentence], bounds[sentence + 1]):
                if not _is_ambiguous(graph, evidence, item):
                    continue
                if not whole_length:
                    whole_size = _read_whole(graph, around, whole, seen, low, high)
                    whole_length = _length(around, whole, whole_size)
                near_size = _read_nearby(around, evidence, near, item, sentence, low, high)
                near_length = _length(around, near, near_size)
                first, stop = score_start[evidence.mention[item]], score_start[evidence.mention[item] + 1]
                for place in range(first, stop):
                    sense = graph.term_senses[evidence.term[item]] + place - first
                    with_near, with_whole = _products(graph, sense, near, whole)
                    signals[place, S.fits_nearby] = math.log1p(with_near / near_length / FAINT)
                    signals[place, S.fits_text] = math.log1p(with_whole / whole_length / FAINT)
                _empty(near, near_size)
        _empty(whole, whole_size)


@inner
def _softmax(scores: Floats) -> int:
    """Turn log odds into probabilities, and give the first best."""
    best, total = 0, 0.0
    for sense in range(len(scores)):
        best = sense if scores[sense] > scores[best] + 1e-9 else best
    highest = scores[best]
    for sense in range(len(scores)):
        scores[sense] = math.exp(scores[sense] - highest)
        total += scores[sense]
    for sense in range(len(scores)):
        scores[sense] /= total
    return best


@inner
def _overruled(best: int, scores: Floats, in_sentence: Floats, alone: Floats) -> int:
    """The sentence overrules the text where it is clear, and that from its words rather than the prior."""
    own_best = _softmax(alone)
    if own_best == best or alone[own_best] < CLEAR:
        return best
    for sense in range(len(scores)):
        if sense != own_best and in_sentence[sense, S.fits_nearby] >= in_sentence[own_best, S.fits_nearby]:
            return best
    for sense in range(len(scores)):
        scores[sense] = alone[sense]
    return own_best


@inner
def _has_reason(odds: Floats, signals: Floats, ranker: Ranker) -> bool:
    """Whether the text tells a mention's senses apart at all, the prior aside."""
    lowest, highest = math.inf, -math.inf
    for sense in range(len(odds)):
        from_text = odds[sense] - ranker.weights[S.prior] * signals[sense, S.prior]
        lowest, highest = min(lowest, from_text), max(highest, from_text)
    return highest - lowest >= FAINTEST_REASON


@inner
def _lead(chances: Floats, chosen: int) -> float:
    lead = float(chances[chosen])
    for sense in range(len(chances)):
        if sense != chosen:
            lead = min(lead, chances[chosen] - chances[sense])
    return max(lead, 0.0)


@kernel
def choose_senses(
    graph: Graph,
    around: Neighbourhood,
    evidence: Evidence,
    contexts: Contexts,
    ranker: Ranker,
    topics: Topics,
    certainty: Floats,
) -> None:
    """The scores of a mention's senses are probabilities. The rest of the text counts only where its own
    sentence leaves doubt, since a text can use a word in two senses.

    `certainty` is what the cut on scores meets: 1, or the lead of the prior if the text gives no reason.
    """
    scores, pooled = topics.sense_score, np.zeros(len(around.start))
    mentions, reasons = np.zeros(around.named), np.zeros(around.named)
    for deciding in (False, True):
        for item in range(len(evidence.term)):
            if not _is_ambiguous(graph, evidence, item):
                continue
            mention, word = evidence.mention[item], around.node[item]
            first = graph.term_senses[evidence.term[item]]
            start, stop = topics.score_start[mention], topics.score_start[mention + 1]
            own, pool = scores[start:stop], pooled[around.sense_row[word] + first :]
            signals = (contexts.in_sentence if deciding else contexts.in_text)[start:stop]
            odds = log_odds(ranker, signals)
            if deciding:
                for sense in range(len(own)):
                    elsewhere = (pool[sense] - own[sense]) / mentions[word]
                    own[sense] = math.log(max(own[sense], 1e-300)) + ONE_SENSE_PER_TEXT * elsewhere
                best = _overruled(_softmax(own), own, signals, odds)
                topics.sense[mention] = first + best
                certainty[mention] = (
                    1.0 if reasons[word] else _lead(graph.probability[first : first + len(own)], best)
                )
            else:
                mentions[word] += 1
                reasons[word] += _has_reason(odds, signals, ranker)
                _softmax(odds)
                for sense in range(len(own)):
                    own[sense] = odds[sense]
                    pool[sense] += odds[sense]
