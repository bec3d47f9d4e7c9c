"""The file that `papers unknown` writes and a user fills in, checked against the stored papers."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from kanrengo.cypher.arrow import records
from kanrengo.cypher.store import Reader
from kanrengo.engine.papers.corrections import Correction
from kanrengo.engine.papers.spelling import form_of
from kanrengo.engine.papers.tags import TAGS, UNKNOWN, tag_named
from kanrengo.errors import InputError
from kanrengo.loaders.inputs.files import Location, OnError, report
from kanrengo.loaders.inputs.rows import Row, read_rows

_GUARD_AGAINST_FORMULAS = re.compile(r"^'(?=[=+\-@])")


def read_correction_rows(path: Location, encoding: str | None, on_error: OnError) -> list[Row]:
    return list(read_rows(path, ("phrase", "tag"), ("paper", "start"), encoding=encoding, on_error=on_error))


def checked_corrections(
    rows: Sequence[Row], reader: Reader, on_error: OnError
) -> tuple[list[Correction], set[str]]:
    """The corrections, and the keys of the papers that they change. A row with no tag is left alone."""
    papers = reader.rows("papers/papers")
    forms_by_head = defaultdict(list)
    for stored in records(reader.tables("papers/forms")):
        forms_by_head[_head(stored["form"])].append(stored["form"])
    corrections: list[Correction] = []
    changed: set[str] = set()
    changed_forms: set[str] = set()
    for row in rows:
        if not row.text("tag"):
            continue
        try:
            tag, phrase = _tag(row), _GUARD_AGAINST_FORMULAS.sub("", row.text("phrase"))
            if row.text("paper") or row.text("start"):
                paper = _paper(row, papers)
                corrections += _occurrences(row, Correction(phrase, tag), paper, reader)
                changed.add(paper["key"])
                continue
            form = form_of(phrase)
            if not (forms := [other for other in forms_by_head[_head(form)] if f" {form} " in f" {other} "]):
                raise InputError(f"{row.where}: no stored paper has the phrase {phrase!r}.")
            corrections.append(Correction(phrase, tag))
            changed_forms.update(forms)
        except InputError as error:
            report(error, on_error)
    if changed_forms:
        having = reader.rows("papers/papers_with_forms", forms=sorted(changed_forms))
        changed.update(paper["key"] for paper in having)
    return corrections, changed


def _head(form: str) -> str:
    """The last word before any brackets."""
    return form.partition(" (")[0].rpartition(" ")[2]


def _tag(row: Row) -> str:
    written = row.text("tag")
    tag = UNKNOWN if written.upper() == UNKNOWN else tag_named(written)
    if tag is None:
        raise InputError(
            f"{row.where}: {written!r} is not a tag. Choose from: {', '.join(TAGS)}, or UNK for none."
        )
    return tag


def _paper(row: Row, papers: Sequence[dict[str, Any]]) -> dict[str, Any]:
    name = _GUARD_AGAINST_FORMULAS.sub("", row.text("paper"))
    found = [paper for paper in papers if name == paper["id"]]
    found = found or [paper for paper in papers if name == paper["name"]]
    if not found:
        raise InputError(f"{row.where}: no stored paper has the name {name!r}.")
    if len(found) > 1:
        raise InputError(f"{row.where}: several stored papers have the name {name!r}. Give its path.")
    return found[0]


def _occurrences(row: Row, correction: Correction, paper: dict[str, Any], reader: Reader) -> list[Correction]:
    """The one that starts where the row says, or without a start, all in the paper."""
    start = row.integer("start") if row.text("start") else None
    found = reader.rows("papers/occurrences", keys=[paper["key"]], forms=[form_of(correction.phrase)])
    found = [each for each in found if start in (None, each["begin"])]
    if not found:
        place = "" if start is None else f" at {start}"
        raise InputError(f"{row.where}: {paper['name']} has no phrase {correction.phrase!r}{place}.")
    sentences = reader.rows("papers/sentences", keys=[paper["key"]])
    return list(_anchored(correction.tag, found, sentences))


def _anchored(
    tag: str, found: Sequence[dict[str, Any]], sentences: Sequence[dict[str, Any]]
) -> Iterator[Correction]:
    begins = defaultdict(list)
    for sentence in sorted(sentences, key=lambda sentence: sentence["begin"]):
        begins[sentence["text"]].append(sentence["begin"])
    for each in found:
        text, begin = each["sentence"], each["sentence_begin"]
        repeat = bisect_left(begins[text], begin)
        yield Correction(each["phrase"], tag, each["paper"], text, each["begin"] - begin, repeat)
