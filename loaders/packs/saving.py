"""Documents into and out of a database. One that is saved again keeps its node, and so the user's edges."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, Self

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import feather

from kanrengo import progress
from kanrengo.cypher import by_key
from kanrengo.cypher.arrow import completed, table_of, typed
from kanrengo.cypher.parts import DOCUMENT_EDGES, DOCUMENT_NODES, OWNING
from kanrengo.cypher.schema.documents import ABOUT, DOCUMENT, PREFIX
from kanrengo.cypher.schema.knowledge import LANGUAGES, TERM, term_key
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.store import Store, Writer
from kanrengo.errors import InputError

Tables = Mapping[Node | Edge, pa.Table]
ROWS_A_GROUP = {"ladybug": 1_500_000, "neo4j": 100_000}
ROWS_A_TRANSACTION = 1_000_000


class Destination(Protocol):
    store: Store

    def writing(self, *, keeps_knowledge: bool) -> AbstractContextManager[Writer]: ...


class DocumentSpool:
    """Keeps whole documents on disk until they are written, so that memory is flat.

    With `updating`, the documents are saved ones: they keep the properties that are not given. With
    `topics_only`, they also keep their sentences.
    """

    def __init__(self, *, updating: bool = False, topics_only: bool = False) -> None:
        self.documents = self._replaced = 0
        self._updating, self._topics_only = updating, topics_only
        self._folder = tempfile.TemporaryDirectory(prefix="kanrengo-")
        self._batches: list[tuple[list[Node | Edge], int]] = []
        self._rows = self._batches_sent = 0
        self._thread = ThreadPoolExecutor(1)
        self._ahead: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._thread.shutdown()
        self._folder.cleanup()

    def add(self, tables: Tables) -> None:
        """Some documents, with all that belongs to them."""
        for kind, table in tables.items():
            whole = typed(kind, table) if self._updating and kind is DOCUMENT else completed(kind, table)
            feather.write_feather(whole, self._path(len(self._batches), kind))
        rows = sum(table.num_rows for table in tables.values())
        self._batches.append((list(tables), rows))
        self._rows += rows
        self.documents += tables[DOCUMENT].num_rows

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
        _refuse_repeats(self._keys(DOCUMENT, batches))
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
            self._replaced += self._clear(writer, batches)
            for group in self._groups(batches, ROWS_A_GROUP[database.store.dialect]):
                self._put(writer, group)
                advance(len(group))
            if self._replaced and batches.stop == len(self._batches):
                delete_unused_labels(writer)

    def _clear(self, writer: Writer, batches: range) -> int:
        if not self._topics_only:
            return clear_documents(writer, {node: self._keys(node, batches) for node in DOCUMENT_NODES})
        by_key.delete_edges(writer, ABOUT, keys := self._keys(DOCUMENT, batches))
        return len(keys)

    def _put(self, writer: Writer, batches: range) -> None:
        for node in DOCUMENT_NODES:
            if tables := self._tables(node, batches):
                writer.put_nodes(node, pa.concat_tables(tables))
        for edge in DOCUMENT_EDGES:
            if tables := self._tables(edge, batches):
                edges = pa.concat_tables(tables)
                if edge.target is TERM:
                    _add_labels(writer, pc.unique(edges["target"]))
                writer.add_edges(edge, edges)

    def _groups(self, batches: range, limit: int) -> Iterator[range]:
        start, rows = batches.start, 0
        for number in batches:
            rows += self._batches[number][1]
            if rows >= limit or number == batches[-1]:
                yield range(start, number + 1)
                start, rows = number + 1, 0

    def _tables(self, kind: Node | Edge, batches: range, columns: list[str] | None = None) -> list[pa.Table]:
        holding = [number for number in batches if kind in self._batches[number][0]]
        return [feather.read_table(self._path(number, kind), columns) for number in holding]

    def _keys(self, node: Node, batches: range) -> pa.Array:
        return by_key.key_column(self._tables(node, batches, ["key"]))

    def _path(self, number: int, kind: Node | Edge) -> Path:
        return Path(self._folder.name, f"{number}-{kind.table}")


def clear_documents(writer: Writer, coming: Mapping[Node, pa.Array]) -> int:
    """Make room for the nodes with these keys. Gives how many of the documents were there."""
    saved = by_key.present(writer, DOCUMENT, coming[DOCUMENT])
    _delete(writer, saved, coming)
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


def _delete(writer: Writer, documents: pa.Array, staying: Mapping[Node, pa.Array]) -> None:
    """From the leaves up, so that work that was cut off can still be found from its documents."""
    owned = {DOCUMENT: documents}
    for edge in OWNING:
        owned[edge.target] = by_key.targets(writer, edge, owned[edge.source])
    for edge in reversed(DOCUMENT_EDGES):
        if edge in OWNING:
            by_key.delete_nodes(writer, edge.target, by_key.without(owned[edge.target], staying[edge.target]))
        by_key.delete_edges(writer, edge, owned[edge.source])
    by_key.delete_nodes(writer, DOCUMENT, by_key.without(documents, staying[DOCUMENT]))


def _refuse_repeats(keys: pa.Array) -> None:
    counts = pc.value_counts(keys)
    if len(counts) < len(keys):
        repeated = counts.field("values").filter(pc.greater(counts.field("counts"), 1))[0].as_py()
        raise InputError(f"{repeated.removeprefix(PREFIX)!r} names two documents. Nothing was saved.")
