"""Private room for work in progress, which does not outlast its process, however that ends."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa

_LOCK, _CLAIMED = "in-use.lock", "claimed"
SECONDS_TO_CLAIM = 60


@contextmanager
def scratch_folder(beside: Path | None = None) -> Iterator[Path]:
    """A folder next to a path, or else among the temporary files. What a kill left there goes first."""
    from filelock import FileLock

    parent = beside.parent if beside else Path(tempfile.gettempdir())
    prefix = f".{beside.name[:40]}.kanrengo-" if beside else "kanrengo-scratch-"
    _remove_abandoned(parent, prefix)
    folder, process = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)), os.getpid()
    lock = FileLock(folder / _LOCK, thread_local=False)
    try:
        lock.acquire()
        (folder / _CLAIMED).touch()
        yield folder
    finally:
        if os.getpid() == process:  # not in a forked child
            lock.release()
            shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned(parent: Path, prefix: str) -> None:
    from filelock import FileLock

    ours = re.compile(re.escape(prefix) + "[a-z0-9_]{8}")
    with suppress(OSError):
        for folder in [path for path in parent.iterdir() if ours.fullmatch(path.name)]:
            with suppress(OSError):  # which a lock that is held raises too
                is_old = time.time() - folder.stat().st_mtime > SECONDS_TO_CLAIM
                if not folder.is_symlink() and (is_old or (folder / _CLAIMED).exists()):
                    with FileLock(folder / _LOCK, timeout=0):
                        pass
                    shutil.rmtree(folder, ignore_errors=True)


class Spool:
    """Tables by name, in a file that has none, so that the system removes it with the process."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(prefix="kanrengo-")  # noqa: SIM115
        self._places: dict[object, tuple[int, int]] = {}
        self._turn = threading.Lock()

    def put(self, name: object, table: pa.Table) -> None:
        import pyarrow as pa
        from pyarrow import feather

        feather.write_feather(table, stream := pa.BufferOutputStream())
        with self._turn:
            self._places[name] = self._file.seek(0, os.SEEK_END), self._file.write(stream.getvalue())

    def get(self, name: object, columns: list[str] | None = None) -> pa.Table:
        import pyarrow as pa
        from pyarrow import feather

        start, size = self._places[name]
        with self._turn:
            self._file.seek(start)
            content = self._file.read(size)
        return feather.read_table(pa.BufferReader(content), columns)

    def close(self) -> None:
        self._file.close()
