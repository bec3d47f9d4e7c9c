"""Run a stage's pieces in this process, in local processes or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from kanrengo import progress
from kanrengo.errors import KanrengoError, require_extra
from kanrengo.loaders.build.work import Folder, Note
from kanrengo.loaders.processes import process_pool

CONNECT_SECONDS = 10


class Task(NamedTuple):
    """`function(folder, *arguments)` saves one piece in the folder, and returns a note on it."""

    folder: Folder
    function: Callable[..., Note]
    arguments: tuple[Any, ...]
    size: float = 1


@dataclass(frozen=True)
class Workers:
    executor: Executor | None  # None for this process
    count: int

    def run(self, description: str, tasks: Iterable[Task], total: float | None) -> list[Note]:
        """The note of each task, in order. Those that an earlier run finished are not run again."""
        notes: dict[int, Note] = {}
        running: dict[Future[Note], tuple[int, float]] = {}
        with progress.task(description, total) as advance:

            def collect(most: int) -> None:
                while len(running) > most:
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        number, size = running.pop(future)
                        notes[number] = future.result()
                        advance(size)

            for number, task in enumerate(tasks):
                note = task.folder.note("done")
                if note is None and self.executor:
                    running[self.executor.submit(_finish, task)] = number, task.size
                    collect(2 * self.count)
                else:
                    notes[number] = _finish(task) if note is None else note
                    advance(task.size)
            collect(0)
        return [notes[number] for number in range(len(notes))]


def _finish(task: Task) -> Note:
    return task.folder.save_note("done", task.function(task.folder, *task.arguments))


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    if count == 1:
        yield Workers(None, 1)
        return
    with process_pool(count, lower="--memory or --jobs") as executor:
        yield Workers(executor, count)


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Dask hands the pieces of a worker that dies to another."""
    require_extra("cluster", "distributed")
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KanrengoError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        with progress.task("Waiting for a Dask worker"):
            client.wait_for_workers(1)
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        except KilledWorker:
            raise KanrengoError("One piece killed several Dask workers. Give them more memory.") from None
