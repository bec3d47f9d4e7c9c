"""Pairs of an event and its temperature or time, against the `Condition_Of` relations of brat files."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kanrengo.engine.evaluation.scores import Score, bootstrap
from kanrengo.engine.kernels import Floats
from kanrengo.engine.papers.structure import ParsedPaper
from kanrengo.engine.steps.conditions import TEMPERATURE, TIME
from kanrengo.engine.steps.step import PROCESS, FoundStep

# The gold has one type for all units. These sort it without our own reader, whose gaps must count as misses.
_GOLD_KINDS = {
    TEMPERATURE: re.compile(
        r"[\d.\s]*(?:(?:deg|[°º◦o])\s?[CF]?|[CK℃]|degrees?.*)"
        r"|(?i:.*(?:room|ambient)[\s-]temperature.*|r\.?t\.?)"
    ),
    TIME: re.compile(
        r"(?i)(?:[\w.]+[\s-]?)??(?:\ban? )?(?<![a-z])(?:h|hs|hrs?|hours?|mins?|minutes?|s|secs?|seconds?"
        r"|d|days?|weeks?|months?|years?)\.?|.*night"
    ),
}
_VAGUE = re.compile(r"(?i)several|few|tens|some|many")


class Pair(NamedTuple):
    kind: str
    event: tuple[int, int]
    condition: tuple[int, int]


def gold_pairs(annotations: str) -> set[Pair]:
    rows = [line.split("\t") for line in annotations.splitlines() if "\t" in line]
    spans = {row[0]: (int(row[1].split()[1]), int(row[1].split()[-1])) for row in rows if row[0][0] == "T"}
    texts = {row[0]: row[2] for row in rows if row[0][0] == "T"}
    triggers = {row[0]: row[1].split()[0].partition(":")[2] for row in rows if row[0][0] == "E"}
    pairs = set()
    for row in rows:
        if row[1].startswith("Condition_Of"):
            names = (argument.partition(":")[2] for argument in row[1].split()[1:])
            condition, event = (triggers.get(name, name) for name in names)
            for kind, pattern in _GOLD_KINDS.items():
                if pattern.fullmatch(texts[condition]) and not _VAGUE.match(texts[condition]):
                    pairs.add(Pair(kind, spans[event], spans[condition]))
    return pairs


def found_pairs(steps: Sequence[FoundStep], paper: ParsedPaper) -> set[Pair]:
    """Those of the rows that a search gives. A list that shares a unit is one pair, as in the gold."""
    starts: dict[tuple[str, tuple[int, int], int], int] = {}
    for step in steps:
        offset = paper.sentences[step.sentence].start
        stated = ((TEMPERATURE, None if step.temperature_inferred else step.temperature), (TIME, step.time))
        for kind, value in stated:
            if value and step.kind == PROCESS:
                key = kind, (step.event.start, step.event.end), offset + value.end
                starts[key] = min(offset + value.start, starts.get(key, offset + value.start))
    return {Pair(kind, event, (start, end)) for (kind, event, end), start in starts.items()}


def _matches(one: Pair, other: Pair) -> bool:
    spans = ((one.event, other.event), (one.condition, other.condition))
    return one.kind == other.kind and all(a[0] < b[1] and b[0] < a[1] for a, b in spans)


def tally(found: set[Pair], gold: set[Pair]) -> list[int]:
    """For temperatures, then times: our right pairs, all ours, the gold's that we have, and all of those."""
    counts = []
    for kind in _GOLD_KINDS:
        for these, those in ((found, gold), (gold, found)):
            own = [pair for pair in these if pair.kind == kind]
            counts += [sum(any(_matches(pair, other) for other in those) for pair in own), len(own)]
    return counts


def scores(tallies: Sequence[Sequence[int]], method: str) -> Iterator[Score]:
    rows = np.array(tallies, float)
    both = rows[:, :4] + rows[:, 4:]
    measures: tuple[tuple[str, Floats, Callable[[Floats], float]], ...] = (
        ("f1", both, _f1),
        ("precision", both[:, :2], _share),
        ("recall", both[:, 2:], _share),
        ("f1 temperature", rows[:, :4], _f1),
        ("f1 time", rows[:, 4:], _f1),
    )
    for measure, counts, statistic in measures:
        yield bootstrap(measure, method, counts, statistic)


def _share(counts: Floats) -> float:
    return float(counts[:, 0].sum() / max(counts[:, 1].sum(), 1))


def _f1(counts: Floats) -> float:
    precision, recall = _share(counts[:, :2]), _share(counts[:, 2:])
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
