"""One database as the services see it: its store, its settings and its cached knowledge."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from kanrengo.cypher.connect import connect
from kanrengo.cypher.store import Reader, Store, Writer
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.language import LANGUAGES
from kanrengo.errors import NotFoundError
from kanrengo.home import home

if TYPE_CHECKING:
    from kanrengo.engine.knowledge import Knowledge
    from kanrengo.loaders.knowledge.cache import KnowledgeCache, View

_CONNECTED = ("store", "_cache")
_databases: weakref.WeakSet[Database] = weakref.WeakSet()


class Database:
    """A copy, in a forked child or from a pickle, connects for itself when it is first used."""

    def __init__(self, location: str | None, settings: Settings) -> None:
        self.is_default = location is None
        self.settings = settings
        self._location = location or str(home() / "default.lbug")
        if self.store.dialect == "ladybug":  # a copy may have another current folder
            self._location = self.store.location

    @cached_property
    def store(self) -> Store:
        _databases.add(self)
        return _store_at(self._location)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name not in _CONNECTED}

    def reading(self) -> AbstractContextManager[Reader]:
        return self.store.reading()

    @contextmanager
    def writing(self, *, large: str | None = None, keeps_knowledge: bool = False) -> Iterator[Writer]:
        """One change. With `keeps_knowledge`, it leaves terms with an idf alone, so their caches stay."""
        with self.store.writing(large=large) as writer:
            yield writer
        if keeps_knowledge and writer.change:
            self._cache.carry(*writer.change)
        if self.store.dialect == "ladybug":
            self._cache.drop_stale()

    def view(self, lang: str) -> View:
        """A language's knowledge as it is now. The default database gets its starter first."""
        return self._cache.view(lang)

    def knowledge(self, lang: str) -> Knowledge:
        return self.view(lang).whole()

    def lacks_knowledge(self, lang: str) -> NotFoundError:
        return NotFoundError(
            f"{self.store.location} has no knowledge in the language {lang!r}. "
            f"Add it with `kanrengo load starter --lang {lang}` and the same --db, or name another --lang."
        )

    @cached_property
    def _cache(self) -> KnowledgeCache:
        from kanrengo.loaders.knowledge.cache import KnowledgeCache
        from kanrengo.loaders.packs.starters import starter_path

        # A package with other starters must not be answered from the cache before it could load them.
        manifests = [starter_path(lang) / "manifest.json" for lang in LANGUAGES if self.is_default]
        edition = "".join(f" {manifest.stat().st_mtime_ns}" for manifest in manifests)
        return KnowledgeCache(self.store, self.ensure_starter, edition)

    def ensure_starter(self, lang: str) -> None:
        """Give the default database a language's starter, or a newer one in the place of its own."""
        if self.is_default:
            from kanrengo.service.starter import ensure_starter

            ensure_starter(self, lang)

    def ensure_some_starter(self) -> None:
        """For commands that name no language: a default database with nothing in it gets both starters."""
        if self.is_default and not self.languages_held():
            for lang in LANGUAGES:
                self.ensure_starter(lang)

    def languages_held(self) -> list[str]:
        from kanrengo.loaders.packs.origin import has_knowledge, read_origin

        with self.reading() as reader:
            return [lang for lang in LANGUAGES if read_origin(reader, lang) or has_knowledge(reader, lang)]


def _disconnect_all() -> None:
    """Without closing anything: the connections and locks are the parent's."""
    for database in _databases:
        for name in _CONNECTED:
            vars(database).pop(name, None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disconnect_all)


def _store_at(location: str) -> Store:
    if location == "neo4j" or "://" in location:
        from kanrengo.service.server import is_local, local_store

        if location == "neo4j" or is_local(location):
            return local_store()
    return connect(location)


class Service:
    """The base of each subject's methods."""

    def __init__(self, database: Database) -> None:
        self._db = database
