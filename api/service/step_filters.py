"""The filters of `papers steps` as the parameters of its query."""

import logging
import sys
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from kanrengo.engine.papers.thesaurus import Concept
from kanrengo.engine.steps.hierarchy import Hierarchy
from kanrengo.engine.steps.search import Range, concepts_named, event_words, material_words
from kanrengo.engine.steps.step import MEASUREMENT, PROCESS, STEP_KINDS
from kanrengo.engine.steps.units import KELVIN, SECOND
from kanrengo.errors import UsageError
from kanrengo.service.database import Database

LONGEST_NAME = 200  # characters


def kinds_wanted(kind: str | None, with_measurements: bool) -> list[str]:
    if kind is None:
        return [PROCESS, MEASUREMENT] if with_measurements else [PROCESS]
    if kind.lower() not in (*STEP_KINDS, "all"):
        raise UsageError(f"The kind is one of {', '.join(STEP_KINDS)} or all; not {kind!r}.")
    return list(STEP_KINDS) if kind.lower() == "all" else [kind.lower()]


def range_filters(ranges: Sequence[Range]) -> dict[str, Any]:
    """The database applies one range of each kind, and `is_within` then all of them."""
    other_unit = next((each.unit for each in ranges if each.unit not in (KELVIN, SECOND)), "")
    filters: dict[str, Any] = {"unit": other_unit}
    for name, unit in (("temperature", KELVIN), ("time", SECOND)):
        wanted = next((each for each in ranges if each.unit == unit), None)
        low, high = (max(wanted.low, 0.0), min(wanted.high, sys.float_info.max)) if wanted else (0.0, 0.0)
        filters |= {f"by_{name}": wanted is not None, f"{name}_low": low, f"{name}_high": high}
    return filters


def is_within(row: dict[str, Any], wanted: Range) -> bool:
    if wanted.unit in (KELVIN, SECOND):
        name = "temperature" if wanted.unit == KELVIN else "time"
        ends = [end for end in (row[f"{name}_low"], row[f"{name}_high"]) if end is not None]
        return bool(ends) and wanted.overlaps(min(ends), max(ends))
    quantities = zip(row["units"] or (), row["lows"] or (), row["highs"] or (), strict=False)
    return any(unit == wanted.unit and wanted.overlaps(low, high) for unit, low, high in quantities)


def name_filters(
    database: Database, material: str | None, event: str | None, atmosphere: str | None
) -> dict[str, Any]:
    def narrower(option: str, text: str | None) -> list[str]:
        if text is None:
            return [""]  # an empty list has no type
        if len(text) > LONGEST_NAME or not material_words(text).strip():
            raise UsageError(f"The {option} {text[:40]!r} is not a name of 1 to {LONGEST_NAME} characters.")
        hierarchy = _hierarchy(database)
        named = concepts_named(text, hierarchy.names, is_event=option == "event")
        if not named and option != "atmosphere":
            logging.getLogger("kanrengo").warning(
                "The thesaurus has nothing under the %s %r, so only those words were searched for.",
                option,
                text,
            )
        return sorted(hierarchy.below(named) | {text.strip()})

    return {
        "materials": narrower("material", material),
        "material": material_words(material) if material else "",
        "events": narrower("event", event),
        "event": event_words(event) if event else "",
        "gases": narrower("atmosphere", atmosphere),
        "atmosphere": atmosphere or "",
    }


def preferred_name(database: Database, text: str, *, is_event: bool) -> str:
    """The thesaurus's term for a word in any form, or else the word."""
    hierarchy = _hierarchy(database)
    named = concepts_named(text, hierarchy.names, is_event=is_event)
    return min(map(hierarchy.preferred, named), default=text.strip().lower())


_cached: WeakKeyDictionary[Database, tuple[str, Hierarchy]] = WeakKeyDictionary()


def _hierarchy(database: Database) -> Hierarchy:
    """The thesaurus's links alone, which load faster than all that tagging needs."""
    token = database.store.token()
    if database not in _cached or _cached[database][0] != token:
        with database.reading() as reader:
            rows = reader.rows("steps/thesaurus")
        concepts = []
        for row in filter(lambda row: row["name"], rows):
            name, others = str(row["name"]), tuple(map(str, row["others"] or ()))
            if row["is_synonym"]:
                concepts.append(Concept(name, synonyms=others))
            else:
                concepts += [Concept(other, broader=(name,)) for other in others]
        _cached[database] = token, Hierarchy(concepts)
    return _cached[database][1]
