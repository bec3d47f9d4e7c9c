"""Whether an event is a step that the authors took, or something that they measured, cite or discuss."""

import re
from collections.abc import Sequence

from kanrengo.engine.papers.structure import Sentence
from kanrengo.engine.steps.conditions import ATMOSPHERE, TEMPERATURE, TIME
from kanrengo.engine.steps.events import ACTIVE, GERUND, NOUN, PASSIVE, SETTING, Event
from kanrengo.engine.steps.hierarchy import Hierarchy
from kanrengo.engine.steps.sections import BACKGROUND, FINDINGS, METHODS, REVIEW
from kanrengo.engine.steps.step import CITED, MEASUREMENT, MENTION, PROCESS
from kanrengo.engine.steps.vocabulary import (
    HABITS,
    HOLDING_VERBS,
    INSTRUMENT_PROGRAM,
    LIGHT_VERBS,
    MODALS,
    NEEDS_CONDITION,
    NEGATIONS,
    NO_STEPS,
    PASSING_VERBS,
    REPORTING_VERBS,
    TESTS,
    THERMAL,
)

_CITING = re.compile(
    r"\bet\.? al\b|co-?workers|colleagues|\b[Tt]hey\b.{0,12}\b(?:found|showed|reported|used|observed)"
    r"|\bTheir\b|\b(?:been|was|were|is) reported\b|\bliterature\b"
    r"|\b(?:previous|earlier|other|their) (?:stud|work|author|research)"
)
_CITATION = re.compile(r"\[\d[\d,\s–-]*\]\s?[.,;]")
_FOLLOWING = re.compile(
    r"(?i)(?:according to|following|described|as reported|as in|based on|adapted|similar to|method"
    r"|procedure)\b"
)
_OURS = re.compile(
    r"(?i)\b(?:we|our|here(?:in)?|(?:this|present|current) (?:work|study|paper|article|research))\b"
)
_TESTING = re.compile(
    r"\b(?:TGA?|DSC|DTA|DMA|BET|NMR|XRD|XPS|EIS|FT-?IR|[Tt]hermogravimetr\w+|calorimet\w+|spectr[aou]\w*"
    r"|isotherms?|[Mm]easurements?|voltamm\w+|galvanostatic\w*)\b"
)
_MADE_BY = re.compile(
    r"(?:(?:prepared|produced|fabricated|manufactured|made|joined|followed) by"
    r"|subjected to)(?: an?)?(?: \S+-\S+)?$"
)
_COMPUTING = re.compile(
    r"(?i)\b(?:simulat(?:ions?|ed)|molecular dynamics|DFT|NPT|NVT|ensemble|computation\w*|numerical)\b"
)


def kind_of(event: Event, sentence: Sentence, hierarchy: Hierarchy, part: str | None) -> str | None:
    """The kind of row that the event makes, if it makes one."""
    is_stated = any(each.kind in (TEMPERATURE, TIME, ATMOSPHERE) for each in event.conditions)
    lead = _lead(event, sentence)
    if NEGATIONS.intersection(lead[-3:]) or not _is_row(event, sentence, hierarchy, part, is_stated):
        return None
    if _is_cited(sentence.text, part):
        return CITED if is_stated else None
    if not _is_asserted(event, sentence, hierarchy, part, lead):
        return MENTION if is_stated and event.is_process else None
    above = hierarchy.above(event.phrase.concept)
    if event.phrase.tag == "MES" or (above & TESTS and event.conditions):
        return MEASUREMENT
    if _COMPUTING.search(sentence.text) and "heat treating" not in above:
        return MENTION if is_stated else None
    return MEASUREMENT if _is_in_instrument(event, sentence, hierarchy) else PROCESS


def _is_cited(text: str, part: str | None) -> bool:
    """A method that the authors follow is their own step, unless the findings tell of it."""
    is_elsewhere = part == BACKGROUND or (part != METHODS and _CITATION.search(text))
    if part == REVIEW or (is_elsewhere and not _OURS.search(text)):
        return True
    return bool(_CITING.search(text)) and (part == FINDINGS or not _FOLLOWING.search(text))


