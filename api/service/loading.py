"""`load` and `export`."""

from __future__ import annotations

import dataclasses
import os
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kanrengo.cypher.catalog import query_for
from kanrengo.cypher.schema.documents import DOCUMENT, PREFIX
from kanrengo.cypher.schema.knowledge import LANGUAGES, RELATED, SENSE, TERM, term_key
from kanrengo.cypher.store import Reader, Writer
from kanrengo.engine.text.language import checked_language
from kanrengo.errors import DatabaseError, InputError, UsageError
from kanrengo.loaders.packs.manifest import Manifest
from kanrengo.loaders.packs.starters import starter_path
from kanrengo.service.database import Database, Service

if TYPE_CHECKING:
    from kanrengo.loaders.packs.pack import Pack

STARTER = "starter"
ROWS_A_TRANSACTION = 10_000  # a larger load is done in batches on Neo4j


@dataclass(frozen=True)
class Moved:
    """What a pack held, and where it went."""

    location: str
    languages: list[str]
    terms: int
    related: int
    senses: int
    documents: int
    notes: list[str] = field(default_factory=list)
    """What a load could not keep, or left for the user to do."""


class Loading(Service):
    def load(
        self,
        pack: str | os.PathLike[str],
        *,
        lang: str | None = None,
        replace: bool = False,
        add: bool = False,
        encoding: str | None = None,
    ) -> Moved:
        """Load a pack's folder, or "starter". A hand-written pack needs `lang`."""
        if replace and add:
            raise UsageError("Choose one of --replace and --add.")
        lang = lang and checked_language(lang)
        if pack == STARTER:
            packs = [open_pack(starter_path(each), None) for each in ([lang] if lang else LANGUAGES)]
            load = Load(self._db, STARTER, lang, replace, add, packs)
        else:
            path = os.fspath(pack)
            path = path if "://" in path else os.fspath(Path(path).expanduser().absolute())
            load = Load(self._db, path, lang, replace, add)
            load.read(encoding)
        moved = load.run()
        if pack == STARTER and lang != "ja":
            from kanrengo.service.tag_store import load_starter

            if load_starter(self._db, restore=replace):
                moved.notes.append(
                    "What was missing of the starter's term data and counts is back. For stored papers, "
                    "run `kanrengo papers retag`, and `kanrengo tags train` if you had trained."
                )
        return moved

    def export(self, pack: str | os.PathLike[str]) -> Moved:
        """Write everything that we store, in every language, to a new or empty folder."""
        from kanrengo.loaders.packs.exporting import write_graph
        from kanrengo.loaders.packs.reader import PackReader
        from kanrengo.loaders.packs.writer import PackWriter

        destination, store = PackWriter(pack), self._db.store
        self._db.ensure_some_starter()
        with destination, self._db.reading() as reader:
            before = store.token()
            write_graph(reader, destination)
            # An embedded reader keeps its view, but Neo4j shows each commit as it comes.
            if store.dialect == "neo4j" and store.token() != before:
                raise DatabaseError(f"{store.location} changed during the export. Run it again.")
            if destination.is_empty:
                raise DatabaseError(f"{store.location} holds nothing to export.")
        return _moved(os.fspath(pack), [PackReader(pack).manifest])


