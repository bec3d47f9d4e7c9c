"""Reading a pack that `build` or `export` wrote."""

import os
from collections.abc import Iterator

import fsspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kanrengo.cypher.arrow import arrow_schema, completed
from kanrengo.cypher.parts import OWN
from kanrengo.cypher.schema import EDGES, NODES
from kanrengo.cypher.schema.knowledge import TERM
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.errors import InputError
from kanrengo.files.urls import file_system
from kanrengo.loaders.packs.manifest import FILE_NAME, parse_manifest
from kanrengo.loaders.packs.pack import MAX_IDF
from kanrengo.loaders.packs.writer import ENDS, file_digest, stored_schema, usual_keys

NODES_A_PIECE = 1 << 18
EDGES_A_PIECE = 1 << 21, 1 << 23  # least and most: Ladybug rewrites much of a table for each piece
RANGES = {"weight": (0, 1), "probability": (0, 1), "idf": (0, MAX_IDF)}
_KINDS: dict[str, Node | Edge] = {kind.table: kind for kinds in (NODES, [OWN], EDGES) for kind in kinds}


def has_manifest(path: str | os.PathLike[str]) -> bool:
    fs, inner = file_system(f"{os.fspath(path).rstrip('/')}/{FILE_NAME}")
    return bool(fs.isfile(inner))


class PackReader:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        if not has_manifest(path):
            raise InputError(f"{self.path} is not a pack from `build` or `export`: it has no {FILE_NAME}.")
        self._fs, self._inner = fsspec.url_to_fs(self.path)
        self.manifest = parse_manifest(self._fs.cat_file(f"{self._inner}/{FILE_NAME}"), self.path)
        self._keys: dict[Node, pa.Array] = {}
        if unknown := sorted(self.manifest.tables.keys() - _KINDS.keys()):
            raise InputError(
                f"{self.path} has a table {unknown[0]} that this kanrengo does not know. Upgrade it."
            )

    def count(self, kind: Node | Edge) -> int:
        return int(self.manifest.tables.get(kind.table, {}).get("rows", 0))

    def keys(self, node: Node) -> pa.Array:
        """The keys of the nodes, which edges refer to by row number."""
        if node not in self._keys:
            pieces = self.stored(node, ["key", "name", "lang"] if node is TERM else ["key"])
            chunks = [chunk for piece in pieces for chunk in piece["key"].chunks]
            self._keys[node] = pa.chunked_array(chunks, pa.string()).combine_chunks()
        return self._keys[node]

    def pieces(self, kind: Node | Edge) -> Iterator[pa.Table]:
        """A table with all the schema's columns. An edge's ends are keys."""
        for piece in self.stored(kind):
            if isinstance(kind, Edge):
                for end, node in zip(ENDS, (kind.source, kind.target), strict=True):
                    keys = self.keys(node).take(piece[end])
                    piece = piece.set_column(piece.column_names.index(end), end, keys)
            yield completed(kind, piece, {"packed": True} if "packed" in kind.columns else None)

    def table(self, kind: Node | Edge) -> pa.Table:
        """All of `pieces` at once."""
        return pa.concat_tables([arrow_schema(kind).empty_table(), *self.pieces(kind)])

    def stored(self, kind: Node | Edge, columns: list[str] | None = None) -> Iterator[pa.Table]:
        """A table with `columns`, or those that it was written with. An edge's ends are row numbers."""
        if not self.count(kind):
            return
        edges_a_piece = int(np.clip(self.count(kind) // 4 + 1, *EDGES_A_PIECE))
        size = NODES_A_PIECE if isinstance(kind, Node) else edges_a_piece
        try:
            with self._fs.open(f"{self._inner}/{kind.table}.parquet", "rb") as stream:
                file = pq.ParquetFile(stream, page_checksum_verification=True)
                for batch in file.iter_batches(size, columns=columns):
                    piece = pa.table(batch).cast(stored_schema(kind, batch.schema.names))
                    for name in (name for name in columns or () if name not in piece.column_names):
                        (lacking,) = stored_schema(kind, [name])
                        piece = piece.append_column(lacking, pa.nulls(len(piece), lacking.type))
                    if kind is TERM:
                        keys = pc.coalesce(piece["key"], usual_keys(piece))
                        piece = piece.set_column(piece.column_names.index("key"), "key", keys)
                    yield piece
        except FileNotFoundError:
            raise InputError(f"{self._shown(kind)} is missing.") from None
        except KeyError as error:
            raise InputError(f"{self._shown(kind)} has the wrong columns: {error}.") from error
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{self._shown(kind)} is damaged: {str(error).splitlines()[0]}") from error

    def validate(self) -> None:
        """Read all of it, and name the first row that is wrong."""
        for kind in _KINDS.values():
            rows = 0
            # An export holds whatever the database did, and has to load again: only a changed file is judged.
            is_changed = None
            for piece in self.stored(kind):
                if is_changed is None:
                    digest = file_digest(self._fs, f"{self._inner}/{kind.table}.parquet")
                    is_changed = digest != self.manifest.tables[kind.table]["sha256"]
                self._check_piece(kind, piece, rows, is_changed)
                rows += piece.num_rows
            if isinstance(kind, Node):
                self._check_keys(kind)
            if rows != self.count(kind):
                raise InputError(
                    f"{self._shown(kind)} has {rows} rows, and the manifest says {self.count(kind)}."
                )

    def _check_piece(self, kind: Node | Edge, piece: pa.Table, before: int, is_changed: bool) -> None:
        limits: dict[str, tuple[float, float]] = dict(RANGES) if is_changed else {}
        if isinstance(kind, Edge):
            if not set(ENDS) <= set(piece.column_names):
                raise InputError(f"{self._shown(kind)} needs the columns source and target.")
            limits |= {"source": (0, self.count(kind.source) - 1), "target": (0, self.count(kind.target) - 1)}
        for column in limits.keys() & set(piece.column_names):
            low, high = limits[column]
            fits = pc.and_(pc.greater_equal(piece[column], low), pc.less_equal(piece[column], high))
            row = pc.index(pc.fill_null(fits, column not in ENDS), False).as_py()
            if row >= 0:
                raise InputError(
                    f"{self._shown(kind)}, row {before + row + 1}: "
                    f"{column} {piece[column][row]} is not from {low} to {high}."
                )

    def _check_keys(self, node: Node) -> None:
        keys = self.keys(node)
        if pc.count_distinct(keys).as_py() < len(keys):
            first_rows = pc.index_in(keys, keys, skip_nulls=True).fill_null(-1).to_numpy()
            row = int(np.flatnonzero(first_rows != np.arange(len(keys)))[0])
            fault = f"{keys[row].as_py()!r} is listed twice" if keys[row].is_valid else "the key is empty"
            raise InputError(f"{self._shown(node)}, row {row + 1}: {fault}.")

    def _shown(self, kind: Node | Edge) -> str:
        return f"{self.path.rstrip('/')}/{kind.table}.parquet"
