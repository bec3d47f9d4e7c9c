"""Writing a pack: one Parquet file for each kind of node and edge, and the manifest."""

import hashlib
import os
from collections import defaultdict
from contextlib import suppress
from typing import Any, Self

import fsspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kanrengo.cypher.arrow import arrow_schema, typed
from kanrengo.cypher.schema.documents import DOCUMENT
from kanrengo.cypher.schema.knowledge import LANGUAGES, TERM
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.errors import InputError
from kanrengo.loaders.packs.destination import Destination
from kanrengo.loaders.packs.manifest import Manifest

ROWS_A_GROUP = 1 << 19
ENDS = ("source", "target")
_ENCODINGS = {"key": "DELTA_BYTE_ARRAY", "name": "DELTA_BYTE_ARRAY"}
_EDGE_ENCODINGS = {"source": "DELTA_BINARY_PACKED", "target": "BYTE_STREAM_SPLIT"}


class PackWriter:
    """Takes tables in pieces. The pack appears, whole, when the `with` block ends well.

    The same rows in the same order give the same bytes, however they are cut into pieces.
    """

    def __init__(self, path: str | os.PathLike[str], *, compression_level: int = 6) -> None:
        self.about: dict[str, Any] = {}
        """JSON values for the manifest, such as `sources`, `settings` and `tokenizer`."""
        self._destination = Destination(path)
        self._level = compression_level
        self._files: dict[Node | Edge, _TableFile] = {}
        self._keys: dict[Node, list[pa.Array]] = defaultdict(list)
        self._languages: set[str] = set()

    def __enter__(self) -> Self:
        self._destination.begin()
        return self

    def __exit__(self, error: type[BaseException] | None, *_details: object) -> None:
        try:
            if error is None:
                self._finish()
        finally:
            for file in self._files.values():
                with suppress(OSError):
                    file.close()
            self._destination.close()

    @property
    def is_empty(self) -> bool:
        return not self._files

    def add_nodes(self, node: Node, table: pa.Table) -> None:
        """Rows with `key`, `name` and any of the properties, the same ones in every piece."""
        table = typed(node, table)
        self._keys[node] += table["key"].chunks
        if node is TERM and "lang" in table.column_names:
            known = table.filter(pc.is_valid(table["idf"]))["lang"]
            self._languages |= set(pc.unique(known).to_pylist()) & set(LANGUAGES)
            # A term's key is left out where its language and name spell it.
            key = pc.if_else(
                pc.fill_null(pc.equal(table["key"], usual_keys(table)), False), None, table["key"]
            )
            table = table.set_column(table.column_names.index("key"), "key", key)
        self._add(node, table)

    def add_edges(self, edge: Edge, table: pa.Table) -> None:
        """Rows whose `source` and `target` are keys of nodes already added, or their row numbers."""
        self._add(edge, self.numbered(edge, table))

    def numbered(self, edge: Edge, table: pa.Table) -> pa.Table:
        """Edges as they are stored, with the row numbers of their nodes."""
        columns = dict(zip(table.column_names, table.columns, strict=True))
        for end, node in zip(ENDS, (edge.source, edge.target), strict=True):
            if not pa.types.is_integer(table[end].type):
                keys = pa.chunked_array(self._keys[node], pa.string())
                columns[end] = pc.index_in(table[end].cast(pa.string()), keys)
                if columns[end].null_count:
                    missing = table[end].filter(pc.is_null(columns[end]))[0].as_py()
                    raise InputError(
                        f"A {edge.type} edge names {missing!r}, which is no {node.label} of the pack."
                    )
        return pa.table(columns).cast(stored_schema(edge, table.column_names))

    def _add(self, kind: Node | Edge, table: pa.Table) -> None:
        if not table.num_rows:
            return
        table = table.select([name for name in kind.columns if name in table.column_names])
        if kind not in self._files:
            stream = self._destination.create(f"{kind.table}.parquet")
            self._files[kind] = _TableFile(stream, kind, table.schema, self._level)
        self._files[kind].add(table)

    def _finish(self) -> None:
        tables = {}
        for kind, file in self._files.items():
            file.flush()
            file.close()
            tables[kind.table] = {
                "rows": file.rows,
                "sha256": file_digest(
                    self._destination.system, self._destination.place(f"{kind.table}.parquet")
                ),
            }
        manifest = Manifest(sorted(self._languages), tables, self.about)
        self._destination.finish(manifest.to_json().encode())


def refuse_existing(path: str | os.PathLike[str]) -> None:
    Destination(path)


def stored_schema(kind: Node | Edge, columns: list[str]) -> pa.Schema:
    ends = ENDS if isinstance(kind, Edge) else ()
    return pa.schema([f.with_type(pa.int32()) if f.name in ends else f for f in arrow_schema(kind, columns)])


def usual_keys(terms: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(terms["lang"], terms["name"], ":")


def file_digest(fs: fsspec.AbstractFileSystem, path: str) -> str:
    with fs.open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class _TableFile:
    def __init__(self, stream: Any, kind: Node | Edge, schema: pa.Schema, level: int) -> None:
        self.rows = 0
        self._stream = stream
        self._waiting = schema.empty_table()
        # Whole documents are far longer than any other row.
        self._group = 1 << 12 if kind is DOCUMENT else ROWS_A_GROUP
        chosen = _EDGE_ENCODINGS if isinstance(kind, Edge) else _ENCODINGS
        encodings = {name: encoding for name, encoding in chosen.items() if name in schema.names}
        leaves = [f"{f.name}.list.element" if pa.types.is_list(f.type) else f.name for f in schema]
        self._parquet = pq.ParquetWriter(
            stream,
            schema,
            compression="zstd",
            compression_level=level,
            use_dictionary=[name for name in leaves if name not in encodings],
            column_encoding=encodings,
            write_statistics=False,
            write_page_checksum=True,
        )

    def add(self, table: pa.Table) -> None:
        self.rows += table.num_rows
        self._waiting = pa.concat_tables([self._waiting, table])
        while self._waiting.num_rows >= self._group:
            self.flush()

    def flush(self) -> None:
        if self._waiting.num_rows:
            self._parquet.write_table(self._waiting.slice(0, self._group).combine_chunks())
            self._waiting = self._waiting.slice(min(self._group, self._waiting.num_rows))

    def close(self) -> None:
        try:
            self._parquet.close()
        finally:
            self._stream.close()
