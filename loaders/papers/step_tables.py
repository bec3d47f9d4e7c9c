"""A tagged paper's steps as the graph's nodes and edges."""

import re
from collections.abc import Sequence

import pyarrow as pa

from kanrengo.cypher.arrow import arrow_schema, table_of
from kanrengo.cypher.schema.documents import document_key, sentence_key
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.schema.steps import HAS_STEP, STATED_BY, STEP
from kanrengo.engine.papers.structure import ParsedPaper
from kanrengo.engine.steps.conditions import Value
from kanrengo.engine.steps.extraction import find_steps
from kanrengo.engine.steps.hierarchy import Hierarchy
from kanrengo.engine.steps.quantities import Quantity
from kanrengo.engine.steps.search import event_words, material_words
from kanrengo.engine.steps.step import FoundStep
from kanrengo.engine.steps.surroundings import gases_of


def step_tables(paper: ParsedPaper, hierarchy: Hierarchy) -> dict[Node | Edge, pa.Table]:
    steps = find_steps(paper, hierarchy)
    if not steps:
        return {}
    sentences = [sentence_key(document_key(paper.identity), step.sentence) for step in steps]
    keys = [f"{sentence}#s{position}" for position, sentence in enumerate(sentences)]
    phrases = [f"{key}#{step.phrase}" for key, step in zip(sentences, steps, strict=True)]
    rows = [{"key": keys[place], "position": place} | _row(step, paper) for place, step in enumerate(steps)]
    return {
        STEP: pa.Table.from_pylist(rows, arrow_schema(STEP)),
        HAS_STEP: table_of(HAS_STEP, source=sentences, target=keys),
        STATED_BY: table_of(STATED_BY, source=keys, target=phrases),
    }


def _row(step: FoundStep, paper: ParsedPaper) -> dict[str, object]:
    sentence, material = paper.sentences[step.sentence], step.material
    temperature, time = _quantity(step.temperature), _quantity(step.time)
    values = [value for value in (step.temperature, step.time, *step.others) if value]
    return {
        "name": _one_line(step.event.text),
        "kind": step.kind,
        "paper": paper.name,
        "doi": paper.doi,
        "tables": paper.tables,
        "section": sentence.section,
        "page": sentence.page,
        "sentence": sentence.text,
        "process": step.process,
        "event_words": event_words(step.event.text),
        "material": material and material.text,
        "material_inferred": bool(material and material.inferred),
        "material_concepts": material.concepts if material else (),
        "material_words": material_words(f"{material.text} {material.long_form}" if material else ""),
        "temperature_low": temperature.low,
        "temperature_high": temperature.high,
        "temperature_inferred": step.temperature_inferred,
        "time_low": time.low,
        "time_high": time.high,
        "atmosphere": step.atmosphere and _one_line(step.atmosphere),
        "gases": gases_of(step.atmosphere) if step.atmosphere else [],
        "conditions": [_one_line(value.text) for value in values],
        "doubtful": step.temperature.text if step.temperature and temperature.doubtful else None,
        "tags": step.tags,
    } | _other_quantities(step.others)


def _other_quantities(values: Sequence[Value]) -> dict[str, object]:
    """A list has no nulls on Neo4j, so "below 10 Pa" has its bound at both ends."""
    known = [value.quantity for value in values if value.quantity and value.quantity.unit]
    return {
        "units": [each.unit for each in known],
        "lows": [each.high if each.low is None else each.low for each in known],
        "highs": [each.low if each.high is None else each.high for each in known],
    }


def _quantity(value: Value | None) -> Quantity:
    return (value and value.quantity) or Quantity(None, None, None)


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)
