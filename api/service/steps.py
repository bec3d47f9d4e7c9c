"""`papers steps`: search the process steps of the stored papers."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Any

from kanrengo.engine.papers.tags import checked_tag
from kanrengo.engine.steps.search import read_range
from kanrengo.engine.steps.units import SECONDS_AN_HOUR, ZERO_CELSIUS
from kanrengo.errors import NotFoundError
from kanrengo.service.database import Service
from kanrengo.service.step_filters import is_within, kinds_wanted, name_filters, range_filters

DECIMALS = 9


@dataclass(frozen=True, slots=True)
class Step:
    """None stands for what the paper does not state."""

    paper: str
    doi: str | None
    section: str | None
    page: int | None
    material: str | None
    material_inferred: bool  # it was named earlier, and this sentence has only "the samples"
    event: str  # as written
    process: str | None  # the thesaurus's term for it
    temperature_min_c: float | None
    temperature_max_c: float | None
    temperature_inferred: bool  # a hold has it from the heating before
    time_h: float | None  # the middle of a range
    time_min_h: float | None
    time_max_h: float | None
    atmosphere: str | None
    conditions: list[str]  # as written, with rates, pressures and the quenching medium
    doubtful: str | None  # a temperature that could not be read, such as 8008C
    kind: str
    tags: list[str]
    tables: int  # of the paper, which are not read
    sentence: str


@dataclass(frozen=True, slots=True)
class SearchedPaper:
    paper: str
    doi: str | None
    title: str | None
    tables: int  # which are not read
    steps: int  # in the result


class Steps(list[Step]):
    """The rows of a search. `papers` has every stored paper, also those without a row."""

    def __init__(self, steps: Iterable[Step], papers: list[SearchedPaper]) -> None:
        super().__init__(steps)
        self.papers = papers

    def to_excel(self, file: str | os.PathLike[str] | IO[bytes]) -> None:
        from kanrengo.report.workbook import write_workbook

        write_workbook({"Steps": (Step, self), "Papers": (SearchedPaper, self.papers)}, file)


class StepSearch(Service):
    def steps(
        self,
        *,
        material: str | None = None,
        event: str | None = None,
        tag: str | None = None,
        range: str | Sequence[str] = (),
        atmosphere: str | None = None,
        paper: str | None = None,
        kind: str | None = None,
    ) -> Steps:
        """The steps that pass every filter, in the order of their papers.

        A name also finds its synonyms and all that is narrower. A range, such as "800..1000 degC", finds the
        steps that overlap it. Without `kind`, rows are the papers' own processes, and their measurements if
        `event` or `tag` asks for one.
        """
        ranges = [read_range(text) for text in ([range] if isinstance(range, str) else range)]
        tag = "" if tag is None else checked_tag(tag)
        filters = {"tag": tag, "paper": paper or "", "kinds": kinds_wanted(kind, bool(event) or tag == "MES")}
        filters |= range_filters(ranges) | name_filters(self._db, material, event, atmosphere)
        with self._db.reading() as reader:
            papers = reader.rows("papers/papers")
            rows = reader.rows("steps/search", **filters)
        if not papers:
            raise NotFoundError(
                f"{self._db.store.location} holds no papers. Add some with `kanrengo papers add`."
            )
        if paper and not any(paper in each["name"] for each in papers):
            logging.getLogger("kanrengo").warning("No stored paper has %r in its name.", paper)
        by_paper: dict[str, list[dict[str, Any]]] = {each["key"]: [] for each in papers}
        for row in sorted(rows, key=lambda row: row["position"]):
            if all(is_within(row, wanted) for wanted in ranges):
                by_paper.setdefault(row["key"].rsplit("#", 2)[0], []).append(row)
        papers.sort(key=lambda each: (each["name"], each["key"]))
        searched = [
            SearchedPaper(
                each["name"], each["doi"], each["title"], each["tables"], len(by_paper[each["key"]])
            )
            for each in papers
        ]
        return Steps((_step(row) for each in papers for row in by_paper[each["key"]]), searched)


def _step(row: dict[str, Any]) -> Step:
    coldest, hottest = (_scaled(row[f"temperature_{end}"], 1, ZERO_CELSIUS) for end in ("low", "high"))
    shortest, longest = (_scaled(row[f"time_{end}"], SECONDS_AN_HOUR) for end in ("low", "high"))
    times = [time for time in (shortest, longest) if time is not None]
    return Step(
        paper=row["paper"],
        doi=row["doi"],
        section=row["section"],
        page=row["page"],
        material=row["material"],
        material_inferred=row["material_inferred"],
        event=row["event"],
        process=row["process"],
        temperature_min_c=coldest,
        temperature_max_c=hottest,
        temperature_inferred=row["temperature_inferred"],
        time_h=round(sum(times) / len(times), DECIMALS) if times else None,
        time_min_h=shortest,
        time_max_h=longest,
        atmosphere=row["atmosphere"],
        conditions=row["conditions"] or [],
        doubtful=row["doubtful"],
        kind=row["kind"],
        tags=row["tags"] or [],
        tables=row["tables"],
        sentence=row["sentence"],
    )


def _scaled(value: float | None, divisor: float, zero: float = 0.0) -> float | None:
    return None if value is None else round((value - zero) / divisor, DECIMALS) + 0.0  # never -0.0
