"""The folder that a pack is written to. Nothing in it, and nothing beside it, is ever taken for ours."""

import os
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from fsspec.implementations.local import LocalFileSystem

from kanrengo.errors import InputError
from kanrengo.files.access import make_private_folder, open_private
from kanrengo.files.scratch import scratch_folder
from kanrengo.files.urls import bucket_of, file_system
from kanrengo.loaders.packs.manifest import FILE_NAME

UNFINISHED = "kanrengo-unfinished"
"""A file that names a write under way, and then the files that it has made."""


class Destination:
    """A new local folder is made elsewhere and renamed. Any other is filled in place, the manifest last.

    An object store cannot rename a folder, and a folder that exists keeps its owner and mode.
    """

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self._shown = os.fspath(location)
        self.system, self._path = file_system(location)
        self._folder = self._path = self._path.rstrip("/") or self._path
        self._is_local = isinstance(self.system, LocalFileSystem)
        self._write, self._made = uuid.uuid4().hex, list[str]()
        self._cleanup = ExitStack()
        self._left_by_a_kill()

    def begin(self) -> None:
        if self._is_local and not self.system.exists(self._path):
            make_private_folder(Path(self._path).parent)
            draft = self._cleanup.enter_context(scratch_folder(Path(self._path))) / "pack"
            make_private_folder(draft)
            self._folder = draft.as_posix()
        elif not bucket_of(self.system, self._path):
            self.system.makedirs(self._path, exist_ok=True)
        self._remove(self._left_by_a_kill())
        self._record()

    def place(self, name: str) -> str:
        return f"{self._folder}/{name}"

    def create(self, name: str) -> Any:
        if self._recorded()[:1] != [self._write]:
            raise InputError(f"Another command is writing to {self._shown}. Choose another folder.")
        self._made.append(name)
        self._record()
        return self._open(name)

    def finish(self, manifest: bytes) -> None:
        with self.create(FILE_NAME) as file:
            file.write(manifest)
        self.system.rm_file(self.place(UNFINISHED))
        if self._folder != self._path:
            self._left_by_a_kill()
            Path(self._folder).rename(self._path)

    def close(self) -> None:
        """Take back what was written, unless it was finished."""
        with self._cleanup, suppress(OSError):
            if self._recorded()[:1] == [self._write]:
                self._remove([*self._made, UNFINISHED])

    def _left_by_a_kill(self) -> list[str]:
        """Raises if anything else is there."""
        self.system.invalidate_cache()
        found: list[str] = []
        with suppress(FileNotFoundError):
            # An object store may list the empty object that stands for the folder itself.
            inside = (entry.rstrip("/") for entry in self.system.ls(self._path, detail=False))
            found = [entry.rpartition("/")[2] for entry in inside if entry != self._path]
        is_marked = UNFINISHED in found and self._folder == self._path
        ours = {UNFINISHED, *self._recorded()[1:]} if is_marked else set()
        if self.system.isfile(self._path) or not ours.issuperset(found):
            raise InputError(
                f"{self._shown} already exists. Choose another folder for the pack, or remove that one."
            )
        return [name for name in found if name != UNFINISHED]

    def _record(self) -> None:
        with self._open(UNFINISHED) as file:
            file.write("\n".join([self._write, *self._made]).encode())

    def _recorded(self) -> list[str]:
        with suppress(FileNotFoundError):
            return list(self.system.cat_file(self.place(UNFINISHED)).decode(errors="replace").splitlines())
        return []

    def _open(self, name: str) -> Any:
        return open_private(self.place(name)) if self._is_local else self.system.open(self.place(name), "wb")

    def _remove(self, names: list[str]) -> None:
        for name in names:
            with suppress(FileNotFoundError):
                self.system.rm_file(self.place(name))