def _lead(event: Event, sentence: Sentence) -> list[str]:
    """The few words before the verb, or before the auxiliary that it shares."""
    words = sentence.words
    places = set(range(max(event.first - 2, 0), event.first))
    if event.auxiliary is not None:
        places |= set(range(max(event.auxiliary - 2, 0), event.auxiliary + 1))
        places |= {event.auxiliary + 1} if words[event.auxiliary + 1 :] else set()
    return [words[place].text.lower() for place in sorted(places)]


def _is_row(
    event: Event, sentence: Sentence, hierarchy: Hierarchy, part: str | None, is_stated: bool
) -> bool:
    phrase, text = event.phrase, sentence.words[event.last].text.lower()
    concept = hierarchy.preferred(phrase.concept or "")
    if phrase.source == "user":
        return (event.is_process or phrase.tag == "MES") and (event.form == PASSIVE or bool(event.conditions))
    if phrase.tag == "MES":
        return is_stated
    if event.is_process and concept not in NO_STEPS:
        return is_stated or (_is_done(event, sentence) and concept not in NEEDS_CONDITION)
    if phrase.tag not in ("EVE", "PHE") or not is_stated:
        return False
    # The thesaurus cannot hold every process. An unknown verb with "for 2 h" is taken for one.
    is_timed = any(
        each.kind == TIME and sentence.words[each.first - 1].text == "for" for each in event.conditions
    )
    if event.form == NOUN:
        return concept in ("reaction", "process", "step") and (event.auxiliary is not None or is_timed)
    if event.form != PASSIVE or text in LIGHT_VERBS | REPORTING_VERBS:
        return text in HOLDING_VERBS and (event.form != ACTIVE or is_timed)
    is_unknown = not phrase.concept and text not in PASSING_VERBS
    return is_timed or text in HOLDING_VERBS or (is_unknown and part == METHODS)


def _is_done(event: Event, sentence: Sentence) -> bool:
    """Without a condition, only "was rolled", "we rolled" and "was made by rolling" tell of a step."""
    if event.auxiliary is not None:
        return event.form != SETTING and bool(event.form == PASSIVE or event.conditions)
    if event.form == ACTIVE:
        return "we" in _lead(event, sentence)
    return _is_means(event, sentence)


def _is_means(event: Event, sentence: Sentence) -> bool:
    before = sentence.text[: sentence.words[event.first].start]
    is_past = re.search(r"\b(?:was|were)\b", before)
    return event.form in (NOUN, GERUND) and bool(is_past and _MADE_BY.search(before.rstrip()[-60:]))


def _is_asserted(
    event: Event, sentence: Sentence, hierarchy: Hierarchy, part: str | None, lead: Sequence[str]
) -> bool:
    """Whether the sentence says that it was done."""
    if MODALS.intersection(lead) or HABITS.intersection(lead):
        return False
    if part == METHODS:
        return True
    is_past = bool({"was", "were", "we"}.intersection(lead)) or _is_means(event, sentence)
    is_made = event.phrase.tag in ("MAN", "TRANS", "MES") or hierarchy.above(event.phrase.concept) & THERMAL
    if is_past and event.form != SETTING:
        kinds = {each.kind for each in event.conditions}
        return TIME in kinds or bool(is_made and (part is None or TEMPERATURE in kinds))
    # "The steel tempered at 620 °C is tough" still tells of a tempering.
    is_treatment = hierarchy.above(event.phrase.concept) & {"heat treating", "rolling", "forging"}
    return bool(is_treatment) and any(
        each.kind == TEMPERATURE
        and each.first == event.last + 2
        and sentence.words[event.last + 1].text == "at"
        for each in event.conditions
    )


def _is_in_instrument(event: Event, sentence: Sentence, hierarchy: Hierarchy) -> bool:
    """Heating in a thermal analyser is part of a measurement."""
    is_program = hierarchy.above(event.phrase.concept) & INSTRUMENT_PROGRAM
    return bool((is_program or not event.is_process) and _TESTING.search(sentence.text))
