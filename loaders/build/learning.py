"""Learn each edge's weight by how well it predicts its target beside the other words of a passage.

First each row gets candidates: the terms that several documents put near it. Then one ridge regression
for each target weighs the candidates that point to it. The targets do not affect each other, so they can be
shared out in any way and give the same weights.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from kanrengo.engine.kernels import Bytes, Floats, Ints, Longs, Places, expect, inner, kernel
from kanrengo.engine.knowledge import Names, names_of
from kanrengo.engine.topics.ranking import UNITS, close, offer, ranking
from kanrengo.loaders.build.counting import Counting, save_rows
from kanrengo.loaders.build.passages import Passages, Singles, load_passages
from kanrengo.loaders.build.work import Folder, Note

# Chosen by how well hidden words were found in genres that the build had not seen
CANDIDATES = 72
AGAIN = 0.3  # what a pair counts for when its document has had it
RIDGE = 20.0  # passages in which a word is taken to have predicted nothing
COMMON_THEME = 0.25  # a word in more of the passages of one source is a given there
ROUNDS = 2
MOST_PASSAGES = 4_000  # that are looked at for one row's candidates


@dataclass(frozen=True)
class Learning:
    """What every task of this stage is told."""

    counting: Counting
    totals: Folder
    pieces: tuple[tuple[Folder, float], ...]  # each with its weight, which is 1 on average
    support: int


class Sample(NamedTuple):
    """The passages that are looked at for some rows."""

    row: Ints  # counted from the first of them, once for each of its passages
    passage: Ints  # beside `row`
    terms: Ints  # of all the passages; only those that may be targets
    # Of each passage
    size: Longs
    document: Longs
    defined: Ints
    weight: Floats


def find_candidates(folder: Folder, learning: Learning, part: int) -> Note:
    """For one range of rows."""
    expect()
    counting, totals = learning.counting, learning.totals.arrays("passages")
    row_terms, (low, high) = counting.vocabulary.row_terms, counting.bounds[part : part + 2]
    sample = Sample._make(map(np.concatenate, zip(*_samples(learning, totals, low, high), strict=True)))
    ones = np.ones(len(sample.row), np.int8)
    of_rows = sparse.csr_array((ones, (sample.row, sample.passage)), (high - low, len(sample.size)))
    start, target, score = _candidates(
        of_rows.indptr.astype(np.int64),
        of_rows.indices.astype(np.int32),
        np.append(0, sample.size.cumsum()),
        sample,
        row_terms[low:high],
        totals["rate"],
        names_of(counting.words.table("terms")["name"].to_pylist()),
        learning.support,
    )
    folder.save_arrays("candidates", {"sizes": np.diff(start), "target": target})
    alone = score / UNITS * np.sqrt(totals["rate"][target])  # what a row adds with no other word beside it
    start = np.pad(start, (low, len(row_terms) - high), mode="edge")
    save_rows(
        folder,
        "alone",
        sparse.csr_array((alone, target, start), (len(row_terms), len(totals["rate"]))),
        counting.bounds,
    )
    return {}


def _samples(learning: Learning, totals: dict[str, Any], low: int, high: int) -> Iterator[Sample]:
    """One for each piece. Lots are drawn for the passages, so a row gets the same ones in any range."""
    row_terms, so_far = learning.counting.vocabulary.row_terms, 0
    chance = MOST_PASSAGES / np.maximum(totals["rows"], 1) * totals["is source"][row_terms]
    chance[:low] = chance[high:] = 0
    for number, (piece, weight) in enumerate(learning.pieces):
        passages = load_passages(piece)
        count, terms = len(passages.document), row_terms[passages.row]
        passage = np.repeat(np.arange(count, dtype=np.int32), np.diff(passages.start))
        is_drawn = _lots(number, count)[passage] < chance[passages.row]
        is_kept = np.bincount(passage[is_drawn], minlength=count) > 0
        is_target = (passages.is_about > 0) & (totals["is target"][terms] > 0) & is_kept[passage]
        yield Sample(
            passages.row[is_drawn] - low,
            (is_kept.cumsum() - 1 + so_far).astype(np.int32)[passage[is_drawn]],
            terms[is_target],
            np.bincount(passage[is_target], minlength=count)[is_kept],
            passages.document[is_kept] + (np.int64(number) << 32),
            passages.defined[is_kept] - low,
            np.full(is_kept.sum(), weight),
        )
        so_far += int(is_kept.sum())


def _lots(seed: int, count: int) -> Floats:
    return np.random.default_rng(seed).random(count)


@inner
def _is_letter(utf8: Bytes, at: int) -> bool:
    return bool(97 <= utf8[at] | 32 <= 122)


@inner
def _holds(names: Names, whole: int, part: int) -> bool:
    """Whether one name has the other in it, as a word of more than one character."""
    utf8, low, high = names.utf8, names.start[whole], names.start[whole + 1]
    first, size = names.start[part], names.start[part + 1] - names.start[part]
    for at in range(low, high - size + 1 if size > 3 or utf8[first] < 128 else low):
        same = 0
        while same < size and (
            utf8[at + same] == utf8[first + same]
            or (_is_letter(utf8, at + same) and utf8[at + same] ^ 32 == utf8[first + same])
        ):
            same += 1
        if (
            same == size
            and not (at > low and _is_letter(utf8, at - 1))
            and not (at + size < high and _is_letter(utf8, at + size))
        ):
            return True
    return False


@kernel
def _candidates(
    row_start: Longs,
    row_passages: Ints,
    start: Longs,
    sample: Sample,
    owner: Ints,
    rate: Floats,
    names: Names,
    support: int,
) -> tuple[Longs, Ints, Longs]:
    """A word's own definition is support enough. A compound and its parts say nothing new of each other."""
    terms, document, defined, weight = sample.terms, sample.document, sample.defined, sample.weight
    best = ranking(len(owner), CANDIDATES, len(owner) * CANDIDATES)
    together, documents = np.zeros(len(rate)), np.zeros(len(rate), np.int32)
    last, met = np.full(len(rate), -1, np.int64), np.empty(len(rate), np.int32)
    for row in range(len(owner)):
        count, passages = 0, 0.0
        for passage in row_passages[row_start[row] : row_start[row + 1]]:
            passages += weight[passage]
            for term in terms[start[passage] : start[passage + 1]]:
                if not documents[term]:
                    met[count] = term
                    count += 1
                is_new = last[term] != document[passage]
                together[term] += weight[passage] * (1.0 if is_new else AGAIN)
                documents[term] += support if defined[passage] == row else int(is_new)
                last[term] = document[passage]
        for term in met[:count]:
            surplus = together[term] - passages * rate[term]
            if (
                documents[term] >= support
                and surplus > 0
                and not (
                    _holds(names, owner[row], term) or _holds(names, term, owner[row]) or term == owner[row]
                )
            ):
                offer(best, term, surplus / (passages + RIDGE) / np.sqrt(rate[term]))
            together[term], documents[term], last[term] = 0.0, 0, -1
        close(best)
    return best.start, best.item[: best.start[-1]], best.score[: best.start[-1]]


