"""Where a language's knowledge came from, and whether it has been edited since."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from kanrengo.cypher.catalog import query_for
from kanrengo.cypher.schema.knowledge import RELATED, SENSE_RELATED, term_key
from kanrengo.cypher.schema.meta import META, knowledge_key
from kanrengo.cypher.store import Reader, Writer

if TYPE_CHECKING:
    import pyarrow as pa

RELATED_WORDS = "related words"
TALLIES = {
    "terms": "store/tally-terms",
    "aliases": "store/tally-aliases",
    "senses": "store/tally-senses",
    RELATED_WORDS: query_for("store/tally-related", RELATED),
    "related words of senses": query_for("store/tally-related", SENSE_RELATED),
}


@dataclass(frozen=True)
class Origin:
    pack: str
    """A path, or `starter`."""
    digest: str
    release: str
    """Of the kanrengo that loaded it."""
    about: dict[str, Any] = field(default_factory=dict)
    tallies: dict[str, str] = field(default_factory=dict)
    """Counts and sums of what was loaded. They differ after an edit, whoever made it."""
    has_added_pack: bool = False
    """Whether a built pack was added, whose rows look like this one's."""


def has_knowledge(reader: Reader, lang: str) -> bool:
    return bool(reader.rows("store/any-knowledge", prefix=term_key(lang, "")))


def read_origin(reader: Reader, lang: str) -> Origin | None:
    rows = reader.rows("store/meta", key=knowledge_key(lang))
    try:
        values = json.loads(rows[0]["value"]) if rows else {}
        return Origin(**{each.name: values[each.name] for each in fields(Origin) if each.name in values})
    except (TypeError, ValueError):  # there is none, or Cypher overwrote it
        return None


def write_origin(writer: Writer, lang: str, origin: Origin) -> None:
    from kanrengo.cypher.arrow import table_of

    value = json.dumps(dataclasses.asdict(origin))
    writer.put_nodes(META, table_of(META, key=knowledge_key(lang), name=f"knowledge ({lang})", value=value))


def tally(reader: Reader, lang: str, parts: Iterable[str]) -> dict[str, str]:
    found = {part: reader.rows(TALLIES[part], prefix=term_key(lang, ""))[0] for part in parts}
    return {part: " ".join(f"{value or 0:.0f}" for value in row.values()) for part, row in found.items()}


class EdgeTally:
    """What `tally` would give for the RELATED edges that pass by, which spares Neo4j a scan of them all."""

    def __init__(self) -> None:
        self._edges = self._weight = 0

    def add(self, edges: pa.Table) -> None:
        import pyarrow.compute as pc

        weights = edges.filter(edges["packed"])["weight"]
        self._edges += len(weights)
        self._weight += int(pc.sum(pc.floor(pc.multiply(weights, 1e6))).as_py() or 0)

    def __str__(self) -> str:
        return f"{self._edges} {self._weight}"


def edited_parts(reader: Reader, lang: str, origin: Origin, parts: Iterable[str] = TALLIES) -> list[str]:
    now = tally(reader, lang, [part for part in parts if part in origin.tallies])
    return [part for part, value in now.items() if value != origin.tallies[part]]


@contextmanager
def extending(
    writer: Writer, lang: str, parts: Iterable[str] = TALLIES, *, adds_pack: bool = False
) -> Iterator[None]:
    """For a change that `load --replace` keeps, which must not be taken for an edit that it loses."""
    origin = read_origin(writer, lang)
    edited = edited_parts(writer, lang, origin, parts) if origin else []
    yield
    if origin:
        again = tally(writer, lang, [part for part in parts if part in origin.tallies and part not in edited])
        tallies, has_added_pack = origin.tallies | again, origin.has_added_pack or adds_pack
        write_origin(
            writer, lang, dataclasses.replace(origin, tallies=tallies, has_added_pack=has_added_pack)
        )
