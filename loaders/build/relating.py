"""The fifth stage: each term's related words, by CoScore (section 3.2) or as learnt, for a range of terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
from scipy import sparse

from kanrengo.engine.kernels import Floats, Ints, Longs, expect, kernel
from kanrengo.engine.settings import Settings
from kanrengo.engine.vectors import Vectors, as_levels
from kanrengo.loaders.build.counting import Counting, Matrix, load_rows
from kanrengo.loaders.build.pretrained import neighbours
from kanrengo.loaders.build.recipe import UNIT
from kanrengo.loaders.build.work import Folder, Note

DECIMALS = 8
# From a coefficient to a weight. Chosen by finding hidden words in genres that the build had not seen.
RARER_TARGET = 0.2  # the power of its rarity by which a target gains
ALONE, ALONE_OF_SENSES = 0.1, 0.5  # a short text lacks the words that the regression credits instead
SCALE, POWER = 1.6, 0.7
FAINTEST_WEIGHT = 0.055
NEIGHBOUR_WEIGHT = 0.35  # of the nearest vector, for a word that the text says nothing about
BORROWING_USES = 3  # a rarer word's vector would not be worth its room
LEARNT_DECIMALS = 2


@dataclass(frozen=True)
class Relating:
    """What every task of this stage is told."""

    counting: Counting
    totals: Folder
    sentences: float  # N, in the units of the frequencies
    most_pairs: int
    pairs: tuple[tuple[Folder, int], ...] = ()  # each with its weight
    defining: tuple[tuple[Folder, int], ...] = ()
    nested: tuple[tuple[Folder, int], ...] = ()  # compounds and their own nouns, which are no pair
    learnt: tuple[tuple[Folder, int], ...] = ()  # in place of the three above
    alone: tuple[tuple[Folder, int], ...] = ()  # what a row would predict by itself
    inherited: tuple[tuple[Folder, int], ...] = ()


def relate(folder: Folder, relating: Relating, part: int) -> Note:
    counting, traits = relating.counting, relating.totals.arrays("traits")
    low, high = counting.bounds[part : part + 2]
    term_rows, settings = counting.vocabulary.term_rows, counting.recipe.settings
    owner, vectors = counting.vocabulary.row_terms[low:high], vectors_in(traits)

    weights = _learnt(relating, part) if counting.learns else _counted(relating, part)
    is_term = np.arange(low, high) == term_rows[owner]
    is_used = relating.totals.arrays("frequencies")["terms"][owner] >= BORROWING_USES * UNIT
    borrowing = np.flatnonzero(is_term & is_used & ~vectors[owner].any(axis=1))
    vectors[owner[borrowing]] = _mean_vectors(weights[borrowing], vectors)
    folder.save_arrays("vectors", {"terms": owner[borrowing], "vectors": vectors[owner[borrowing]].ravel()})
    if counting.recipe.vectors:
        need = traits["thinness"][owner] * is_term * vectors[owner].any(axis=1)
        weights = _with_neighbours(weights, neighbours(vectors, owner, need, traits["worth"]), settings)
    if counting.learns:
        weights.data = settings.best_weight * np.tanh(weights.data / max(settings.best_weight, 1e-9))
        weights.data[weights.data < FAINTEST_WEIGHT * settings.best_weight] = 0
        weights = _best(weights, settings.related_words)
    if relating.inherited:
        base = _sum(relating, relating.inherited, "edges", part)
        weights = _mixed(
            weights, base, relating.totals.arrays("frequencies")["new share"][low:high], settings
        )

    edges = weights.tocoo()
    term, row = owner[edges.row], edges.row + low
    weight = edges.data.round(LEARNT_DECIMALS if counting.learns else DECIMALS).clip(max=1)
    of_sense = row > term_rows[term]
    folder.save_table("senses", _edges((row - term - 1)[of_sense], edges.col[of_sense], weight[of_sense]))
    if not np.isnan(traits["topical"]).all():  # a rare sense should not lead its term's related words
        weight[of_sense] = (weight[of_sense] * traits["likelihood"][(row - term - 1)[of_sense]]).round(
            LEARNT_DECIMALS
        )
    folder.save_table("terms", _edges(term, edges.col, weight))
    return {}


def vectors_in(traits: dict[str, Any]) -> Vectors:
    vectors: Vectors = traits["vectors"].reshape(
        len(traits["topical"]), len(traits["vectors"]) // len(traits["topical"])
    )
    return vectors


def _counted(relating: Relating, part: int) -> Matrix:
    counting, totals = relating.counting, relating.totals.arrays("frequencies")
    low, high = counting.bounds[part : part + 2]
    pairs = _sum(relating, relating.pairs, "pairs", part)
    if relating.nested:
        pairs -= pairs.multiply(_sum(relating, relating.nested, "nested", part).astype(bool))
    expect(pairs.nnz // 10)
    starts, terms = pairs.indptr.astype(np.int64), pairs.indices.astype(np.int32, copy=False)
    owner = counting.vocabulary.row_terms[low:high]
    _co_scores(
        starts, terms, pairs.data, owner, totals["rows"][low:high], totals["terms"], relating.sentences
    )
    pairs.eliminate_zeros()
    return _related_words(
        pairs, _sum(relating, relating.defining, "defining", part), counting.recipe.settings
    )


def _learnt(relating: Relating, part: int) -> Matrix:
    """A coefficient is the chance that a word adds to its target, which means more for a rare target."""
    frequency = relating.totals.arrays("frequencies")["terms"].clip(min=1)
    rarity = np.average(np.log(frequency), weights=frequency) - np.log(frequency)
    gain = np.exp(RARER_TARGET * rarity)
    low, high = relating.counting.bounds[part : part + 2]
    is_sense = ~np.isin(np.arange(low, high), relating.counting.vocabulary.term_rows)
    alone = sparse.diags_array(np.where(is_sense, ALONE_OF_SENSES, ALONE)) @ _sum(
        relating, relating.alone, "alone", part
    )
    weights = _sum(relating, relating.learnt, "edges", part) + alone
    expect(weights.nnz // 10)
    weights.data = SCALE * (weights.data * gain[weights.indices]) ** POWER
    return weights


def _with_neighbours(weights: Matrix, nearest: Matrix, settings: Settings) -> Matrix:
    lengths = np.maximum(np.diff(weights.indptr), settings.related_words)
    return _best(weights + NEIGHBOUR_WEIGHT * nearest, lengths)


def _mean_vectors(weights: Matrix, vectors: Vectors) -> Vectors:
    """A term without a vector of its own takes the mean of its related words'."""
    weights = weights.sorted_indices()
    used, column = np.unique(weights.indices, return_inverse=True)
    compact = sparse.csr_array((weights.data**2, column, weights.indptr), (weights.shape[0], len(used)))
    return as_levels(compact @ vectors[used].astype(float))


