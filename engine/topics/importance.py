"""The default importance graph. Old evidence fades, so a new topic takes over within a sentence or two."""

import numpy as np

from kanrengo.engine.kernels import Floats, inner, kernel
from kanrengo.engine.topics.evidence import Evidence, row_of
from kanrengo.engine.topics.neighbourhood import Neighbourhood, add, vector_over
from kanrengo.engine.topics.ranking import close, offer
from kanrengo.engine.topics.topics import Topics

KEPT = 0.4  # of a node's importance, by a sentence that names enough
ENOUGH = 1.5  # of evidence; a sentence with less makes the graph fade less, and one with none not at all
SUGGESTION = 0.55  # what an edge passes on, times its weight
FORGOTTEN = 0.04  # of the largest importance


@inner
def _weigh(around: Neighbourhood, evidence: Evidence, items: range, said: Floats, amounts: Floats) -> float:
    """How much each piece of a sentence counts for, and all together. A repeat says less."""
    total = 0.0
    for item in items:
        said[around.node[item]] = 0.0
    for item in items:
        node = around.node[item]
        share = evidence.share[item] / (1 + 2 * said[node])
        said[node] += share
        amounts[item] = share * around.rarity[node]
        total += amounts[item]
    return total


@kernel
def move_importance(
    around: Neighbourhood, evidence: Evidence, highest: float, lowest: float, topics: Topics
) -> None:
    """Rank the terms at each sentence of one text."""
    vector, size = vector_over(around), 0
    importance, members = vector
    said, amounts = np.empty(around.named), np.empty(len(evidence.term))
    for sentence in range(len(evidence.sentence_evidence) - 1):
        items = range(evidence.sentence_evidence[sentence], evidence.sentence_evidence[sentence + 1])
        fading = KEPT ** min(_weigh(around, evidence, items, said, amounts) / ENOUGH, 1.0)
        for node in members[:size]:
            importance[node] *= fading
        for item in items:
            size = add(vector, size, around.node[item], amounts[item])
            row, passed = row_of(around, evidence, topics.sense, item), SUGGESTION * amounts[item]
            for edge in range(around.start[row], around.start[row + 1]):
                node = around.target[edge]
                size = add(vector, size, node, passed * around.weight[edge] * around.rarity[node])

        kept, largest = 0, 1e-300
        for node in members[:size]:
            largest = max(largest, importance[node])
        scale = highest / largest
        for node in members[:size]:
            value = importance[node]
            if value * scale >= lowest:
                offer(topics.importance, around.term[node], value * scale)
            importance[node], members[kept] = value if value > FORGOTTEN * largest else 0.0, node
            kept += int(value > FORGOTTEN * largest)
        size = kept
        close(topics.importance)
