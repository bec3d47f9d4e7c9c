"""Worker processes on this machine."""

import signal
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager

from kanrengo.errors import KanrengoError

IDLE_SECONDS = 60  # after which a worker ends, also one whose command was killed
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS")}


@contextmanager
def process_pool(
    workers: int, prepare: Callable[[], None] | None = None, *, lower: str = "--jobs"
) -> Iterator[Executor]:
    """Each worker calls `prepare` first. `lower` names the options that would save memory."""
    import multiprocessing

    import loky  # unlike multiprocessing, it works from a notebook and from a script with no main guard

    # loky replaces a worker whose memory has grown, which is welcome and no news.
    warnings.filterwarnings("ignore", "A worker was restarted|A worker stopped", module="loky")
    executor = loky.ProcessPoolExecutor(
        workers, timeout=IDLE_SECONDS, initializer=_start, initargs=(prepare,), env=ONE_THREAD
    )
    # A worker of multiprocessing's Pool may start no process, lest it be orphaned. Ours end by themselves.
    own = multiprocessing.current_process()
    was_daemon, own.daemon = own.daemon, False
    try:
        yield executor
    except BrokenExecutor:
        raise KanrengoError(
            f"A worker was killed, perhaps for lack of memory. Try a lower {lower}."
        ) from None
    finally:
        executor.shutdown(kill_workers=True)
        own.daemon = was_daemon


def _start(prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to handle
    if prepare:
        prepare()
