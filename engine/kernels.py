"""Run a function over arrays as plain Python for short work, and compiled by numba for long work.

Importing numba and loading its cache costs more than a short document takes in plain Python.
"""

import functools
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

import numpy as np
import numpy.typing as npt

P = ParamSpec("P")
R = TypeVar("R")

Ints = npt.NDArray[np.int32]
Longs = npt.NDArray[np.int64]
Places = npt.NDArray[np.uint32]  # as indices, they spare compiled code the test for a negative one
Floats = npt.NDArray[np.float64]
Bytes = npt.NDArray[np.uint8]

PLAIN_CHARACTERS = 16_000  # take about as long in plain Python as loading the compiled kernels does
CALL_CHARACTERS = 1_500  # what each announcement counts for besides: repeated calls go on being repeated

_characters = 0
_unregistered: list[tuple[Callable[..., Any], Callable[..., Any], dict[str, bool]]] = []
_compiling = threading.Lock()
if hasattr(os, "register_at_fork"):  # a child would inherit numba's locks from a thread that it lacks
    os.register_at_fork(
        before=_compiling.acquire, after_in_parent=_compiling.release, after_in_child=_compiling.release
    )


def expect(characters: int = PLAIN_CHARACTERS + 1) -> None:
    """Announce work. Once a process has announced enough of it, kernels run compiled."""
    global _characters
    _characters += characters + CALL_CHARACTERS


@contextmanager
def one_off(characters: int) -> Iterator[None]:
    """Announce work that says nothing about what follows, so that only its own kernels are compiled."""
    global _characters
    _characters += characters
    try:
        yield
    finally:
        _characters -= characters


def inner(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a small function that kernels call. It makes and returns no array, so it counts no references."""
    _unregistered.append((function, function, {"_nrt": False, "forceinline": True}))
    return function


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that Python or another kernel calls."""
    compiled: Callable[P, R] | None = None

    @functools.wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        nonlocal compiled
        if _characters <= PLAIN_CHARACTERS:
            return function(*args, **kwargs)
        if compiled is None:
            with _compiling:
                if compiled is None:
                    with _compiler().compiled(function) as dispatcher:
                        result: R = dispatcher(*args, **kwargs)
                    compiled = dispatcher
                    return result
        return compiled(*args, **kwargs)

    _unregistered.append((run, function, {}))
    return run


def prefetch(values: npt.NDArray[Any], place: int) -> None:
    """Have the processor start to load an element, which may be past the end. Only compiled code does."""


def _compiler() -> ModuleType:
    """The module that imports numba, once it knows every function that is marked so far."""
    compiling = _import_compiler()
    while _unregistered:
        compiling.register(*_unregistered.pop())
    return compiling


@functools.cache
def _import_compiler() -> ModuleType:
    from kanrengo.engine import compiling

    compiling.register_prefetch(prefetch)
    return compiling


@kernel
def taken(values: Ints, places: Ints, shift: int) -> Ints:
    """`values[places + shift]`, in a form that numba compiles much sooner."""
    found = np.empty(len(places), np.int32)
    for at in range(len(places)):
        found[at] = values[places[at] + shift]
    return found
