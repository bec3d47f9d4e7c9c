"""The fourth stage: count the sentences that hold each term and each pair (section 3.2).

With a sentence a row and a term a column, the counts of pairs are one product of sparse matrices.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
from scipy import sparse

from kanrengo.engine.kernels import Ints, Longs
from kanrengo.engine.text.lexicon import Matches
from kanrengo.engine.text.tokens import Tokens, tokenize
from kanrengo.loaders.build.classifiers import load_labeller
from kanrengo.loaders.build.compounds import (
    NO_INNER_NOUNS,
    Flags,
    InnerNouns,
    inner_nouns,
    is_bound,
    is_splinter,
)
from kanrengo.loaders.build.reading import LONGEST_SENTENCE, load_tokens
from kanrengo.loaders.build.recipe import Recipe
from kanrengo.loaders.build.vocabulary import Vocabulary, load_vocabulary
from kanrengo.loaders.build.work import Folder, Note, numbers

Matrix = Any  # a scipy.sparse.csr_array

SURE_LEAD = 0.6  # of a margin; a closer call would teach a rare sense the words of the common one


@dataclass(frozen=True)
class Counting:
    """What every task of this stage is told."""

    recipe: Recipe
    words: Folder
    classifiers: Folder
    ignored: tuple[int, ...]
    bounds: tuple[int, ...]  # the rows at which the counts are cut into parts
    learns: bool

    @property
    def vocabulary(self) -> Vocabulary:
        return load_vocabulary(self.words)

    @property
    def counts_inner_nouns(self) -> bool:
        return self.recipe.inner_nouns or self.learns

    def inner_nouns(self, tokens: Tokens, matches: Matches) -> InnerNouns:
        inner = inner_nouns(tokens, self.vocabulary, matches)
        return inner.without(is_splinter(tokens, inner.token)) if self.counts_inner_nouns else inner

    def senses(self, tokens: Tokens, terms: Ints, first: Ints, after: Ints) -> Ints:
        return load_labeller(self.classifiers).senses(
            tokens, terms, first, after, self.recipe.settings.svm_window, SURE_LEAD * self.learns
        )

    def matrices(self, lines: int, line: Ints, terms: Ints, senses: Ints) -> tuple[Matrix, Matrix]:
        """How often each line has each term, and each row. A use whose sense is unknown has no row."""
        counted = ~np.isin(terms, self.ignored)
        line, terms, senses = line[counted], terms[counted], senses[counted]
        term_senses = self.vocabulary.term_senses
        known = (senses >= 0) | (term_senses[terms] == term_senses[terms + 1])
        rows = self.vocabulary.rows(terms[known], senses[known])
        return _tally(line, terms, lines, self.vocabulary.terms), _tally(
            line[known], rows, lines, self.bounds[-1]
        )


class Uses(NamedTuple):
    """Of terms."""

    term: Ints
    sense: Ints  # or -1
    first: Ints  # token
    after: Ints
    is_inner: Flags  # inside a longer term

    def only(self, chosen: npt.NDArray[Any]) -> "Uses":
        return Uses(*(column[chosen] for column in self))

    def followed_by(self, others: "Uses") -> "Uses":
        return Uses._make(map(np.append, self, others))

    def in_order(self) -> "Uses":
        return self.only(np.argsort(self.first, kind="stable"))


class Found(NamedTuple):
    uses: Uses
    inner: InnerNouns
    unseen: Ints  # the sentences of held-out examples


class _Lines(NamedTuple):
    """The sentences of one piece that have terms."""

    by_term: Matrix
    by_row: Matrix
    document: Longs
    sentences: int  # all of them
    inner: InnerNouns


def count_text(folder: Folder, counting: Counting, pieces: Sequence[tuple[int, Folder]]) -> Note:
    lines = [_lines(counting, *piece) for piece in pieces]
    terms, rows, documents, sentences, inner = zip(*lines, strict=True)
    by_term, by_row = _once(sparse.vstack(terms)), _once(sparse.vstack(rows))
    save_frequencies(folder, by_term, by_row)
    if counting.recipe.max_repeats:
        pairs = _capped_pairs(by_row, by_term, np.concatenate(documents), counting.recipe.max_repeats)
    else:
        pairs = by_row.T.tocsr() @ by_term
    save_rows(folder, "pairs", pairs, counting.bounds)
    if counting.recipe.base:
        save_rows(folder, "nested", _nested(inner, counting.vocabulary), counting.bounds)
    return {"sentences": sum(sentences)}


def uses_in_text(counting: Counting, number: int, tokens: Tokens) -> Found:
    """`number` is that of the piece."""
    matches = counting.vocabulary.find(tokens)
    inner = counting.inner_nouns(tokens, matches) if counting.counts_inner_nouns else NO_INNER_NOUNS
    if counting.recipe.base:
        inner = inner.without(is_bound(inner, matches))
    examples = counting.words.table("examples", number)
    term, sense, first, after = (numbers(examples, name).astype(np.int32) for name in Uses._fields[:4])
    linked = Uses(term, sense, first, after, np.zeros(len(examples), bool))
    # An example counts for its own sense, also where it lies inside a longer term.
    uses = _uses(matches, inner)
    uses = uses.only(~np.isin(_paired(uses.first, uses.term), _paired(linked.first, linked.term)))
    uses = _labelled(counting, tokens, uses).followed_by(linked).in_order()
    unseen = np.unique(sentences_of(tokens, linked.first[numbers(examples, "held")]))
    return Found(uses.only(~np.isin(sentences_of(tokens, uses.first), unseen)), inner, unseen)


def uses_in_definitions(counting: Counting, table: pa.Table) -> tuple[Tokens, Uses]:
    """Without those of each definition's own headword."""
    tokens = tokenize(table["definition"].to_pylist(), counting.recipe.lang)
    matches = counting.vocabulary.find(tokens)
    uses = _uses(matches, counting.inner_nouns(tokens, matches))
    uses = uses.only(uses.term != numbers(table, "term")[texts_of(tokens, uses.first)])
    return tokens, _labelled(counting, tokens, uses)


