"""Putting a new file in the place of one that others may be reading."""

import glob
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

RETRY_SECONDS = (0.05, 0.1, 0.2, 0.5, 1, 2, 3)


def replace(path: Path, draft: Path) -> None:
    """The draft lies in a scratch folder beside `path`. Raises PermissionError if a program holds it."""
    _ready(path).unlink(missing_ok=True)
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    for seconds in RETRY_SECONDS:
        with suppress(PermissionError):
            return _replace_once(path, draft)
        time.sleep(seconds)  # a virus scanner lets go soon
    return _replace_once(path, draft)


def complete_replacing(path: Path) -> None:
    """Where `path` is missing, take the last step of a replacement that is under way or was cut off."""
    with suppress(OSError):
        _ready(path).rename(path)


def _replace_once(path: Path, draft: Path) -> None:
    try:
        draft.replace(path)
    except PermissionError:
        if sys.platform != "win32":
            raise
        # Windows renames nothing onto an open file, but it moves one away, and its readers read on.
        ready = draft.replace(_ready(path))
        try:
            path.rename(path.with_name(_replaced(path) + os.urandom(4).hex()))
        except OSError:
            ready.replace(draft)
            raise
        for seconds in RETRY_SECONDS:
            complete_replacing(path)
            if path.exists():
                break
            time.sleep(seconds)
        for old in path.parent.glob(glob.escape(_replaced(path)) + "[0-9a-f]" * 8):
            with suppress(OSError):
                old.unlink()  # it goes with its last reader


def _replaced(path: Path) -> str:
    return f".{path.name}.kanrengo-replaced-"


def _ready(path: Path) -> Path:
    return path.with_name(f".{path.name}.kanrengo-ready")
