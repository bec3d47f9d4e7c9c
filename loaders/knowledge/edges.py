"""From edges as the database gives them to the engine's rows."""

from collections.abc import Iterable

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, Longs
from kanrengo.engine.knowledge import Edges, Vocabulary

MAX_WEIGHT = 1e3

Piece = tuple[Ints, Ints, Floats]
"""Sources, targets and weights. An end is a row of `Edges`, or -1 for a node that is no knowledge."""


def edges_of(pieces: Iterable[Piece], known: Vocabulary) -> Edges:
    terms = len(known.idf)
    pairs: list[Longs] = [np.empty(0, np.int64)]
    weights: list[Floats] = [np.empty(0)]
    for source, target, weight in pieces:
        sound = (source >= 0) & (target >= 0) & (target < terms) & (source != target) & (weight >= 0)
        pairs.append(source[sound].astype(np.int64) << 32 | target[sound])
        weights.append(np.minimum(weight[sound], MAX_WEIGHT))
    pair, weight = np.concatenate(pairs), np.concatenate(weights)
    order = pair.argsort()
    pair, weight = pair[order], weight[order]
    firsts = np.flatnonzero(np.diff(pair, prepend=-1))  # an alias's edges join those of its main term
    if len(firsts) < len(pair):
        pair, weight = pair[firsts], np.maximum.reduceat(weight, firsts)
    sizes = np.bincount((pair >> 32) + 1, minlength=terms + len(known.probability) + 1)
    return Edges(sizes.cumsum(out=sizes), pair.astype(np.int32), weight)
