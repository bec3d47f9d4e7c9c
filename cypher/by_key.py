"""Finding and deleting many nodes and edges by key, on either database."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from kanrengo.cypher.catalog import query_for
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.store import Reader, Rewriter, Writer

KEYS_A_QUERY = 20_000


def keys_of(keys: Iterable[str] | pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(keys, pa.ChunkedArray):
        return keys.combine_chunks().cast(pa.string())
    return pa.array(keys, pa.string())


def key_column(tables: Iterable[pa.Table], column: str = "key") -> pa.Array:
    chunks = [chunk for table in tables for chunk in table[column].cast(pa.string()).chunks]
    return keys_of(pa.chunked_array(chunks, pa.string()))


def without(keys: pa.Array, others: pa.Array) -> pa.Array:
    return keys.filter(pc.invert(pc.is_in(keys, others)))


def present(reader: Reader, node: Node, keys: pa.Array) -> pa.Array:
    return _found(reader, query_for("store/present", node), keys)


def targets(reader: Reader, edge: Edge, sources: pa.Array) -> pa.Array:
    return _found(reader, query_for("store/targets", edge), sources)


def delete_edges(writer: Writer, edge: Edge, sources: pa.Array, *, packed_only: bool = False) -> None:
    """The edges of one kind that leave some nodes."""
    if not len(sources):
        return
    if not (isinstance(writer, Rewriter) and writer.rewrite_without(edge, sources, packed_only=packed_only)):
        name = "store/delete-packed-edges" if packed_only else "store/delete-edges"
        _delete(writer, query_for(name, edge), sources)


def delete_pairs(writer: Writer, edge: Edge, edges: pa.Table) -> None:
    _for_pairs(writer, query_for("store/delete-pairs", edge), edges)


def claim_pairs(writer: Writer, edge: Edge, edges: pa.Table) -> None:
    """Make them the user's own."""
    _for_pairs(writer, query_for("store/claim-pairs", edge), edges)


def delete_nodes(writer: Writer, node: Node, keys: pa.Array) -> None:
    """With all their edges."""
    _delete(writer, query_for("store/delete-nodes", node), keys)


def delete_unlinked(writer: Writer, node: Node, keys: pa.Array) -> pa.Array:
    """Delete those that no edge touches and that the user has added nothing to. Give the others."""
    unlinked = _found(writer, query_for("store/unlinked", node), keys)
    if len(unlinked):
        added_to = writer.own().on_nodes(node, unlinked.to_pylist())
        unlinked = without(unlinked, keys_of([str(each.ref.key) for each in added_to]))
    delete_nodes(writer, node, unlinked)
    return without(keys, unlinked)


def in_chunks(keys: pa.Array, size: int = KEYS_A_QUERY) -> Iterator[list[str]]:
    return (keys[start : start + size].to_pylist() for start in range(0, len(keys), size))


def _found(reader: Reader, query: str, keys: pa.Array) -> pa.Array:
    """The query gives one list, since Bolt is slow with many rows."""
    lists = (row["keys"] or [] for chunk in in_chunks(keys) for row in reader.rows(query, keys=chunk))
    return keys_of(pa.chunked_array(map(keys_of, lists), pa.string()))


def _for_pairs(writer: Writer, query: str, edges: pa.Table) -> None:
    for batch in edges.select(["source", "target"]).to_batches(KEYS_A_QUERY):
        if batch.num_rows:
            writer.rows(query, pairs=batch.to_pylist())


def _delete(writer: Writer, query: str, keys: pa.Array) -> None:
    for chunk in in_chunks(keys):
        # On Neo4j a query deletes as much as a transaction holds, and says how much that was.
        while any(row["deleted"] for row in writer.rows(query, keys=chunk)):
            pass
