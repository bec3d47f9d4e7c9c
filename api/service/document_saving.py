"""What a save may replace: never a paper, and unasked no text that came from elsewhere."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from kanrengo.cypher.by_key import keys_of
from kanrengo.cypher.schema.documents import PREFIX, document_key
from kanrengo.cypher.store import Reader, Writer
from kanrengo.errors import InputError
from kanrengo.loaders.inputs.documents import FROM_STDIN, WholeTable
from kanrengo.loaders.packs.saving import DocumentSpool, Gate, Verdict, remove_documents
from kanrengo.results import Analyses, Source
from kanrengo.service.database import Database
from kanrengo.service.document_tables import analysis_tables, file_of, sheet_of
from kanrengo.service.stored_documents import digest_of, remove_in_steps, removed_at_once, stored, text_digest

_ROW_OF_FORMAT_1 = re.compile(rf"{PREFIX}(.*?)(?:, sheet .*)?, row \d+")


@dataclass(frozen=True)
class Saved:
    documents: int
    location: str
    new: int
    replaced: int
    removed: int
    """Rows that their file no longer has."""


class _RefusedError(InputError):
    pass


class Saving(Gate):
    """One save. What is stored is judged while the other writers wait."""

    def __init__(self, database: Database, collection: str | None, *, replace: bool) -> None:
        self._db, self._collection, self._replace = database, collection, replace
        self._keys: set[str] = set()
        self._rows: Counter[str | None] = Counter()
        self._sheets: set[tuple[str | None, str | None]] = set()
        self._whole_files: set[str] = set()
        self._replaced: set[str] = set()
        self._papers_kept: dict[str, str] = {}
        self._stale: list[str] = []

    def run(self, batches: Iterable[Analyses], tables: Sequence[WholeTable], *, sentences: bool) -> Saved:
        """`tables` may grow while the batches are made."""
        try:
            with DocumentSpool(self) as spool:
                for batch in batches:
                    keys = self._keys_of(batch.documents)
                    spool.add(analysis_tables(batch, keys, self._collection, sentences=sentences))
                    spool.write_ahead(self._db)
                # A row that could not be read or analysed is not one that was deleted.
                self._whole_files = {table.file for table in tables if self._rows[table.file] >= table.rows}
                if self._keys:
                    spool.write(self._db)
        except _RefusedError as error:
            outcome = "Some earlier rows were saved." if spool.has_written else "Nothing was saved."
            raise InputError(f"{error} {outcome}") from None
        removed = self._remove_the_rest()
        for name in self._papers_kept.values():
            logging.getLogger("kanrengo").warning(
                "%s is a stored paper with another text, and stays as it is. "
                "`kanrengo papers add` reads it again, and --collection saves it beside the paper.",
                name,
            )
        saved, replaced = len(self._keys) - len(self._papers_kept), len(self._replaced)
        return Saved(saved, self._db.store.location, saved - replaced, replaced, removed)

    def admit(self, writer: Writer, documents: pa.Table) -> Verdict:
        keys = documents["key"].to_pylist()
        places = {key: place for place, key in enumerate(keys)}
        files, ids, digests = (documents[name].to_pylist() for name in ("file", "id", "digest"))
        verdict, clashes = Verdict(), []
        for old in stored(writer, keys):
            key, place = old["key"], places[old["key"]]
            is_same_text = digest_of(old) == digests[place]
            if old["is_paper"] and not is_same_text:
                verdict.left_out.append(key)
                self._papers_kept[key] = old["name"]
                continue
            if old["is_paper"]:
                verdict.topics_only.append(key)
            elif not (self._replace or is_same_text or self._is_from(old, files[place])):
                clashes.append((place, ", sheet ".join(filter(None, (old["file"], old["sheet"])))))
            self._replaced.add(key)
        if clashes:
            place, other = min(clashes)
            raise _RefusedError(_refusal(ids[place], files[place], other, len(clashes)))
        return verdict

    def conclude(self, writer: Writer) -> bool:
        self._stale = self._stale_rows(writer)
        remove_documents(writer, keys_of(self._stale[: removed_at_once(self._db)]))
        return bool(self._stale)

    def _keys_of(self, documents: Sequence[Source]) -> list[str | None]:
        """None for a document that came before."""
        keys: list[str | None] = []
        earlier = self._earlier_keys(documents)
        for place, document in enumerate(documents):
            key = earlier.get(place) or document_key(document.identity, self._collection)
            if key in self._keys:
                logging.getLogger("kanrengo").warning("%s came twice, and is saved once.", document.name)
            else:
                self._rows[file_of(document)] += 1
                self._sheets.add((file_of(document), sheet_of(document)))
            keys.append(None if key in self._keys else key)
            self._keys.add(key)
        return keys

    def _earlier_keys(self, documents: Sequence[Source]) -> dict[int, str]:
        """A row that was saved under its bare id, as all were in format 1, keeps that node and its edges."""
        places = {
            document_key(document.id, self._collection): place
            for place, document in enumerate(documents)
            if document.id and document.id != document.identity
        }
        found: dict[int, str] = {}
        if places:
            with self._db.reading() as reader:
                for old in stored(reader, [key for key in places if key not in self._keys]):
                    document = documents[places[old["key"]]]
                    is_twin = old["digest"] is None and digest_of(old) == text_digest(document.text)
                    if is_twin or old["file"] == file_of(document) != FROM_STDIN:
                        found[places[old["key"]]] = old["key"]
        return found

    def _is_from(self, old: dict[str, Any], file: str | None) -> bool:
        is_in_file = old["collection"] == self._collection and _file(old) == file != FROM_STDIN
        return is_in_file and self._reads_sheet_of(old)

    def _reads_sheet_of(self, old: dict[str, Any]) -> bool:
        """A sheet without the columns that were asked for is another table."""
        return old["sheet"] is None or (old["file"], old["sheet"]) in self._sheets

    def _stale_rows(self, reader: Reader) -> list[str]:
        if not self._whole_files:
            return []
        asked = {"collection": self._collection or "", "files": sorted(self._whole_files)}
        rows = reader.rows("store/rows-of-files", prefix=PREFIX, **asked)
        return [row["key"] for row in rows if self._is_stale(row)]

    def _is_stale(self, row: dict[str, Any]) -> bool:
        return row["key"] not in self._keys and _file(row) in self._whole_files and self._reads_sheet_of(row)

    def _remove_the_rest(self) -> int:
        """Of the stale rows, which are all of them if the files have no rows left."""
        rest = self._stale[removed_at_once(self._db) :]
        done = len(self._stale) - len(rest)
        if not self._keys:
            with self._db.reading() as reader:
                rest = self._stale_rows(reader)
        return done + remove_in_steps(self._db, rest, self._is_stale)


def _file(row: dict[str, Any]) -> str | None:
    found = None if row["digest"] else _ROW_OF_FORMAT_1.fullmatch(row["key"])
    return row["file"] or (found[1] if found else None)


def _refusal(own_id: str, file: str | None, other: str, clashes: int) -> str:
    more = f", and so would {clashes - 1:,} more" if clashes > 1 else ""
    return (
        f"The id {own_id[:60]!r}{f' of {file}' if file else ''} would replace another text, "
        f"saved {f'from {other}' if other else 'earlier'}{more}. "
        "Give --replace to replace, or --collection NAME to keep both."
    )
