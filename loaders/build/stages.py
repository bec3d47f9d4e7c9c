"""The stages of a build, in order: read, choose terms, train classifiers, weigh pairs, relate, write."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kanrengo import __version__
from kanrengo.errors import InputError
from kanrengo.loaders.build import sources
from kanrengo.loaders.build.base import Base, Placed, place
from kanrengo.loaders.build.boilerplate import boilerplate_terms
from kanrengo.loaders.build.budget import Budget
from kanrengo.loaders.build.classifiers import train_classifiers
from kanrengo.loaders.build.counting import Counting
from kanrengo.loaders.build.holdout import write_holdout
from kanrengo.loaders.build.reading import read_piece
from kanrengo.loaders.build.recipe import Recipe, Source
from kanrengo.loaders.build.relating import relate
from kanrengo.loaders.build.vocabulary import ReadPiece, Vocabulary, load_vocabulary, settle
from kanrengo.loaders.build.weighing import count, learn, with_base
from kanrengo.loaders.build.work import Folder, Note, fingerprint
from kanrengo.loaders.build.workers import Task, Workers
from kanrengo.loaders.build.writing import write_pack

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
    settled = words.once(lambda: settle(words, pieces, base.records(), recipe, budget))
    vocabulary, placed = load_vocabulary(words), place(base, words)
    if not vocabulary.terms:
        raise InputError(
            f"The sources hold no nouns to build from. Check that --lang {recipe.lang} is their language."
        )

    linked = [(number, piece) for number, piece in enumerate(pieces) if settled["examples"][number]]
    sentences = sum(piece.sentences for piece in pieces)
    trained = classifiers.once(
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

    with_weight = sum(piece.sentences for piece in pieces if recipe.sources[piece.source].units)
    ignored = _ignored(recipe, pieces, vocabulary, placed)
    counting = Counting(
        recipe, words, classifiers, ignored, (0, len(vocabulary.row_terms)), recipe.learns(with_weight)
    )
    weigh = learn if counting.learns else count
    relating = weigh(stage, counting, pieces, settled["definitions"], placed, budget, workers)
    relating = with_base(relating, placed)
    parts = [
        Task(relating.totals / part, relate, (relating, part))
        for part in range(len(relating.counting.bounds) - 1)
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
        ReadPiece(folder / place, number, **note) for place, note in enumerate(folder.once(read)["pieces"])
    ]


def _ignored(
    recipe: Recipe, pieces: Sequence[ReadPiece], vocabulary: Vocabulary, placed: Placed
) -> tuple[int, ...]:
    """The terms that the base ignores, and those of the greetings in the text that is added to it."""
    if not recipe.base:
        return ()
    texts = [piece for piece in pieces if recipe.sources[piece.source].kind == "text"]
    return (*placed.ignored().tolist(), *boilerplate_terms(texts, vocabulary, recipe.lang))
