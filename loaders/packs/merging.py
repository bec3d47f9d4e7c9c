"""One language of a pack against what a database holds: what goes, what stays, and what is the user's."""

from enum import Enum, auto

import pyarrow as pa
import pyarrow.compute as pc

from kanrengo.cypher import by_key
from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.by_key import keys_of
from kanrengo.cypher.schema import knowledge
from kanrengo.cypher.schema.knowledge import (
    ALIAS_OF,
    RELATED,
    SENSE,
    SENSE_RELATED,
    TERM,
    term_key,
    without_language,
)
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.store import Writer
from kanrengo.loaders.packs.held import read_held, read_pairs
from kanrengo.loaders.packs.origin import RELATED_WORDS, EdgeTally
from kanrengo.loaders.packs.pack import Pack

EXAMPLES = 3


class Mode(Enum):
    REPLACE = auto()
    """What an earlier pack brought goes, and what is the user's own outranks the new one."""
    FILL = auto()
    """All that is there stays, and the pack adds what is not."""
    CORRECT = auto()
    """The pack is the user's own word, and outranks what is there."""


class Merge:
    """`prepare`, then `fitted` on each piece before it is written, then `finish`. It is safe to run again."""

    def __init__(self, writer: Writer, pack: Pack, lang: str, mode: Mode) -> None:
        self._writer, self._pack, self._lang, self._mode = writer, pack, lang, mode
        self._held = held = read_held(writer, lang)
        self.meets_terms = held.terms.num_rows > 0
        self._taken: dict[Edge, pa.Table] = {}
        known, packed, listed, ignored = map(pc.field, ("known", "packed", "listed", "ignored"))
        own_aliases = held.aliases.filter(~packed)
        self._listed, self._ignored = _keys(held.terms, listed), _keys(held.terms, ignored)
        self._wanted = _union(_keys(held.terms, known & (listed | ignored)), own_aliases["target"])
        """Terms that stay terms, whatever the pack says."""
        self._fixed = {TERM: keys_of([]), SENSE: keys_of([])}
        """Nodes that stay as they are."""
        self._related = EdgeTally()
        self._own_terms: pa.Table | None = None
        if mode is Mode.REPLACE:
            self._fixed[TERM] = _union(_keys(held.terms, known & ~packed & ~listed), own_aliases["source"])
            self._fixed[SENSE] = _keys(held.senses, ~packed)
        elif mode is Mode.FILL:
            self._fixed[TERM] = _union(_keys(held.terms, known), held.aliases["source"])
            self._fixed[SENSE] = keys_of(held.senses["key"])

    def prepare(self) -> None:
        held = {TERM: keys_of(self._held.terms["key"]), SENSE: keys_of(self._held.senses["key"])}
        for edge in knowledge.EDGES:
            if not len(held[edge.source]):
                continue
            if self._mode is Mode.CORRECT:
                for piece in self._pack.pieces(edge):
                    by_key.delete_pairs(self._writer, edge, piece)
                continue
            if self._mode is Mode.REPLACE:
                by_key.delete_edges(self._writer, edge, held[edge.source], packed_only=True)
            self._taken[edge] = read_pairs(self._writer, edge, self._lang)
        if self._mode is Mode.CORRECT:
            by_key.delete_edges(self._writer, ALIAS_OF, self._pack.keys(TERM))
        if self._mode is Mode.REPLACE and pc.any(pc.is_in(self._fixed[TERM], self._pack.keys(TERM))).as_py():
            is_own = pc.field("key").isin(self._fixed[TERM]) & pc.field("idf").is_valid()
            self._own_terms = pa.concat_tables(piece.filter(is_own) for piece in self._writer.nodes(TERM))

    def fitted(self, kind: Node | Edge, piece: pa.Table) -> list[pa.Table]:
        """What to write of a piece."""
        rows = self._unopposed(kind, piece)
        if kind is RELATED and self._mode is Mode.REPLACE:
            self._related.add(rows)
        return [rows, self._filled_own_terms(piece)] if kind is TERM and self._own_terms else [rows]

    def tallies(self) -> dict[str, str]:
        """Those that are known without a query, once all is written."""
        return {RELATED_WORDS: str(self._related)} if self._mode is Mode.REPLACE else {}

    def _unopposed(self, kind: Node | Edge, piece: pa.Table) -> pa.Table:
        """Without the rows that must yield to what is there."""
        if not self.meets_terms:
            return piece
        if self._mode is Mode.CORRECT:
            given = [name for name in piece.column_names if piece[name].null_count < len(piece)]
            return piece.select([name for name in piece.column_names if name in (*given, "idf", "packed")])
        if isinstance(kind, Node):
            piece = _without(piece, "key", self._fixed[kind])
            return self._fitted_terms(piece) if kind is TERM else piece
        if kind is ALIAS_OF:
            piece = _without(piece, "source", _union(self._fixed[TERM], self._wanted))
        if (taken := self._taken.get(kind)) and len(taken):
            piece = piece.filter(pc.invert(pc.is_in(_pairs(piece), _pairs(taken))))
        return piece

    def finish(self) -> list[str]:
        """Retire what the pack lacks. Gives what the user should know of it."""
        if self._mode is not Mode.REPLACE or not self.meets_terms:
            return []
        senses = self._retire_senses()
        labels = self._retire_terms()
        notes = {
            "Terms that the pack lacks stay without an idf, for documents or your own edges": _names(labels),
            "Senses that the pack lacks stay without their term, as your own edges touch them": _names(
                senses
            ),
            "Your own RELATED edges stay, but do nothing while the knowledge lacks one of their ends": (
                self._idle_edges(labels, senses)
            ),
        }
        return [f"{note}: {_some(names)}." for note, names in notes.items() if names]

    def _retire_senses(self) -> pa.Array:
        """Gives those that an edge keeps."""
        gone = by_key.without(_keys(self._held.senses, pc.field("packed")), self._pack.keys(SENSE))
        return by_key.delete_unlinked(self._writer, SENSE, gone)

    def _retire_terms(self) -> pa.Array:
        """Those that the user wants stay. Gives the others that an edge keeps, now as mere labels."""
        writer = self._writer
        gone = by_key.without(_keys(self._held.terms, pc.field("packed")), self._pack.keys(TERM))
        retired = by_key.without(gone, _union(self._wanted, self._listed, self._ignored, self._fixed[TERM]))
        writer.put_nodes(TERM, table_of(TERM, key=by_key.without(gone, retired), packed=None))
        labels = by_key.delete_unlinked(writer, TERM, retired)
        labels = labels.filter(pc.is_in(labels, _keys(self._held.terms, pc.field("known"))))
        writer.put_nodes(TERM, table_of(TERM, key=labels, idf=None, count=None, source=None))
        return labels

    def _idle_edges(self, labels: pa.Array, senses: pa.Array) -> list[str]:
        is_idle = pc.field("source").isin(_union(labels, senses)) | pc.field("target").isin(labels)
        return [
            f"{without_language(row['source'])} -> {without_language(row['target'])}"
            for edge in (RELATED, SENSE_RELATED)
            if edge in self._taken
            for row in self._taken[edge].filter(is_idle).to_pylist()
        ]

    def _filled_own_terms(self, terms: pa.Table) -> pa.Table:
        """A term of the user's still takes from the pack what it has no value for."""
        assert self._own_terms is not None
        terms = terms.filter(pc.field("key").isin(keys_of(self._own_terms["key"])))
        own = self._own_terms.take(pc.index_in(terms["key"], keys_of(self._own_terms["key"])))
        columns = [name for name in TERM.columns if name not in ("listed", "ignored", "packed", "source")]
        return pa.table({name: pc.coalesce(own[name], terms[name]) for name in columns})

    def _fitted_terms(self, terms: pa.Table) -> pa.Table:
        terms = terms.filter(pc.field("idf").is_valid() | ~pc.field("key").isin(self._wanted))
        for flag, keys in (("listed", self._listed), ("ignored", self._ignored)):
            values = pc.if_else(pc.is_in(terms["key"], keys), True, terms[flag])
            terms = terms.set_column(terms.column_names.index(flag), flag, values)
        return terms


def in_language(piece: pa.Table, lang: str) -> pa.Table:
    """The rows of a table of terms, senses or their edges that are of one language."""
    return piece.filter(pc.starts_with(piece[0], term_key(lang, "")))


def _keys(table: pa.Table, condition: pc.Expression) -> pa.Array:
    return keys_of(table.filter(condition)["key"])


def _union(*keys: pa.Array | pa.ChunkedArray) -> pa.Array:
    return pa.concat_arrays([keys_of(some) for some in keys])


def _without(table: pa.Table, column: str, keys: pa.Array) -> pa.Table:
    return table.filter(pc.invert(pc.is_in(table[column], keys)))


def _pairs(edges: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(edges["source"], edges["target"], "\0")


def _names(keys: pa.Array) -> list[str]:
    return list(map(without_language, keys.to_pylist()))


def _some(names: list[str]) -> str:
    more = f" and {len(names) - EXAMPLES:,} more" if len(names) > EXAMPLES else ""
    return ", ".join(sorted(names)[:EXAMPLES]) + more
