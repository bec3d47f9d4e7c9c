"""The schema's nodes and edges as Arrow tables."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa

from kanrengo.cypher.schema.model import Edge, Node, Type

TYPES: dict[Type, pa.DataType] = {
    "STRING": pa.string(),
    "INT64": pa.int64(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "STRING[]": pa.list_(pa.string()),
    "DOUBLE[]": pa.list_(pa.float64()),
}


def arrow_schema(kind: Node | Edge, columns: Iterable[str] | None = None) -> pa.Schema:
    """The types of some columns of a node or edge, or of all."""
    types = kind.columns
    return pa.schema([(name, TYPES[types[name]]) for name in (types if columns is None else columns)])


def typed(kind: Node | Edge, table: pa.Table) -> pa.Table:
    """The table with the schema's types."""
    return table.cast(arrow_schema(kind, table.column_names))


def table_of(kind: Node | Edge, /, **columns: Any) -> pa.Table:
    """A typed table from lists or arrays. A single value, such as a string, fills its column."""
    size = max((len(values) for values in columns.values() if not _is_single(values)), default=1)
    schema = arrow_schema(kind, columns)
    return pa.table(
        [
            pa.repeat(pa.scalar(values, field.type), size) if _is_single(values) else values
            for field, values in zip(schema, columns.values(), strict=True)
        ],
        schema=schema,
    )


def completed(kind: Node | Edge, table: pa.Table, defaults: Mapping[str, Any] | None = None) -> pa.Table:
    """The table with every column of the schema: those that it lacks hold their default, or null."""
    given = dict(zip(table.column_names, typed(kind, table).columns, strict=True))
    return table_of(kind, **{**dict.fromkeys(kind.columns), **(defaults or {}), **given})


def records(tables: Iterable[pa.Table]) -> Iterator[dict[str, Any]]:
    for table in tables:
        yield from table.to_pylist()


def _is_single(values: object) -> bool:
    return values is None or isinstance(values, str | int | float)
