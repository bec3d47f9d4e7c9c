"""Files that carry their own checksum, so that a cache notices damage."""

import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from kanrengo.files.access import write_private

SIZE = 4
CHUNK = 1 << 20
SECONDS_TRUSTED = 86_400  # a failing disk changes bytes, and no dates


def append_checksum(file: BinaryIO) -> None:
    """To a file that is open for reading and writing."""
    file.write(_checksum(file, file.seek(0, os.SEEK_END)))


def is_intact(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _checksum(file, file.seek(0, os.SEEK_END) - SIZE) == file.read(SIZE + 1)
    except OSError:
        return False


def is_still_intact(path: Path) -> bool:
    """As `is_intact`, but a large file is not read again while nothing has touched it since today's check."""
    receipt = path.with_name(f"{path.name}.checked")
    try:
        found = path.stat()
    except OSError:
        return False
    state = f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}".encode()
    with suppress(OSError):
        if receipt.read_bytes() == state and 0 <= time.time() - receipt.stat().st_mtime < SECONDS_TRUSTED:
            return True
    if not is_intact(path):
        return False
    with suppress(OSError):
        write_private(receipt, state)
    return True


def fetched_folder(folder: Path, fetch: Callable[[Path], None]) -> Path:
    """A folder that `fetch` fills once, and again if it has been damaged. It appears whole or not at all."""
    from filelock import FileLock

    from kanrengo.files.scratch import scratch_folder

    if _is_as_listed(folder):
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), scratch_folder(folder) as scratch:
        if not _is_as_listed(folder):
            (fresh := scratch / "fresh").mkdir()
            fetch(fresh)
            (fresh / "checksums").write_bytes(_listing(fresh))
            if folder.exists():
                folder.rename(scratch / "damaged")
            fresh.rename(folder)
    return folder


def _is_as_listed(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / "checksums").read_bytes() == _listing(folder)
    return False


def _listing(folder: Path) -> bytes:
    lines = []
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path != folder / "checksums":
            with path.open("rb") as file:
                lines.append(f"{_checksum(file, path.stat().st_size).hex()} {path.relative_to(folder)}\n")
    return "".join(lines).encode()


def _checksum(file: BinaryIO, length: int) -> bytes:
    file.seek(0)
    value = 0
    for start in range(0, length, CHUNK):
        value = zlib.crc32(file.read(min(CHUNK, length - start)), value)
    return value.to_bytes(SIZE)
