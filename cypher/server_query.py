"""A user's own Cypher on Neo4j: read-only unless asked, with plain values as its result."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import neo4j
from neo4j import graph

from kanrengo.cypher.server_connection import Connection, as_rows
from kanrengo.cypher.server_statements import MARK
from kanrengo.cypher.store import NEEDS_WRITE
from kanrengo.errors import QueryError

# Read access mode guards the graph alone: a plug-in's "read" procedure may still write a file.
_HARMLESS_PROCEDURE = re.compile(
    r"(db\.(info|labels|ping|propertyKeys|relationshipTypes|schema\.\w+|index\.\w+\.query\w+)|dbms\.(components|info))\("
)
_POSITION = re.compile(r"\(line (\d+), column (\d+) \(offset: \d+\)\)")


def run_query(
    connection: Connection, text: str, params: dict[str, Any], *, write: bool
) -> list[dict[str, Any]]:
    if write:
        with connection.session() as session:
            rows = as_rows(session.run(text, params))
    else:
        _require_read_only(connection, text, params)
        rows = connection.retrying(lambda session: _read(session, text, params), read_only=True)
    return [_plain(row) for row in rows]


def _read(session: neo4j.Session, text: str, params: dict[str, Any]) -> list[dict[str, Any]]:
    transaction = session.begin_transaction()
    rows = as_rows(transaction.run(text, params))
    transaction.rollback()
    return rows


def _require_read_only(connection: Connection, text: str, params: dict[str, Any]) -> None:
    explain = "EXPLAIN\n" + re.sub(r"(?i)^(\s*)PROFILE\b", r"\1       ", text)
    try:
        summary = connection.retrying(lambda session: session.run(explain, params).consume())
    except QueryError as error:
        raise QueryError(
            _POSITION.sub(lambda at: f"(line {int(at[1]) - 1}, column {at[2]})", str(error))
        ) from None
    steps = list(_steps(summary.plan or {}))
    # Neo4j counts all administration as a schema write, even a listing. Procedures are judged below.
    may_list = re.match(r"(?i)\s*SHOW\b", text) or "ProcedureCall" in dict(steps)
    if summary.query_type != "r" and not (summary.query_type == "s" and may_list):
        raise QueryError(NEEDS_WRITE)
    for operator, details in steps:
        if operator == "TerminateTransactions" or (
            operator == "ProcedureCall" and not _HARMLESS_PROCEDURE.match(details)
        ):
            name = details.partition("(")[0] if operator == "ProcedureCall" else "TERMINATE"
            raise QueryError(f"{name} may change the server or write a file. Add --write to allow that.")


def _steps(plan: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield plan.get("operatorType", "").partition("@")[0], plan.get("args", {}).get("Details", "")
    for child in plan.get("children", ()):
        yield from _steps(child)


def _plain(value: Any) -> Any:
    match value:
        case graph.Node():
            return {"_label": ":".join(sorted(value.labels - {MARK}))} | _plain(dict(value))
        case graph.Relationship():
            return {"_label": value.type} | _plain(dict(value))
        case graph.Path():
            return {"nodes": _plain(value.nodes), "relationships": _plain(value.relationships)}
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case _ if hasattr(value, "iso_format"):
            return value.iso_format()
        case list() | tuple():
            return [_plain(item) for item in value]
    return value
