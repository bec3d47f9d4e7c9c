"""One open Ladybug file: our queries, its tables, and Arrow data in and out."""

from __future__ import annotations

import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ladybug

from kanrengo.cypher.catalog import query_text
from kanrengo.cypher.embedded_schema import TABLE_NAMES, Table, between, missing_statements, users_columns
from kanrengo.cypher.schema.meta import FORMAT, FORMAT_KEY, META, check_format
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.upgrading import announce_renaming
from kanrengo.errors import DatabaseError, QueryError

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
        return self._pieces(query_text(query, "ladybug"), params)

    def nodes(self, node: Node) -> Iterator[pa.Table]:
        from kanrengo.cypher.arrow import typed

        columns = ", ".join(f"n.`{name}` AS `{name}`" for name in node.columns)
        for piece in self._scan(node, f"(n:`{node.label}`)", _ours("n", node), columns):
            yield typed(node, piece)

    def edges(self, edge: Edge) -> Iterator[pa.Table]:
        from kanrengo.cypher.arrow import typed

        ours = f"{_ours('n', edge.source)} AND {_ours('m', edge.target)}"
        for piece in self._scan(edge.source, _pattern(edge), ours, _edge_columns(edge.properties)):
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
            self.execute(f"COPY `{node.label}`({_quoted(names)}) FROM $rows", {"rows": new})

    def add_edges(self, edge: Edge, table: pa.Table) -> None:
        from kanrengo.cypher.arrow import completed

        self._copy_edges(edge, completed(edge, table))

    def rewrite_without(self, edge: Edge, sources: pa.Array, *, packed_only: bool) -> bool:
        import pyarrow as pa
        import pyarrow.compute as pc
        from pyarrow import feather

        pattern = _pattern(edge)
        if len(sources) < FEW_EDGES // 100:
            return False
        doomed = total = 0
        for degrees in self._scan(edge.source, pattern, "true", "n.key AS key, count(*) AS edges"):
            total += pc.sum(degrees["edges"]).as_py()
            doomed += pc.sum(degrees["edges"].filter(pc.is_in(degrees["key"], sources))).as_py() or 0
        # Deleting an edge costs as much as reading and copying five.
        if doomed < FEW_EDGES or doomed * 6 < total:
            return False
        with tempfile.TemporaryDirectory() as folder:
            files: list[str] = []
            for piece in self._scan(edge.source, pattern, "true", _edge_columns(self._properties(edge.type))):
                goes = pc.is_in(piece["source"], sources)
                goes = pc.and_(goes, pc.fill_null(piece["packed"], False)) if packed_only else goes
                files.append(f"{folder}/{len(files)}")
                feather.write_feather(piece.filter(pc.invert(goes)), files[-1])
            self.execute(f"ALTER TABLE `{edge.type}` DROP {between(edge)}")
            self.execute(f"ALTER TABLE `{edge.type}` ADD {between(edge)}")
            self.checkpoint()
            for start in range(0, len(files), PIECES_A_COPY):
                pieces = map(feather.read_table, files[start : start + PIECES_A_COPY])
                self._copy_edges(edge, pa.concat_tables(pieces))
        return True

    def missing_schema(self) -> list[str]:
        return missing_statements(self._our_tables())

    def _our_tables(self) -> dict[str, Table]:
        present = {}
        for name, kind in self._all("CALL show_tables() RETURN name, type"):
            if name in TABLE_NAMES:
                ends = self._all(f"CALL show_connection('{name}') RETURN *") if kind == "REL" else []
                present[name] = Table(set(self._properties(name)), {(row[0], row[1]) for row in ends})
        return present

    def create_schema(self) -> None:
        for table, name in (
            users_columns(self._our_tables()) if self.is_ours and self._format() == [["1"]] else ()
        ):
            self.execute(f"ALTER TABLE `{table}` RENAME `{name}` TO `own_{name}`")
            announce_renaming(table, name)
        for statement in self.missing_schema():
            self.execute(statement)
        if self._format() != [[str(FORMAT)]]:
            self.execute(
                f"MERGE (m:Meta {{key: '{FORMAT_KEY}'}}) SET m.name = 'format', m.value = '{FORMAT}'"
            )
        self.is_ours = True

    def checkpoint(self) -> None:
        self.execute("CHECKPOINT")

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self.close()

    def _copy_edges(self, edge: Edge, table: pa.Table) -> None:
        if not table.num_rows:
            return
        ends = f"(from='{edge.source.label}', to='{edge.target.label}')"
        self._connection.set_max_threads_for_exec(os.cpu_count() or 1)
        try:
            self.execute(
                f"COPY `{edge.type}`({_quoted(table.column_names[2:])}) FROM $rows {ends}", {"rows": table}
            )
        finally:
            self._connection.set_max_threads_for_exec(1)

    def _pieces(self, text: str, params: dict[str, Any]) -> Iterator[pa.Table]:
        with self.execute(text, params) as result:
            table = result.get_as_arrow(ROWS_A_PIECE)
        for start in range(0, table.num_rows, ROWS_A_PIECE):
            yield table.slice(start, ROWS_A_PIECE)

    def _scan(self, by: Node, pattern: str, condition: str, columns: str) -> Iterator[pa.Table]:
        """Ladybug holds a whole result in memory, so this asks for a range of the nodes `n` at a time."""
        ((last,),) = self._all(f"MATCH (n:`{by.label}`) RETURN max(offset(id(n)))")
        for start in range(0, 0 if last is None else last + 1, NODES_A_SCAN):
            within = f"offset(id(n)) >= {start} AND offset(id(n)) < {start + NODES_A_SCAN}"
            yield from self._pieces(f"MATCH {pattern} WHERE {within} AND {condition} RETURN {columns}", {})

    def _all(self, text: str, params: dict[str, Any] | None = None) -> list[Any]:
        with self.execute(text, params) as result:
            return result.get_all()

    def _format(self) -> list[Any]:
        return self._all(f"MATCH (m:Meta {{key: '{FORMAT_KEY}'}}) RETURN m.value")

    def _properties(self, table: str) -> list[str]:
        try:
            return [name for (name,) in self._all(f"CALL table_info('{table}') RETURN name")]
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
                with suppress(QueryError):  # a failed query has already ended it
                    super().execute("ROLLBACK")


class UpgradedCopy(Session):
    """What a file of an earlier format reads as while it cannot be changed."""

    def __init__(self, path: Path) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="kanrengo-")
        copy = Path(self._folder.name, "copy")
        shutil.copyfile(path, copy)
        upgrading = Session(copy, shown_as=path)
        upgrading.create_schema()
        upgrading.checkpoint()
        upgrading.close()
        super().__init__(copy, read_only=True, shown_as=path)

    def close(self) -> None:
        super().close()
        self._folder.cleanup()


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


def _quoted(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _memory_limits() -> dict[str, Any]:
    """Ladybug reserves address space for the largest file and cache that it may have, 8 TB by default."""
    if sys.platform != "win32":
        import resource

        limit, _ = resource.getrlimit(resource.RLIMIT_AS)
        if limit != resource.RLIM_INFINITY:
            share = 1 << (limit // 8).bit_length() - 1
            return {"max_db_size": share, "buffer_pool_size": share}
    return {"max_db_size": 1 << 38}
