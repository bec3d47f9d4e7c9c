"""The folder in which a build keeps its finished pieces, on any file system that fsspec knows."""

import hashlib
import re
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import fsspec
import numpy as np
import numpy.typing as npt
import orjson
import pyarrow as pa
from fsspec.implementations.local import LocalFileSystem

from kanrengo.files.access import make_private_folder
from kanrengo.files.urls import bucket_of, file_system

Note = dict[str, Any]

_STAGE = re.compile(r"/[a-z]+-[0-9a-f]{16}/?$")


@dataclass(frozen=True)
class Folder:
    """A file in it is either whole or absent, so a build may be killed at any moment."""

    url: str

    def __truediv__(self, name: object) -> "Folder":
        return Folder(f"{self.url}/{name}")

    def note(self, name: object) -> Note | None:
        system, path = fsspec.url_to_fs(f"{self.url}/{name}.json")
        try:
            return dict(orjson.loads(system.cat_file(path)))
        except FileNotFoundError:
            return None

    def save_note(self, name: object, note: Note) -> Note:
        with self._writing(f"{name}.json") as file:
            file.write(orjson.dumps(note))
        return note

    def once(self, work: Callable[[], Note]) -> Note:
        """The note of some work that fills this folder. It is skipped if an earlier run finished it."""
        note = self.note("done")
        return self.save_note("done", work()) if note is None else note

    def table(self, name: object, part: int | None = None) -> pa.Table:
        """The whole table, or one of the parts that it was saved in."""
        system, path = fsspec.url_to_fs(f"{self.url}/{name}.arrow")
        with system.open(path, "rb") as file:
            reader = pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(use_threads=False))
            return reader.read_all() if part is None else pa.Table.from_batches([reader.get_batch(part)])

    def save_table(
        self, name: object, table: pa.Table, bounds: Sequence[int] | npt.NDArray[Any] | None = None
    ) -> None:
        """Part `n`, the rows from `bounds[n]` up to `bounds[n + 1]`, can be read alone."""
        options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with (
            self._writing(f"{name}.arrow") as file,
            pa.ipc.new_file(file, table.schema, options=options) as out,
        ):
            if bounds is None:
                out.write_table(table)
                return
            whole = pa.record_batch([column.combine_chunks() for column in table.columns], table.schema)
            for part in range(len(bounds) - 1):
                out.write_batch(whole[bounds[part] : bounds[part + 1]])

    def arrays(self, name: object) -> dict[str, Any]:
        table = self.table(name)
        return {key: table[key][0].values.to_numpy().copy() for key in table.column_names}

    def save_arrays(self, name: object, arrays: Mapping[str, npt.NDArray[Any]]) -> None:
        rows = {key: pa.LargeListArray.from_arrays([0, len(array)], array) for key, array in arrays.items()}
        self.save_table(name, pa.table(rows))

    def exists(self) -> bool:
        system, path = file_system(self.url)
        return bool(system.exists(path))

    def make(self) -> None:
        """For its owner alone, since it will hold the sources' text."""
        system, path = fsspec.url_to_fs(self.url)
        if isinstance(system, LocalFileSystem):
            make_private_folder(Path(path))

    def clear(self) -> None:
        """Remove what builds put here, and the folder too unless it holds something else."""
        system, path = file_system(self.url)
        for inner in system.ls(path, detail=False) if system.exists(path) else ():
            if _STAGE.search(inner):
                # One by one, since `rm` would read brackets in a name as a pattern.
                for parent, _, names in system.walk(inner, topdown=False):
                    for name in names:
                        system.rm_file(f"{parent}/{name}")
                    with suppress(OSError):
                        system.rmdir(parent)
        if not bucket_of(system, path):
            with suppress(OSError):
                system.rmdir(path)

    @contextmanager
    def _writing(self, name: str) -> Iterator[BinaryIO]:
        system, path = fsspec.url_to_fs(f"{self.url}/{name}")
        system.makedirs(path.rpartition("/")[0], exist_ok=True)
        draft = f"{path}.{uuid.uuid4().hex}.draft"
        try:
            with system.open(draft, "wb") as file:
                yield file
            system.mv(draft, path)
        except BaseException:
            if system.exists(draft):
                system.rm_file(draft)
            raise


def fingerprint(*ingredients: object) -> str:
    """A folder name that changes with anything that its content depends on."""
    return hashlib.sha256(repr(ingredients).encode(errors="replace")).hexdigest()[:16]


def numbers(table: pa.Table, column: str) -> npt.NDArray[Any]:
    """A column as an array of its own, which kernels may take."""
    return np.array(table[column].to_numpy())
