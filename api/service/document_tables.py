"""Analyses as tables of the schema."""

from __future__ import annotations

import datetime
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.schema import documents as schema
from kanrengo.cypher.schema.knowledge import term_key
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.engine.settings import Settings
from kanrengo.loaders.inputs.documents import Document
from kanrengo.service.stored_documents import text_digest

if TYPE_CHECKING:
    from kanrengo.results import Analyses, Source

CAPTION_CHARACTERS = 40
_DATE = re.compile(r"([12]\d{3})(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?)(?!\d)|月?$)|(\d\d)(\d\d)$)")
_DATE_COLUMN = re.compile(r"date|day|time|month|created|opened|日|月", re.IGNORECASE)


def analysis_tables(
    batch: Analyses,
    own_keys: Sequence[str | None],
    collection: str | None = None,
    *,
    sentences: bool,
) -> dict[Node | Edge, pa.Table]:
    """Documents and their topics, and with `sentences` the rest. One without a key is left out."""
    documents = batch.documents
    keys = pa.array(own_keys, pa.string())
    chosen = pc.indices_nonzero(keys.is_valid()).cast(pa.int64())

    def rows(table: pa.Table) -> pa.Table:
        return table.filter(pc.is_in(table["document"], chosen)) if keys.null_count else table

    def to_terms(edge: Edge, table: pa.Table, sources: pa.Array) -> pa.Table:
        targets = pc.binary_join_element_wise(term_key(batch.lang, ""), table["term"], "")
        return table_of(
            edge, source=sources, target=targets, **{name: table[name] for name in edge.properties}
        )

    def sentence_keys(table: pa.Table) -> pa.Array:
        return pc.binary_join_element_wise(
            keys.take(table["document"]), table["position"].cast(pa.string()), "#"
        )

    topics = rows(batch.topics_table())
    tables: dict[Node | Edge, pa.Table] = {
        schema.DOCUMENT: _documents(batch, keys, collection, with_text=sentences).take(chosen),
        schema.ABOUT: to_terms(schema.ABOUT, topics, keys.take(topics["document"])),
    }
    if sentences:
        spans = rows(batch.sentences_table())
        bounds = zip(*(spans[name].to_pylist() for name in ("document", "begin", "finish")), strict=True)
        texts = _strings([documents[place].text[begin:finish] for place, begin, finish in bounds])
        tables[schema.SENTENCE] = table_of(
            schema.SENTENCE,
            key=sentence_keys(spans),
            name=pc.utf8_slice_codeunits(texts, 0, CAPTION_CHARACTERS),
            text=texts,
            **{name: spans[name] for name in ("position", "begin", "finish")},
        )
        tables[schema.HAS_SENTENCE] = table_of(
            schema.HAS_SENTENCE, source=keys.take(spans["document"]), target=tables[schema.SENTENCE]["key"]
        )
        for edge, table in (
            (schema.MENTIONS, batch.mentions_table()),
            (schema.ACTIVATES, batch.activations_table()),
        ):
            table = rows(table)
            tables[edge] = to_terms(edge, table, sentence_keys(table))
    return tables


def date_of(kept: Mapping[str, str]) -> str | None:
    """A kept value that is a date with the year first, by preference from a column named like a date."""
    for column in sorted(kept, key=lambda column: not _DATE_COLUMN.search(column)):
        found = _DATE.match(unicodedata.normalize("NFKC", kept[column]).strip())
        # In another column, a year and month or eight digits could be a version or a number.
        if found and (found[3] or _DATE_COLUMN.search(column)):
            try:
                return datetime.date(
                    int(found[1]), int(found[2] or found[4]), int(found[3] or found[5] or 1)
                ).isoformat()
            except ValueError:
                continue
    return None


def file_of(document: Source) -> str | None:
    return document.file if isinstance(document, Document) else None


def sheet_of(document: Source) -> str | None:
    return document.sheet if isinstance(document, Document) else None


def changed_settings(settings: Settings) -> dict[str, object]:
    usual = vars(Settings())
    return {name: value for name, value in vars(settings).items() if value != usual[name]}


def _documents(batch: Analyses, keys: pa.Array, collection: str | None, *, with_text: bool) -> pa.Table:
    documents, changes = batch.documents, changed_settings(batch.settings)
    return table_of(
        schema.DOCUMENT,
        key=keys,
        name=_strings([document.name for document in documents]),
        lang=batch.lang,
        text=_strings([document.text for document in documents]) if with_text else None,
        id=_strings([document.id or document.identity for document in documents], "backslashreplace"),
        collection=collection,
        file=list(map(file_of, documents)),
        sheet=list(map(sheet_of, documents)),
        digest=[text_digest(document.text) for document in documents],
        kept=[[f"{column}={value}" for column, value in each.kept.items()] or None for each in documents],
        date=[date_of(document.kept) for document in documents],
        method=batch.method,
        top=batch.top,
        settings=json.dumps(changes) if changes else None,
        knowledge=batch.knowledge.version,
    )


def _strings(values: list[str], errors: str = "replace") -> pa.Array:
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:  # half a surrogate pair, or a file name in another encoding
        return pa.array([value.encode(errors=errors).decode() for value in values], pa.string())
