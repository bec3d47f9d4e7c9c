"""Analysing saved documents again, each with the options that it was saved with."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa

from kanrengo import progress
from kanrengo.cypher.schema.documents import ANALYSIS, DOCUMENT
from kanrengo.cypher.store import Writer
from kanrengo.engine.settings import Settings
from kanrengo.loaders.inputs.documents import Document
from kanrengo.loaders.packs.saving import DocumentSpool, Gate, Verdict
from kanrengo.service.batches import analyse
from kanrengo.service.database import Database
from kanrengo.service.document_tables import analysis_tables
from kanrengo.service.stored_documents import TEXTS_A_QUERY, Row, digest_of, stored


class _Options(NamedTuple):
    """How a document was analysed."""

    lang: str
    method: str
    top: int
    settings: str
    is_paper: bool

    @classmethod
    def of(cls, row: Row) -> "_Options":
        top = 10 if row["top"] is None else row["top"]
        return cls(row["lang"], row["method"] or "default", top, row["settings"] or "{}", row["is_paper"])


class Refreshing(Gate):
    """A document that another writer has replaced or removed since it was read is left to that writer."""

    def __init__(self, database: Database, changes: Mapping[str, object]) -> None:
        self._db, self._changes = database, changes
        self._as_read: dict[str, int] = {}
        self._refreshed: set[str] = set()

    def run(self, rows: Sequence[Row], jobs: int | None) -> int:
        groups = defaultdict(list)
        for row in rows:
            groups[_Options.of(row)].append(row["key"])
        with DocumentSpool(self) as spool:
            with progress.task("Analysing", len(rows)) as advance:
                for options, keys in groups.items():
                    lang, method, top, saved, is_paper = options
                    settings = Settings().changed({**json.loads(saved), **self._changes})
                    texts = self._texts(keys, options)
                    for batch in analyse(
                        self._db, texts, lang=lang, method=method, top=top, settings=settings, jobs=jobs
                    ):
                        own = [document.identity for document in batch.documents]
                        tables = analysis_tables(batch, own, sentences=not is_paper)
                        spool.add(tables | {DOCUMENT: tables[DOCUMENT].select(["key", *ANALYSIS])})
                        advance(len(own))
            spool.write(self._db)
        return len(self._refreshed)

    def admit(self, writer: Writer, documents: pa.Table) -> Verdict:
        keys = documents["key"].to_pylist()
        is_paper = {
            row["key"]: row["is_paper"]
            for row in stored(writer, keys)
            if _state(row) == self._as_read[row["key"]]
        }
        self._refreshed.update(is_paper)
        return Verdict(
            left_out=[key for key in keys if key not in is_paper],
            topics_only=[key for key in is_paper if is_paper[key]],
        )

    def _texts(self, keys: Sequence[str], options: _Options) -> Iterator[Document]:
        for start in range(0, len(keys), TEXTS_A_QUERY):
            with self._db.reading() as reader:
                rows = list(stored(reader, keys[start : start + TEXTS_A_QUERY]))
            for row in rows:
                if row["text"] is not None and _Options.of(row) == options:
                    self._as_read[row["key"]] = _state(row)
                    yield Document(row["name"], row["text"], row["key"])


def _state(row: Row) -> int:
    return hash((_Options.of(row), row["knowledge"], row["text"] is None, digest_of(row)))
