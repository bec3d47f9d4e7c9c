"""Tables as the CSV files of Neo4j's bulk importer."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, feather

from kanrengo.cypher.arrow import typed
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.server_statements import labels
from kanrengo.cypher.server_writer import missing_end

K = TypeVar("K", Node, Edge)

TYPES = {"STRING": "string", "INT64": "long", "DOUBLE": "double", "BOOLEAN": "boolean"}
LONGEST_TEXT = 100_000  # bytes; the importer reads a row into a buffer of 4 MB


class Spool:
    """Tables kept on disk, in the order of their coming."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self.rows = 0
        self._folder = folder
        self._kinds: list[Node | Edge] = []

    def add(self, kind: Node | Edge, table: pa.Table) -> None:
        if len(table):
            feather.write_feather(typed(kind, table), self._folder / str(len(self._kinds)))
            self._kinds.append(kind)
            self.rows += len(table)

    def of(self, shape: type[K]) -> Iterator[tuple[K, pa.Table]]:
        """The nodes, or the edges."""
        for number, kind in enumerate(self._kinds):
            if isinstance(kind, shape):
                yield kind, feather.read_table(self._folder / str(number))

    def keys(self) -> dict[Node, pa.ChunkedArray]:
        chunks: dict[Node, list[pa.Array]] = defaultdict(list)
        for node, table in self.of(Node):
            chunks[node] += table["key"].chunks
        return {node: pa.chunked_array(keys) for node, keys in chunks.items()}


def is_importable(spool: Spool) -> bool:
    """The importer cannot change a node that it has made, and each node needs its key from the start."""
    return all(
        pc.count_distinct(keys).as_py() == len(keys) and not pc.any(_is_awkward(keys)).as_py()
        for keys in spool.keys().values()
    )


def write_files(spool: Spool, folder: Path, rest: Spool) -> list[str]:
    """Gives the importer's arguments. What plain CSV cannot hold exactly goes to `rest`, for Cypher."""
    keys = spool.keys()
    arguments: list[str] = []
    first_ids: dict[Node, int] = {}
    count = 0
    for node in keys:
        first_ids[node] = count
        for table in (table for kind, table in spool.of(Node) if kind is node):
            awkward = {name: _is_awkward(table[name]) for name in table.column_names}
            rest.add(node, table.filter(reduce(pc.or_, awkward.values())))
            plain = {name: pc.if_else(awkward[name], None, table[name]) for name in awkward}
            columns = {":ID": np.arange(count, count + len(table))} | _headed(node, plain)
            arguments.append(f"--nodes={labels(node)}={_write(folder, len(arguments), columns)}")
            count += len(table)
    for edge, table in spool.of(Edge):
        properties = [name for name in table.column_names if name in edge.properties]
        masks = [mask for name in properties if pc.any(mask := _is_awkward(table[name])).as_py()]
        if masks:
            rest.add(edge, table.filter(mask := reduce(pc.or_, masks)))
            table = table.filter(pc.invert(mask))
        columns = {}
        for header, end, node in ((":START_ID", "source", edge.source), (":END_ID", "target", edge.target)):
            if node not in keys or (rows := pc.index_in(table[end], keys[node])).null_count:
                raise missing_end(edge)
            columns[header] = pc.add(rows, first_ids[node])
        columns |= _headed(edge, {name: table[name] for name in properties})
        arguments.append(f"--relationships={edge.type}={_write(folder, len(arguments), columns)}")
    return arguments


def _is_awkward(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Lists, control characters, very long text, and numbers that are not finite."""
    if pa.types.is_list(column.type):
        return pc.is_valid(column)
    if pa.types.is_string(column.type):
        is_long = pc.greater(pc.binary_length(column), LONGEST_TEXT)
        return pc.or_(is_long, pc.match_substring_regex(column, r"[\x00-\x1f]")).fill_null(False)
    return pc.invert(pc.is_finite(column.cast(pa.float64(), safe=False))).fill_null(False)


def _headed(kind: Node | Edge, columns: dict[str, pa.ChunkedArray]) -> dict[str, pa.ChunkedArray]:
    filled = {name: column for name, column in columns.items() if column.null_count < len(column)}
    return {f"{name}:{TYPES[kind.columns[name]]}": column for name, column in filled.items()}


def _write(folder: Path, number: int, columns: dict[str, pa.ChunkedArray]) -> str:
    name = f"part{number}.csv"
    csv.write_csv(pa.table(columns), folder / name)
    return name
