"""Nested named tuples of arrays in one file, which processes map and so share."""

import json
import mmap
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from kanrengo.files.access import open_private
from kanrengo.files.checksums import append_checksum

T = TypeVar("T", bound=tuple[Any, ...])
ALIGNMENT = 64


def write(path: Path, value: tuple[Any, ...]) -> None:
    arrays = list(flattened(value))
    with open_private(path) as file:
        file.write(json.dumps([(array.dtype.str, len(array)) for array in arrays]).encode() + b"\n")
        for array in arrays:
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(np.ascontiguousarray(array).data)


def save(path: Path, value: tuple[Any, ...]) -> None:
    """The file appears whole or not at all, and ends in its checksum."""
    from kanrengo.files.scratch import scratch_folder

    with scratch_folder(path.with_name("draft")) as folder:
        draft = folder / "arrays"
        write(draft, value)
        with draft.open("r+b") as file:
            append_checksum(file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def load(path: Path, shape: type[T]) -> T:
    """Raises OSError or ValueError for a file that is missing or cut off."""
    with path.open("rb") as file:
        # A private mapping is writable. numba would compile every kernel again for read-only arrays.
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    arrays = []
    header = memory.readline()
    offset = len(header)
    for dtype, length in json.loads(header):
        offset += -offset % ALIGNMENT
        arrays.append(np.frombuffer(memory, dtype, length, offset))
        offset += arrays[-1].nbytes
    return _nested(shape, iter(arrays))


def flattened(value: tuple[Any, ...]) -> Iterator[np.ndarray]:
    for field in value:
        yield from flattened(field) if isinstance(field, tuple) else (field,)


def layout(shape: type) -> list[Any]:
    """The names of all fields: a file of another layout is of no use."""
    return [(name, layout(kind)) for name, kind in shape.__annotations__.items()] if _is_record(shape) else []


def _is_record(kind: object) -> bool:
    return isinstance(kind, type) and hasattr(kind, "_fields")


def _nested(shape: type[T], arrays: Iterator[np.ndarray]) -> T:
    kinds = shape.__annotations__.values()
    return shape(*(_nested(kind, arrays) if _is_record(kind) else next(arrays) for kind in kinds))
