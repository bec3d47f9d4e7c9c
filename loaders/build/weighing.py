"""The two ways to weigh pairs of terms, each as tasks for the workers: counting and learning."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import numpy.typing as npt

from kanrengo.errors import InputError
from kanrengo.loaders.build.base import Placed, save_edges
from kanrengo.loaders.build.budget import BYTES_PER_PAIR, BYTES_PER_USE, FEWEST_PAIRS, Budget
from kanrengo.loaders.build.counting import Counting, count_definitions, count_text
from kanrengo.loaders.build.learning import (
    CANDIDATES,
    MOST_PASSAGES,
    Learning,
    find_candidates,
    weigh_candidates,
)
from kanrengo.loaders.build.passages import PASSAGE_TERMS, cut_definitions, cut_text
from kanrengo.loaders.build.recipe import UNIT
from kanrengo.loaders.build.relating import Relating
from kanrengo.loaders.build.totals import add_frequencies, add_passages, add_traits
from kanrengo.loaders.build.traits import Habits, habits_of, support_needed
from kanrengo.loaders.build.vocabulary import ReadPiece
from kanrengo.loaders.build.work import Folder, Note, numbers
from kanrengo.loaders.build.workers import Task, Workers

TASKS = 16  # that share the counting, unless they would be too small or too large


def _in_parts(counting: Counting, load: npt.NDArray[Any], parts: int) -> Counting:
    """With the terms cut into ranges of about equal load."""
    load = np.cumsum(load + 1)
    cuts = load.searchsorted(np.arange(1, parts) * (load[-1] / max(parts, 1)))
    return replace(
        counting, bounds=tuple(counting.vocabulary.term_rows[np.unique([0, *cuts, len(load)])].tolist())
    )


def count(
    stage: Folder,
    counting: Counting,
    pieces: Sequence[ReadPiece],
    definition_sources: Sequence[int],
    placed: Placed,
    budget: Budget,
    workers: Workers,
) -> Relating:
    """The paper's way: the sentences that hold each pair."""
    all_pairs = sum(piece.pairs for piece in pieces)
    size = min(budget.pairs, max(FEWEST_PAIRS, all_pairs // TASKS))
    folder, units = stage / f"counts-{size}", [source.units for source in counting.recipe.sources]
    counting = _in_parts(
        counting, numbers(counting.words.table("terms"), "uses"), math.ceil(all_pairs / size)
    )
    defining = [
        (Task(folder / f"definitions-{number}", count_definitions, (counting, number)), units[source])
        for number, source in enumerate(definition_sources)
    ]
    running = [
        (Task(folder / f"text-{group[0][0]}", count_text, (counting, group)), units[source])
        for source, group in _groups(pieces, size)
    ]
    tasks = defining + running
    notes = workers.run("Counting pairs", [task for task, _ in tasks], len(tasks))
    counted = tuple((task.folder, weight) for task, weight in tasks)
    sentences = _add_up(folder / "totals", counting, counted, notes, placed, None)
    nested = counted[len(defining) :] if counting.recipe.base else ()
    return Relating(counting, folder / "totals", sentences, size, counted, counted[: len(defining)], nested)


def learn(
    stage: Folder,
    counting: Counting,
    pieces: Sequence[ReadPiece],
    definition_sources: Sequence[int],
    placed: Placed,
    budget: Budget,
    workers: Workers,
) -> Relating:
    """The default way: cut passages, find each term's candidates, and weigh those by regression."""
    cut, sources = stage / "passages", counting.recipe.sources
    defining = [
        (Task(cut / f"definitions-{number}", cut_definitions, (counting, number)), source)
        for number, source in enumerate(definition_sources)
        if sources[source].units
    ]
    running = [
        (Task(cut / f"text-{number}", cut_text, (counting, number, piece.folder)), piece.source)
        for number, piece in enumerate(pieces)
        if piece.sentences and sources[piece.source].units
    ]
    tasks = defining + running
    notes = workers.run("Cutting passages", [task for task, _ in tasks], len(tasks))
    weights = np.array([sources[source].weight for _, source in tasks])
    uses, documents = (np.array([note[name] for note in notes]) for name in ("uses", "documents"))
    weights *= uses.sum() / max(weights @ uses, 1e-9)
    weighed = tuple(zip((task.folder for task, _ in tasks), weights.tolist(), strict=True))
    texts = [(*piece, source) for piece, (_, source) in zip(weighed[len(defining) :], running, strict=True)]
    habits = habits_of(texts, counting.words.table("terms")["name"].to_pylist())

    size = budget.pairs * BYTES_PER_PAIR // BYTES_PER_USE  # of the uses or candidates that a task may hold
    folder, support = stage / f"learnt-{size}-{workers.count}", support_needed(int(documents.sum()))
    counted = [(task.folder, sources[source].units) for task, source in tasks]
    sentences = _add_up(folder / "totals", counting, counted, notes, placed, habits)
    (folder / "passages").once(lambda: add_passages(folder / "passages", weighed, counting, habits, support))
    of_rows = np.minimum((folder / "passages").arrays("passages")["rows"], MOST_PASSAGES)
    most_held = of_rows.sum() * PASSAGE_TERMS if uses.sum() > size else 0
    candidates = np.minimum(of_rows * PASSAGE_TERMS, CANDIDATES).sum()
    parts = max(workers.count, math.ceil(max(most_held, candidates) / size))
    counting = _in_parts(counting, np.bincount(counting.vocabulary.row_terms, of_rows + CANDIDATES), parts)

    learning = Learning(counting, folder / "passages", weighed, support)
    finding = [
        Task(folder / f"candidates-{part}", find_candidates, (learning, part))
        for part in range(len(counting.bounds) - 1)
    ]
    workers.run("Finding candidates", finding, len(finding))
    found, shares = [task.folder for task in finding], max(workers.count, math.ceil(candidates / size))
    weighing = [
        Task(folder / f"edges-{share}", weigh_candidates, (learning, found, share, shares))
        for share in range(shares)
    ]
    workers.run("Learning edges", weighing, shares)
    return Relating(
        counting,
        folder / "totals",
        sentences,
        budget.pairs,
        alone=tuple((one, 1) for one in found),
        learnt=tuple((task.folder, 1) for task in weighing),
    )


def _add_up(
    folder: Folder,
    counting: Counting,
    counted: Sequence[tuple[Folder, int]],
    notes: Sequence[Note],
    placed: Placed,
    habits: Habits | None,
) -> float:
    """Gives N, in the units of the frequencies."""
    new = sum(note["sentences"] * weight for note, (_, weight) in zip(notes, counted, strict=True))
    sentences: float = new + placed.base.sentences * UNIT
    if not sentences:
        raise InputError("The sources hold no sentence or definition that has any weight.")
    if folder.note("done") is None:
        add_frequencies(folder, counted, counting, placed, new)
        add_traits(folder, counting, placed, habits, sentences)
        folder.save_note("done", {})
    return sentences


def with_base(relating: Relating, placed: Placed) -> Relating:
    folder = relating.totals / "base"
    edges = folder.once(lambda: save_edges(folder, placed, relating.counting))
    return replace(relating, inherited=tuple((folder / number, 1) for number in range(edges["pieces"])))


def _groups(pieces: Sequence[ReadPiece], size: int) -> Iterator[tuple[int, list[tuple[int, Folder]]]]:
    """Runs of pieces of one source, with about `size` pairs in all."""
    before = np.cumsum([0, *(piece.pairs + piece.sentences for piece in pieces)])
    written = [number for number, piece in enumerate(pieces) if piece.sentences]
    for (source, _), group in groupby(
        written, lambda number: (pieces[number].source, before[number] // size)
    ):
        yield source, [(number, pieces[number].folder) for number in group]
