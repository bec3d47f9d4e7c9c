"""The default importance graph. Old evidence fades, so a new topic takes over within a sentence or two."""

import numpy as np

from kanrengo.engine.kernels import Floats, kernel
from kanrengo.engine.topics.evidence import PREDICATE, Evidence, row_of, share_of
from kanrengo.engine.topics.neighbourhood import Neighbourhood, add, vector_over
from kanrengo.engine.topics.ranking import close, offer
from kanrengo.engine.topics.topics import Topics

KEPT = 0.4  # of a node's importance, by a sentence that names enough
ENOUGH = 1.5  # of evidence; a sentence with less makes the graph fade less, and one with none not at all
SUGGESTION = 0.55  # what an edge passes on, times its weight
FORGOTTEN = 0.04  # of the largest importance


@kernel
def _weigh(around: Neighbourhood, evidence: Evidence) -> tuple[Floats, Floats]:
    """What each piece counts for, and how far the graph fades after each sentence. A repeat says less."""
    bounds, said = evidence.sentence_evidence, np.zeros(around.named)
    amounts, fading = np.empty(len(evidence.term)), np.ones(len(bounds))
    for sentence in range(len(bounds) - 1):
        total = 0.0
        for item in range(bounds[sentence], bounds[sentence + 1]):
            node = around.node[item]
            share = share_of(evidence, item) / (1 + 2 * said[node])
            said[node] += share
            amounts[item] = share * around.rarity[node]
            total += amounts[item]
        for item in range(bounds[sentence], bounds[sentence + 1]):
            said[around.node[item]] = 0.0
        fading[sentence] = KEPT ** min(total / ENOUGH, 1.0)
    return amounts, fading[1:]


@kernel
def move_importance(
    around: Neighbourhood, evidence: Evidence, highest: float, lowest: float, topics: Topics
) -> None:
    """Rank the terms at each sentence of one text."""
    vector, size, largest = vector_over(around), 0, 1e-300
    (importance, members), (amounts, fading) = vector, _weigh(around, evidence)
    left = np.zeros(2)  # of a node that is forgotten, and of one that stays: a branch would often be missed
    for sentence in range(len(fading)):
        for item in range(evidence.sentence_evidence[sentence], evidence.sentence_evidence[sentence + 1]):
            largest = max(largest, amounts[item])
            if evidence.role[item] != PREDICATE:
                size = add(vector, size, around.node[item], amounts[item])
                largest = max(largest, importance[around.node[item]])
            row, passed = row_of(around, evidence, topics.sense, item), SUGGESTION * amounts[item]
            for edge in range(around.start[row], around.start[row + 1]):
                node = around.target[edge]
                size = add(vector, size, node, passed * around.weight[edge] * around.rarity[node])
                largest = max(largest, importance[node])

        kept, scale, floor, left[1] = 0, highest / largest, FORGOTTEN * largest, fading[sentence]
        for node in members[:size]:
            value = importance[node]
            if value * scale >= lowest:
                offer(topics.importance, around.term[node], value * scale)
            stays = int(value > floor)
            importance[node], members[kept] = value * left[stays], node
            kept += stays
        close(topics.importance)
        size, largest = kept, largest * fading[sentence]
