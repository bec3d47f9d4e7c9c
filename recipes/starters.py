"""The starter packs: an ordinary build from every genre, cut to size."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import kanrengo
from kanrengo.cypher.schema.knowledge import ALIAS_OF, HAS_SENSE, RELATED, SENSE, SENSE_RELATED, TERM
from kanrengo.loaders.inputs.files import open_bytes
from kanrengo.loaders.packs.reader import PackReader
from kanrengo.loaders.packs.writer import PackWriter
from recipes.data import GENRES, VECTORS, Genre, Inputs, documents_of, is_held_out
from recipes.glossary import glossary_sources, written
from recipes.spellings import words_of, write_spellings, write_vectors

# All chosen
USUAL_BYTES = {"ja": 6_000_000, "en": 8_000_000}  # a genre of about this size has the weight 1
MARKUP = 2.5  # bytes of a dump to one of its text
DICTIONARY_WEIGHT = 0.5
MIN_COUNT, MIN_COMPOUND = 3, 12
RELATED_WORDS = 30
LEAST_COUNT = 2  # of a term that stays although it has no edge
LEAST_EDGES = 8  # of one that only a dictionary or the vectors know
DICTIONARIES = ["juman-dic-7.0.tar.xz", "wn-data-jpn.tab.xz", "sudachi-synonyms.txt.xz"]


def make_starter(inputs: Inputs, lang: str, out: Path, *, for_fitting: bool = False) -> None:
    """The knowledge for fitting lacks the documents that the rankers are fitted on."""
    folder = inputs.work / lang
    folder.mkdir(parents=True, exist_ok=True)
    given = [*_text_sources(inputs, lang, folder, for_fitting), *_word_sources(inputs, lang, folder)]
    sources: dict[str, Any] = {kind: [path for own, path, _ in given if own == kind] for kind, _, _ in given}
    shutil.rmtree(whole := folder / "whole", ignore_errors=True)
    kanrengo.build(
        lang=lang,
        out=whole,
        weight={path: weight for _, path, weight in given if weight != 1},
        min_count=MIN_COUNT,
        min_compound=MIN_COMPOUND,
        find_senses=False,
        inner_nouns=True,
        settings={"related_words": RELATED_WORDS},
        memory="8GB",
        work=folder / "build",
        **sources,
    )
    shutil.rmtree(out, ignore_errors=True)
    _cut_to_size(PackReader(whole), out, 1 if for_fitting else 19)
    for path in (out, *out.iterdir()):  # a pack is written privately, but this one is for everybody
        path.chmod(0o755 if path.is_dir() else 0o644)


def _text_sources(
    inputs: Inputs, lang: str, folder: Path, for_fitting: bool
) -> Iterator[tuple[str, Path, float]]:
    for genre in GENRES[lang]:
        path = inputs.data / genre.file
        weight = _weight(genre, path, lang)
        if for_fitting and genre.is_sampled and not (path := folder / f"{genre.name}.jsonl").exists():
            rows = enumerate(documents_of(inputs.data / genre.file))
            written(path, (row for number, row in rows if not is_held_out(genre, number)))
        if not (for_fitting and genre.is_held_out):
            yield genre.kind, path, weight


def _weight(genre: Genre, path: Path, lang: str) -> float:
    """A genre's say grows with the square root of its size."""
    with open_bytes(path) as stream:
        size = sum(map(len, iter(lambda: stream.read(1 << 20), b""))) / (
            MARKUP if genre.kind == "wikipedia" else 1
        )
    return round(float(genre.damping * (0.2 + size / USUAL_BYTES[lang]) ** -0.5), 3)


def _word_sources(inputs: Inputs, lang: str, folder: Path) -> Iterator[tuple[str, Path, float]]:
    yield from glossary_sources(lang, folder)
    if lang == "en":
        yield "dictionary", inputs.wordnet, DICTIONARY_WEIGHT
        yield "vectors", inputs.vectors / VECTORS[lang], 1
        return
    yield from (
        ("dictionary", inputs.data / "ja/dictionaries" / name, DICTIONARY_WEIGHT) for name in DICTIONARIES
    )
    spellings, vectors = folder / "sudachi-normalised-forms.txt", folder / "chive.vec"
    if not vectors.exists():
        files = (inputs.data / genre.file for genre in GENRES[lang] if genre.kind != "wikipedia")
        nouns, verbs = words_of([row["text"] for file in files for row in documents_of(file)])
        write_spellings(nouns, spellings)
        write_vectors(verbs, inputs.vectors / VECTORS[lang], vectors)
    yield "dictionary", spellings, DICTIONARY_WEIGHT
    yield "vectors", vectors, 1


def _cut_to_size(pack: PackReader, out: Path, level: int) -> None:
    """Leave out the dictionaries' words that nothing is known about, and round idf."""
    stored = {
        kind: pa.concat_tables(pack.stored(kind))
        for kind in (TERM, SENSE, RELATED, SENSE_RELATED, HAS_SENSE, ALIAS_OF)
    }
    terms, aliases, related = stored[TERM], stored[ALIAS_OF], stored[RELATED]
    count = terms["count"].fill_null(0).to_numpy()
    kept = (count >= LEAST_COUNT) & ~terms["predicate"].fill_null(False).to_numpy()
    is_in_text = terms["topical"].is_valid().to_numpy(False) | terms["predicate"].is_valid().to_numpy(False)
    edges = np.bincount(related["source"], minlength=len(terms))
    kept |= edges >= np.where(is_in_text, 1, LEAST_EDGES)
    stored[RELATED] = related = related.filter(kept[related["source"]])
    for rows in (
        related["target"],
        stored[SENSE_RELATED]["target"],
        stored[HAS_SENSE]["source"],
    ):
        kept[rows] = True
    kept[aliases["source"]] = kept[aliases["target"]]
    stored[ALIAS_OF], row_of = aliases.filter(kept[aliases["source"]]), np.cumsum(kept) - 1
    with PackWriter(out, compression_level=level) as writer:
        writer.about.update(pack.manifest.about)
        writer.add_nodes(
            TERM,
            terms.set_column(terms.column_names.index("idf"), "idf", pc.round(terms["idf"], 2)).filter(kept),
        )
        writer.add_nodes(SENSE, stored[SENSE])
        for edge in (ALIAS_OF, HAS_SENSE, RELATED, SENSE_RELATED):
            table = stored[edge]
            for column, node in enumerate((edge.source, edge.target)):
                if node is TERM:
                    table = table.set_column(column, table.column_names[column], [row_of[table[column]]])
            writer.add_edges(edge, table)
