"""An event with lists of materials, temperatures and times, as one combination for each row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise, product
from typing import Any, NamedTuple

from kanrengo.engine.papers.words import Word
from kanrengo.engine.steps.conditions import ATMOSPHERE, TEMPERATURE, TIME, Condition, Value
from kanrengo.engine.steps.events import Event
from kanrengo.engine.steps.step import Material

MOST_ROWS = 200  # for one event

_COLUMNS = (TEMPERATURE, TIME, ATMOSPHERE)
_VAGUE = ("atmosphere", "gas", "environment")


class Combination(NamedTuple):
    material: Material | None
    temperature: Value | None
    time: Value | None
    atmosphere: Value | None


def share_out(events: Sequence[Event], words: Sequence[Word]) -> None:
    """In "annealed and aged at 800 and 500 °C, respectively" each event takes its own item."""
    for place, event in enumerate(events):
        size = max((len(each.values) for each in event.conditions), default=0)
        group = events[max(place - size + 1, 0) : place + 1]
        is_list = all(
            not one.conditions
            and one.is_process
            and words[one.last + 1].text in (",", "and")
            and other.first - one.last <= 3
            for one, other in pairwise(group)
        )
        if size > 1 and len(group) == size and is_list and is_respective(event, words):
            conditions = event.conditions
            for item, member in enumerate(group):
                member.conditions = [
                    replace(each, values=(each.values[item],)) if len(each.values) == size else each
                    for each in conditions
                ]


def is_respective(event: Event, words: Sequence[Word]) -> bool:
    return any(word.text in ("respectively", "resp") for word in words[max(event.first - 1, 0) :])


def combinations(
    conditions: Sequence[Condition], materials: Sequence[Material], *, respectively: bool
) -> list[Combination]:
    stages = _stages(conditions)
    rows: list[Combination] = []
    is_paired = respectively and len(stages) == len(materials)
    for place, stage in enumerate(stages):
        lists: list[Sequence[Any]] = [[materials[place]] if is_paired else materials or [None]]
        lists += [stage.get(kind, (None,)) for kind in _COLUMNS]
        rows += islice(_combined(lists, respectively), MOST_ROWS)
    distinct = {
        (row.material, *(value and (value.quantity, value.text) for value in row[1:])): row for row in rows
    }
    return list(distinct.values())[:MOST_ROWS]


def _combined(lists: Sequence[Sequence[Any]], respectively: bool) -> Iterator[Combination]:
    size = max(map(len, lists[1:]))
    paired = [respectively and len(items) == size for items in lists]
    for item in range(size if respectively else 1):
        choices = (
            [items[item]] if is_paired else items for items, is_paired in zip(lists, paired, strict=True)
        )
        yield from (Combination(*row) for row in product(*choices))


def _stages(conditions: Sequence[Condition]) -> list[dict[str, tuple[Value, ...]]]:
    """A kind that comes again begins a stage, as in "at 500 °C for 2 h and at 800 °C for 4 h"."""
    stages: list[dict[str, tuple[Value, ...]]] = [{}]
    for condition in conditions:
        if condition.kind not in _COLUMNS:
            continue
        # "An inert atmosphere of argon" is one.
        earlier = stages[-1].get(condition.kind)
        if earlier and not (condition.kind == ATMOSPHERE and earlier[0].text.endswith(_VAGUE)):
            stages.append({})
        stages[-1][condition.kind] = condition.values
    # What is said only once, before or after all stages, holds for each of them.
    for kind in _COLUMNS:
        having = [place for place, stage in enumerate(stages) if kind in stage]
        if len(having) == 1 and (kind != TIME or len(stages[0]) == 1 < len(stages[-1])):
            for stage in stages:
                stage[kind] = stages[having[0]][kind]
    return stages