def _sum(relating: Relating, folders: Sequence[tuple[Folder, int]], name: str, part: int) -> Matrix:
    """The weighted sum of one part of many saved matrices. It holds a bounded share of them at a time."""
    low, high = relating.counting.bounds[part : part + 2]
    shape = high - low, relating.counting.vocabulary.terms
    total = sparse.csr_array(shape)
    waiting: list[tuple[npt.NDArray[Any], ...]] = []
    size = 0
    for number, (folder, weight) in enumerate(folders, 1):
        rows, lengths, terms, values = load_rows(folder, name, part)
        waiting.append((rows - low, lengths, terms, values * float(weight)))
        size += len(terms)
        if size > relating.most_pairs or number == len(folders):
            waiting.append((np.arange(shape[0]), np.diff(total.indptr), total.indices, total.data))
            rows, lengths, terms, values = map(np.concatenate, zip(*waiting, strict=True))
            waiting, size = [], 0
            starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
            stacked = sparse.csr_array((values, terms, starts), (len(rows), shape[1]))
            places = rows.astype(np.int32), np.arange(len(rows), dtype=np.int32)
            total = sparse.csr_array((np.ones(len(rows)), places), (shape[0], len(rows))) @ stacked
    return total


@kernel
def _co_scores(
    starts: Longs, terms: Ints, counts: Floats, owner: Ints, of_row: Floats, of_term: Floats, sentences: float
) -> None:
    """Replace each count by its CoScore, or by 0 where that is not positive or relates a term to itself."""
    for row in range(len(owner)):
        for at in range(starts[row], starts[row + 1]):
            ratio = counts[at] * sentences / (of_row[row] * of_term[terms[at]])
            counts[at] = counts[at] * np.log2(ratio) if ratio > 1 and terms[at] != owner[row] else 0