@dataclass
class Load:
    """One `load` of some packs, with its options."""

    database: Database
    name: str
    lang: str | None
    replace: bool
    add: bool
    packs: list[Pack] = field(default_factory=list)
    read_addition: Callable[[Reader], Pack] | None = None
    """A hand-written pack for `--add`, which is checked against the database."""

    def read(self, encoding: str | None) -> None:
        from kanrengo.loaders.packs.handwritten import read_handwritten, table_files
        from kanrengo.loaders.packs.reader import has_manifest

        if has_manifest(self.name):
            self.packs = [open_pack(self.name, self.lang)]
            for lang in self.packs[0].manifest.languages if self.add else ():
                self.database.ensure_starter(lang)
            return
        table_files(self.name)
        if not self.lang:
            raise UsageError(
                f"{self.name} is a hand-written pack, so give its language: --lang ja or --lang en."
            )
        if not self.add:
            self.packs = [read_handwritten(self.name, self.lang, encoding)]
            return
        self.database.ensure_starter(self.lang)
        self.read_addition = partial(read_handwritten, self.name, self.lang, encoding)
        with suppress(DatabaseError), self.database.reading() as reader:
            self.packs = [self.read_addition(reader)]

    def run(self) -> Moved:
        notes = self._in_one_transaction() if self._is_small() else None
        if notes is None:
            with self.database.writing(large=self._command()) as writer:
                notes = self.write(writer)
        moved = _moved(self.database.store.location, [pack.manifest for pack in self.packs])
        return dataclasses.replace(moved, notes=notes)

    def write(self, writer: Writer) -> list[str]:
        from kanrengo.loaders.packs.loading import first_clash, load_pack
        from kanrengo.loaders.packs.merging import Mode

        if self.read_addition:  # what it was first checked against may have changed
            self.packs = [self.read_addition(writer)]
        is_again = self._command() in writer.unfinished
        for pack in () if self.replace or self.add or is_again else self.packs:
            if clash := first_clash(writer, pack):
                raise DatabaseError(
                    f"{self.database.store.location} already has {clash}. "
                    "Use --replace to swap it, or --add to add to it."
                )
        had_documents = (
            self.replace and writer.rows(query_for("store/count", DOCUMENT), prefix=PREFIX)[0]["count"]
        )
        mode = Mode.CORRECT if self.read_addition else Mode.FILL if self.add else Mode.REPLACE
        notes = [note for pack in self.packs for note in load_pack(writer, pack, mode, name=self.name)]
        if mode is Mode.REPLACE:
            endings = tuple(f" --lang {lang}" for lang in self._languages())
            writer.unfinished[:] = [command for command in writer.unfinished if not command.endswith(endings)]
        if had_documents:
            notes.append(
                "Saved documents keep their topics. `kanrengo documents refresh` redoes the stale ones."
            )
        return notes

    def _languages(self) -> list[str]:
        return [lang for pack in self.packs for lang in pack.manifest.languages]

    def _command(self) -> str:
        """The command that completes this load. So does any `--replace` of the language at its end."""
        words = ["kanrengo", "load", self.name, "--add" if self.add else "--replace"]
        tables = {name for pack in self.packs for name in pack.manifest.tables}
        is_knowledge_only = all(name.startswith((TERM.table, SENSE.table)) for name in tables)
        implied = self._languages() if is_knowledge_only else []
        langs = [self.lang] if self.lang else implied
        return shlex.join([*words, "--lang", *langs] if len(langs) == 1 else words)

    def _in_one_transaction(self) -> list[str] | None:
        from kanrengo.cypher.server_connection import TransactionTooLargeError

        with suppress(TransactionTooLargeError), self.database.writing() as writer:
            return self.write(writer)
        return None

    def _is_small(self) -> bool:
        """Whether this is a load on Neo4j that one transaction should hold."""
        rows = sum(pack.manifest.rows for pack in self.packs)
        if rows > ROWS_A_TRANSACTION or self.database.store.dialect != "neo4j":
            return False
        try:
            with self.database.reading() as reader:
                held = (_size(reader, lang) for lang in self._languages() if not self.add)
                return rows + sum(held) <= ROWS_A_TRANSACTION
        except DatabaseError:  # an unfinished load, which only a large one may complete
            return False


def open_pack(path: str | Path, lang: str | None) -> Pack:
    from kanrengo.loaders.packs.pack import OneLanguage
    from kanrengo.loaders.packs.reader import PackReader

    pack = PackReader(path)
    languages = pack.manifest.languages
    if lang and languages and lang not in languages:
        raise InputError(f"{path} holds {' and '.join(languages)}, not {lang}. Leave out --lang.")
    pack.validate()
    return OneLanguage(pack, lang) if lang and len(languages) > 1 else pack


def _size(reader: Reader, lang: str) -> int:
    queries = query_for("store/count", TERM), query_for("store/count-edges", RELATED)
    return sum(reader.rows(query, prefix=term_key(lang, ""))[0]["count"] for query in queries)


def _moved(location: str, manifests: Sequence[Manifest]) -> Moved:
    terms, related, senses, documents = [
        sum(manifest.tables.get(table, {}).get("rows", 0) for manifest in manifests)
        for table in (TERM.table, RELATED.table, SENSE.table, DOCUMENT.table)
    ]
    languages = [lang for manifest in manifests for lang in manifest.languages]
    return Moved(location, languages, terms, related, senses, documents)
