"""Time whole processes, side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

import kanrengo

KANRENGO = Path(sys.executable).with_name("kanrengo")
DATABASES = ["embedded", "neo4j"]
SECONDS_BETWEEN_SAMPLES = 0.25

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak, over the process and all its children

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


@contextmanager
def new_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KANRENGO_HOME"] = scratch
        os.environ.pop("KANRENGO_DB", None)
        try:
            yield Path(scratch)
        finally:
            kanrengo.neo4j.down()


def run(command: Command, env: Mapping[str, str] | None = None) -> Cost:
    """Its output is thrown away. A failure stops the benchmark."""
    peak, ended = 0, threading.Event()

    def sample(process: psutil.Process) -> None:
        nonlocal peak
        while not ended.wait(min(0.02 + (time.perf_counter() - started) / 20, SECONDS_BETWEEN_SAMPLES)):
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(True))))

    started = time.perf_counter()
    words, environment = list(map(str, command)), {**os.environ, **(env or {})}
    with psutil.Popen(words, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        threading.Thread(target=sample, args=(process,), daemon=True).start()
        errors = process.stderr.read()
        status = process.wait()
    seconds = time.perf_counter() - started
    ended.set()
    if status:
        raise SystemExit(f"{' '.join(words)[:300]} failed:\n{errors.decode()[-2000:]}")
    return Cost(seconds, peak / 1e6)


def alternate(commands: Mapping[str, Command], rounds: int) -> dict[str, Cost]:
    """The median time and the highest peak of each command, run in turns."""
    costs = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    return {
        name: Cost(
            statistics.median(one[name].seconds for one in costs), max(one[name].megabytes for one in costs)
        )
        for name in commands
    }
