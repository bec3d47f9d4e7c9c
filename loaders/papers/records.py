"""The graph's Arrow tables, row by row."""

from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa


def records(tables: Iterable[pa.Table]) -> Iterator[dict[str, Any]]:
    for table in tables:
        yield from table.to_pylist()
