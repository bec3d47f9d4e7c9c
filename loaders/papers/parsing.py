"""Read, parse and tag files, on several cores and in order."""

import os
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from kanrengo import progress
from kanrengo.engine.papers.structure import ParsedPaper, Sentence
from kanrengo.engine.papers.syntax import parse_text
from kanrengo.engine.papers.tagging import Tagger
from kanrengo.errors import InputError
from kanrengo.home import cores
from kanrengo.loaders.inputs import limits
from kanrengo.loaders.inputs.files import File, Location, OnError, list_files, report, shown
from kanrengo.loaders.inputs.papers import Paper, read_paper
from kanrengo.loaders.papers.english import check_english
from kanrengo.loaders.papers.model import ensure_model, parser
from kanrengo.loaders.processes import process_pool

T = TypeVar("T")

FILES_PER_WORKER = 2  # fewer do not repay loading the model again
QUEUED_PER_WORKER = 4


@dataclass(frozen=True)
class Job(Generic[T]):
    """`finish` runs where the paper was parsed, so that only its result travels between processes."""

    tagger: Tagger
    finish: Callable[[ParsedPaper], T]
    encoding: str | None = None

    def __call__(self, file: File) -> T | InputError:
        try:
            paper = replace(read_paper(file.path, self.encoding), name=file.name)
            return self.finish(parse_paper(paper, self.tagger, shown(file.path)))
        except InputError as error:
            return error


def parse_plain(text: str, tagger: Tagger) -> ParsedPaper:
    limits.check_length("The text", len(text))
    return parse_paper(Paper("text", "", None, None, text, [], [], 0, extracted=False), tagger, "The text")


def parse_paper(paper: Paper, tagger: Tagger, where: str) -> ParsedPaper:
    check_english(paper.text, where)
    sentences, abbreviations = tagger.tag(parse_text(parser(), paper.text), paper.identity)
    placed = tuple(_placed(sentence, paper) for sentence in sentences)
    return ParsedPaper(
        paper.name,
        paper.identity,
        paper.text,
        placed,
        abbreviations,
        paper.title,
        paper.doi,
        paper.tables,
        paper.extracted,
    )


def _placed(sentence: Sentence, paper: Paper) -> Sentence:
    place = bisect_right(paper.sections, sentence.start, key=lambda section: section[1])
    name, _, end = paper.sections[place - 1] if place else (None, 0, 0)
    section = name if sentence.start < end else None
    return replace(sentence, section=section, page=bisect_right(paper.pages, sentence.start) or None)


def parse_files(
    paths: Location | Iterable[Location],
    job: Job[T],
    jobs: int | None,
    on_error: OnError,
    task: str | None = None,
) -> Iterator[T]:
    """`jobs=None` uses every core. With a `task`, progress is shown under that name."""
    files = list_files([paths] if isinstance(paths, str | os.PathLike) else paths, on_error)
    ensure_model()
    with progress.task(task, len(files)) if task else nullcontext(lambda _amount: None) as advance:
        for result in _results(files, job, jobs or cores()):
            if isinstance(result, InputError):
                report(result, on_error)
            else:
                yield result
            advance(1)


def _results(files: Sequence[File], job: Job[T], jobs: int) -> Iterator[T | InputError]:
    workers = min(jobs, len(files) // FILES_PER_WORKER)
    if workers < 2 or any(file.path == "-" for file in files):
        yield from map(job, files)
        return
    waiting: deque[Future[T | InputError]] = deque()
    with process_pool(workers, partial(_start_worker, job)) as executor:
        for file in files:
            waiting.append(executor.submit(_work, file))
            if len(waiting) > QUEUED_PER_WORKER * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


_job: Job[Any]


def _start_worker(job: Job[Any]) -> None:
    global _job
    _job = job


def _work(file: File) -> Any:
    return _job(file)
