"""The part of the graph that one text touches, copied out and numbered from 0.

The default method passes over these edges many times. Unlike the graph, the copy fits the processor's cache.
"""

import math
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, Places, inner, kernel, prefetch
from kanrengo.engine.knowledge import Graph
from kanrengo.engine.topics.nodes import clear, number_of

FAINTEST_IDF = 0.5
RARE_IDF = 9.0  # beyond this, rarer says nothing more about the topic


class Neighbourhood(NamedTuple):
    """The named terms are the first nodes, and each has the row of its number. Their senses' rows follow."""

    node: Places  # of each of the terms as they were given
    named: int
    term: Ints  # of each node
    rarity: Floats
    sense_row: Ints  # of each named node: add the number of one of its senses
    start: Places  # of each row
    target: Places
    weight: Floats
    root: Floats  # of the weight


class Vector(NamedTuple):
    """A value for each node, and a list of those above 0. Whoever fills it keeps the length of the list."""

    value: Floats
    members: Places


@inner
def rarity(graph: Graph, term: int) -> float:
    """From 0 to 1. It discounts hubs, and stands in for idf, which the default method applies only once."""
    return float(min(max(graph.idf[term] * graph.idf_scale, FAINTEST_IDF), RARE_IDF) * (1 / RARE_IDF))


@kernel
def neighbourhood(graph: Graph, terms: Ints) -> Neighbourhood:
    """Until `graph.nodes` is cleared, it finds these nodes by their terms.

    Each step has a loop of its own, in which the processor can wait for many places in memory at once.
    """
    nodes, node = graph.nodes, np.empty(len(terms), np.uint32)
    clear(nodes)
    for place in range(len(terms)):
        node[place] = number_of(nodes, terms[place])
    named = int(nodes.size[0])
    rows, sense_row = _rows(graph, nodes.term[:named])

    start = np.zeros(len(rows) + 1, np.uint32)
    for row in range(len(rows)):
        first, stop = graph.start[rows[row]], graph.start[rows[row] + 1]
        start[row + 1] = start[row] + stop - first
        for edge in range(first, stop + 7, 8):
            prefetch(graph.target, edge)
            prefetch(graph.weight, edge)
    target, weight, root = np.empty(start[-1], np.uint32), np.empty(start[-1]), np.empty(start[-1])
    for row in range(len(rows)):
        targets, weights = graph.target[graph.start[rows[row]] :], graph.weight[graph.start[rows[row]] :]
        for edge in range(start[row], start[row + 1]):
            target[edge], weight[edge] = targets[edge - start[row]], weights[edge - start[row]]
    for term in target:
        prefetch(nodes.mark, term)
        prefetch(graph.idf, term)
    for edge in range(len(target)):
        target[edge], root[edge] = number_of(nodes, target[edge]), math.sqrt(weight[edge])

    every, rare = nodes.term[: nodes.size[0]], np.empty(nodes.size[0])
    for place in range(len(every)):
        rare[place] = rarity(graph, every[place])
    return Neighbourhood(node, named, every, rare, sense_row, start, target, weight, root)


@kernel
def _rows(graph: Graph, terms: Ints) -> tuple[Ints, Ints]:
    """The graph's rows of some terms and then of their senses, and `Neighbourhood.sense_row`."""
    sense_row, count = np.empty(len(terms), np.int32), len(terms)
    for node, term in enumerate(terms):
        sense_row[node] = count - graph.term_senses[term]
        count += graph.term_senses[term + 1] - graph.term_senses[term]
    rows = np.empty(count, np.int32)
    for node, term in enumerate(terms):
        rows[node] = term
        for sense in range(graph.term_senses[term], graph.term_senses[term + 1]):
            rows[sense_row[node] + sense] = len(graph.idf) + sense
    return rows, sense_row


@kernel
def vector_over(around: Neighbourhood) -> Vector:
    """With one more value at the end, which stays 0: that of node -1."""
    return Vector(np.zeros(len(around.term) + 1), np.empty(len(around.term) + 1, np.uint32))


@inner
def add(vector: Vector, size: int, node: int, amount: float) -> int:
    """Gives the new size. Whether a node is new is as good as random, so this has no branch."""
    before = vector.value[node]
    vector.value[node], vector.members[size] = before + amount, node
    return size + int((before == 0) & (amount > 0))
