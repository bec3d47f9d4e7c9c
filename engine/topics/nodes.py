"""The nodes of one document, numbered as they appear, and the words that explain them."""

from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, inner

REASONS = 3
COLUMNS = 8  # of a node, which then fills one cache line; their user names them
HIGHEST_MARK = 2**31 - 1


class Nodes(NamedTuple):
    """Emptying it only raises `floor`, however many terms the knowledge has."""

    mark: Ints  # of each term: `floor` plus its node, or less if it has none
    term: Ints
    floor: Ints  # of one element
    size: Ints  # of one element
    values: Floats  # a row for each node, and a blank one after the last


def nodes_for(terms: int) -> Nodes:
    mark, term = np.zeros(terms, np.int32), np.empty(terms + 1, np.int32)
    return Nodes(mark, term, np.ones(1, np.int32), np.zeros(1, np.int32), np.zeros((terms + 1, COLUMNS)))


@inner
def _add_blank(nodes: Nodes) -> None:
    for column in range(COLUMNS):
        nodes.values[nodes.size[0], column] = 0.0


@inner
def clear(nodes: Nodes) -> None:
    floor = int(nodes.floor[0]) + int(nodes.size[0])
    if floor + len(nodes.mark) > HIGHEST_MARK:
        for term in range(len(nodes.mark)):
            nodes.mark[term] = 0
        floor = 1
    nodes.floor[0], nodes.size[0] = floor, 0
    _add_blank(nodes)


@inner
def find(nodes: Nodes, term: int) -> int:
    """The term's node, or -1."""
    return max(int(nodes.mark[term] - nodes.floor[0]), -1)


@inner
def node_or_blank(nodes: Nodes, term: int) -> int:
    """Whether a term has a node is as good as random, so this computes where it could branch."""
    node = find(nodes, term)
    return node + (int(nodes.size[0]) + 1) * int(node < 0)


@inner
def number_of(nodes: Nodes, term: int) -> int:
    """The term's node, which is added if need be. For users that leave `values` alone."""
    is_new, node = nodes.mark[term] < nodes.floor[0], node_or_blank(nodes, term)
    nodes.term[nodes.size[0]] = term
    nodes.size[0] += is_new
    nodes.mark[term] = nodes.floor[0] + node
    return node


@inner
def node_of(nodes: Nodes, term: int) -> int:
    """The term's node, which is added with a row of zeros if need be."""
    node = number_of(nodes, term)
    _add_blank(nodes)
    return node


@inner
def add_reason(because: Ints, passed: Floats, row: int, term: int, amount: float) -> None:
    """Keep the terms that passed the most in a row of `because`, which starts as -1 beside zeros."""
    for place in range(REASONS):
        if because[row, place] == term:  # it passed some before: take that out, and put the sum in
            amount += passed[row, place]
            for later in range(place + 1, REASONS):
                because[row, later - 1], passed[row, later - 1] = because[row, later], passed[row, later]
            because[row, REASONS - 1], passed[row, REASONS - 1] = -1, 0.0
    for place in range(REASONS):
        lead = amount - passed[row, place]
        if amount > 0 and (lead > 1e-12 or (lead >= -1e-12 and term < because[row, place])):
            term, because[row, place] = because[row, place], term
            amount, passed[row, place] = passed[row, place], amount
