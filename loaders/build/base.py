"""The pack that a build adds to, and where its terms, senses and edges fall in the new vocabulary."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kanrengo.cypher.arrow import arrow_schema
from kanrengo.cypher.schema.knowledge import ALIAS_OF, HAS_SENSE, RELATED, SENSE, SENSE_RELATED, TERM
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.engine.kernels import Floats, Ints
from kanrengo.engine.vectors import Vectors, from_letters
from kanrengo.errors import InputError
from kanrengo.loaders.build.classifiers import LINEARS
from kanrengo.loaders.build.counting import Counting, save_rows
from kanrengo.loaders.build.relating import DECIMALS
from kanrengo.loaders.build.sources import Record
from kanrengo.loaders.build.vocabulary import PREDICATE
from kanrengo.loaders.build.work import Folder, Note, numbers
from kanrengo.loaders.packs.reader import PackReader, has_manifest
from kanrengo.loaders.packs.starters import starter_path


@dataclass(frozen=True)
class Base:
    """One language of a pack. A build with no base has an empty one."""

    pack: Any
    terms: pa.Table
    aliases: pa.Table  # a Term's columns, and the name of the `target`
    senses: pa.Table  # a Sense's columns, the name of the `term`, and the `probability`

    @property
    def sentences(self) -> float:
        """Its N, which counts and idf imply. Without counts, its rarest term is taken to occur once."""
        idf, count = numbers(self.terms, "idf"), self.terms["count"].fill_null(0).to_numpy()
        if count.any():
            return float(count[count.argmax()] * np.exp(idf[count.argmax()]))
        return float(np.exp(min(idf.max(), 20))) if len(idf) else 0.0

    def setting(self, name: str, lang: str) -> object:
        """What it was built with, also if it has been loaded and exported since."""
        about = self.pack.manifest.about if self.pack else {}
        about = about.get("knowledge", {}).get(lang, {}).get("about") or about
        return about.get("settings", {}).get(name)

    def records(self) -> list[Record]:
        def rows(table: pa.Table, *columns: str) -> Iterator[tuple[Any, ...]]:
            return zip(*(table[column].to_pylist() for column in columns), strict=True)

        return [
            *(
                Record("base", name, origin=PREDICATE if is_predicate and not is_listed else origin or "user")
                for name, origin, is_predicate, is_listed in rows(
                    self.terms, "name", "source", "predicate", "listed"
                )
            ),
            *(
                Record("base alias", name, target, origin=origin or "user")
                for name, target, origin in rows(self.aliases, "name", "target", "source")
            ),
            *(
                Record("base sense", term, name, gloss or "")
                for term, name, gloss in rows(self.senses, "term", "name", "gloss")
            ),
        ]


def base_path(location: str, lang: str) -> str:
    return str(starter_path(lang)) if location == "starter" else location


def open_base(location: str | None, lang: str) -> Base:
    pack = None if location is None else _pack(base_path(location, lang), lang)

    def table(kind: Node | Edge) -> pa.Table:
        return pack.table(kind) if pack else arrow_schema(kind).empty_table()

    named = table(TERM).filter(pc.field("lang") == lang)
    terms = named.filter(pc.field("idf").is_valid())

    def with_names(nodes: pa.Table, edges: pa.Table, end: str, other: str, column: str) -> pa.Table:
        """The nodes at one end of the edges, each with the name of the term at the other."""
        edges = edges.filter(
            pc.and_(pc.is_in(edges[other], terms["key"]), pc.is_in(edges[end], nodes["key"]))
        )
        found = nodes.take(pc.index_in(edges[end], nodes["key"]))
        if "probability" in edges.column_names:
            found = found.append_column("probability", edges["probability"])
        return found.append_column(column, terms["name"].take(pc.index_in(edges[other], terms["key"])))

    aliases = with_names(named, table(ALIAS_OF), "source", "target", "target")
    senses = with_names(table(SENSE), table(HAS_SENSE), "target", "source", "term")
    return Base(pack, terms.filter(pc.invert(pc.is_in(terms["key"], aliases["key"]))), aliases, senses)


def _pack(path: str, lang: str) -> Any:
    if not has_manifest(path):
        from kanrengo.loaders.packs.handwritten import read_handwritten

        return read_handwritten(path, lang)
    pack = PackReader(path)
    if lang not in pack.manifest.languages:
        held = " and ".join(pack.manifest.languages) or "no language"
        raise InputError(
            f"The base {path} holds knowledge in {held}, but --lang is {lang}. "
            "Change --lang, or choose another base, such as --base starter."
        )
    return pack


@dataclass(frozen=True)
class Placed:
    """A base, with the number that each of its terms and senses has now; -1 for a term's only sense."""

    base: Base
    terms: Ints
    senses: Ints
    sense_terms: Ints

    def linears(self) -> pa.Table:
        table = self.base.senses.select(LINEARS.names[1:]).add_column(0, "sense", [self.senses])
        return table.filter((pc.field("sense") >= 0) & pc.field("bias").is_valid()).cast(LINEARS)

    def ignored(self) -> Ints:
        return self.terms[np.flatnonzero(self.base.terms["ignored"].fill_null(False))]

    def frequencies(self, terms: int) -> Floats:
        frequencies = np.zeros(terms)
        frequencies[self.terms] = self.base.sentences * np.exp(-numbers(self.base.terms, "idf"))
        return frequencies

    def trait(self, name: str, terms: int) -> Floats:
        """NaN for a term that is new, or of which the base learnt nothing."""
        values = np.full(terms, np.nan)
        values[self.terms] = numbers(self.base.terms, name)
        return values

    def vectors(self, terms: int) -> Vectors:
        own = from_letters(self.base.terms["vector"].to_pylist())
        levels = np.zeros((terms, own.shape[1]), np.int8)
        levels[self.terms] = own
        return levels

    def old_probabilities(self, senses: int) -> Floats:
        """NaN for a sense that is new."""
        probabilities = np.full(senses, np.nan)
        kept = self.senses >= 0
        probabilities[self.senses[kept]] = numbers(self.base.senses, "probability")[kept]
        return probabilities

    def probabilities(self, senses: pa.Table, further: Floats | float = 0) -> Floats:
        """(examples + 1) / (all examples + senses). The base's senses share their ones as it has them."""
        term, old = numbers(senses, "term"), self.old_probabilities(len(senses))
        new = np.isnan(old)
        counts = numbers(senses, "examples") + further + np.where(new, 1, old * np.bincount(term, ~new)[term])
        probabilities: Floats = counts / np.maximum(np.bincount(term, counts)[term], 1e-12)
        return probabilities.round(DECIMALS)


