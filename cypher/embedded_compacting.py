"""Writing an embedded database anew, without what was deleted from it.

Ladybug only marks a row as deleted, and never gives back the pages of a rewritten table of edges.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from kanrengo import progress
from kanrengo.cypher.embedded_own_tables import Catalogue, Table
from kanrengo.cypher.embedded_schema import literal, quoted
from kanrengo.cypher.embedded_session import Session
from kanrengo.cypher.schema.meta import META
from kanrengo.errors import QueryError

WORDED = {"key", "name", "text", "kept", "file", "title", "gloss"}
"""Our properties that hold a user's words. The others are codes, or pieces of these."""
MOST_LOST = 0.1  # the share of the file that may be out of use for good
BYTES_A_COPY = 1 << 28
_NOT_IN_ARROW = ("JSON", "INTERVAL", "INT128", "UINT128")
_EXPORTED_STORAGE = re.compile(r" WITH \(storage = .*\);$", re.MULTILINE)

Texts = dict[tuple[str, str], pa.ChunkedArray]


def texts_of(session: Session) -> Texts:
    """A hash of each text in the database, by table and column."""
    catalogue = Catalogue(session)
    return {
        (name, column): _hashes(session, name, table, column)
        for name, table in catalogue.tables.items()
        for column in {*catalogue.own_columns(name), *(WORDED if name != META.label else ())}
        if re.search("STRING|JSON|BLOB", table.columns.get(column, ""))
    }


def is_due(session: Session, before: Texts) -> bool:
    """Whether a text has gone since `before`, or much of the file is lost."""
    pages = dict(session.all_rows("CALL disk_size_info() RETURN category, num_pages"))
    if pages.get("unaccounted", 0) > pages["total"] * MOST_LOST:
        return True
    now = texts_of(session)
    return any(
        place not in now or not pc.all(pc.is_in(old, now[place])).as_py()
        for place, old in before.items()
        if len(old)
    )


def compact(old: Session, path: Path) -> bool:
    """Copy all that `old` holds to a new file, and say whether the knowledge kept its nodes' numbers.

    Raises QueryError if the copy would differ.
    """
    catalogue = Catalogue(old)
    tables = dict(sorted(catalogue.tables.items(), key=lambda item: item[1].key is None))
    with closing(old.sibling(path)) as new, progress.task("Compacting the database", len(tables)) as advance:
        schema, indexes = _definitions(old, tables, path.with_name("schema"))
        new.execute(schema)
        for name, table in tables.items():
            _copy_nodes(old, new, name, table) if table.key else _copy_edges(old, new, name, tables)
            own = catalogue.own_columns(name)
            if _summary(old, name, table, own) != _summary(new, name, table, own):
                raise QueryError(f"The table {name} cannot be copied exactly.")
            advance(1)
        if indexes.strip():
            new.execute(indexes)
        for name, comment in old.all_rows("CALL show_tables() RETURN name, comment"):
            if comment:  # on Windows, Ladybug ignores a WHERE after CALL
                new.execute(f"COMMENT ON TABLE {quoted(name)} IS {literal(comment)}")
        new.checkpoint()
        return _numbering(old) == _numbering(new)


def _definitions(session: Session, tables: dict[str, Table], folder: Path) -> tuple[str, str]:
    """Ladybug's own account of the tables, sequences and macros, and then of the indexes."""
    # It exports no table of edges with several pairs of ends.
    further = [
        (f"ALTER TABLE {quoted(name)}", f"FROM {quoted(source)} TO {quoted(target)}")
        for name, table in tables.items()
        for source, target in table.ends[1:]
    ]
    session.execute("BEGIN TRANSACTION")
    try:
        for alter, ends in further:
            session.execute(f"{alter} DROP {ends}")
        session.execute(f"EXPORT DATABASE {literal(folder.as_posix())} (schema_only=true)")
    finally:
        session.roll_back()
    schema, indexes = ((folder / f"{name}.cypher").read_text("utf-8") for name in ("schema", "index"))
    additions = "".join(f"{alter} ADD {ends};" for alter, ends in further)
    return _EXPORTED_STORAGE.sub(";", schema) + additions, indexes


def _copy_nodes(old: Session, new: Session, name: str, table: Table) -> None:
    for rows in _joined(old.scan(name, f"(n:{quoted(name)})", "true", ", ".join(_values("n", table)))):
        new.copy_into(name, table.columns, rows)


def _copy_edges(old: Session, new: Session, name: str, tables: dict[str, Table]) -> None:
    for source, target in tables[name].ends:
        pattern = f"(n:{quoted(source)})-[r:{quoted(name)}]->(m:{quoted(target)})"
        ends = f"n.{quoted(str(tables[source].key))} AS source, m.{quoted(str(tables[target].key))} AS target"
        for rows in _joined(
            old.scan(source, pattern, "true", ", ".join([ends, *_values("r", tables[name])]))
        ):
            new.copy_into(name, tables[name].columns, rows, (source, target))


def _values(variable: str, table: Table) -> Iterator[str]:
    for number, (name, kind) in enumerate(table.columns.items()):
        value = f"{variable}.{quoted(name)}"
        yield f"{f'CAST({value} AS STRING)' if kind in _NOT_IN_ARROW else value} AS c{number}"


def _joined(pieces: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Each COPY rewrites much of its table, so they are few."""
    waiting: list[pa.Table] = []
    for piece in pieces:
        waiting.append(piece)
        if sum(each.nbytes for each in waiting) > BYTES_A_COPY:
            yield pa.concat_tables(waiting)
            waiting = []
    if waiting:
        yield pa.concat_tables(waiting)


def _every_row(name: str, table: Table) -> str:
    return f"MATCH (r:{quoted(name)})" if table.key else f"MATCH ()-[r:{quoted(name)}]->()"


def _hashes(session: Session, name: str, table: Table, column: str) -> pa.ChunkedArray:
    value = f"r.{quoted(column)}"
    query = f"{_every_row(name, table)} WHERE {value} IS NOT NULL RETURN hash(CAST({value} AS STRING))"
    chunks = [chunk for piece in session.pieces(query) for chunk in piece[0].chunks]
    return pa.chunked_array(chunks, pa.uint64())


def _summary(session: Session, name: str, table: Table, own: list[str]) -> list[object]:
    """The count of rows, and all values of the user's own columns, which may be of any type."""
    count = session.all_rows(f"{_every_row(name, table)} RETURN count(*)")
    return [count, *(_hashes(session, name, table, column).sort() for column in own)]


def _numbering(session: Session) -> list[object]:
    """Nodes keep their order, so if any has moved, the last one has."""
    patterns = "(n:Term) WHERE n.idf IS NOT NULL", "(n:Sense)"
    return [session.all_rows(f"MATCH {pattern} RETURN max(offset(id(n)))") for pattern in patterns]
