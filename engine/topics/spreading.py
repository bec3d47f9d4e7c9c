"""One step from all that a text names, and the text's vector."""

import math
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, inner, kernel
from kanrengo.engine.knowledge import Traits
from kanrengo.engine.topics.evidence import INNER, WHOLE, Evidence, row_of, share_of
from kanrengo.engine.topics.mentions import Mentions
from kanrengo.engine.topics.neighbourhood import Neighbourhood
from kanrengo.engine.vectors import add_vector, scale_text_vector

OPENING_BONUS = 1.0  # for the first sentence, and a falling share of it for the next ones; chosen
VOTE = 32  # a term of strength 1 adds its vector so many times


class Spreading(NamedTuple):
    """What the named nodes of a text pass on."""

    strength: Floats
    uses: Floats
    first_item: Ints  # the evidence that first names each
    row: Ints  # through which each spreads
    shown: Ints  # the term that each is given as, among the reasons
    received: Floats  # by every node


@kernel
def spread(around: Neighbourhood, evidence: Evidence, sense: Ints) -> Spreading:
    """An ambiguous term spreads through the sense that most of its mentions have. A term that only stands
    inside a compound is shown as that compound.
    """
    strength, uses, votes = np.zeros(around.named), np.zeros(around.named), np.zeros(around.named)
    places = np.empty((3, around.named), np.int32)
    first_item, rows, shown, mentioned = places[0], places[1], places[2], 0
    for sentence in range(len(evidence.sentence_evidence) - 1):
        for item in range(evidence.sentence_evidence[sentence], evidence.sentence_evidence[sentence + 1]):
            node, row, share = (
                int(around.node[item]),
                row_of(around, evidence, sense, item),
                share_of(evidence, item),
            )
            if not uses[node]:
                first_item[node], shown[node] = item, mentioned
            if evidence.role[item] != INNER:
                mentioned = shown[node] = evidence.term[item]
            uses[node] += share
            strength[node] += share * (1 + OPENING_BONUS / (1 + sentence))
            if votes[node] <= 0:
                rows[node] = row
            votes[node] += share if rows[node] == row else -share
    received = np.zeros(len(around.term))
    for node in range(around.named):
        passed = strength[node] = math.sqrt(strength[node]) * around.rarity[node]
        for edge in range(around.start[rows[node]], around.start[rows[node] + 1]):
            received[around.target[edge]] += passed * around.weight[edge]
    return Spreading(strength, uses, first_item, rows, shown, received)


@inner
def note_support(
    around: Neighbourhood, evidence: Evidence, mentions: Mentions, spreading: Spreading, support: Floats
) -> None:
    """At the first token of each mention: what the text's other terms pass to it."""
    for item in range(len(evidence.mention)):
        if evidence.role[item] == WHOLE:
            support[mentions.first[evidence.mention[item]]] = spreading.received[around.node[item]]


@inner
def fill_text_vector(around: Neighbourhood, spreading: Spreading, traits: Traits, vector: Ints) -> float:
    """Gives how far the terms agree: the log of the vector's length over that of unrelated ones, or NaN."""
    squares = 0
    for node in range(around.named):
        votes = int(VOTE * min(spreading.strength[node], 8.0) * around.rarity[node])
        add_vector(vector, traits.vectors, around.term[node], votes)
        squares += votes * votes
    length = scale_text_vector(vector)
    return math.log(length / math.sqrt(squares)) if length else math.nan
