"""How a build shares out its cores and memory. None of it changes the pack."""

import logging
import re
from dataclasses import dataclass

from kanrengo.errors import UsageError
from kanrengo.home import cores

PROCESS_BYTES = 450_000_000  # the libraries, a vocabulary of a million terms, and one piece of text
BYTES_PER_PAIR = 64
BYTES_PER_USE = 40  # of a term in a passage, or of a candidate for an edge
FEWEST_PAIRS, MOST_PAIRS = 1 << 20, 1 << 24
LEAST_DATABASE_BYTES = 256_000_000

_SIZE = re.compile(r"(\d+(?:\.\d+)?) ?([KMGT])(I?)B?")


@dataclass(frozen=True)
class Budget:
    memory: int
    jobs: int

    @property
    def processes(self) -> int:
        """Idle workers leave half of the memory to the vocabulary's database."""
        return max(1, min(self.jobs, self.memory // 2 // PROCESS_BYTES))

    @property
    def database_bytes(self) -> int:
        """DuckDB's limit, beyond which it spills. It does not count all that it allocates."""
        return max(LEAST_DATABASE_BYTES, (self.memory - (self.processes + 1) * PROCESS_BYTES) * 6 // 10)

    @property
    def pairs(self) -> int:
        """How many pairs of terms one task may hold."""
        spare = (self.memory - PROCESS_BYTES) // self.processes - PROCESS_BYTES
        return min(MOST_PAIRS, 1 << (max(FEWEST_PAIRS, spare // BYTES_PER_PAIR).bit_length() - 1))


def budget_of(memory: str | int | None, jobs: int | None) -> Budget:
    """By default all cores, and half of the machine's memory."""
    import psutil

    if jobs is not None and jobs < 1:
        raise UsageError(f"--jobs takes 1 or more, not {jobs}.")
    if isinstance(memory, str):
        size = _SIZE.fullmatch(memory.strip().upper())
        if size is None or not float(size[1]):
            raise UsageError(f"--memory takes a size such as 4GB or 1500MB, not {memory!r}.")
        memory = int(float(size[1]) * (1024 if size[3] else 1000) ** ("KMGT".index(size[2]) + 1))
    if memory and memory < PROCESS_BYTES + LEAST_DATABASE_BYTES:
        least = (PROCESS_BYTES + LEAST_DATABASE_BYTES) // 10**6
        logging.getLogger("kanrengo").warning(f"A build may take {least} MB, which is more than --memory.")
    return Budget(memory or psutil.virtual_memory().total // 2, jobs or cores())
