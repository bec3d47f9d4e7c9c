"""What a search asks for: names that follow the thesaurus downwards, and ranges in SI."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from kanrengo.engine.papers.formulas import ELEMENTS
from kanrengo.engine.papers.spelling import folded, verb_form
from kanrengo.engine.steps.quantities import read_quantity
from kanrengo.engine.steps.units import KINDS, conversion
from kanrengo.errors import UsageError

_WORD = re.compile(r"[^\W_]+(?:\.\d[^\W_]*)*")
# Both sides of a comparison lose the same ending, so the tagger's slow-loading list of nouns is not needed.
_PLURAL = re.compile(r"(?:(?<=ss|[cs]h)es|(?<=[a-z]{2}[^\Wsu\d])s)$")
_NUMBER_AND_UNIT = re.compile(r"([-−+]?[\d.,]*\d(?:[eE][-+]?\d+)?)\s*(.*)")
_AS_TYPED = {"c": "degC", "f": "degF", "degf": "degF", "k": "K"}  # nobody means coulombs or farads
_EXAMPLE = 'as in "800..1000 degC", "2.. h" or "..10 MPa"'


class Range(NamedTuple):
    unit: str
    low: float
    high: float

    def overlaps(self, low: float, high: float) -> bool:
        return high >= self.low and low <= self.high


def material_words(text: str) -> str:
    """A form in which one name is a substring of another just if its words are there, in order."""
    return _spaced(_PLURAL.sub("", folded(word)) for word in _words(text))


def event_words(text: str) -> str:
    """The Ag of "Ag plating" would have the stem of "aging", so symbols stay as they are."""
    return _spaced(word if word in ELEMENTS else verb_form(word) for word in _words(text))


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text))


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "


def concepts_named(text: str, names: Iterable[str], *, is_event: bool = False) -> set[str]:
    """The concepts that a user means, in any case and number, or for an event in any form of its verb."""
    form = event_words if is_event else material_words
    wanted = form(text).replace(" ", "")
    near = [name for name in names if name[:1].lower() == wanted[:1]]
    if not is_event and text.strip() in near:  # Co is not CO
        return {text.strip()}
    return {name for name in near if form(name).replace(" ", "") == wanted}


def read_range(text: str) -> Range:
    """Either end may be left out, and a quantity as papers write it will do too."""
    low, high, unit = _from_to(text) if ".." in text else _ends(text, text.strip(), "")
    result = Range(unit, -math.inf if low is None else low, math.inf if high is None else high)
    if result.low > result.high:
        raise UsageError(f"The range {text!r} ends before it begins.")
    return result


def _from_to(text: str) -> tuple[float | None, float | None, str]:
    """An end without a unit takes the other's. In "2.. h" the second end is only a unit."""
    first, _, second = (end.strip() for end in text.replace("...", "..").partition(".."))
    shared = found[2] if (found := _NUMBER_AND_UNIT.fullmatch(second)) else second
    if not found and not read_quantity(second):
        second = ""
    if not shared and (found := _NUMBER_AND_UNIT.fullmatch(first)):
        shared = found[2]
    if not first and not second:
        raise UsageError(f"The range {text!r} has no number. Write it {_EXAMPLE}.")
    low, _, unit = _ends(text, first or second, shared)
    _, high, last_unit = _ends(text, second or first, shared)
    if unit != last_unit:
        raise UsageError(f"The range {text!r} runs from a {KINDS[unit]} to a {KINDS[last_unit]}.")
    return low if first else None, high if second else None, unit


def _ends(text: str, end: str, shared_unit: str) -> tuple[float | None, float | None, str]:
    found = _NUMBER_AND_UNIT.fullmatch(end)
    written = (found[2] or shared_unit) if found else ""
    if found and not written:
        raise UsageError(f"The range {text!r} has no unit. Write it {_EXAMPLE}.")
    unit = _AS_TYPED.get(written.lower(), written)
    quantity = (found and read_quantity(f"{found[1]} {unit}")) or read_quantity(end)
    if quantity is None or quantity.unit is None:
        if found and conversion(unit):
            raise UsageError(f"The range {text!r} has the impossible value {found[1]} {written}.")
        cause = f"has the unknown unit {written!r}" if found else "cannot be read"
        raise UsageError(f"The range {text!r} {cause}. Write it {_EXAMPLE}.")
    if quantity.unit not in KINDS:
        raise UsageError(
            f"The unit of the range {text!r} does not fit any condition of a step. "
            f"Those are: {', '.join(KINDS.values())}."
        )
    return quantity.low, quantity.high, quantity.unit
