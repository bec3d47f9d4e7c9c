"""The networks' counts, to and from the graph's PREDICTS edges."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from kanrengo.cypher import by_key
from kanrengo.cypher.arrow import arrow_schema, records
from kanrengo.cypher.schema.model import Edge
from kanrengo.cypher.schema.papers import CUE, CUE_PREDICTS, TAG_PREDICTS
from kanrengo.cypher.store import Reader, Writer
from kanrengo.engine.papers.counts import AFTER_ENTITY, IN_CONTEXT, Link
from kanrengo.engine.papers.published import entropy, formula
from kanrengo.engine.papers.tags import CATEGORY, ENTITY, EVENT, TAGS
from kanrengo.engine.settings import Settings
from kanrengo.loaders.papers.starter import COUNTS, TRAINED

NUMBERS = ("frequency", "total", "words")


def read_links(reader: Reader) -> dict[str, list[Link]]:
    """The links of each set of counts. An edge of the user's that fits no network is passed over."""
    links: dict[str, list[Link]] = {counts: [] for counts in COUNTS}

    def add(row: dict[str, Any], kind: str, parent: str, preposition: str) -> None:
        if row["target"] in TAGS and (counts := row["counts"] or TRAINED) in links:
            numbers = (max(row[name] or 0, 0) for name in NUMBERS)
            links[counts].append(Link(kind, parent, preposition, row["target"], *numbers))

    for row in records(reader.edges(TAG_PREDICTS)):
        if CATEGORY.get(row["source"]) == EVENT:
            add(row, IN_CONTEXT, row["source"], row["preposition"] or "")
        elif (CATEGORY.get(row["source"]), CATEGORY.get(row["target"])) == (ENTITY, EVENT):
            add(row, AFTER_ENTITY, row["source"], "")
    for row in records(reader.edges(CUE_PREDICTS)):
        kind, _, value = row["source"].partition(":")
        add(row, kind, value, "")
    return {counts: sorted(found) for counts, found in links.items()}


def write_links(writer: Writer, links: Mapping[str, Sequence[Link]], settings: Settings) -> None:
    """Replace all counts. `links` has each set of them."""
    old_cues = by_key.key_column(writer.nodes(CUE))
    by_key.delete_edges(writer, TAG_PREDICTS, by_key.keys_of(TAGS))
    by_key.delete_edges(writer, CUE_PREDICTS, old_cues)
    cues: dict[str, dict[str, str]] = {}
    rows: dict[Edge, list[dict[str, object]]] = {TAG_PREDICTS: [], CUE_PREDICTS: []}
    for counts, each_set in links.items():
        for link in each_set:
            row = link._asdict() | {"target": link.tag, "counts": counts}
            row["probability"] = formula(link, settings)
            if link.kind in (AFTER_ENTITY, IN_CONTEXT):
                row["preposition"] = link.preposition if link.kind == IN_CONTEXT else None
                rows[TAG_PREDICTS].append(row | {"source": link.parent, "entropy": entropy(link)})
            else:
                key = f"{link.kind}:{link.parent}"
                cues[key] = {"key": key, "name": link.parent, "kind": link.kind}
                rows[CUE_PREDICTS].append(row | {"source": key})
    by_key.delete_nodes(writer, CUE, by_key.without(old_cues, by_key.keys_of(list(cues))))
    writer.put_nodes(CUE, pa.Table.from_pylist(list(cues.values()), arrow_schema(CUE)))
    for edge, edges in rows.items():
        writer.add_edges(edge, pa.Table.from_pylist(edges, arrow_schema(edge)))
