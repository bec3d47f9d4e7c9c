"""`documents`: saving analyses, and listing, removing and refreshing the saved ones."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kanrengo.cypher.schema.documents import PREFIX, checked_collection, collection_name
from kanrengo.cypher.schema.knowledge import LANGUAGES
from kanrengo.errors import InputError, UsageError
from kanrengo.service.database import Service
from kanrengo.service.stored_documents import Finder, Row, listed, remove_in_steps

if TYPE_CHECKING:
    from kanrengo.loaders.inputs.documents import WholeTable
    from kanrengo.results import Analyses
    from kanrengo.service.document_saving import Saved


@dataclass(frozen=True)
class SavedDocument:
    name: str
    id: str
    lang: str
    kept: dict[str, str]
    has_text: bool
    stale: bool
    """Analysed with other knowledge than the database has now."""
    collection: str
    file: str | None
    """The table that it is a row of."""


@dataclass(frozen=True)
class Refreshed:
    refreshed: int
    current: int
    left: int
    """Stale, but saved without their text or in a language that has no knowledge now."""


class Documents(Service):
    def add(
        self,
        paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        *,
        collection: str | None = None,
        replace: bool = False,
        sentences: bool = True,
        lang: str | None = None,
        method: str = "default",
        top: int = 10,
        min_score: float | None = None,
        jobs: int | None = 1,
        columns: Sequence[str] = (),
        id_column: str | None = None,
        keep: Sequence[str] = (),
        encoding: str | None = None,
        on_error: Callable[[InputError], None] | None = None,
    ) -> Saved:
        """Analyse and save files, folders and the rows of tables, as `analyze --save` does."""
        from kanrengo.loaders.inputs.documents import read_documents
        from kanrengo.service.batches import analyse

        tables: list[WholeTable] = []
        documents = read_documents(
            [paths] if isinstance(paths, str | os.PathLike) else paths,
            columns=columns,
            id_column=id_column,
            keep=keep,
            encoding=encoding,
            on_error=on_error,
            on_table=tables.append,
        )
        batches = analyse(
            self._db,
            documents,
            lang=lang,
            method=method,
            top=top,
            min_score=min_score,
            jobs=jobs,
            on_error=on_error,
        )
        return self.save(batches, sentences=sentences, collection=collection, replace=replace, tables=tables)

    def save(
        self,
        batches: Iterable[Analyses],
        *,
        sentences: bool = True,
        collection: str | None = None,
        replace: bool = False,
        tables: Sequence[WholeTable] = (),
    ) -> Saved:
        """Store analyses, replacing those of the same documents. Without `sentences`, only their topics.

        Another file's text under the same id is replaced only with `replace`. Of the `tables` that the
        batches hold whole, saved rows that they no longer have are removed.
        """
        from kanrengo.service.document_saving import Saving

        saving = Saving(self._db, checked_collection(collection), replace=replace)
        return saving.run(batches, tables, sentences=sentences)

    def list(self, *, collection: str | None = None) -> Sequence[SavedDocument]:
        rows = self._rows(collection)
        versions = self._versions(rows)
        documents = (
            SavedDocument(
                name=row["name"] or "",
                id=row["id"] or row["key"].removeprefix(PREFIX),
                lang=row["lang"],
                kept=dict(pair.partition("=")[::2] for pair in row["kept"] or ()),
                has_text=row["has_text"],
                stale=row["knowledge"] != versions.get(row["lang"]),
                collection=collection_name(row["collection"]),
                file=row["file"],
            )
            for row in rows
        )
        return sorted(documents, key=lambda each: (each.collection, each.name, each.id, each.file or ""))

    def remove(
        self, *documents: str | os.PathLike[str], all: bool = False, collection: str | None = None
    ) -> int:
        """By id, path or name; a table's path stands for its rows. If one is missing, nothing is removed."""
        if bool(documents) == all:
            raise UsageError(
                "Name the documents to remove, or give --all. `kanrengo documents list` shows them."
            )
        rows = self._rows(collection)
        if not all:
            finder = Finder(rows)
            rows = [row for name in documents for row in finder.all(str(name))]
        origins = {row["key"]: row["file"] for row in rows}
        return remove_in_steps(self._db, [*origins], lambda row: all or row["file"] == origins[row["key"]])

    def refresh(
        self,
        *,
        all: bool = False,
        collection: str | None = None,
        settings: Mapping[str, object] | None = None,
        jobs: int | None = 1,
    ) -> Refreshed:
        """Analyse the stale documents again, each as it was first. A paper keeps its sentences and tags.

        `settings`, and those that the knowledge base was opened with, outrank a document's own.
        """
        from kanrengo.service.document_refresh import Refreshing
        from kanrengo.service.document_tables import changed_settings

        rows = self._rows(collection)
        versions = self._versions(rows)
        stale = [row for row in rows if all or row["knowledge"] != versions.get(row["lang"])]
        possible = [row for row in stale if row["has_text"] and row["lang"] in versions]
        changes = {**changed_settings(self._db.settings), **(settings or {})}
        refreshed = Refreshing(self._db, changes).run(possible, jobs)
        return Refreshed(refreshed, len(rows) - len(stale), len(stale) - len(possible))

    def _rows(self, collection: str | None) -> Sequence[Row]:
        with self._db.reading() as reader:
            return listed(reader, collection)

    def _versions(self, rows: Iterable[Row]) -> dict[str, str]:
        """Of the knowledge that the documents' languages have now."""
        known = (self._db.knowledge(lang) for lang in {row["lang"] for row in rows} & set(LANGUAGES))
        return {each.lang: each.version for each in known if len(each.vocabulary.idf)}
