"""The stages of a build, in order: read, settle the vocabulary, train classifiers, count, relate, write."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from kanrengo import __version__
from kanrengo.errors import InputError
from kanrengo.loaders.build import sources
from kanrengo.loaders.build.base import Base, Placed, place, save_edges
from kanrengo.loaders.build.boilerplate import boilerplate_terms
from kanrengo.loaders.build.budget import FEWEST_PAIRS, Budget
from kanrengo.loaders.build.classifiers import train_classifiers
from kanrengo.loaders.build.counting import Counting, count_definitions, count_text
from kanrengo.loaders.build.holdout import write_holdout
from kanrengo.loaders.build.reading import read_piece
from kanrengo.loaders.build.recipe import UNIT, Recipe, Source
from kanrengo.loaders.build.relating import Relating, relate
from kanrengo.loaders.build.vocabulary import ReadPiece, Vocabulary, load_vocabulary, settle
from kanrengo.loaders.build.work import Folder, Note, fingerprint, numbers
from kanrengo.loaders.build.workers import Task, Workers
from kanrengo.loaders.build.writing import write_pack

TASKS = 16  # that share the counting, unless they would be too small or too large
MOST_EMPHASIS = 10

Stamps = list[sources.Stamp]


@dataclass(frozen=True)
class Built:
    """What a pack holds."""

    pack: str
    lang: str
    sentences: int
    terms: int
    aliases: int
    senses: int
    classifiers: int
    related: int
    holdout: str | None


def run_stages(
    recipe: Recipe,
    stamps: Sequence[Stamps],
    base: Base,
    out: str,
    work: Folder,
    workers: Workers,
    budget: Budget,
) -> Built:
    """`stamps` are of each source, then of the base. A stage's folder is named after all that it used."""
    pieces = [
        piece
        for number, source in enumerate(recipe.sources)
        for piece in _read(number, source, stamps[number], recipe, work, workers)
    ]
    if not pieces:
        raise InputError("The sources are empty, so there is nothing to build from.")
    stage = work / f"knowledge-{fingerprint(__version__, recipe, stamps)}"
    words, classifiers = stage / "vocabulary", stage / "classifiers"
    settled = _once(words, lambda: settle(words, pieces, base.records(), recipe, budget))
    vocabulary, placed = load_vocabulary(words), place(base, words)
    if not vocabulary.terms:
        raise InputError(
            f"The sources hold no nouns to build from. Check that --lang {recipe.lang} is their language."
        )

    linked = [(number, piece) for number, piece in enumerate(pieces) if settled["examples"][number]]
    sentences = sum(piece.sentences for piece in pieces)
    trained = _once(
        classifiers,
        lambda: train_classifiers(
            classifiers,
            words,
            linked,
            placed.linears(),
            placed.probabilities(words.table("senses")),
            recipe,
            recipe.thresholds(sentences),
            workers,
        ),
    )

    all_pairs = sum(piece.pairs for piece in pieces)
    size = min(budget.pairs, max(FEWEST_PAIRS, all_pairs // TASKS))
    ignored = _ignored(recipe, pieces, vocabulary, placed)
    counting = Counting(recipe, words, classifiers, ignored, _bounds(words, math.ceil(all_pairs / size)))
    relating = _count(
        stage / f"counts-{size}", counting, pieces, settled["definitions"], placed, size, workers
    )
    parts = [
        Task(relating.totals / part, relate, (relating, part)) for part in range(len(counting.bounds) - 1)
    ]
    workers.run("Finding related words", parts, len(parts))

    related = write_pack(out, relating, placed, [part.folder for part in parts])
    return Built(
        pack=out,
        lang=recipe.lang,
        sentences=sentences,
        terms=vocabulary.terms,
        aliases=len(vocabulary.term_of_name) - vocabulary.terms,
        senses=int(vocabulary.term_senses[-1]),
        classifiers=trained["classifiers"],
        related=related,
        holdout=write_holdout(out, words, linked, recipe.lang) if recipe.holdout else None,
    )


def _once(folder: Folder, work: Callable[[], Note]) -> Note:
    note = folder.note("done")
    return folder.save_note("done", work()) if note is None else note


def _read(
    number: int, source: Source, stamps: Stamps, recipe: Recipe, work: Folder, workers: Workers
) -> list[ReadPiece]:
    """What is read depends on no weight or threshold, so a kept work folder serves the next build too."""
    keep_texts = bool(recipe.holdout) and source.kind in ("wikipedia", "examples")
    options = recipe.lang, recipe.columns, recipe.id_column, recipe.encoding, keep_texts
    folder = work / f"read-{fingerprint(__version__, source.kind, stamps, options)}"

    def read() -> Note:
        tasks = (
            Task(folder / place, read_piece, (piece, recipe.lang, keep_texts), size)
            for place, (piece, size) in enumerate(sources.pieces(source, recipe))
        )
        name = Path(source.paths[0]).name + (" and others" if len(source.paths) > 1 else "")
        return {"pieces": workers.run(f"Reading {name}", tasks, sum(stamp.size for stamp in stamps) or None)}

    return [
        ReadPiece(folder / place, number, **note) for place, note in enumerate(_once(folder, read)["pieces"])
    ]


def _ignored(
    recipe: Recipe, pieces: Sequence[ReadPiece], vocabulary: Vocabulary, placed: Placed
) -> tuple[int, ...]:
    """The terms that the base ignores, and those of the greetings in the text that is added to it."""
    if not recipe.base:
        return ()
    texts = [piece for piece in pieces if recipe.sources[piece.source].kind == "text"]
    return (*placed.ignored().tolist(), *boilerplate_terms(texts, vocabulary, recipe.lang))


def _bounds(words: Folder, parts: int) -> tuple[int, ...]:
    """Rows that cut the terms into ranges of about equal use."""
    load = np.cumsum(numbers(words.table("terms"), "uses") + 1)
    cuts = load.searchsorted(np.arange(1, parts) * (load[-1] / max(parts, 1)))
    return tuple(load_vocabulary(words).term_rows[np.unique([0, *cuts, len(load)])].tolist())


def _count(
    folder: Folder,
    counting: Counting,
    pieces: Sequence[ReadPiece],
    definition_sources: Sequence[int],
    placed: Placed,
    size: int,
    workers: Workers,
) -> Relating:
    units = [source.units for source in counting.recipe.sources]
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
    new = sum(note["sentences"] * weight for note, (_, weight) in zip(notes, tasks, strict=True))
    sentences = new + placed.base.sentences * UNIT
    if not sentences:
        raise InputError("The sources hold no sentence or definition that has any weight.")
    counted = tuple((task.folder, weight) for task, weight in tasks)
    _once(folder / "totals", lambda: _add_frequencies(folder / "totals", counted, counting, placed, new))
    edges = _once(folder / "base", lambda: save_edges(folder / "base", placed, counting))
    inherited = tuple((folder / "base" / number, 1) for number in range(edges["pieces"]))
    return Relating(
        counting,
        folder / "totals",
        sentences,
        pairs=counted,
        defining=counted[: len(defining)],
        nested=counted[len(defining) :] if counting.recipe.base else (),
        inherited=inherited,
        most_pairs=size,
    )


def _groups(pieces: Sequence[ReadPiece], size: int) -> Iterator[tuple[int, list[tuple[int, Folder]]]]:
    """Runs of pieces of one source, with about `size` pairs in all."""
    before = np.cumsum([0, *(piece.pairs + piece.sentences for piece in pieces)])
    written = [number for number, piece in enumerate(pieces) if piece.sentences]
    for (source, _), group in groupby(
        written, lambda number: (pieces[number].source, before[number] // size)
    ):
        yield source, [(number, pieces[number].folder) for number in group]


def _add_frequencies(
    folder: Folder, counted: Sequence[tuple[Folder, int]], counting: Counting, placed: Placed, new: int
) -> Note:
    """f of each term and row, the base's included, and the share of each row's that is new."""
    vocabulary = counting.vocabulary
    of_terms, of_rows = np.zeros(vocabulary.terms), np.zeros(counting.bounds[-1])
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
    rows = of_rows + base_rows
    share = emphasis * of_rows / np.maximum(emphasis * of_rows + base_rows, 1)
    folder.save_arrays("frequencies", {"terms": of_terms + base_terms, "rows": rows, "new share": share})
    return {}
