"""`documents`: saving analyses, and listing, removing and refreshing the saved ones."""

from __future__ import annotations

import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kanrengo import progress
from kanrengo.cypher.schema.documents import DOCUMENT, PREFIX, document_key
from kanrengo.cypher.schema.knowledge import LANGUAGES
from kanrengo.cypher.store import Reader
from kanrengo.errors import NotFoundError, UsageError
from kanrengo.service.database import Service

if TYPE_CHECKING:
    from kanrengo.loaders.inputs.documents import Document
    from kanrengo.results import Analyses

TEXTS_A_QUERY = 2000
REMOVED_A_TRANSACTION = 200  # on Neo4j, where each may bring a thousand edges
CHOICES_SHOWN = 5


@dataclass(frozen=True)
class Saved:
    documents: int
    location: str


@dataclass(frozen=True)
class SavedDocument:
    name: str
    id: str
    lang: str
    kept: dict[str, str]
    has_text: bool
    stale: bool
    """Analysed with other knowledge than the database has now."""


@dataclass(frozen=True)
class Refreshed:
    refreshed: int
    current: int
    left: int
    """Stale, but saved without their text or in a language that has no knowledge now."""


class Documents(Service):
    def save(self, batches: Iterable[Analyses], *, sentences: bool = True) -> Saved:
        """Store analyses, replacing those of the same documents. Without `sentences`, only their topics."""
        from kanrengo.loaders.packs.saving import DocumentSpool
        from kanrengo.service.document_tables import analysis_tables

        seen: set[str] = set()
        with DocumentSpool() as spool:
            for batch in batches:
                places = []
                for place, document in enumerate(batch.documents):
                    if document.identity in seen:
                        logging.getLogger("kanrengo").warning(
                            "%s came twice, and is saved once.", document.name
                        )
                    else:
                        seen.add(document.identity)
                        places.append(place)
                is_whole = len(places) == len(batch.documents)
                spool.add(analysis_tables(batch, sentences=sentences, places=None if is_whole else places))
                spool.write_ahead(self._db)
            spool.write(self._db)
        return Saved(spool.documents, self._db.store.location)

    def list(self) -> Sequence[SavedDocument]:
        rows = self._rows()
        versions = self._versions(rows)
        documents = (
            SavedDocument(
                name=row["name"] or "",
                id=row["key"].removeprefix(PREFIX),
                lang=row["lang"],
                kept=dict(pair.partition("=")[::2] for pair in row["kept"] or ()),
                has_text=row["has_text"],
                stale=row["knowledge"] != versions.get(row["lang"]),
            )
            for row in rows
        )
        return sorted(documents, key=lambda document: (document.name, document.id))

    def remove(self, *documents: str | os.PathLike[str], all: bool = False) -> int:
        """By id, path or name. If one is missing, or a name is shared, nothing is removed."""
        from kanrengo.cypher.by_key import keys_of
        from kanrengo.loaders.packs.saving import delete_unused_labels, remove_documents

        if bool(documents) == all:
            raise UsageError(
                "Name the documents to remove, or give --all. `kanrengo documents list` shows them."
            )
        rows = self._rows()
        keys = [row["key"] for row in rows] if all else _chosen(rows, map(str, documents))
        step = REMOVED_A_TRANSACTION if self._db.store.dialect == "neo4j" else len(keys) or 1
        for start in range(0, len(keys), step):
            with self._db.writing(keeps_knowledge=True) as writer:
                remove_documents(writer, keys_of(keys[start : start + step]))
                if start + step >= len(keys):
                    delete_unused_labels(writer)
        return len(keys)

    def refresh(self, *, all: bool = False, jobs: int | None = 1) -> Refreshed:
        """Analyse the stale documents again, each as it was first. A paper keeps its sentences and tags."""
        from kanrengo.loaders.packs.saving import DocumentSpool
        from kanrengo.service.batches import analyse
        from kanrengo.service.document_tables import analysis_tables

        rows = self._rows()
        versions = self._versions(rows)
        stale = [row for row in rows if all or row["knowledge"] != versions.get(row["lang"])]
        groups = defaultdict(list)
        for row in stale:
            if row["has_text"] and row["lang"] in versions:
                top = 10 if row["top"] is None else row["top"]
                groups[row["lang"], row["method"] or "default", top, row["is_paper"]].append(row["key"])
        total = sum(map(len, groups.values()))
        with DocumentSpool(updating=True) as plain, DocumentSpool(updating=True, topics_only=True) as papers:
            with progress.task("Analysing", total) as advance, self._db.reading() as reader:
                for (lang, method, top, is_paper), keys in groups.items():
                    texts = _stored_texts(reader, keys)
                    for batch in analyse(self._db, texts, lang=lang, method=method, top=top, jobs=jobs):
                        tables = analysis_tables(batch, sentences=not is_paper)
                        tables[DOCUMENT] = tables[DOCUMENT].select(["key", "method", "top", "knowledge"])
                        (papers if is_paper else plain).add(tables)
                        advance(len(batch.documents))
            plain.write(self._db)
            papers.write(self._db)
        return Refreshed(total, len(rows) - len(stale), len(stale) - total)

    def _rows(self) -> Sequence[dict[str, Any]]:
        with self._db.reading() as reader:
            return reader.rows("store/documents", prefix=PREFIX)

    def _versions(self, rows: Iterable[dict[str, Any]]) -> dict[str, str]:
        """Of the knowledge that the documents' languages have now."""
        known = (self._db.knowledge(lang) for lang in {row["lang"] for row in rows} & set(LANGUAGES))
        return {each.lang: each.version for each in known if len(each.vocabulary.idf)}


def _stored_texts(reader: Reader, keys: Sequence[str]) -> Iterator[Document]:
    from kanrengo.loaders.inputs.documents import Document

    for start in range(0, len(keys), TEXTS_A_QUERY):
        for row in reader.rows("store/document-texts", keys=keys[start : start + TEXTS_A_QUERY]):
            yield Document(row["name"], row["text"], row["key"].removeprefix(PREFIX))


def _chosen(rows: Sequence[dict[str, Any]], asked: Iterable[str]) -> list[str]:
    keys, by_name = {row["key"] for row in rows}, defaultdict(list)
    for row in rows:
        by_name[row["name"]].append(row["key"])
    chosen: dict[str, None] = {}
    for name in asked:
        paths = [document_key(os.fspath(path)) for path in (Path(name).absolute(), os.path.realpath(name))]
        found = [document_key(name)] if document_key(name) in keys else by_name[name]
        if len(found) != 1:
            found = [key for key in paths if key in keys][:1] or found
        if not found:
            raise NotFoundError(
                f"No saved document has the name or id {name!r}. See `kanrengo documents list`."
            )
        if len(found) > 1:
            ids = ", ".join(key.removeprefix(PREFIX) for key in sorted(found)[:CHOICES_SHOWN])
            raise NotFoundError(f"{len(found)} documents are named {name!r}. Give the id of one: {ids}")
        chosen[found[0]] = None
    return list(chosen)
