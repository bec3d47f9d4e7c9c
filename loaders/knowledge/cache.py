"""Knowledge in memory and on disk, valid for one change token of one database."""

import hashlib
import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from kanrengo import __version__, progress
from kanrengo.cypher.store import Reader, Store
from kanrengo.engine.kernels import Ints
from kanrengo.engine.knowledge import Knowledge, Vocabulary
from kanrengo.engine.topics.profiles import profiles_of
from kanrengo.files.access import make_private_folder
from kanrengo.files.checksums import is_still_intact
from kanrengo.home import home
from kanrengo.loaders.knowledge import array_file
from kanrengo.loaders.knowledge.stored import AllEdges, Terms
from kanrengo.loaders.knowledge.subgraph import Subgraph

T = TypeVar("T", bound=tuple[Any, ...])

LARGE = 400_000  # terms; a smaller graph is read whole in a few seconds
SUBGRAPHS = 20  # fetched for one token, after which one scan is the cheaper way
UNUSED_DAYS = 30
_OUR_FOLDER = re.compile("[0-9a-f]{16}")
_OUR_FILE = re.compile(r"(ja|en)-(?P<stamp>[0-9a-f]{16})\.(terms|alledges)(?P<receipt>\.checked)?")


class KnowledgeCache:
    """One for each open database.

    `prepare` is called before a language is read. If it may write, `edition` names what it would write.
    """

    def __init__(self, store: Store, prepare: Callable[[str], None], edition: str) -> None:
        self._store, self._prepare, self._edition = store, prepare, edition
        self._folder = home() / "cache" / _digest(store.location)
        self._views: dict[str, View] = {}
        self._lock = threading.Lock()

    def view(self, lang: str) -> "View":
        """The language's knowledge as the database has it now."""
        token = self._token()
        with self._lock:
            view = self._views.get(lang)
            if view is None or view.token != token or view.was_overwritten():
                view = self._views[lang] = self._open(lang, token)
            return view

    def carry(self, before: str, after: str) -> None:
        """Keep what is cached through a write that left the knowledge alone."""
        before, after = before + self._edition, after + self._edition
        for path, name in _our_files(self._folder):
            if name["stamp"] == _stamp(before) and not name["receipt"]:
                carried = path.with_name(path.name.replace(_stamp(before), _stamp(after)))
                with suppress(OSError):
                    try:
                        path.replace(carried)
                    except PermissionError:  # Windows renames no mapped file
                        carried.hardlink_to(path)

    def drop_stale(self) -> None:
        """After a write, since the cache may hold words that it removed."""
        self._views.clear()  # Windows removes no mapped file
        _remove_files(self._folder, keeping=_stamp(self._token()))

    def _open(self, lang: str, token: str) -> "View":
        view = View(self._store, self._folder, lang, token)
        if not view.is_on_disk():
            self._prepare(lang)
            view = View(self._store, self._folder, lang, self._token() if self._edition else token)
        return view

    def _token(self) -> str:
        return self._store.token() + self._edition