def weigh_candidates(
    folder: Folder, learning: Learning, found: list[Folder], share: int, shares: int
) -> Note:
    """For every `shares`th target. The pieces are shuffled, so that no source has the last word."""
    expect()
    counting = learning.counting
    row_terms, terms = counting.vocabulary.row_terms, counting.vocabulary.terms
    sizes, targets = [], []
    for part in (one.arrays("candidates") for one in found):
        is_own = part["target"] % shares == share
        sizes.append(
            np.bincount(
                np.repeat(np.arange(len(part["sizes"])), part["sizes"])[is_own], minlength=len(part["sizes"])
            )
        )
        targets.append(part["target"][is_own])
    start = np.append(0, np.concatenate(sizes).cumsum())
    used, places = np.unique(np.concatenate(targets), return_inverse=True)
    column_of = np.full(terms, len(used), np.int32)  # numbered closely, they fit the processor's cache
    column_of[used] = np.arange(len(used))
    column, coefficient, seen = (
        places.astype(np.uint32),
        np.zeros(len(places), np.float32),
        np.full(len(row_terms), RIDGE),
    )
    for turn in range(ROUNDS):
        for number in _lots(turn, len(learning.pieces)).argsort():
            piece, weight = learning.pieces[number]
            passages = load_passages(piece)
            own = column_of[row_terms[passages.row]]
            # What every passage of a piece has needs no explaining: 部屋 in hotel reviews.
            usual = np.bincount(own, passages.is_about, len(used) + 1) / max(len(passages.document), 1)
            usual = (usual - COMMON_THEME).clip(min=0)
            _regress(passages, own, usual.astype(np.float32), weight, start, column, coefficient, seen)
    learnt = sparse.csr_array(
        (coefficient.clip(min=0).astype(float), used[column], start), (len(row_terms), terms)
    )
    learnt.eliminate_zeros()
    save_rows(folder, "edges", learnt, counting.bounds)
    return {}


@kernel
def _regress(
    passages: Passages,
    own: Ints,
    usual: Singles,
    weight: float,
    start: Longs,
    column: Places,
    coefficient: Singles,
    seen: Floats,
) -> None:
    """A step of least squares for each passage. A row's steps shrink as in a running mean of its passages."""
    error, reach = -usual, np.zeros(len(usual), np.float32)
    for passage in range(len(passages.document)):
        entries = range(passages.start[passage], passages.start[passage + 1])
        for entry in entries:
            row, says = passages.row[entry], passages.says[entry]
            seen[row] += weight * says * says
            error[own[entry]] += passages.is_about[entry]
            pull = np.float32(weight * says * says / seen[row])
            for edge in range(start[row], start[row + 1]):
                error[column[edge]] -= coefficient[edge] * says
                reach[column[edge]] += pull
        for entry in entries:
            row = passages.row[entry]
            step = np.float32(weight * passages.says[entry] / seen[row])
            for edge in range(start[row], start[row + 1]):
                # Many rare words together must not overshoot.
                coefficient[edge] += step * error[column[edge]] / max(reach[column[edge]], np.float32(1))
        for entry in entries:
            row = passages.row[entry]
            error[own[entry]] = -usual[own[entry]]
            for edge in range(start[row], start[row + 1]):
                error[column[edge]], reach[column[edge]] = -usual[column[edge]], 0
