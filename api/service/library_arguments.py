"""The values that people type for the library's queries. A mistake is named, and never an empty result."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from kanrengo.cypher.schema.documents import PREFIX, checked_collection, collection_name
from kanrengo.engine.papers.tags import ENTITY, EVENT, checked_tag
from kanrengo.engine.text.language import checked_language
from kanrengo.errors import NotFoundError, UsageError
from kanrengo.service.database import Database
from kanrengo.service.stored_documents import Finder, listed
from kanrengo.service.words import find_term

EVERY_ROW = 2**31 - 1
PROCESSES_SHOWN = 10
_PERIOD = re.compile(r"(\d{4})(?:年|(?:[-/.年] ?(\d\d?)(?:月|[-/.月] ?(\d\d?)日?)?)|(\d\d)(\d\d)?)?")


def checked(database: Database, query: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The values as the query compares them."""
    values = dict(given)
    if "top" in values:
        if not isinstance(values["top"], int) or values["top"] < 0:
            raise UsageError(f"top is a count, or 0 for all; not {values['top']!r}.")
        values["top"] = min(values["top"], EVERY_ROW) or EVERY_ROW
    if values.get("lang"):
        values["lang"] = checked_language(values["lang"].strip().lower())
    if values.get("tag"):
        values["tag"] = checked_tag(values["tag"])
    if query == "rank-tags":
        values |= _context_of_tags(database, values)
    values |= {name: _period(str(values[name])) for name in ("before", "after") if name in values}
    if values.get("collection"):
        values["collection"] = collection_name(checked_collection(str(values["collection"])))
    if "document" in values:
        with database.reading() as reader:
            finder = Finder(listed(reader, values["collection"] or None))
        values["document"] = finder.one(str(values["document"]))["key"]
    return values


def as_meant(database: Database, query: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """For a query that gave no rows: other spellings of its values, or an error that names the cause."""
    meant = dict(values)
    if "word" in values:
        meant["word"] = find_term(database, str(values["word"]), values.get("lang") or None).name
    if "from" in values:
        start, end = (find_term(database, str(values[name]), None) for name in ("from", "to"))
        if start.lang != end.lang:  # Japanese has terms in Latin letters too
            start, end = (find_term(database, str(values[name]), "ja") for name in ("from", "to"))
        meant |= {"from": start.name, "to": end.name}
    if "collection" in values:
        _require_documents(database, values)
    if query.startswith("step"):
        meant |= _concepts(database, values)
    return meant


def _period(text: str) -> str:
    """A year, month or day, as a stored date begins."""
    if found := _PERIOD.fullmatch(unicodedata.normalize("NFKC", text).strip()):
        year, *rest = (int(part) for part in found.groups() if part)
        try:
            return datetime.date(year, *[*rest, 1, 1][:2]).isoformat()[: 4 + 3 * len(rest)]
        except ValueError:
            pass
    raise UsageError(f"A period is a year, month or day, such as 2026, 2026-04 or 2026/4/1; not {text!r}.")


def _require_documents(database: Database, values: Mapping[str, Any]) -> None:
    with database.reading() as reader:
        if not listed(reader, values["collection"] or None):
            raise NotFoundError("No documents are saved. Save some with `kanrengo analyze FILE --save`.")
        rows = reader.rows("store/dates", prefix=PREFIX, collection=values["collection"])
    dates = sorted(row["date"] for row in rows)
    for period in (values[name] for name in ("before", "after") if name in values):
        if not dates:
            raise NotFoundError("No saved document has a date. Save a table with `--keep` for its dates.")
        if not any(date.startswith(period) for date in dates):
            raise NotFoundError(
                f"No saved document is dated {period}. Their dates go from {dates[0]} to {dates[-1]}."
            )


def _concepts(database: Database, values: Mapping[str, Any]) -> dict[str, str]:
    from kanrengo.loaders.papers.stored import paper_rows
    from kanrengo.service.step_filters import preferred_name

    paper_rows(database.store)
    meant = {
        name: preferred_name(database, values[name], is_event=name != "material")
        for name in ("material", "event", "process")
        if values.get(name)
    }
    if "process" in meant:
        with database.reading() as reader:
            held = [row["process"] for row in reader.rows("steps/processes")]
        if meant["process"] not in held:
            some = ", ".join(held[:PROCESSES_SHOWN]) or "none"
            raise NotFoundError(f"No stored step is a {values['process']!r}. The commonest are: {some}.")
    return meant


def _context_of_tags(database: Database, values: Mapping[str, Any]) -> dict[str, str]:
    from kanrengo.loaders.papers.starter import COUNTS
    from kanrengo.service.tag_store import METHODS, checked_choice, tag_data

    if not tag_data(database).is_stored:
        raise NotFoundError(
            f"{database.store.location} has no tag networks. "
            "Add them with `kanrengo load starter --lang en` and the same --db."
        )
    return {
        "entity": checked_tag(values["entity"], ENTITY),
        "event": checked_tag(values["event"], EVENT),
        "preposition": values["preposition"].strip().lower(),
        "method": checked_choice("method", values["method"].lower(), METHODS),
        "counts": checked_choice("counts", values["counts"].lower(), COUNTS),
    }
