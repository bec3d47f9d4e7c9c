"""Finding saved documents by what a user calls them, and reading or removing them by key."""

from __future__ import annotations

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from kanrengo.cypher.schema.documents import PREFIX, checked_collection, collection_name, document_key
from kanrengo.cypher.store import Reader
from kanrengo.errors import NotFoundError
from kanrengo.service.database import Database

Row = dict[str, Any]

TEXTS_A_QUERY = 2000
REMOVED_A_TRANSACTION = 200  # on Neo4j, where each may bring a thousand edges
CHOICES_SHOWN = 5


def listed(reader: Reader, collection: str | None = None) -> list[Row]:
    """A row about each document of one collection, or of all."""
    rows = reader.rows("store/documents", prefix=PREFIX)
    if collection is None:
        return rows
    wanted = checked_collection(collection)
    own = [row for row in rows if row["collection"] == wanted]
    if wanted and not own:
        held = ", ".join(sorted({collection_name(row["collection"]) for row in rows})) or "none yet"
        raise NotFoundError(f"There is no collection {collection!r}. The collections are: {held}.")
    return own


def stored(reader: Reader, keys: Sequence[str]) -> Iterator[Row]:
    """Those of some documents that are there, with their texts."""
    for start in range(0, len(keys), TEXTS_A_QUERY):
        yield from reader.rows("store/documents-by-key", keys=list(keys[start : start + TEXTS_A_QUERY]))


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def digest_of(row: Row) -> str | None:
    """The text itself decides where there is one, since Cypher may have changed it."""
    return row["digest"] if row["text"] is None else text_digest(row["text"])


class Finder:
    """A document is called by its id, its path or its name, and all rows of a table by the table's path."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._by: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in rows:
            self._by["key", _identity(row)].append(row)
            for column in ("id", "name", "file"):
                self._by[column, row[column]].append(row)
            self._by["file name", Path(row["file"] or "").name].append(row)

    def one(self, name: str) -> Row:
        """To look at, for which the end of its path will do."""
        found = self._documents(name)
        if not found and (rows := self._table(name)):
            raise NotFoundError(f"{name} is a table. Give the id of one of its rows: {_choices(rows)}")
        ending = f"/{name}".replace("\\", "/")
        return _only(
            name, found or [row for row in self._rows if row["key"].replace("\\", "/").endswith(ending)]
        )

    def all(self, name: str) -> list[Row]:
        found = self._documents(name)
        if not found and (rows := self._table(name)):
            _only(name, list({(row["file"], row["collection"]): row for row in rows}.values()), "file")
            return rows
        return [_only(name, found)]

    def _documents(self, name: str) -> list[Row]:
        file, comma, place = name.rpartition(", id ") if ", id " in name else name.rpartition(", row ")
        paths = [*_paths(name), *(path + comma + place for path in _paths(file) if comma)]
        exact = self._by["key", document_key(name).removeprefix(PREFIX)]
        called = {row["key"]: row for column in ("id", "name") for row in self._by[column, name]}
        if exact or len(called) == 1:
            # Rows of other collections may have found the same id by themselves.
            homes = {row["collection"] for row in exact}
            return exact + [row for row in called.values() if row["collection"] not in homes]
        return next((rows for path in paths if (rows := self._by["key", path])), list(called.values()))

    def _table(self, name: str) -> list[Row]:
        places = [*(("file", path) for path in _paths(name)), ("file name", name)] if name else []
        return next((rows for place in places if (rows := self._by[place])), [])


def removed_at_once(database: Database) -> int:
    return REMOVED_A_TRANSACTION if database.store.dialect == "neo4j" else 1 << 62


def remove_in_steps(database: Database, keys: Sequence[str], is_meant: Callable[[Row], bool]) -> int:
    """Each document is judged again as it goes, since another writer may have replaced it."""
    from kanrengo.cypher.by_key import keys_of
    from kanrengo.loaders.packs.saving import delete_unused_labels, remove_documents

    step, removed = removed_at_once(database), 0
    for start in range(0, len(keys), step):
        with database.writing(keeps_knowledge=True) as writer:
            meant = [row["key"] for row in stored(writer, keys[start : start + step]) if is_meant(row)]
            remove_documents(writer, keys_of(meant))
            if start + step >= len(keys):
                delete_unused_labels(writer)
        removed += len(meant)
    return removed


def _identity(row: Row) -> str:
    """What tells a document from the others of its collection."""
    return str(row["key"].removeprefix(document_key("", row["collection"])))


def _paths(name: str) -> list[str]:
    try:
        path = Path(name).expanduser()
        return [os.fspath(path.absolute()), os.path.realpath(path), name]
    except (OSError, ValueError, RuntimeError):  # a name that could be no path
        return []


def _only(name: str, found: list[Row], noun: str = "document") -> Row:
    if not found:
        raise NotFoundError(
            f"No saved document has the name, id or path {name!r}. See `kanrengo documents list`."
        )
    if len(collections := sorted({collection_name(row["collection"]) for row in found})) > 1:
        raise NotFoundError(
            f"{name!r} is in the collections {', '.join(collections)}. Choose one with --collection."
        )
    if len(found) > 1:
        choices = _choices(found, (lambda row: row["file"]) if noun == "file" else _identity)
        raise NotFoundError(f"{len(found)} {noun}s are called {name!r}. Give one of: {choices}")
    return found[0]


def _choices(rows: list[Row], called: Callable[[Row], str] = _identity) -> str:
    return " ".join(f'"{name}"' for name in sorted(map(called, rows))[:CHOICES_SHOWN])
