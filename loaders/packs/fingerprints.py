"""Telling an earlier starter's rows from the user's changes to them, when that starter is no longer here.

Before a released starter is rebuilt, `python -m kanrengo.loaders.packs.fingerprints` records it.
"""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kanrengo.cypher import by_key
from kanrengo.cypher.arrow import arrow_schema, table_of
from kanrengo.cypher.by_key import keys_of
from kanrengo.cypher.schema.knowledge import (
    ALIAS_OF,
    HAS_SENSE,
    LANGUAGES,
    RELATED,
    SENSE,
    SENSE_RELATED,
    TERM,
)
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.store import Writer
from kanrengo.loaders.packs import starters
from kanrengo.loaders.packs.merging import in_language
from kanrengo.loaders.packs.pack import Pack
from kanrengo.loaders.packs.reader import PackReader

Tables = Mapping[Node | Edge, pa.Table]

# A term, a sense and an alias each have one fingerprint. For each table, the first column names whose a row
# is. The columns are those of format 1, and must stay so for the recorded fingerprints to hold.
UNITS: tuple[dict[Node | Edge, list[str]], ...] = (
    {TERM: ["key", "name", "idf", "count", "source"], RELATED: ["source", "target", "weight"]},
    {
        SENSE: ["key", "name", "gloss", "features", "coefficients", "bias"],
        HAS_SENSE: ["target", "source", "probability"],
        SENSE_RELATED: ["source", "target", "weight"],
    },
    {ALIAS_OF: ["source", "target"]},
)
_COLUMNS = {kind: columns for unit in UNITS for kind, columns in unit.items()}
_IS_PACKED = pc.coalesce(pc.field("packed"), pa.scalar(False))


def record_path(digest: str) -> Path:
    return starters.starter_path("earlier") / f"{digest}.parquet"


def record(pack: Pack) -> None:
    tables = {kind: _table(kind, pack.pieces(kind)) for kind in _COLUMNS}
    prints = np.unique(np.concatenate([_fingerprints(tables, unit)[1] for unit in UNITS]))
    path = record_path(pack.manifest.digest)
    path.parent.mkdir(exist_ok=True)
    encoding = {"use_dictionary": False, "column_encoding": "DELTA_BINARY_PACKED", "compression": "zstd"}
    pq.write_table(pa.table({"fingerprint": prints.astype(np.int64)}), path, **encoding)


def claim_changes(writer: Writer, lang: str, earlier: str, coming: Pack, edited: list[str]) -> None:
    """Mark as the user's own what a swap of the starter with the digest `earlier` would otherwise take.

    That is edits made with Cypher, the rows of an added pack, and the terms that the user's edges need.
    `edited` has the parts whose tallies show an edit.
    """
    tables = {
        kind: _table(kind, writer.nodes(kind) if isinstance(kind, Node) else writer.edges(kind), lang)
        for kind in _COLUMNS
    }
    own = {kind: table.filter(~_IS_PACKED) for kind, table in tables.items()}
    changed = _changed(tables, own, earlier, is_edited=bool(edited))
    for edge in (kind for kind in _COLUMNS if isinstance(kind, Edge)):
        claimed = pc.field(_COLUMNS[edge][0]).isin(changed[edge]) & _IS_PACKED
        by_key.claim_pairs(writer, edge, tables[edge].filter(claimed))
    writer.put_nodes(SENSE, table_of(SENSE, key=changed[SENSE], packed=False))

    edges = [own[edge] for edge in (RELATED, SENSE_RELATED, HAS_SENSE)]
    edges.append(tables[HAS_SENSE].filter(pc.field("target").isin(changed[SENSE])))
    needed = pa.concat_arrays(
        [changed[TERM], *(by_key.key_column(edges, end) for end in ("source", "target"))]
    )
    staying = by_key.without(
        needed, by_key.key_column(_table(TERM, [piece]) for piece in coming.pieces(TERM))
    )
    staying = pa.concat_arrays([staying, changed[TERM]]) if "terms" in edited else staying
    terms = tables[TERM].filter(pc.field("key").isin(staying) & _IS_PACKED)
    writer.put_nodes(TERM, table_of(TERM, key=terms["key"], packed=False))


def _changed(tables: Tables, own: Tables, earlier: str, *, is_edited: bool) -> dict[Node | Edge, pa.Array]:
    """For each table, the keys of the units that differ from the starter's."""
    if not record_path(earlier).exists():
        return dict.fromkeys(tables, keys_of([]))
    recorded = pq.read_table(record_path(earlier))["fingerprint"].to_numpy()
    changed: dict[Node | Edge, pa.Array] = {}
    for unit in UNITS:
        keys, prints = _fingerprints(tables, unit)
        keys = keys.filter(~np.isin(prints, recorded))
        # Where a hand-written row has taken the place of the starter's, the rest is still the starter's.
        corrected = pa.concat_arrays([keys_of(own[kind][columns[0]]) for kind, columns in unit.items()])
        changed |= dict.fromkeys(
            unit, keys if is_edited or len(by_key.without(keys, corrected)) else keys[:0]
        )
    return changed


def _table(kind: Node | Edge, pieces: Iterable[pa.Table], lang: str | None = None) -> pa.Table:
    """Without the terms that have no idf: they are aliases, or label documents."""
    columns = [*_COLUMNS[kind], "packed"]
    own = ((in_language(piece, lang) if lang else piece).select(columns) for piece in pieces)
    table = pa.concat_tables([arrow_schema(kind, columns).empty_table(), *own])
    return table.filter(pc.field("idf").is_valid()) if kind is TERM else table


def _fingerprints(tables: Tables, unit: Mapping[Node | Edge, list[str]]) -> tuple[pa.Array, np.ndarray]:
    """The keys of the units with packed rows, and 32 bits for each that do not depend on the rows' order."""
    packed = {kind: tables[kind].filter(_IS_PACKED) for kind in unit}
    owners = pa.concat_arrays([keys_of(packed[kind][columns[0]]) for kind, columns in unit.items()])
    encoded = owners.dictionary_encode()
    sums = np.zeros(len(encoded.dictionary), np.uint64)
    rows = [_row_hashes(packed[kind].select(columns)) for kind, columns in unit.items()]
    np.add.at(sums, encoded.indices.to_numpy(), np.concatenate(rows))
    return encoded.dictionary, (sums >> np.uint64(32)).astype(np.int64)


def _row_hashes(table: pa.Table) -> np.ndarray:
    hashes = np.zeros(len(table), np.uint64)
    for column in table.columns:
        if pa.types.is_list(column.type):
            values, places = column.to_pylist(), np.arange(len(column))
        else:
            encoded = column.combine_chunks().dictionary_encode(null_encoding="encode")
            values, places = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
        digests = b"".join(hashlib.blake2b(ascii(value).encode(), digest_size=8).digest() for value in values)
        hashes = (hashes ^ np.frombuffer(digests, "<u8")[places]) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


if __name__ == "__main__":
    for language in LANGUAGES:
        record(PackReader(starters.starter_path(language)))
