"""A user's corrections, to and from the graph."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict

import pyarrow as pa

from kanrengo.cypher.arrow import arrow_schema, records
from kanrengo.cypher.schema.papers import CORRECTION
from kanrengo.cypher.store import Reader
from kanrengo.engine.papers.corrections import Correction
from kanrengo.engine.papers.spelling import form_of
from kanrengo.engine.papers.tags import CATEGORY


def read_corrections(reader: Reader) -> list[Correction]:
    return [
        Correction(row["name"], row["tag"], row["paper"], row["sentence"], row["begin"], row["repeat"])
        for row in records(reader.nodes(CORRECTION))
        if row["name"] and row["tag"] in CATEGORY
    ]


def corrections_table(corrections: Iterable[Correction]) -> pa.Table:
    """A later correction of the same phrase or occurrence has the same key, and replaces the earlier."""
    latest = {_correction_key(each): each for each in corrections}
    rows = [
        asdict(each) | {"key": key, "name": each.phrase, "begin": each.offset} for key, each in latest.items()
    ]
    return pa.Table.from_pylist(rows, arrow_schema(CORRECTION))


def _correction_key(correction: Correction) -> str:
    form = form_of(correction.phrase)
    if correction.paper is None:
        return form
    place = correction.paper, correction.sentence, correction.offset, correction.repeat
    return f"{form}#{hashlib.sha256(repr(place).encode()).hexdigest()[:16]}"
