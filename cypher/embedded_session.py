"""One open Ladybug file: our queries, its tables, and Arrow data in and out."""

from __future__ import annotations

import os
import re
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ladybug

from kanrengo.cypher.catalog import query_text
from kanrengo.cypher.embedded_library import load_library
from kanrengo.cypher.embedded_schema import (
    TABLE_NAMES,
    Table,
    between,
    literal,
    missing_statements,
    quoted,
    users_columns,
)
from kanrengo.cypher.schema.meta import FORMAT, FORMAT_KEY, META, check_format
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.upgrading import announce_renaming
from kanrengo.errors import DatabaseError, QueryError
from kanrengo.files.scratch import Spool, scratch_folder

if TYPE_CHECKING:
    import pyarrow as pa

    from kanrengo.cypher.own import OwnData

ROWS_A_PIECE = 1 << 20
NODES_A_SCAN = 1 << 16
PIECES_A_COPY = 8
FEW_EDGES = 20_000
_FAILED_WRITE = re.compile(r"Cannot write to file\. path: (.*?) fileDescriptor")


class Session:
    """Closes when its last user lets go, if not before."""

    change: tuple[str, str] | None = None

    def __init__(self, path: Path | None, *, read_only: bool = False, shown_as: Path | None = None) -> None:
        self.unfinished: list[str] = []
        self._name = shown_as or path
        self._turn = threading.RLock()
        self._process = os.getpid()
        load_library()
        try:
            self._database = ladybug.Database(path, read_only=read_only, **_memory_limits())
            # With several threads, Ladybug 0.22 deadlocks while it indexes the nodes of a large COPY.
            self._connection = ladybug.Connection(self._database, num_threads=0 if read_only else 1)
        except (RuntimeError, IndexError, UnicodeDecodeError, MemoryError) as error:
            raise DatabaseError(f"Cannot open the database {self._name}: {error}") from error
        self.is_ours = "value" in self._properties(META.label)
        for (value,) in self._format() if self.is_ours else ():
            check_format(value, f"The database {self._name}")

    def execute(self, text: str, params: dict[str, Any] | None = None) -> ladybug.QueryResult:
        """The result of the last statement in `text`."""
        try:
            with self._turn:
                result = self._connection.execute(text, params)
        except RuntimeError as error:
            if found := _FAILED_WRITE.search(str(error)):
                raise DatabaseError(
                    f"Cannot write {found[1]}: the disk may be full. {self._name} is as it was."
                ) from error
            raise QueryError(str(error)) from error
        return result[-1] if isinstance(result, list) else result

    def rows(self, query: str, /, **params: Any) -> list[dict[str, Any]]:
        with self.execute(query_text(query, "ladybug"), params) as result:
            columns = result.get_column_names()
            return [dict(zip(columns, row, strict=True)) for row in result]

    def tables(self, query: str, /, **params: Any) -> Iterator[pa.Table]:
        return self.pieces(query_text(query, "ladybug"), params)

    def nodes(self, node: Node) -> Iterator[pa.Table]:
        from kanrengo.cypher.arrow import typed

        columns = ", ".join(f"n.`{name}` AS `{name}`" for name in node.columns)
        for piece in self.scan(node.label, f"(n:`{node.label}`)", _ours("n", node), columns):
            yield typed(node, piece)

    def edges(self, edge: Edge) -> Iterator[pa.Table]:
        from kanrengo.cypher.arrow import typed

        ours = f"{_ours('n', edge.source)} AND {_ours('m', edge.target)}"
        for piece in self.scan(edge.source.label, _pattern(edge), ours, _edge_columns(edge.properties)):
            yield typed(edge, piece)

    def own(self) -> OwnData:
        from kanrengo.cypher.embedded_own import EmbeddedOwnData

        return EmbeddedOwnData(self)

    def put_nodes(self, node: Node, table: pa.Table) -> None:
        import pyarrow.compute as pc

        from kanrengo.cypher.arrow import typed

        if not table.num_rows:
            return
        table = typed(node, table).combine_chunks()
        # The columns go by number, since their names may be keywords.
        names = table.column_names
        numbered = [f"c{number}" for number in range(len(names))]
        match = f"LOAD FROM $rows MATCH (n:`{node.label}`) WHERE n.key = c{names.index('key')}"
        keys = table.select(["key"]).rename_columns([f"c{names.index('key')}"])
        with self.execute(f"{match} RETURN n.key", {"rows": keys}) as result:
            known = pc.is_in(table["key"], result.get_as_arrow(ROWS_A_PIECE)[0].cast("string"))
        old, new = table.filter(known), table.filter(pc.invert(known))
        changes = [
            f"n.`{name}` = {column}" for name, column in zip(names, numbered, strict=True) if name != "key"
        ]
        if old.num_rows and changes:
            self.execute(f"{match} SET {', '.join(changes)}", {"rows": old.rename_columns(numbered)})
        if new.num_rows:
            self.copy_into(node.label, names, new)

    def add_edges(self, edge: Edge, table: pa.Table) -> None:
        from kanrengo.cypher.arrow import completed

        self._copy_edges(edge, completed(edge, table))

    def rewrite_without(self, edge: Edge, sources: pa.Array, *, packed_only: bool) -> bool:
        import pyarrow as pa
        import pyarrow.compute as pc

        pattern = _pattern(edge)
        if len(sources) < FEW_EDGES // 100:
            return False
        doomed = total = 0
        for degrees in self.scan(edge.source.label, pattern, "true", "n.key AS key, count(*) AS edges"):
            total += pc.sum(degrees["edges"]).as_py()
            doomed += pc.sum(degrees["edges"].filter(pc.is_in(degrees["key"], sources))).as_py() or 0
        # Deleting an edge costs as much as reading and copying five.
        if doomed < FEW_EDGES or doomed * 6 < total:
            return False
        with closing(Spool()) as spool:
            count = 0
            for piece in self.scan(
                edge.source.label, pattern, "true", _edge_columns(self._properties(edge.type))
            ):
                goes = pc.is_in(piece["source"], sources)
                goes = pc.and_(goes, pc.fill_null(piece["packed"], False)) if packed_only else goes
                spool.put(count, piece.filter(pc.invert(goes)))
                count += 1
            self.execute(f"ALTER TABLE `{edge.type}` DROP {between(edge)}")
            self.execute(f"ALTER TABLE `{edge.type}` ADD {between(edge)}")
            self.checkpoint()
            for start in range(0, count, PIECES_A_COPY):
                pieces = map(spool.get, range(count)[start : start + PIECES_A_COPY])
                self._copy_edges(edge, pa.concat_tables(pieces))
        return True

    def missing_schema(self) -> list[str]:
        return missing_statements(self._our_tables())

    def _our_tables(self) -> dict[str, Table]:
        present = {}
        for name, kind in self.all_rows("CALL show_tables() RETURN name, type"):
            if name in TABLE_NAMES:
                ends = self.all_rows(f"CALL show_connection('{name}') RETURN *") if kind == "REL" else []
                present[name] = Table(set(self._properties(name)), {(row[0], row[1]) for row in ends})
        return present

    def create_schema(self) -> bool:
        """Says whether the file was of an earlier format."""
        for table, name in (
            users_columns(self._our_tables()) if self.is_ours and self._format() == [["1"]] else ()
        ):
            self.execute(f"ALTER TABLE `{table}` RENAME `{name}` TO `own_{name}`")
            announce_renaming(table, name)
        for statement in self.missing_schema():
            self.execute(statement)
        found = self._format()
        if found != [[str(FORMAT)]]:
            self.execute(
                f"MERGE (m:Meta {{key: '{FORMAT_KEY}'}}) SET m.name = 'format', m.value = '{FORMAT}'"
            )
        self.is_ours = True
        return found not in ([], [[str(FORMAT)]])

    def checkpoint(self) -> None:
        self.execute("CHECKPOINT")

    def roll_back(self) -> None:
        with suppress(QueryError):  # a failed query has already ended the transaction
            Session.execute(self, "ROLLBACK")

    def sibling(self, path: Path) -> Session:
        """Another file, which errors call by this one's name."""
        return Session(path, shown_as=self._name)

    def close(self) -> None:
        if self._process == os.getpid():
            self._connection.close()
            self._database.close()
        else:  # freeing them waits for Ladybug's threads, which a forked child lacks
            import ctypes

            ctypes.pythonapi.Py_IncRef(ctypes.py_object((self._connection, self._database)))

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self.close()

    def copy_into(
        self, table: str, columns: Iterable[str], rows: pa.Table, ends: tuple[str, str] | None = None
    ) -> None:
        """New nodes, or edges between the labels `ends`. An edge's row starts with the keys of its nodes."""
        names = ", ".join(map(quoted, columns))
        options = f"(from={literal(ends[0])}, to={literal(ends[1])})" if ends else ""
        self._connection.set_max_threads_for_exec(os.cpu_count() or 1 if ends else 1)
        try:
            self.execute(f"COPY {quoted(table)}({names}) FROM $rows {options}", {"rows": rows})
        finally:
            self._connection.set_max_threads_for_exec(1)

    def _copy_edges(self, edge: Edge, table: pa.Table) -> None:
        if table.num_rows:
            self.copy_into(edge.type, table.column_names[2:], table, (edge.source.label, edge.target.label))

    def pieces(self, text: str, params: dict[str, Any] | None = None) -> Iterator[pa.Table]:
        with self.execute(text, params) as result:
            table = result.get_as_arrow(ROWS_A_PIECE)
        for start in range(0, table.num_rows, ROWS_A_PIECE):
            yield table.slice(start, ROWS_A_PIECE)

    def scan(self, label: str, pattern: str, condition: str, columns: str) -> Iterator[pa.Table]:
        """Ladybug holds a whole result in memory, so this asks for a range of the nodes `n` at a time."""
        ((last,),) = self.all_rows(f"MATCH (n:{quoted(label)}) RETURN max(offset(id(n)))")
        for start in range(0, 0 if last is None else last + 1, NODES_A_SCAN):
            within = f"offset(id(n)) >= {start} AND offset(id(n)) < {start + NODES_A_SCAN}"
            yield from self.pieces(f"MATCH {pattern} WHERE {within} AND {condition} RETURN {columns}")

    def all_rows(self, text: str, params: dict[str, Any] | None = None) -> list[Any]:
        with self.execute(text, params) as result:
            return result.get_all()

    def _format(self) -> list[Any]:
        return self.all_rows(f"MATCH (m:Meta {{key: '{FORMAT_KEY}'}}) RETURN m.value")

    def _properties(self, table: str) -> list[str]:
        try:
            return [name for (name,) in self.all_rows(f"CALL table_info('{table}') RETURN name")]
        except QueryError:
            return []


