"""The terms, aliases and senses that a database holds in one language, before a change."""

from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa

from kanrengo.cypher.catalog import query_for
from kanrengo.cypher.schema.knowledge import ALIAS_OF, term_key
from kanrengo.cypher.schema.model import Edge
from kanrengo.cypher.store import Reader


@dataclass(frozen=True)
class Held:
    terms: pa.Table
    """key, known (it has an idf), packed, listed, ignored"""
    aliases: pa.Table
    """source, target, packed"""
    senses: pa.Table
    """key, packed"""

    def known_keys(self) -> set[str]:
        return set(self.terms.filter(self.terms["known"])["key"].to_pylist())


def read_held(reader: Reader, lang: str) -> Held:
    prefix = term_key(lang, "")
    return Held(
        _whole(
            reader.tables("store/terms", prefix=prefix), ["key"], ["known", "packed", "listed", "ignored"]
        ),
        read_pairs(reader, ALIAS_OF, lang),
        _whole(reader.tables("store/sense-keys", prefix=prefix), ["key"], ["packed"]),
    )


def read_pairs(reader: Reader, edge: Edge, lang: str) -> pa.Table:
    pieces = reader.tables(query_for("store/pairs", edge), prefix=term_key(lang, ""))
    return _whole(pieces, ["source", "target"], ["packed"])


def _whole(pieces: Iterable[pa.Table], keys: list[str], flags: list[str]) -> pa.Table:
    schema = pa.schema([(name, pa.string()) for name in keys] + [(name, pa.bool_()) for name in flags])
    return pa.concat_tables([schema.empty_table(), *(piece.cast(schema) for piece in pieces)])
