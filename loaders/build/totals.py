"""Add up what the pieces say of each term, and join it with what the base and the vectors say."""

from collections.abc import Sequence

import numpy as np

from kanrengo.engine.kernels import Floats
from kanrengo.loaders.build.base import Placed
from kanrengo.loaders.build.counting import Counting
from kanrengo.loaders.build.passages import load_passages
from kanrengo.loaders.build.pretrained import UNRANKED, term_vectors
from kanrengo.loaders.build.recipe import UNIT
from kanrengo.loaders.build.traits import DOCUMENTS_A_SUPPORT, Habits
from kanrengo.loaders.build.vocabulary import PREDICATE
from kanrengo.loaders.build.work import Folder, Note, numbers

# All chosen
MOST_EMPHASIS = 10
SENSE_USES = 40  # the most examples that a word's clear uses in running text count for
THIN_DOCUMENTS = 30  # with so many, a word leans half as much on its vector
LEAST_THINNESS = 0.35
SECOND_HAND = 0.8  # of the neighbours of a vector that is the mean of others
COMMON_WORDS = 20_000  # of the vectors, which may be neighbours even if the text seldom has them
EMPTY_IDF, TELLING_IDF = 4.0, 8.0  # the neighbours of a word that is everywhere say nothing


def add_frequencies(
    folder: Folder, counted: Sequence[tuple[Folder, int]], counting: Counting, placed: Placed, new: int
) -> None:
    """f of each term and row, the base's included, and the share of each row's and term's that is new."""
    vocabulary = counting.vocabulary
    of_terms, of_rows = np.zeros(vocabulary.terms), np.zeros(len(vocabulary.row_terms))
    for piece, weight in counted:
        frequencies = piece.arrays("frequencies")
        of_terms += frequencies["terms"] * float(weight)
        of_rows += frequencies["rows"] * float(weight)
    base_terms = placed.frequencies(vocabulary.terms) * UNIT
    base_rows = base_terms[vocabulary.row_terms]
    of_senses = np.delete(np.arange(len(base_rows)), vocabulary.term_rows[:-1])
    base_rows[of_senses] *= np.nan_to_num(placed.old_probabilities(len(of_senses)))
    # What the user adds is what the user will analyse, so a small addition has more say than its size.
    emphasis = np.clip(np.sqrt(placed.base.sentences * UNIT / max(new, 1)), 1, MOST_EMPHASIS)
    shares = {
        name: emphasis * own / np.maximum(emphasis * own + old, 1)
        for name, own, old in (
            ("new share", of_rows, base_rows),
            ("new share of terms", of_terms, base_terms),
        )
    }
    folder.save_arrays(
        "frequencies",
        {"terms": of_terms + base_terms, "rows": of_rows + base_rows, "new rows": of_rows, **shares},
    )


def add_passages(
    folder: Folder, pieces: Sequence[tuple[Folder, float]], counting: Counting, habits: Habits, support: int
) -> Note:
    """How many passages have each row and, as a share, each term; and which terms may have edges."""
    row_terms, terms = counting.vocabulary.row_terms, counting.vocabulary.terms
    of_rows, of_terms, every = np.zeros(len(row_terms)), np.zeros(terms), 0.0
    for piece, weight in pieces:
        passages = load_passages(piece)
        of_rows += np.bincount(passages.row, minlength=len(row_terms))
        of_terms += weight * np.bincount(row_terms[passages.row], passages.is_about > 0, terms)
        every += weight * len(passages.document)
    is_target = habits.may_be_topic & (habits.documents >= (support - 1) * DOCUMENTS_A_SUPPORT + 1)
    flags = {"is source": habits.is_whole.astype(np.uint8), "is target": is_target.astype(np.uint8)}
    folder.save_arrays("passages", {"rows": of_rows, "rate": of_terms / max(every, 1e-9), **flags})
    return {}


def add_traits(
    folder: Folder, counting: Counting, placed: Placed, habits: Habits | None, sentences: float
) -> None:
    """What the pack will say of each term, and its need of neighbours. Counting gives no `habits`."""
    totals, terms = folder.arrays("frequencies"), counting.vocabulary.terms
    traits = {name: placed.trait(name, terms) for name in ("topical", "breadth")}
    for name, old in traits.items() if habits else ():
        new, share = getattr(habits, name), totals["new share of terms"]
        traits[name] = np.where(np.isnan(old), new, old + share * np.nan_to_num(new - old))
    traits |= _chances_of_senses(counting, placed, totals["new rows"] / UNIT)
    if not counting.recipe.vectors:
        folder.save_arrays("traits", {**traits, "vectors": placed.vectors(terms).ravel()})
        return
    named, aliases = counting.words.table("terms"), counting.words.table("aliases")
    names, frequency = named["name"].to_pylist() + aliases["name"].to_pylist(), totals["terms"] / UNIT
    term_of_name = np.append(np.arange(terms), numbers(aliases, "term"))
    vectors, ranks = term_vectors(
        counting.recipe.vectors, names, term_of_name, frequency, counting.recipe.lang
    )
    is_heeded, is_predicate = (
        ~np.isin(np.arange(terms), counting.ignored),
        numbers(named, "origin") == PREDICATE,
    )
    is_neighbour = is_heeded & vectors.any(axis=1) & ~is_predicate & (ranks < COMMON_WORDS)
    thinness = LEAST_THINNESS + (1 - LEAST_THINNESS) / (1 + frequency / THIN_DOCUMENTS)
    thinness[is_predicate] = 1  # the nouns near a verb say less of it than its vector does
    thinness *= np.where(ranks < UNRANKED, 1, SECOND_HAND) * is_heeded
    if habits:
        idf = np.log(sentences / UNIT / frequency.clip(min=1))
        rarest = min(TELLING_IDF, 0.6 * idf.max())
        thinness *= habits.is_whole * np.interp(idf, [rarest * EMPTY_IDF / TELLING_IDF, rarest], [0, 1])
        is_neighbour &= habits.may_be_topic & (frequency > 0)
    worth = is_neighbour * (1 + ranks / 2000) ** -0.2
    folder.save_arrays("traits", {**traits, "vectors": vectors.ravel(), "thinness": thinness, "worth": worth})


def _chances_of_senses(counting: Counting, placed: Placed, of_rows: Floats) -> dict[str, Floats]:
    """P(sense), and that over the likeliest one's. A build that learns counts the uses that it labelled."""
    senses = counting.words.table("senses")
    term, uses = (
        numbers(senses, "term"),
        np.delete(of_rows, counting.vocabulary.term_rows[:-1]) * counting.learns,
    )
    chances = placed.probabilities(
        senses, uses * SENSE_USES / np.bincount(term, uses)[term].clip(min=SENSE_USES)
    )
    likeliest = np.zeros(counting.vocabulary.terms)
    np.maximum.at(likeliest, term, chances)
    return {"probability": chances, "likelihood": chances / likeliest[term].clip(min=1e-9)}
