"""Changes to a Neo4j: in one transaction, or in batches under the unfinished mark."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import neo4j

from kanrengo.cypher import server_state
from kanrengo.cypher import server_statements as statements
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.server_connection import Connection, TransactionTooLargeError, as_rows
from kanrengo.cypher.server_reader import ServerReader
from kanrengo.errors import DatabaseError

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")
Send = Callable[[neo4j.Transaction, "pa.Table"], None]

BATCH_ROWS = 20_000
_WRITES = re.compile(r"^(?!\s*//).*\b(CREATE|MERGE|SET|DELETE|REMOVE)\b", re.MULTILINE)


class ServerWriter(ServerReader, ABC):
    def __init__(self, connection: Connection, unfinished: list[str]) -> None:
        super().__init__(connection)
        self.change: tuple[str, str] | None = None
        self.unfinished = unfinished

    def put_nodes(self, node: Node, table: pa.Table) -> None:
        text = statements.put_nodes(node, table.column_names)

        def send(transaction: neo4j.Transaction, piece: pa.Table) -> None:
            transaction.run(text, piece.to_pydict()).consume()

        self._in_pieces(_last_of_each_key(table), send)

    def add_edges(self, edge: Edge, table: pa.Table) -> None:
        properties = [name for name in table.column_names if name in edge.properties]
        text = statements.add_edges(edge, properties)

        def send(transaction: neo4j.Transaction, piece: pa.Table) -> None:
            summary = transaction.run(text, piece.select(properties).to_pydict() | _ends(piece)).consume()
            if summary.counters.relationships_created != len(piece):
                raise missing_end(edge)

        self._in_pieces(table, send)

    @abstractmethod
    def _in_pieces(self, table: pa.Table, send: Send) -> None: ...


class TransactionWriter(ServerWriter):
    def __init__(self, connection: Connection, transaction: neo4j.Transaction) -> None:
        super().__init__(connection, [])
        self._transaction = transaction

    def rows(self, query: str, /, **params: Any) -> list[dict[str, Any]]:
        with self._result(statements.own_query(query), {"batch": BATCH_ROWS} | params) as result:
            return as_rows(result)

    @contextmanager
    def _result(self, text: str, params: dict[str, Any]) -> Iterator[neo4j.Result]:
        with self._connection.explained():
            yield self._transaction.run(text, params)

    def _in_pieces(self, table: pa.Table, send: Send) -> None:
        with self._connection.explained():
            for start in range(0, len(table), BATCH_ROWS):
                send(self._transaction, table.slice(start, BATCH_ROWS))


class BatchWriter(ServerWriter):
    """Commits as it goes. `command` completes the work, and is the mark that stands until `finish`."""

    def __init__(self, connection: Connection, unfinished: list[str], command: str) -> None:
        super().__init__(connection, unfinished)
        self.command = command
        self.has_written = False
        self._batch = BATCH_ROWS

    def rows(self, query: str, /, **params: Any) -> list[dict[str, Any]]:
        text = statements.own_query(query)
        if _WRITES.search(text):
            self._mark()
        if "$batch" not in text or "batch" in params:
            return self._connection.rows(text, params)
        return self._shrinking(lambda: self._connection.rows(text, {"batch": self._batch} | params))

    def finish(self) -> None:
        others = [command for command in self.unfinished if command != self.command]
        self._connection.rows(server_state.KEEP_UNFINISHED, {"commands": others})

    def _in_pieces(self, table: pa.Table, send: Send) -> None:
        done = 0

        def commit(session: neo4j.Session) -> int:
            piece = table.slice(done, self._batch)
            with session.begin_transaction() as transaction:
                send(transaction, piece)
            return len(piece)

        while done < len(table):
            self._mark()
            done += self._shrinking(lambda: self._connection.retrying(commit))

    def _shrinking(self, work: Callable[[], T]) -> T:
        while True:
            try:
                return work()
            except TransactionTooLargeError:
                if self._batch == 1:
                    raise
                self._batch = max(self._batch // 4, 1)

    def _mark(self) -> None:
        if not self.has_written:
            self._connection.rows(server_state.MARK_UNFINISHED, {"command": self.command})
            self.has_written = True


def missing_end(edge: Edge) -> DatabaseError:
    return DatabaseError(
        f"An edge {edge.type} starts at a {edge.source.label} or ends at a {edge.target.label} "
        "that is not in the graph, or whose key two nodes have."
    )


def _last_of_each_key(nodes: pa.Table) -> pa.Table:
    rows = {key: row for row, key in enumerate(nodes["key"].to_pylist())}
    return nodes if len(rows) == len(nodes) else nodes.take(list(rows.values()))


def _ends(edges: pa.Table) -> dict[str, list[Any]]:
    import pyarrow as pa
    import pyarrow.compute as pc

    sources = pc.run_end_encode(edges["source"].cast(pa.string()).combine_chunks())
    targets = edges["target"].cast(pa.string()).combine_chunks().dictionary_encode()
    return {
        "_sources": sources.values.to_pylist(),
        "_starts": [0, *sources.run_ends.to_pylist()],
        "_targets": targets.dictionary.to_pylist(),
        "_places": targets.indices.to_numpy().tolist(),
    }
