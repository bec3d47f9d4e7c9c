"""The embedded database: one Ladybug file that is never changed in place.

A writer works on a copy and renames it. So a kill or a full disk leaves the old file whole, readers need no
lock, and the file's identity is the change token. A change that deletes text also compacts the copy.
"""

from __future__ import annotations

import logging
import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kanrengo.cypher.store import Dialect, Reader, Writer
from kanrengo.errors import DatabaseError, QueryError
from kanrengo.files import replacing

if TYPE_CHECKING:
    from kanrengo.cypher.embedded_session import Session

QUIET_SECONDS = 2
SECONDS_TO_WAIT = 600
LOG_SUFFIXES = (".wal", ".wal.checkpoint", ".shadow")
"""What Ladybug leaves beside a file that another program was killed in, or still has open."""


class EmbeddedStore:
    dialect: Dialect = "ladybug"

    def __init__(self, path: Path | str) -> None:
        self._path = Path(path).expanduser().resolve()
        self.location = str(self._path)
        self._kept: tuple[str, Session] | None = None
        self._opening = threading.RLock()

    def token(self) -> str:
        if (stamp := _stamp(self.location)) == "none":
            replacing.complete_replacing(self._path)
            stamp = _stamp(self.location)
        return f"{stamp}+{_stamp(self.location + '.wal')}"

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        session = self._current()
        yield session if session.is_ours else _empty()

    @contextmanager
    def writing(self, *, large: str | None = None) -> Iterator[Writer]:
        with self._changing() as session:
            yield session

    def cypher(self, text: str, params: dict[str, Any], *, write: bool) -> list[dict[str, Any]]:
        from kanrengo.cypher.embedded_cypher import run_user_query

        if not write:
            return run_user_query(self._current(), text, params, write=False)
        with self._changing() as session:
            return run_user_query(session, text, params, write=True)

    def close(self) -> None:
        # A session closes with its last user, which may be a call on another thread.
        self._kept = None

    def _current(self) -> Session:
        with self._opening:
            while self._kept is None or self._kept[0] != self.token():
                self._kept = None
                self._reopen()
            return self._kept[1]

    def _reopen(self) -> None:
        from kanrengo.cypher.embedded_session import Session, UpgradedCopy

        if _logs(self._path):
            with self._locked():
                self._recover()
        token = self.token()
        try:
            session = Session(self._path, read_only=True) if self._exists() else _empty()
            is_outdated = session.is_ours and bool(session.missing_schema())
        except DatabaseError:
            if token == self.token():
                raise
            return
        if is_outdated:
            session.close()
            # A reader does not wait, since the writer may be the very call that it serves.
            with suppress(DatabaseError), self._locked(waits=False), self._drafting():
                pass
            if token != self.token():
                return
            session = UpgradedCopy(self._path)
        self._kept = token, session

    @contextmanager
    def _changing(self) -> Iterator[Session]:
        with self._locked(), self._drafting() as session:
            yield session

    @contextmanager
    def _drafting(self) -> Iterator[Session]:
        from kanrengo.cypher import embedded_compacting as compacting
        from kanrengo.cypher.embedded_session import Session
        from kanrengo.files.scratch import scratch_folder

        with ExitStack() as cleanup:
            self._recover()
            before = self.token()
            with self._explained():
                draft = cleanup.enter_context(scratch_folder(self._path)) / "draft"
                if self._exists():
                    self._copy_to(draft)
            session = Session(draft, shown_as=self._path)
            cleanup.callback(session.close)
            is_upgrade = session.create_schema()  # the first release left deleted text in its files
            texts = compacting.texts_of(session)
            yield session
            session.checkpoint()
            is_numbered_alike = True
            if is_upgrade or compacting.is_due(session, texts):
                try:
                    is_numbered_alike = compacting.compact(session, draft.with_name("compacted"))
                    draft = draft.with_name("compacted")
                except QueryError as error:
                    logging.getLogger("kanrengo").warning(
                        "What was deleted may remain in the bytes of %s. %s", self._path, error
                    )
            session.close()
            self._replace_with(draft, before)
            # What is cached refers to nodes by number.
            session.change = (before, self.token()) if is_numbered_alike else None

    def _exists(self) -> bool:
        if self._path.is_dir():
            raise DatabaseError(
                f"{self._path} is a folder, and a database is one file: try --db {self._path / 'kb.lbug'}"
            )
        return self._path.exists() and self._path.stat().st_size > 0

    def _copy_to(self, draft: Path) -> None:
        if not os.access(self._path, os.W_OK):
            raise DatabaseError(f"{self._path} is read-only.")
        if _is_open_for_writing(self._path):
            raise DatabaseError(f"Another program has {self._path} open for writing. Close it first.")
        shutil.copyfile(self._path, draft)

    def _replace_with(self, draft: Path, token: str) -> None:
        from kanrengo.files.access import PRIVATE_FILE, copy_access

        if token != self.token():
            raise DatabaseError(f"Another program changed {self._path} meanwhile. Run this again.")
        self._kept = None
        with suppress(OSError):  # some file systems have no modes
            draft.chmod(PRIVATE_FILE)
        if self._path.exists():
            # Inode numbers come back, and some file systems keep whole seconds only.
            old, new = self._path.stat(), draft.stat()
            if new.st_mtime_ns <= old.st_mtime_ns:
                os.utime(draft, ns=(new.st_atime_ns, old.st_mtime_ns + 2 * 10**9))
            copy_access(self._path, draft)
        with self._explained():
            replacing.replace(self._path, draft)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            fix = (
                "Check that its folder is writable, and that no other program holds the file."
                if isinstance(error, PermissionError)
                else "A change needs room for a copy of the database."
            )
            raise DatabaseError(
                f"Cannot change {self._path}, which is as it was: {error.strerror}. {fix}"
            ) from error

    def _recover(self) -> None:
        """Fold in the log of a program that wrote to the file itself."""
        from kanrengo.cypher.embedded_session import Session

        if self._exists() and _logs(self._path):
            session = Session(self._path)
            session.checkpoint()
            session.close()

    @contextmanager
    def _locked(self, *, waits: bool = True) -> Iterator[None]:
        from filelock import FileLock, Timeout

        from kanrengo.files.access import PRIVATE_FILE, copy_access, make_private_folder

        path = self._path.with_name(f".{self._path.name}.kanrengo-lock")
        lock = FileLock(path)
        try:
            make_private_folder(self._path.parent)
            try:
                lock.acquire(timeout=QUIET_SECONDS if waits else 0)
            except Timeout:
                if not waits:
                    raise
                logging.getLogger("kanrengo").warning("Waiting for another writer of %s ...", self._path)
                lock.acquire(timeout=SECONDS_TO_WAIT)
        except Timeout:
            raise DatabaseError(f"Another writer still holds {self._path}. Try again later.") from None
        except OSError as error:
            raise DatabaseError(
                f"Cannot write to {self._path}: {error.strerror} ({error.filename})."
            ) from error
        try:
            yield
        finally:
            with suppress(OSError):  # whoever may write the database may take its lock
                copy_access(self._path, path)
                path.chmod(path.stat().st_mode | PRIVATE_FILE)
            lock.release()


def _stamp(path: str) -> str:
    try:
        found = os.stat(path)  # noqa: PTH116 - runs on every call, where building a Path would double its cost
    except (FileNotFoundError, NotADirectoryError):
        return "none"
    return f"{found.st_ino}-{found.st_size}-{found.st_mtime_ns}"


def _is_open_for_writing(path: Path) -> bool:
    """Whether Ladybug's own lock is held. That program would go on writing to a file that we had replaced."""
    if sys.platform == "win32":
        return False  # there the copy itself fails
    import fcntl

    with path.open("rb") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return True
    return False


def _logs(path: Path) -> list[Path]:
    return [log for suffix in LOG_SUFFIXES if (log := Path(f"{path}{suffix}")).exists()]


def _empty() -> Session:
    from kanrengo.cypher.embedded_session import EmptySession

    return EmptySession()
