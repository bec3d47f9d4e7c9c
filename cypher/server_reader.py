"""Our queries on Neo4j, as rows or Arrow tables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import neo4j

from kanrengo.cypher import server_statements as statements
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.server_connection import FETCH_ROWS, Connection, as_rows
from kanrengo.cypher.server_state import bookmark

if TYPE_CHECKING:
    import pyarrow as pa

    from kanrengo.cypher.own import OwnData

# Bolt is slow for each row. So a long scan may give many rows at once, as lists, under their columns' names.
BUNDLED = ("columns", "rows")


class ServerReader:
    def __init__(
        self, connection: Connection, answered: Callable[[str], None] = lambda _bookmark: None
    ) -> None:
        """`answered` is told the server's last transaction after each query."""
        self._connection, self._answered = connection, answered

    def rows(self, query: str, /, **params: Any) -> list[dict[str, Any]]:
        def read(session: neo4j.Session) -> tuple[list[dict[str, Any]], str]:
            return as_rows(session.run(statements.own_query(query), params)), bookmark(session)

        rows, last = self._connection.retrying(read)
        self._answered(last)
        return rows

    def tables(self, query: str, /, **params: Any) -> Iterator[pa.Table]:
        import pyarrow as pa

        return map(pa.table, self._columns(statements.own_query(query), params))

    def nodes(self, node: Node) -> Iterator[pa.Table]:
        import pyarrow as pa

        from kanrengo.cypher.arrow import arrow_schema

        for columns in self._columns(statements.all_nodes(node), {}):
            yield pa.table(columns, schema=arrow_schema(node))

    def edges(self, edge: Edge) -> Iterator[pa.Table]:
        import pyarrow as pa

        from kanrengo.cypher.arrow import arrow_schema

        source, *others = schema = arrow_schema(edge)
        for columns in self._columns(statements.all_edges(edge), {}):
            lists = [pa.array(columns[field.name], pa.list_(field.type)) for field in others]
            sources = pa.array(columns["source"], source.type).take(lists[0].value_parent_indices())
            yield pa.table([sources, *(column.flatten() for column in lists)], schema=schema)

    def own(self) -> OwnData:
        from kanrengo.cypher.server_own import ServerOwnData

        return ServerOwnData(self)

    @contextmanager
    def _result(self, text: str, params: dict[str, Any]) -> Iterator[neo4j.Result]:
        with self._connection.session() as session:
            yield session.run(text, params)
            self._answered(bookmark(session))

    def _columns(self, text: str, params: dict[str, Any]) -> Iterator[dict[str, tuple[Any, ...]]]:
        with self._result(text, params) as result:
            names = result.keys()
            if tuple(names) == BUNDLED:
                for names, rows in result:
                    if rows:
                        yield dict(zip(names, zip(*rows, strict=True), strict=True))
            else:
                while records := result.fetch(FETCH_ROWS):
                    yield dict(zip(names, zip(*records, strict=True), strict=True))