class EmptySession(Session):
    """What a path without a database reads as."""

    def __init__(self) -> None:
        super().__init__(None)
        for statement in self.missing_schema():
            super().execute(statement)
        self.is_ours = True

    def execute(self, text: str, params: dict[str, Any] | None = None) -> ladybug.QueryResult:
        # A database in memory has no read-only mode, but its transactions do.
        with self._turn:
            super().execute("BEGIN TRANSACTION READ ONLY")
            try:
                return super().execute(text, params)
            finally:
                self.roll_back()


class UpgradedCopy(Session):
    """What a file of an earlier format reads as while it cannot be changed."""

    def __init__(self, path: Path) -> None:
        self._cleanup = ExitStack()
        copy = self._cleanup.enter_context(scratch_folder()) / "copy"
        shutil.copyfile(path, copy)
        upgrading = Session(copy, shown_as=path)
        upgrading.create_schema()
        upgrading.checkpoint()
        upgrading.close()
        super().__init__(copy, read_only=True, shown_as=path)

    def close(self) -> None:
        super().close()
        self._cleanup.close()


def _ours(variable: str, node: Node) -> str:
    return (
        "(" + " OR ".join(f"{variable}.key STARTS WITH '{p}'" if p else "true" for p in node.prefixes) + ")"
    )


def _pattern(edge: Edge) -> str:
    return f"(n:`{edge.source.label}`)-[r:`{edge.type}`]->(m:`{edge.target.label}`)"


def _edge_columns(properties: Iterable[str]) -> str:
    return ", ".join(
        ["n.key AS source", "m.key AS target", *(f"r.`{name}` AS `{name}`" for name in properties)]
    )


def _memory_limits() -> dict[str, Any]:
    """Ladybug reserves address space for the largest file and cache that it may have, 8 TB by default."""
    if sys.platform != "win32":
        import resource

        limit, _ = resource.getrlimit(resource.RLIMIT_AS)
        if limit != resource.RLIM_INFINITY:
            share = 1 << (limit // 8).bit_length() - 1
            return {"max_db_size": share, "buffer_pool_size": share}
    return {"max_db_size": 1 << 38}