def _related_words(scores: Matrix, defining: Matrix, settings: Settings) -> Matrix:
    best = _best(scores, settings.related_words)
    of_definition = scores.multiply(defining.astype(bool))
    top = _row_maxima(_best(scores, 1) if settings.related_words == 0 else best)
    best, of_definition = (_scaled(matrix, settings.best_weight, top) for matrix in (best, of_definition))
    of_definition.data[of_definition.data < settings.definition_weight] = 0
    return best.maximum(of_definition)


def _mixed(new: Matrix, base: Matrix, share: Floats, settings: Settings) -> Matrix:
    """Each row takes from the new text and from the base in proportion to its uses in each."""
    new_top, base_top = _row_maxima(new), _row_maxima(base)
    share = np.where(new_top == 0, 0, np.where(base_top == 0, 1, share))
    mixed = sparse.diags_array(share) @ new + sparse.diags_array(1 - share) @ base
    lengths = np.maximum(np.diff(new.indptr), np.diff(base.indptr))
    mixed = _best(mixed, np.maximum(lengths, settings.related_words))
    return _scaled(mixed, share * new_top + (1 - share) * base_top, _row_maxima(mixed))


def _row_maxima(matrix: Matrix) -> Floats:
    maxima = np.zeros(matrix.shape[0])
    filled = np.flatnonzero(np.diff(matrix.indptr))
    maxima[filled] = np.maximum.reduceat(matrix.data, matrix.indptr[filled])
    return maxima


def _scaled(matrix: Matrix, to: Floats | float, top: Floats) -> Matrix:
    lengths = np.diff(matrix.indptr)
    matrix.data = matrix.data / np.repeat(top, lengths) * np.repeat(np.broadcast_to(to, len(top)), lengths)
    return matrix


def _best(matrix: Matrix, most: Ints | int) -> Matrix:
    lengths = np.minimum(np.diff(matrix.indptr), most)
    starts = np.append(0, np.cumsum(lengths))
    terms = matrix.indices.astype(np.int32, copy=False)
    best = _keep_best(matrix.indptr.astype(np.int64), terms, matrix.data, starts)
    return sparse.csr_array((*best, starts.astype(np.int32)), matrix.shape)


@kernel
def _keep_best(starts: Longs, terms: Ints, scores: Floats, kept_starts: Longs) -> tuple[Floats, Ints]:
    """Insert each score into its row's short sorted list. Ties go to the lower term, which is by name."""
    kept_scores = np.zeros(kept_starts[-1])
    kept_terms = np.zeros(kept_starts[-1], np.int32)
    for row in range(len(starts) - 1):
        low, high = kept_starts[row], kept_starts[row + 1]
        for at in range(starts[row], starts[row + 1]):
            place = min(high, low + at - starts[row])
            while place > low and (scores[at], -terms[at]) > (kept_scores[place - 1], -kept_terms[place - 1]):
                if place < high:
                    kept_scores[place], kept_terms[place] = kept_scores[place - 1], kept_terms[place - 1]
                place -= 1
            if place < high:
                kept_scores[place], kept_terms[place] = scores[at], terms[at]
    return kept_scores, kept_terms


def _edges(source: Ints, target: Ints, weight: Floats) -> pa.Table:
    """In order, and with the greatest weight of those that join the same two."""
    pair = source.astype(np.int64) << 32 | target
    order = np.argsort(pair)
    pair, starts = np.unique(pair[order], return_index=True)
    weight = np.maximum.reduceat(weight[order], starts)
    table = {"source": (pair >> 32).astype(np.int32), "target": pair.astype(np.int32), "weight": weight}
    return pa.table(table).filter(weight > 0)
