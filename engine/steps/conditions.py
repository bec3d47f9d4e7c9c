"""The temperatures, times and other measured settings that a sentence states."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from kanrengo.engine.papers.structure import Sentence
from kanrengo.engine.papers.words import MARK, MEASURE, NUMERAL, Word
from kanrengo.engine.steps.quantities import ROOM_TEMPERATURE, Quantity, read_quantity
from kanrengo.engine.steps.units import KELVIN, KINDS, SECOND

TEMPERATURE, TIME, ATMOSPHERE, MEDIUM = KINDS[KELVIN], KINDS[SECOND], "atmosphere", "medium"
LONGEST_QUANTITY = 5  # words

_OPENS = re.compile(
    r"[~∼≈<>≤≥.À−–+-]{0,2}\s?\d|\(\d[\d.]*\s?±|(?i:room|ambient|over[\s-]?night|r\.?t\b"
    r"|(?:half\s)?[a-z]+[\s-](?:h|hours?|min|minutes?|seconds|days?|night|weeks?|months?|years?)\b)"
)
_MAY_STATE = re.compile(r"\d|(?i:temp|night|hour|min|sec|day|week|month|year|\br\.?t\b)")
_UNIT = re.compile(r"(?<=[\d)])[^\d)]+(?:[-−–]\s?1)?$")
_RESTATING = frozenset(("(", "of", "at", "about", "approximately", "around", "ca.", "i.e."))
_JOINS = frozenset((",", "and", "or", "/", "and/or"))
# A difference, a value for comparison or a property is no condition.
_OTHER_BEFORE = re.compile(
    r"(?:[∆Δ]\w ?=|(?:intervals?|increments?|steps|accuracy|precision|difference|resolution) of|every|±"
    r"|\bvs\.?|versus|instead of|(?:strength|hardness|modulus)(?: levels?)? of) ?$"
)
_OTHER_AFTER = re.compile(
    r"\.c\.c|\s(?:higher|lower|above|below|later|earlier|prior|intervals|increments|steps)\b"
)
_AT_LEAST = re.compile(r"(?:above|exceeding|at least|(?:higher|longer|more|greater) than) $")
_AT_MOST = re.compile(r"(?:below|at most|(?<=for )up to|(?:lower|shorter|less) than) $")


@dataclass(frozen=True, slots=True)
class Value:
    """`start` and `end` count within the sentence. In a list, `end` is that of the shared unit."""

    text: str
    start: int
    end: int
    quantity: Quantity | None = None


@dataclass(frozen=True, slots=True)
class Condition:
    """One value or a list of them, over the words from `first` to `last`."""

    kind: str
    first: int
    last: int
    values: tuple[Value, ...]


def measured_conditions(sentence: Sentence) -> list[Condition]:
    found: list[Condition] = []
    for condition in _quantities(sentence) if _MAY_STATE.search(sentence.text) else ():
        joined = _joined(found[-1], condition, sentence) if found else None
        if joined:
            found[-1] = joined
        else:
            found.append(condition)
    return found


def _quantities(sentence: Sentence) -> Iterator[Condition]:
    words, place = sentence.words, 0
    while place < len(words):
        if _OPENS.match(sentence.text, words[place].start) and (condition := _quantity_at(sentence, place)):
            place = condition.last
            (value,) = condition.values
            is_other = _OTHER_BEFORE.search(sentence.text, max(value.start - 30, 0), value.start)
            if not is_other and not _OTHER_AFTER.match(sentence.text, value.end):
                yield _bounded(_listed(condition, words), sentence)
        place += 1


def _quantity_at(sentence: Sentence, first: int) -> Condition | None:
    """A damaged quantity may be several words, so the longest run that reads as one is taken."""
    words = sentence.words
    word = words[first]
    for last in reversed(range(first, min(first + LONGEST_QUANTITY, len(words)))):
        run = words[first : last + 1]
        if word.text == "(" or run[-1].kind == MARK or not _may_be_one(run):
            continue
        text = sentence.text[word.start : run[-1].end]
        if quantity := read_quantity(text):
            kind = TEMPERATURE if quantity.doubtful else KINDS.get(quantity.unit or "")
            value = Value(text, word.start, run[-1].end, quantity)
            return Condition(kind, first, last, (value,)) if kind else None
    return None


def _may_be_one(run: Sequence[Word]) -> bool:
    """Ordinary words are kept from pint, to which "in" is an inch and "at" an atmosphere."""
    if len(run) == 1:
        return True
    if run[0].text.isalpha():
        return len(run) <= 3 and all(word.text.isalpha() for word in run)
    return all(
        (after.kind == MARK and after.text not in ",;()/.")
        or (after.kind == MEASURE and before.kind in (NUMERAL, MEASURE, MARK))
        or (after.text in ("C", "K", "min") and before.kind != MEASURE)
        or (after.start == before.end and after.kind != MARK)
        for before, after in pairwise(run)
    )


def _listed(condition: Condition, words: Sequence[Word]) -> Condition:
    """In "700, 800 and 900 °C" the bare numbers share the unit."""
    (value,) = condition.values
    unit = _UNIT.search(value.text)
    values, first = [value], condition.first
    while unit and value.quantity and not value.quantity.doubtful:
        place = first - 1
        while place >= max(first - 2, 0) and words[place].text in _JOINS:
            place -= 1
        if place in (first - 1, -1) or words[place].kind != NUMERAL:
            break
        text = words[place].text + unit[0]
        is_label = place and words[place - 1].text.lower() in ("ph", "sample", "samples", "step", "no.")
        if is_label or not (quantity := read_quantity(text)) or quantity.unit != value.quantity.unit:
            break
        values.insert(0, Value(text, words[place].start, value.end, quantity))
        first = place
    return replace(condition, first=first, values=tuple(values))


def _bounded(condition: Condition, sentence: Sentence) -> Condition:
    """With the "between", "above" or "less than" that comes before it."""
    value = condition.values[0]
    before = sentence.text[max(value.start - 14, 0) : value.start]
    if before.endswith("between ") and " and " in value.text:
        return replace(condition, values=(replace(value, text=f"between {value.text}"),))
    at_least = _AT_LEAST.search(before)
    bound = at_least or _AT_MOST.search(before)
    if not bound or not value.quantity or len(condition.values) > 1:
        return condition
    quantity = replace(value.quantity, high=None) if at_least else replace(value.quantity, low=None)
    bounded = replace(value, text=bound[0] + value.text, quantity=quantity)
    return replace(condition, first=condition.first - bound[0].count(" "), values=(bounded,))


def _joined(earlier: Condition, later: Condition, sentence: Sentence) -> Condition | None:
    """Two neighbours as one range, one list, or one value that is given twice."""
    if earlier.kind != later.kind:
        return None
    between = [word.text for word in sentence.words[earlier.last + 1 : later.first]]
    one, other = earlier.values[-1], later.values[0]
    opening = sentence.words[earlier.first - 1].text if earlier.first else ""
    is_restated = between in (["("], []) or (
        one.quantity == ROOM_TEMPERATURE and _RESTATING.issuperset(between)
    )
    if is_restated and len(later.values) == 1 and earlier.kind in (TEMPERATURE, TIME):
        kept = (replace(other, start=one.start),) if one.quantity == ROOM_TEMPERATURE else earlier.values
        return Condition(earlier.kind, earlier.first, later.last, kept)
    is_range = between in (["to"], ["up", "to"], ["down", "to"]) or (between, opening) == (["and"], "between")
    ends = [
        end for value in (one, other) if value.quantity for end in (value.quantity.low, value.quantity.high)
    ]
    known = [end for end in ends if end is not None]
    if is_range and one.quantity and len(known) == 4 and len(earlier.values) == len(later.values) == 1:
        quantity = replace(one.quantity, low=min(known), high=max(known))
        value = Value(f"{one.text} to {other.text}", one.start, other.end, quantity)
        return Condition(earlier.kind, earlier.first, later.last, (value,))
    if between and _JOINS.issuperset(between):
        return Condition(earlier.kind, earlier.first, later.last, earlier.values + later.values)
    return None
