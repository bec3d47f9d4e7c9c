"""The best items of each sentence or document, collected inside kernels."""

from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Ints, Longs, inner, kernel

UNITS = 1_000_000  # scores have six decimals, so that what is printed as a tie is one


class Ranking(NamedTuple):
    """Group g has the items from `start[g]` up to `start[g + 1]`, best first and ties by number."""

    top: int
    start: Longs
    item: Ints
    score: Longs
    state: Longs  # the open group, its size, and whether the room ran out


@kernel
def ranking(groups: int, top: int, room: int) -> Ranking:
    """With `top` 0 every item is kept, as far as `room` goes."""
    room = min(room, groups * top) if top else room
    start, state = np.zeros(groups + 1, np.int64), np.zeros(3, np.int64)
    return Ranking(top if top else room + 1, start, np.empty(room, np.int32), np.empty(room, np.int64), state)


@kernel
def trimmed(best: Ranking) -> Ranking:
    return Ranking(
        best.top, best.start, best.item[: best.start[-1]], best.score[: best.start[-1]], best.state
    )


@inner
def overflowed(best: Ranking) -> bool:
    return bool(best.state[2])


@inner
def _worse(score: int, item: int, other_score: int, other_item: int) -> bool:
    return score < other_score or (score == other_score and item > other_item)


@inner
def _sink(best: Ranking, base: int, size: int, score: int, item: int) -> None:
    """Put an item in place of the worst of a heap."""
    at = 0
    while 2 * at + 1 < size:
        child = base + 2 * at + 1
        if 2 * at + 2 < size and _worse(
            best.score[child + 1], best.item[child + 1], best.score[child], best.item[child]
        ):
            child += 1
        if not _worse(best.score[child], best.item[child], score, item):
            break
        best.score[base + at], best.item[base + at] = best.score[child], best.item[child]
        at = child - base
    best.score[base + at], best.item[base + at] = score, item


@inner
def offer(best: Ranking, item: int, value: float) -> None:
    score, base, at = int(value * UNITS + 0.5), int(best.start[best.state[0]]), int(best.state[1])
    if at == best.top:
        if _worse(best.score[base], best.item[base], score, item):
            _sink(best, base, at, score, item)
    elif base + at == len(best.item):
        best.state[2] = 1
    else:
        best.state[1] += 1
        while at:
            parent = base + (at - 1) // 2
            if not _worse(score, item, best.score[parent], best.item[parent]):
                break
            best.score[base + at], best.item[base + at] = best.score[parent], best.item[parent]
            at = parent - base
        best.score[base + at], best.item[base + at] = score, item


@inner
def close(best: Ranking) -> None:
    """Sort the open group, and open the next."""
    base, size = int(best.start[best.state[0]]), int(best.state[1])
    for last in range(size - 1, 0, -1):
        score, item = best.score[base + last], best.item[base + last]
        best.score[base + last], best.item[base + last] = best.score[base], best.item[base]
        _sink(best, base, last, score, item)
    best.state[0] += 1
    best.state[1] = 0
    best.start[best.state[0]] = base + size