class View:
    """A language's knowledge at one token. A large graph's edges are fetched only as needed."""

    def __init__(self, store: Store, folder: Path, lang: str, token: str) -> None:
        self._store, self._folder, self.lang, self.token = store, folder, lang, token
        self._subgraphs = 0
        self._mapped: dict[str, tuple[int, ...]] = {}
        self._terms = self._load(Terms)
        edges = self._load(AllEdges) if self._terms else None
        self._whole = self._knowledge(edges) if edges else None

    def is_on_disk(self) -> bool:
        return self._terms is not None

    def was_overwritten(self) -> bool:
        """Whether something has written into a file since it was mapped. One that is gone stays mapped."""
        return any(_state(path) not in (state, ()) for path, state in self._mapped.items())

    @property
    def vocabulary(self) -> Vocabulary:
        if self._terms is None:
            with progress.task(f"Reading the knowledge ({self.lang})"), self._store.reading() as reader:
                from kanrengo.loaders.knowledge.fetch import fetch_terms

                self._terms = self._save(fetch_terms(reader, self.lang))
                if len(self._terms.vocabulary.idf) <= LARGE:
                    self._scan(reader, self._terms)
        return self._terms.vocabulary

    def whole(self) -> Knowledge:
        self.vocabulary  # noqa: B018 - reading a small graph's terms reads its edges too
        if self._whole is None:
            assert self._terms is not None
            with progress.task(f"Reading the related words ({self.lang})"), self._store.reading() as reader:
                return self._scan(reader, self._terms)
        return self._whole

    def subgraph(self, named: Callable[[], Ints]) -> Subgraph | None:
        """For a few documents, whose terms `named` gives. None where `whole` is the cheaper way."""
        is_small = len(self.vocabulary.idf) <= LARGE
        if is_small or self._whole is not None or self._subgraphs >= SUBGRAPHS:
            return None
        assert self._terms is not None
        self._subgraphs += 1
        return Subgraph(self._store, self.lang, self._terms, named())

    def around(self, named: Callable[[], Ints]) -> Knowledge:
        """At least the edges of some terms and of their related words."""
        subgraph = self.subgraph(named)
        return subgraph.widened() if subgraph else self.whole()

    def _scan(self, reader: Reader, terms: Terms) -> Knowledge:
        from kanrengo.loaders.knowledge.fetch import fetch_edges

        edges, digest = fetch_edges(reader, self.lang, terms), hashlib.sha256()
        for array in array_file.flattened((terms.vocabulary, edges)):
            digest.update(np.ascontiguousarray(array).data)
        profiles = profiles_of(
            terms.vocabulary, edges, np.arange(len(terms.vocabulary.probability), dtype=np.int32)
        )
        version = np.array(list(digest.digest()[:8]), np.uint8)
        self._whole = self._knowledge(self._save(AllEdges(edges, profiles, version)))
        return self._whole

    def _knowledge(self, edges: AllEdges) -> Knowledge:
        assert self._terms is not None
        return Knowledge(
            self.lang, self._terms.vocabulary, edges.edges, edges.profiles, edges.version.tobytes().hex()
        )

    def _path(self, shape: type) -> Path:
        return self._folder / f"{self.lang}-{_stamp(self.token)}.{shape.__name__.lower()}"

    def _load(self, shape: type[T]) -> T | None:
        path = self._path(shape)
        with suppress(OSError, ValueError):
            if is_still_intact(path):
                self._mapped[str(path)] = _state(str(path))
                return array_file.load(path, shape)
            path.unlink(missing_ok=True)
        return None

    def _save(self, value: T) -> T:
        """Gives the value as mapped from its file. Where nothing can be written, it stays in memory."""
        path = self._path(type(value))
        with suppress(OSError):
            make_private_folder(self._folder)
            _remove_files(self._folder, keeping=_stamp(self.token))
            array_file.save(path, value)
            _remove_unused(self._folder.parent)
        return self._load(type(value)) or value


def _our_files(folder: Path) -> list[tuple[Path, re.Match[str]]]:
    with suppress(OSError):
        return [(path, name) for path in folder.iterdir() if (name := _OUR_FILE.fullmatch(path.name))]
    return []


def _remove_files(folder: Path, keeping: str | None = None) -> None:
    for path, name in _our_files(folder):
        if name["stamp"] != keeping:
            with suppress(OSError):  # on Windows, it goes once nobody maps it
                path.unlink()


def _remove_unused(caches: Path) -> None:
    """The caches of other databases. Anything else here is the user's."""
    for folder in caches.iterdir():
        with suppress(OSError):
            is_old = time.time() - folder.stat().st_mtime > UNUSED_DAYS * 86400
            if is_old and _OUR_FOLDER.fullmatch(folder.name) and _our_files(folder):
                _remove_files(folder)
                folder.rmdir()


def _state(path: str) -> tuple[int, ...]:
    try:
        found = os.stat(path)  # noqa: PTH116 - runs on every call
    except OSError:
        return ()
    return found.st_size, found.st_mtime_ns


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _stamp(token: str) -> str:
    return _digest(f"{token} {__version__} {array_file.layout(Terms)} {array_file.layout(AllEdges)}")