def sentences_of(tokens: Tokens, places: Ints) -> Ints:
    return (tokens.sentence_tokens.searchsorted(places, side="right") - 1).astype(np.int32)


def texts_of(tokens: Tokens, places: Ints) -> Ints:
    text_tokens = tokens.sentence_tokens[tokens.text_sentences]
    return (text_tokens.searchsorted(places, side="right") - 1).astype(np.int32)


def _lines(counting: Counting, number: int, piece: Folder) -> _Lines:
    tokens = load_tokens(piece, counting.recipe.lang)
    uses, inner, unseen = uses_in_text(counting, number, tokens)
    line, overflows = _stretches(sentences_of(tokens, uses.first))
    document = texts_of(tokens, uses.first[np.diff(line, prepend=-1) > 0]).astype(np.int64)
    by_term, by_row = counting.matrices(len(document), line, uses.term, uses.sense)
    sentences = len(tokens.sentence_begin) - len(unseen) + overflows
    return _Lines(by_term, by_row, document + (number << 32), sentences, inner)


def _uses(matches: Matches, inner: InnerNouns) -> Uses:
    term = np.append(matches.name, inner.term)
    first, after = np.append(matches.first, inner.token), np.append(matches.after, inner.token + 1)
    return Uses(term, np.full_like(term, -1), first, after, np.arange(len(term)) >= len(matches.name))


def _labelled(counting: Counting, tokens: Tokens, uses: Uses) -> Uses:
    return uses._replace(sense=counting.senses(tokens, uses.term, uses.first, uses.after))


def _nested(of_pieces: Sequence[InnerNouns], vocabulary: Vocabulary) -> Matrix:
    """For each row, the terms that it was counted inside, or that were counted inside it."""
    terms, _, compounds = map(np.concatenate, zip(*of_pieces, strict=True))
    inside = _tally(terms, compounds, vocabulary.terms, vocabulary.terms)
    return (inside + inside.T)[vocabulary.row_terms]


