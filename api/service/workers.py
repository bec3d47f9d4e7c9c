"""Analyse batches on several cores, in order. This process works too, so short work never waits."""

import gc
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from kanrengo.engine import kernels
from kanrengo.engine.knowledge import Edges, Knowledge, Vocabulary
from kanrengo.engine.settings import Settings
from kanrengo.engine.topics.methods import analyse, tokens_of
from kanrengo.engine.topics.topics import Findings
from kanrengo.files.scratch import scratch_folder
from kanrengo.home import cores
from kanrengo.loaders.knowledge import array_file
from kanrengo.loaders.processes import process_pool
from kanrengo.results import Analyses, Source

BATCHES_ALONE = 8  # work that is over by then does not repay starting processes
SWITCH_SECONDS = 0.0002  # for so long, and not Python's 5 ms, a worker waits on this busy process
QUEUED_PER_WORKER = 3
WAITING_PER_JOB = 12

Batch = tuple[Sequence[Source], Knowledge]


class _Shared(NamedTuple):
    vocabulary: Vocabulary
    edges: Edges
    profiles: Edges


def analyse_batches(
    batches: Iterable[Batch], method: str, settings: Settings, top: int, jobs: int | None
) -> Iterator[Analyses]:
    batches = iter(batches)
    firsts = list(islice(batches, 0 if jobs == 1 else BATCHES_ALONE + 1))
    jobs = jobs or cores() if len(firsts) > BATCHES_ALONE else 1
    waiting: deque[tuple[Batch, Future[Findings]]] = deque()

    def finished(most_waiting: int) -> Iterator[Analyses]:
        while waiting and (len(waiting) > most_waiting or waiting[0][1].done()):
            (documents, knowledge), future = waiting.popleft()
            yield Analyses(documents, knowledge, method, settings, top, future.result())

    with ExitStack() as stack:
        pool = _Pool(stack, jobs - 1)
        for documents, knowledge in chain(firsts, batches):
            texts = [document.text for document in documents]
            if sum(not future.done() for _, future in waiting) < QUEUED_PER_WORKER * (jobs - 1):
                future = pool.submit(knowledge, texts, method, settings, top)
            else:
                future = Future()
                future.set_result(_analyse(knowledge, texts, method, settings, top))
            waiting.append(((documents, knowledge), future))
            yield from finished(WAITING_PER_JOB * jobs)
        yield from finished(0)


def _analyse(knowledge: Knowledge, texts: list[str], method: str, settings: Settings, top: int) -> Findings:
    tokens = tokens_of(texts, knowledge.vocabulary, knowledge.lang)
    return analyse(tokens, knowledge, method, settings, top)


class _Pool:
    """English is all compiled code, which threads run at once. MeCab holds Python's lock, so Japanese needs
    processes. They map one copy of the knowledge, which a write to the database cannot take from them.
    """

    def __init__(self, stack: ExitStack, workers: int) -> None:
        self._stack, self._workers = stack, workers
        if workers:
            stack.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(SWITCH_SECONDS)

    def submit(self, knowledge: Knowledge, *work: Any) -> Future[Findings]:
        if knowledge.lang == "en":
            return self._threads.submit(_analyse, knowledge, *work)
        path = self._folder / knowledge.lang
        if not path.exists():
            array_file.write(path, _Shared(knowledge.vocabulary, knowledge.edges, knowledge.profiles))
        return self._processes.submit(_work, path, *work)

    @cached_property
    def _folder(self) -> Path:
        return self._stack.enter_context(scratch_folder())

    @cached_property
    def _threads(self) -> Executor:
        executor = ThreadPoolExecutor(self._workers)
        self._stack.callback(executor.shutdown, cancel_futures=True)
        return executor

    @cached_property
    def _processes(self) -> Executor:
        return self._stack.enter_context(process_pool(self._workers, _start_worker))


def _start_worker() -> None:
    gc.disable()  # the work makes no cycles, and loading numba would search for them at length
    kernels.expect()


@cache
def _mapped(path: Path) -> Knowledge:
    return Knowledge(path.name, *array_file.load(path, _Shared), "")


def _work(path: Path, texts: list[str], method: str, settings: Settings, top: int) -> Findings:
    return _analyse(_mapped(path), texts, method, settings, top)
