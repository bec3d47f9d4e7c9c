"""Documents into and out of a database. One that is saved again keeps its node, and so the user's edges."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Protocol, Self

import pyarrow as pa
import pyarrow.compute as pc

from kanrengo import progress
from kanrengo.cypher import by_key
from kanrengo.cypher.arrow import completed, table_of, typed
from kanrengo.cypher.parts import DOCUMENT_EDGES, DOCUMENT_NODES, OWNING
from kanrengo.cypher.schema.documents import ABOUT, ANALYSIS, DOCUMENT
from kanrengo.cypher.schema.knowledge import LANGUAGES, TERM, term_key
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.store import Store, Writer
from kanrengo.files.scratch import Spool

Tables = Mapping[Node | Edge, pa.Table]
ROWS_A_GROUP = {"ladybug": 1_500_000, "neo4j": 100_000}
ROWS_A_TRANSACTION = 1_000_000


class Destination(Protocol):
    @property
    def store(self) -> Store: ...

    def writing(self, *, keeps_knowledge: bool) -> AbstractContextManager[Writer]: ...


@dataclass
class Verdict:
    """The keys of the documents that are not written whole."""

    left_out: list[str] = field(default_factory=list)
    topics_only: list[str] = field(default_factory=list)
    without: Collection[Edge] = ()
    """Kinds of edge that no document gets."""


class Gate(ABC):
    """Decides under the writers' lock, since what was read before it may have changed.

    A transaction that proves too large is tried again in halves, so both methods must be safe to repeat.
    """

    @abstractmethod
    def admit(self, writer: Writer, documents: pa.Table) -> Verdict:
        """Sees the documents of a change, without their texts. Raising undoes that change."""

    def conclude(self, writer: Writer) -> bool:
        """Ends the last change. Says whether it removed documents."""
        return False


class DocumentSpool:
    """Keeps whole documents on disk until they are written, so that memory is flat.

    A stored document keeps the properties that are not given, and with `keeps_topics` its topics.
    """

    def __init__(self, gate: Gate, *, keeps_topics: bool = False) -> None:
        self.has_written = self._has_replaced = False
        self._gate, self._keeps_topics = gate, keeps_topics
        self._columns: list[str] = []
        self._spool = Spool()
        self._batches: list[tuple[list[Node | Edge], int]] = []
        self._rows = self._batches_sent = 0
        self._thread = ThreadPoolExecutor(1)
        self._ahead: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._thread.shutdown()
        self._spool.close()

    def add(self, tables: Tables) -> None:
        """Some documents, with all that belongs to them."""
        for kind, table in tables.items():
            whole = typed(kind, table) if kind is DOCUMENT else completed(kind, table)
            self._spool.put((len(self._batches), kind), whole)
        rows = sum(table.num_rows for table in tables.values())
        self._batches.append((list(tables), rows))
        self._rows += rows
        self._columns = [name for name in tables[DOCUMENT].column_names if name != "text"]

    def write_ahead(self, database: Destination) -> None:
        """Keep Neo4j busy while more is added, once this has grown beyond one transaction anyway."""
        if self._is_one_change(database) or (self._ahead and not self._ahead.done()):
            return
        self._wait()
        group = next(self._groups(self._unsent(), ROWS_A_GROUP["neo4j"]))
        if group.stop < len(self._batches):  # the last transaction, which tidies up, is left to `write`
            self._batches_sent = group.stop
            self._ahead = self._thread.submit(self._commit_or_halve, database, group)

    def write(self, database: Destination) -> None:
        """One change. On Neo4j, what one transaction cannot hold goes in several, each of whole documents."""
        batches = self._unsent()
        if not batches:
            return
        with progress.task("Saving", len(batches)) as advance:
            if database.store.dialect == "ladybug":
                self._commit(database, batches, advance)
                return
            self._wait()
            is_whole = self._is_one_change(database)
            for change in [batches] if is_whole else self._groups(batches, ROWS_A_GROUP["neo4j"]):
                self._commit_or_halve(database, change)
                advance(len(change))

    def _is_one_change(self, database: Destination) -> bool:
        return database.store.dialect == "ladybug" or self._rows <= ROWS_A_TRANSACTION

    def _unsent(self) -> range:
        return range(self._batches_sent, len(self._batches))

    def _wait(self) -> None:
        """For the transaction of `write_ahead`, whose fault is raised here."""
        if self._ahead:
            self._ahead.result()

    def _commit_or_halve(self, database: Destination, batches: range) -> None:
        from kanrengo.cypher.server_connection import TransactionTooLargeError

        try:
            self._commit(database, batches, lambda _amount: None)
        except TransactionTooLargeError:
            if len(batches) == 1:
                raise
            self._commit_or_halve(database, batches[: len(batches) // 2])
            self._commit_or_halve(database, batches[len(batches) // 2 :])

    def _commit(self, database: Destination, batches: range, advance: progress.Advance) -> None:
        with database.writing(keeps_knowledge=True) as writer:
            documents = pa.concat_tables(self._tables(DOCUMENT, batches, self._columns))
            verdict = self._gate.admit(writer, documents)
            left_out, topics_only = by_key.keys_of(verdict.left_out), by_key.keys_of(verdict.topics_only)
            skipped = self._not_to_write(batches, pa.concat_arrays([left_out, topics_only]))
            coming = {
                node: by_key.without(self._keys(node, batches), skipped[node]) for node in DOCUMENT_NODES
            }
            replaced = clear_documents(writer, coming, keeping=[ABOUT] * self._keeps_topics)
            by_key.delete_edges(writer, ABOUT, topics_only)
            if len(topics_only):
                analysed = documents.filter(pc.is_in(documents["key"], topics_only))
                writer.put_nodes(DOCUMENT, analysed.select(["key", *ANALYSIS]))
            for group in self._groups(batches, ROWS_A_GROUP[database.store.dialect]):
                self._put(writer, group, skipped, verdict)
                advance(len(group))
            self._has_replaced |= bool(replaced or len(topics_only)) and not self._keeps_topics
            if batches.stop == len(self._batches) and (self._gate.conclude(writer) or self._has_replaced):
                delete_unused_labels(writer)
        self.has_written = True

    def _not_to_write(self, batches: range, documents: pa.Array) -> dict[Node, pa.Array]:
        """The keys of some documents, and of the nodes that the spool has for them."""
        keys = dict.fromkeys(DOCUMENT_NODES, documents)
        for edge in OWNING if len(documents) else ():
            own = (t.filter(pc.is_in(t["source"], keys[edge.source])) for t in self._tables(edge, batches))
            keys[edge.target] = by_key.key_column(own, "target")
        return keys

    def _put(
        self, writer: Writer, batches: range, skipped: Mapping[Node, pa.Array], verdict: Verdict
    ) -> None:
        for node in DOCUMENT_NODES:
            if nodes := self._rows_but(node, batches, "key", skipped[node]):
                writer.put_nodes(node, nodes)
        for edge in (edge for edge in DOCUMENT_EDGES if edge not in verdict.without):
            sources = by_key.keys_of(verdict.left_out) if edge is ABOUT else skipped[edge.source]
            if edges := self._rows_but(edge, batches, "source", sources):
                if edge.target is TERM:
                    _add_labels(writer, pc.unique(edges["target"]))
                writer.add_edges(edge, edges)

    def _rows_but(self, kind: Node | Edge, batches: range, column: str, keys: pa.Array) -> pa.Table | None:
        if not (tables := self._tables(kind, batches)):
            return None
        table = pa.concat_tables(tables)
        return table.filter(pc.invert(pc.is_in(table[column], keys))) if len(keys) else table

    def _groups(self, batches: range, limit: int) -> Iterator[range]:
        start, rows = batches.start, 0
        for number in batches:
            rows += self._batches[number][1]
            if rows >= limit or number == batches[-1]:
                yield range(start, number + 1)
                start, rows = number + 1, 0

    def _tables(self, kind: Node | Edge, batches: range, columns: list[str] | None = None) -> list[pa.Table]:
        holding = [number for number in batches if kind in self._batches[number][0]]
        return [self._spool.get((number, kind), columns) for number in holding]

    def _keys(self, node: Node, batches: range) -> pa.Array:
        return by_key.key_column(self._tables(node, batches, ["key"]))


def clear_documents(
    writer: Writer, coming: Mapping[Node, pa.Array], *, keeping: Collection[Edge] = ()
) -> int:
    """Make room for the nodes with these keys. Gives how many of the documents were there."""
    saved = by_key.present(writer, DOCUMENT, coming[DOCUMENT])
    _delete(writer, saved, coming, keeping)
    return len(saved)


def remove_documents(writer: Writer, keys: pa.Array) -> None:
    _delete(writer, keys, defaultdict(lambda: by_key.keys_of([])))


def _add_labels(writer: Writer, keys: pa.Array) -> None:
    """Create the terms that topics need and the graph lacks. With no idf, they change no analysis."""
    new = by_key.without(keys, by_key.present(writer, TERM, keys))
    lang, name = (pc.list_element(pc.split_pattern(new, ":", max_splits=1), place) for place in (0, 1))
    writer.put_nodes(TERM, table_of(TERM, key=new, name=name, lang=lang, packed=True))


def delete_unused_labels(writer: Writer) -> None:
    for lang in LANGUAGES:
        labels = by_key.key_column(writer.tables("store/labels", prefix=term_key(lang, "")))
        by_key.delete_unlinked(writer, TERM, labels)


def _delete(
    writer: Writer, documents: pa.Array, staying: Mapping[Node, pa.Array], keeping: Collection[Edge] = ()
) -> None:
    """From the leaves up, so that work that was cut off can still be found from its documents."""
    owned = {DOCUMENT: documents}
    for edge in OWNING:
        owned[edge.target] = by_key.targets(writer, edge, owned[edge.source])
    for edge in reversed(DOCUMENT_EDGES):
        if edge in OWNING:
            by_key.delete_nodes(writer, edge.target, by_key.without(owned[edge.target], staying[edge.target]))
        if edge not in keeping:
            by_key.delete_edges(writer, edge, owned[edge.source])
    by_key.delete_nodes(writer, DOCUMENT, by_key.without(documents, staying[DOCUMENT]))
