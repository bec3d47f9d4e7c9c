"""Progress of long work, on stderr. It is silent until `show` is called, as the command line does."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

Advance = Callable[[float], None]
SECONDS_BETWEEN_LINES = 10

_shown = False
_bar_is_up = False


def show(shown: bool = True) -> None:
    """Turn progress on or off for this process."""
    global _shown
    _shown = shown


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Advance]:
    """Report one piece of work. The yielded function takes the amount just done."""
    if not _shown or _bar_is_up:
        yield lambda _amount: None
    elif sys.stderr.isatty():
        with _bar(description, total) as advance:
            yield advance
    else:
        yield _lines(description, total)


@contextmanager
def _bar(description: str, total: float | None) -> Iterator[Advance]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    global _bar_is_up
    _bar_is_up = True
    try:
        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            handle = bar.add_task(escape(description), total=total)
            yield lambda amount: bar.advance(handle, amount)
    finally:
        _bar_is_up = False


def _lines(description: str, total: float | None) -> Advance:
    _say(f"{description} ...")
    started = reported = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, reported
        done += amount
        now = time.monotonic()
        if total and done and now - reported >= SECONDS_BETWEEN_LINES:
            reported = now
            left = (now - started) * max(total - done, 0) / done
            _say(f"{description}: {done / total:.0%}, {left:.0f} s left")

    return advance


def _say(line: str) -> None:
    with suppress(OSError):  # the work goes on when nobody reads any more
        print(line, file=sys.stderr, flush=True)
