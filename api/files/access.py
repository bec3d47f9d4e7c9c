"""Who may read what holds a user's text: that user alone, until they choose otherwise."""

import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700


def make_private_folder(path: Path) -> None:
    """With any missing parents. A folder that exists stays as it is."""
    if not path.parent.exists():
        make_private_folder(path.parent)
    path.mkdir(PRIVATE_FOLDER, exist_ok=True)


def open_private(path: str | os.PathLike[str]) -> BinaryIO:
    """Open for writing. A file that exists keeps its owner and mode."""
    return open(path, "wb", opener=lambda name, flags: os.open(name, flags, PRIVATE_FILE))


def write_private(path: str | os.PathLike[str], content: bytes) -> None:
    with open_private(path) as file:
        file.write(content)


def copy_access(model: Path, path: Path) -> None:
    """Give `path` the owner, group, mode and access list of `model`, as far as this user may."""
    if sys.platform == "win32":
        _copy_windows_access_list(model, path)
        return
    wanted, own = model.stat(), path.stat()
    for owner in (wanted.st_uid, -1):  # only root may give a file away
        with suppress(OSError):
            os.chown(path, owner, wanted.st_gid)
            break
    with suppress(OSError):  # some file systems have no modes
        shutil.copystat(model, path)
        os.utime(path, ns=(own.st_atime_ns, own.st_mtime_ns))
        if path.stat().st_gid != wanted.st_gid:  # what one group might do must not pass to another
            path.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)


if sys.platform == "win32":

    def _copy_windows_access_list(model: Path, path: Path) -> None:
        import ctypes

        security, access_list, size = ctypes.WinDLL("advapi32"), 4, ctypes.c_ulong()
        descriptor = ctypes.create_string_buffer(1 << 17)
        if security.GetFileSecurityW(
            str(model), access_list, descriptor, len(descriptor), ctypes.byref(size)
        ):
            security.SetFileSecurityW(str(path), access_list, descriptor)