def _paired(high: npt.NDArray[Any], low: npt.NDArray[Any]) -> Longs:
    return np.asarray(high.astype(np.int64) << 32 | low)


def _capped_pairs(by_row: Matrix, by_term: Matrix, document: Longs, most: int) -> Matrix:
    """Count each document apart, so that none adds more than `most` to a pair."""
    uses = by_row.tocoo()
    document = np.unique(document, return_inverse=True)[1]
    apart, place = np.unique(_paired(uses.col, document[uses.row]), return_inverse=True)
    pairs = _tally(place.astype(np.int32), uses.row, len(apart), len(document)) @ by_term
    np.minimum(pairs.data, most, out=pairs.data)
    rows = (apart >> 32).astype(np.int32)
    return _tally(rows, np.arange(len(apart), dtype=np.int32), by_row.shape[1], len(apart)) @ pairs


def _stretches(sentence: Ints) -> tuple[Ints, int]:
    """Number the sentences that have mentions, an overlong one as several. Also gives how many that adds."""
    opens = np.diff(sentence, prepend=-1) > 0
    at = np.arange(len(sentence))
    begins = (at - np.maximum.accumulate(at * opens)) % LONGEST_SENTENCE == 0
    return np.cumsum(begins, dtype=np.int32) - 1, int(begins.sum() - opens.sum())


def count_definitions(folder: Folder, counting: Counting, number: int) -> Note:
    """A definition pairs its headword with each of its words, in both directions, and adds no other pair."""
    table = counting.words.table(f"definitions-{number}")
    tokens, uses = uses_in_definitions(counting, table)
    head, lines = numbers(table, "term"), len(table)
    word_terms, word_rows = counting.matrices(lines, texts_of(tokens, uses.first), uses.term, uses.sense)
    head_terms, head_rows = counting.matrices(
        lines, np.arange(lines, dtype=np.int32), head, numbers(table, "sense")
    )

    defining = head_rows.T.tocsr() @ word_terms
    save_rows(folder, "defining", defining, counting.bounds)
    save_rows(folder, "pairs", defining + word_rows.T.tocsr() @ head_terms, counting.bounds)
    save_frequencies(folder, word_terms + head_terms, word_rows + head_rows)
    return {"sentences": lines}


def _tally(line: Ints, column: Ints, lines: int, columns: int) -> Matrix:
    return sparse.csr_array((np.ones(len(line), np.int32), (line, column)), shape=(lines, columns))


def _once(matrix: Matrix) -> Matrix:
    matrix.data[:] = 1
    return matrix


def save_frequencies(folder: Folder, by_term: Matrix, by_row: Matrix) -> None:
    """How many lines hold each term and each row."""
    counts = {"terms": by_term, "rows": by_row}
    folder.save_arrays(
        "frequencies",
        {name: np.bincount(m.indices, minlength=m.shape[1]).astype(np.int32) for name, m in counts.items()},
    )


def save_rows(folder: Folder, name: str, matrix: Matrix, bounds: Sequence[int]) -> None:
    """Save the rows that are not empty, so that each part can be read alone."""
    rows = np.flatnonzero(np.diff(matrix.indptr)).astype(np.int32)
    starts = np.append(matrix.indptr[rows], matrix.nnz).astype(np.int32)
    columns = {
        "row": rows,
        "terms": pa.ListArray.from_arrays(starts, matrix.indices.astype(np.int32, copy=False)),
        "values": pa.ListArray.from_arrays(starts, matrix.data),
    }
    folder.save_table(name, pa.table(columns), rows.searchsorted(bounds))


def load_rows(folder: Folder, name: str, part: int) -> tuple[npt.NDArray[Any], ...]:
    """One part of `save_rows`: the rows, their lengths, and the terms and values of all of them."""
    batch = folder.table(name, part)
    terms, values = batch["terms"].combine_chunks(), batch["values"].combine_chunks()
    return (
        numbers(batch, "row"),
        np.diff(terms.offsets),
        terms.flatten().to_numpy(),
        values.flatten().to_numpy(),
    )
