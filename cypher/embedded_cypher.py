"""A user's own Cypher on the embedded database."""

import re
from typing import Any

from kanrengo.cypher.embedded_session import Session
from kanrengo.cypher.library import QUOTED_OR_COMMENT
from kanrengo.cypher.store import NEEDS_WRITE
from kanrengo.errors import QueryError

# A read-only file still lets other statements write elsewhere (COPY TO, EXPORT, INSTALL) or set options.
_READS = re.compile(
    r"\s*(?:(?:EXPLAIN(?:\s+LOGICAL)?|PROFILE)\s+)?"
    r"(?:(?:MATCH|OPTIONAL|UNWIND|WITH|RETURN)\b|LOAD\s+(?:FROM|WITH)\b|CALL\s+\w+\s*\(|$)",
    re.IGNORECASE,
)
_CHANGES = re.compile(
    r"\s*(?:CREATE|MERGE|DROP|ALTER|COPY|EXPORT|IMPORT|ATTACH|DETACH|USE|INSTALL|UNINSTALL|FORCE|UPDATE|LOAD"
    r"|CALL|COMMENT|BEGIN|COMMIT|ROLLBACK|CHECKPOINT|PROFILE|EXPLAIN)\b",
    re.IGNORECASE,
)


def run_user_query(
    session: Session, text: str, params: dict[str, Any], *, write: bool
) -> list[dict[str, Any]]:
    if not write:
        _refuse_all_but_reading(text)
    try:
        with session.execute(text, params) as result:
            columns = result.get_column_names()
            return [dict(zip(columns, map(_plain, row), strict=True)) for row in result]
    except QueryError as error:
        if re.search("read.only (database|transaction)", str(error)):
            raise QueryError(NEEDS_WRITE) from error
        raise


def _refuse_all_but_reading(text: str) -> None:
    for statement in QUOTED_OR_COMMENT.sub(" ", text).split(";"):
        if _READS.match(statement):
            continue
        if _CHANGES.match(statement):
            raise QueryError(NEEDS_WRITE)
        raise QueryError(f"A query cannot begin with {statement.split()[0]!r}. Try MATCH or RETURN.")


def _plain(value: Any) -> Any:
    """Nodes and edges as their properties and `_label`, in the form that Neo4j's take."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return {"nodes": _plain(value["_NODES"]), "relationships": _plain(value["_RELS"])}
    if "_LABEL" in value:
        known = {name: item for name, item in value.items() if item is not None and not name.startswith("_")}
        return {**known, "_label": value["_LABEL"]}
    return {name: _plain(item) for name, item in value.items()}