def place(base: Base, words: Folder) -> Placed:
    names, senses = words.table("terms")["name"], words.table("senses")
    now = pc.binary_join_element_wise(names.take(senses["term"]), senses["name"], "\0")
    before = pc.binary_join_element_wise(base.senses["term"], base.senses["name"], "\0")
    return Placed(
        base, _places(base.terms["name"], names), _places(before, now), _places(base.senses["term"], names)
    )


def _places(values: pa.ChunkedArray, choices: pa.ChunkedArray) -> Ints:
    """-1 for a value that is not among the choices."""
    return np.array(pc.index_in(values, choices).fill_null(-1).to_numpy(), np.int32)


def save_edges(folder: Folder, placed: Placed, counting: Counting) -> Note:
    """Saves the base's weights in the same parts as the counts, in several folders."""
    base, vocabulary, saved = placed.base, counting.vocabulary, 0
    sources = {
        RELATED: (base.terms["key"], vocabulary.term_rows[placed.terms]),
        SENSE_RELATED: (
            base.senses["key"],
            np.where(placed.senses < 0, -1, placed.sense_terms + placed.senses + 1),
        ),
    }
    for edge, (keys, rows) in sources.items():
        for piece in base.pack.pieces(edge) if base.pack else ():
            row = np.append(rows, -1)[_places(piece["source"], keys)]
            term = np.append(placed.terms, -1)[_places(piece["target"], base.terms["key"])]
            weight = piece["weight"].fill_null(0).to_numpy()
            kept = (row >= 0) & (term >= 0) & (weight > 0)
            matrix = sparse.csr_array(
                (weight[kept], (row[kept], term[kept])), (counting.bounds[-1], vocabulary.terms)
            )
            save_rows(folder / saved, "edges", matrix, counting.bounds)
            saved += 1
    return {"pieces": saved}
