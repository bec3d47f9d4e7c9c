"""A database into a pack. Its rows are sorted, so both databases give the same bytes."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kanrengo import progress
from kanrengo.cypher.by_key import keys_of
from kanrengo.cypher.parts import OWN, PACK_NODES
from kanrengo.cypher.schema import EDGES
from kanrengo.cypher.schema.knowledge import LANGUAGES
from kanrengo.cypher.schema.model import Node
from kanrengo.cypher.store import Reader
from kanrengo.errors import DatabaseError
from kanrengo.files.scratch import scratch_folder
from kanrengo.loaders.packs.origin import read_origin
from kanrengo.loaders.packs.own import own_table
from kanrengo.loaders.packs.writer import PackWriter

SORTED_IN_MEMORY = 1 << 27  # bytes
SORT_MEMORY = "1GB"


def write_graph(reader: Reader, pack: PackWriter) -> None:
    origins = {lang: read_origin(reader, lang) for lang in LANGUAGES}
    pack.about["knowledge"] = {lang: {"about": origin.about} for lang, origin in origins.items() if origin}
    with progress.task("Exporting", len(PACK_NODES) + len(EDGES)) as advance:
        for node in PACK_NODES:
            for piece in _once_each(node, in_order(reader.nodes(node), ["key"])):
                pack.add_nodes(node, piece)
            advance(1)
        edges = 0
        for edge in EDGES:
            numbered = (pack.numbered(edge, piece) for piece in reader.edges(edge))
            sortable = [name for name, type_name in edge.columns.items() if not type_name.endswith("[]")]
            for piece in in_order(numbered, sortable):
                pack.add_edges(edge, piece)
                edges += len(piece)
            advance(1)
        pack.add_nodes(OWN, own_table(reader, edges))


def _once_each(node: Node, in_key_order: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Neo4j lets another client make a second node with one of our keys, and no pack could be loaded then."""
    keys = keys_of([])
    for piece in in_key_order:
        keys = pa.concat_arrays([keys[-1:], keys_of(piece["key"])])
        if len(repeated := keys[1:].filter(pc.equal(keys[1:], keys[:-1]))):
            raise DatabaseError(
                f"Two {node.label} nodes have the key {repeated[0].as_py()!r}. Delete one with Cypher."
            )
        yield piece


def in_order(pieces: Iterable[pa.Table], columns: list[str]) -> Iterator[pa.Table]:
    """The rows sorted, on disk if they are many."""
    waiting: list[pa.Table] = []
    size = files = 0
    with scratch_folder() as folder:
        for piece in pieces:
            waiting.append(piece)
            size += piece.nbytes
            if size > SORTED_IN_MEMORY:
                pq.write_table(pa.concat_tables(waiting), Path(folder, f"{files}.parquet"))
                waiting, size, files = [], 0, files + 1
        if files:
            if waiting:
                pq.write_table(pa.concat_tables(waiting), Path(folder, f"{files}.parquet"))
            yield from _sorted_on_disk(folder, columns)
        elif waiting:
            yield pa.concat_tables(waiting).sort_by([(column, "ascending") for column in columns])


def _sorted_on_disk(folder: Path, columns: list[str]) -> Iterator[pa.Table]:
    import duckdb

    with duckdb.connect(
        config={"memory_limit": SORT_MEMORY, "temp_directory": os.fspath(Path(folder, "spill"))}
    ) as sql:
        sql.execute("SET enable_progress_bar = false")
        order = ", ".join(f'"{column}"' for column in columns)
        rows = sql.read_parquet([os.fspath(path) for path in folder.glob("*.parquet")]).order(order)
        yield from map(pa.table, rows.to_arrow_reader(1 << 16))
