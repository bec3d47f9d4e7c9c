"""The `kanrengo` command: its groups, and how every fault ends."""

import atexit
import errno
import gc
import importlib
import io
import logging
import pkgutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

import typer

from kanrengo import __version__, progress
from kanrengo.cli import commands
from kanrengo.cli.output import discard, say
from kanrengo.errors import KanrengoError, UsageError

OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Python's 700 adds a fifth to the time of importing

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"kanrengo {__version__}")
        raise typer.Exit


@app.callback()
def kanrengo(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Say what a Japanese or English text is about, and what a materials paper did.

    Example: kanrengo analyze --text "東京ドームがWBCの球場として選ばれた。"
    """


class _Stopped(BaseException):
    """A signal to end, as an exception."""


@contextmanager
def _tidying_up_when_stopped() -> Iterator[None]:
    """SIGTERM and a closed terminal undo unfinished work as Ctrl-C does, and then end the process."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    handled = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]  # not under nohup
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # `timeout` sends two, and the second would cut the tidying short
            raise _Stopped

    for number in handled:
        signal.signal(number, stop)
    try:
        with suppress(_Stopped):
            yield
    finally:
        if received:
            gc.collect()  # which ends the generators that were under way
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def _is_broken_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return isinstance(error, BrokenPipeError)


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # spares the exit a search through every object
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    logging.getLogger("kanrengo").handlers = [logging.StreamHandler()]
    progress.show()
    try:
        try:
            with _tidying_up_when_stopped():
                app()
        finally:
            sys.stdout.flush()
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        say(f"Error: {error} The usual fix is to install Microsoft's Visual C++ Redistributable (x64).")
        sys.exit(1)
    except (KanrengoError, OSError) as error:
        discard(sys.stdout) if _is_broken_pipe(error) else say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
