"""A tagged paper's steps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kanrengo.engine.papers.structure import ParsedPaper, Sentence
from kanrengo.engine.papers.tags import EVENT, UNKNOWN
from kanrengo.engine.steps.attachment import attach
from kanrengo.engine.steps.conditions import ATMOSPHERE, MEDIUM, TEMPERATURE, TIME, Value, measured_conditions
from kanrengo.engine.steps.events import GERUND, NOUN, Event, find_events
from kanrengo.engine.steps.hierarchy import Hierarchy
from kanrengo.engine.steps.kinds import kind_of
from kanrengo.engine.steps.lists import combinations, is_respective, share_out
from kanrengo.engine.steps.materials import together
from kanrengo.engine.steps.patients import patients
from kanrengo.engine.steps.referents import Referents
from kanrengo.engine.steps.sections import BACKGROUND, FINDINGS, METHODS, paper_parts
from kanrengo.engine.steps.step import MENTION, PROCESS, FoundStep, Material
from kanrengo.engine.steps.surroundings import surroundings
from kanrengo.engine.steps.vocabulary import COMBINING, COOLING, HOLDING, INGREDIENT_EVENTS

_IN_THE_VERB = re.compile(r"(?i)(air|vacuum)[\s‐-]")  # the atmosphere of "air cooled"
_SAME_TEMPERATURE = re.compile(r"[^,]{0,60}?at (?:this|that|the same) temperature")


def find_steps(paper: ParsedPaper, hierarchy: Hierarchy) -> list[FoundStep]:
    referents = Referents(paper, hierarchy)
    parts = paper_parts(paper)
    steps: list[FoundStep] = []
    for position, (sentence, part) in enumerate(zip(paper.sentences, parts, strict=True)):
        events = find_events(sentence)
        if events:
            attach([*measured_conditions(sentence), *surroundings(sentence)], events, sentence.words)
            share_out(events, sentence.words)
        kinds = {event: kind for event in events if (kind := kind_of(event, sentence, hierarchy, part))}
        first_step = min((event.first for event in kinds), default=None)
        referents.enter(sentence, first_step, is_own=part != BACKGROUND)
        for event, kind in kinds.items():
            phrases = patients(event, events, sentence)
            is_bare = all(each.kind not in (TEMPERATURE, TIME) for each in event.conditions)
            if phrases and is_bare and not any(referents.is_thing(each, sentence) for each in phrases):
                continue  # "The scans were added"
            is_ingredient = bool(hierarchy.above(event.phrase.concept) & INGREDIENT_EVENTS)
            materials = referents.resolve(phrases, sentence, is_ingredient=is_ingredient)
            process = _process(event, events, sentence, hierarchy)
            steps += _rows(event, materials, sentence, position, kind, process, hierarchy)
        if kinds:
            referents.leave(sentence, min(event.last for event in kinds))
    return _without_repeats(list(_with_held_temperatures(steps, paper, hierarchy)), parts)


def _process(event: Event, events: Sequence[Event], sentence: Sentence, hierarchy: Hierarchy) -> str | None:
    """The thesaurus's term. "Heated to 700 °C for 1 h for annealing" is an annealing."""
    concept = event.phrase.concept
    above = hierarchy.above(concept)
    is_specific = "heat treating" in above and hierarchy.preferred(concept or "") != "heat treating"
    if event.conditions and above & {"heating", "treating", *HOLDING} and not is_specific:
        end = event.conditions[-1].last
        purposes = (
            each.phrase.concept
            for each in events
            if end < each.first <= end + 3 and each.form in (NOUN, GERUND) and not each.conditions
            if sentence.words[end + 1].text in ("for", "(")
            if "heat treating" in hierarchy.above(each.phrase.concept)
        )
        concept = next(purposes, concept)
    return concept and hierarchy.preferred(concept)


def _rows(
    event: Event,
    materials: list[Material],
    sentence: Sentence,
    position: int,
    kind: str,
    process: str | None,
    hierarchy: Hierarchy,
) -> Iterator[FoundStep]:
    phrase, above = event.phrase, hierarchy.above(event.phrase.concept)
    respectively = is_respective(event, sentence.words)
    if len(materials) > 1 and above & COMBINING and not (respectively and event.conditions):
        materials = [together(materials)]
    others = tuple(
        value
        for each in event.conditions
        if each.kind not in (TEMPERATURE, TIME, ATMOSPHERE) and (each.kind != MEDIUM or above & COOLING)
        for value in each.values
    )
    governed = [
        each.tag for each in sentence.phrases if each.governor_index == event.place and each.category != EVENT
    ]
    implied = found[1].lower() if (found := _IN_THE_VERB.match(phrase.text)) else None
    for row in combinations(event.conditions, materials, respectively=respectively):
        tags = {phrase.tag, *governed}
        if row.material:
            tags.add(row.material.tag)
        if row.temperature or row.time:
            tags.add("CDT")
        yield FoundStep(
            sentence=position,
            phrase=event.place,
            event=phrase,
            process=process,
            kind=kind,
            material=row.material,
            temperature=row.temperature,
            time=row.time,
            atmosphere=row.atmosphere.text if row.atmosphere else implied,
            others=others,
            tags=tuple(sorted(tags - {UNKNOWN})),
        )


def _with_held_temperatures(
    steps: list[FoundStep], paper: ParsedPaper, hierarchy: Hierarchy
) -> Iterator[FoundStep]:
    """In "heated to 600 °C and held for 2 h", the hold is at 600 °C."""
    before: list[FoundStep] = []
    for event, group in groupby(steps, key=lambda step: step.event):
        rows = list(group)
        is_hold = hierarchy.above(event.concept) & HOLDING or event.text in ("retained", "left")
        refers_back = is_hold or _SAME_TEMPERATURE.match(paper.text, event.end)
        for step in rows:
            lacks_temperature = refers_back and step.time and not step.temperature
            if lacks_temperature and (reached := _temperatures_reached(before, step)):
                yield from (replace(step, temperature=value, temperature_inferred=True) for value in reached)
            else:
                yield step
        before = rows


def _temperatures_reached(before: Sequence[FoundStep], step: FoundStep) -> list[Value]:
    """Those that the step's material was just brought to, without a time of their own."""
    reached = (
        each.temperature
        for each in before
        if each.temperature and not each.time and each.sentence >= step.sentence - 1
        if not each.material or not step.material or each.material.text == step.material.text
    )
    return list(dict.fromkeys(reached))


def _without_repeats(steps: list[FoundStep], parts: Sequence[str | None]) -> list[FoundStep]:
    """An abstract or a result that tells of a step again only mentions it."""

    def is_method(step: FoundStep) -> bool:
        return parts[step.sentence] == METHODS

    def marks(step: FoundStep) -> list[tuple[object, ...]]:
        temperature, time = (value and value.quantity for value in (step.temperature, step.time))
        name = step.process or step.event.text
        return [(name, temperature, time), (name, temperature, None), (name, None, time), (name, None, None)]

    told = {mark for step in steps if step.kind == PROCESS and is_method(step) for mark in marks(step)}
    first: dict[tuple[object, ...], int] = {}
    result = []
    for step in steps:
        if step.kind == PROCESS and not is_method(step):
            own = marks(step)
            is_told = own[0] in told or first.get(own[0], step.sentence) != step.sentence
            is_repeat = is_told and (parts[step.sentence] == FINDINGS or bool(step.temperature))
            for mark in own:
                first.setdefault(mark, step.sentence)
            step = replace(step, kind=MENTION) if is_repeat else step
        result.append(step)
    return result
