"""Hand the kernels to numba, and keep what it compiles on disk."""

import hashlib
import io
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, BinaryIO

import numba
import numpy as np
from llvmlite import ir
from numba.core.caching import IndexDataCacheFile
from numba.extending import lower_builtin, overload, type_callable

from kanrengo import progress
from kanrengo.files.checksums import append_checksum, is_intact
from kanrengo.home import shared_cache

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

Function = Callable[..., Any]


def register(called: Function, source: Function, options: dict[str, bool]) -> None:
    """Where compiled code calls `called`, it runs `source` compiled."""
    overload(called, jit_options=OPTIONS | options, strict=False)(lambda *_args, **_kwargs: source)


def register_prefetch(called: Function) -> None:
    type_callable(called)(lambda _context: lambda values, place: numba.types.none)
    lower_builtin(called, numba.types.Array, numba.types.Integer)(_prefetch)


@contextmanager
def compiled(function: Function) -> Iterator[Function]:
    """Make the first call inside this block, since that one compiles. Other processes wait for its result."""
    # numba watches the kernel's own file only, so the folder is named after all that the kernel uses.
    digest = hashlib.sha256(repr([numba.__version__, *_ingredients(function, set())]).encode()).hexdigest()
    folder = shared_cache() / "kernels" / digest[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    can_keep = os.access(folder, os.W_OK) and _clear_if_damaged(folder)
    with ExitStack() as stack:
        if not (can_keep and any(folder.glob("*/*.nbc"))):
            how_often = "first use only" if can_keep else f"each time, as {folder.parent} is not writable"
            stack.enter_context(progress.task(f"Compiling {function.__name__.strip('_')} ({how_often})"))
            if can_keep:
                from filelock import FileLock

                stack.enter_context(FileLock(folder / "lock"))
        yield _dispatcher(function, folder if can_keep else None)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Ends each of numba's files with a checksum, which lies past what numba reads."""

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[BinaryIO]:
        content = io.BytesIO()
        yield content
        append_checksum(content)
        with suppress(OSError), super()._open_for_write(filepath) as file:  # a full disk only costs the cache
            file.write(content.getvalue())


def _clear_if_damaged(folder: Path) -> bool:
    """Says whether the folder is safe to use now. Damaged machine code would crash the process."""
    files = list(folder.glob("*/*.nb[ci]"))
    try:
        for path in () if all(map(is_intact, files)) else files:
            path.unlink(missing_ok=True)
    except OSError:
        return False
    return True


def _dispatcher(function: Function, folder: Path | None) -> Function:
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher: Function = numba.njit(cache=bool(folder), nogil=True, **OPTIONS)(function)
        if folder:
            dispatcher._cache._cache_file.__class__ = _CheckedFiles  # type: ignore[attr-defined]
        return dispatcher
    finally:
        numba.config.CACHE_DIR = users_folder


def _ingredients(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    if isinstance(value, FunctionType):
        function = getattr(value, "__wrapped__", value)
        if function not in seen:
            seen.add(function)
            code = function.__code__
            yield code.co_code, code.co_names, code.co_consts
            for name in code.co_names:
                yield from _ingredients(function.__globals__.get(name), seen)
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, type):
        yield getattr(value, "_fields", None) or getattr(value, "__members__", None)
    elif not isinstance(value, ModuleType) and not callable(value):
        yield value


def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    element = builder.gep(data, [context.cast(builder, args[1], signature.args[1], numba.types.intp)])
    address, number = builder.bitcast(element, ir.IntType(8).as_pointer()), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
    to_read, keep_close, is_data = number(0), number(3), number(1)
    instruction = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
    builder.call(instruction, [address, to_read, keep_close, is_data])
    return context.get_dummy_value()
