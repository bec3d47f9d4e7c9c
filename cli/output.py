"""Rows as a table, JSON Lines or CSV on stdout, and messages on stderr."""

import csv
import dataclasses
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
MOST_WRAPPED_ROWS = 1_000  # rich lays out fewer than 2,000 a second
MOST_PADDING = 60  # so that one long cell does not push all the other rows apart
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    """A message that nobody reads any more does not stop the work."""
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def discard(stream: IO[str]) -> None:
    """Send the rest of a broken stream nowhere, since Python flushes it once more on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def printable(text: str) -> str:
    """Text that cannot drive the terminal."""
    return _CONTROL.sub(" ", text)


def print_rows(
    rows: Iterable[Any], output: str, columns: Sequence[str] | None = None, *, header: bool = True
) -> None:
    """Print mappings or dataclasses. `columns` picks and orders those of a table or CSV."""
    records = (row if isinstance(row, Mapping) else dataclasses.asdict(row) for row in rows)
    if output == "json":
        for record in records:
            sys.stdout.write(_json(record) + "\n")
    elif output == "csv":
        _print_csv(records, columns, header)
    else:
        _print_table(list(records), columns)


def _json(value: object) -> str:
    import orjson

    return orjson.dumps(value, default=str).decode()


def _text(value: object) -> str:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    if isinstance(value, list | tuple | dict):
        return _json(value)
    return "" if value is None else str(value)


def _csv_cell(value: object) -> object:
    if isinstance(value, int | float):
        return value
    text = _text(value)
    return "'" + text if text.startswith(FORMULA_STARTS) else text


def _print_csv(records: Iterable[Mapping[str, Any]], columns: Sequence[str] | None, header: bool) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    if columns and header:
        writer.writerow(map(_csv_cell, columns))
    for record in records:
        if not columns:
            columns = list(record)
            writer.writerow(map(_csv_cell, columns))
        writer.writerow([_csv_cell(record.get(column)) for column in columns])


def _print_table(records: Sequence[Mapping[str, Any]], columns: Sequence[str] | None) -> None:
    if not records:
        say("No rows.")
        return
    columns = columns or list(records[0])
    numeric = [isinstance(records[0].get(column), int | float) for column in columns]
    rows = [[_table_cell(record.get(column)) for column in columns] for record in records]
    layout = _print_wrapped if len(rows) <= MOST_WRAPPED_ROWS else _print_padded
    layout(list(map(printable, columns)), rows, numeric)


def _table_cell(value: object) -> str:
    return f"{round(value, 3):.12g}" if isinstance(value, float) else printable(_text(value))


def _print_wrapped(header: list[str], rows: list[list[str]], numeric: list[bool]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, is_number in zip(header, numeric, strict=True):
        table.add_column(Text(column), justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)


def _print_padded(header: list[str], rows: list[list[str]], numeric: list[bool]) -> None:
    """A line for each row, however long."""
    from rich.cells import cell_len

    columns = []
    for cells, is_number in zip(zip(header, *rows, strict=True), numeric, strict=True):
        lines = [" ".join(cell.split()) for cell in cells]
        widths = list(map(cell_len, lines))
        widest = min(max(widths), MOST_PADDING)
        pads = (" " * (widest - width) for width in widths)
        columns.append(
            [pad + line if is_number else line + pad for line, pad in zip(lines, pads, strict=True)]
        )
    sys.stdout.write("".join("   ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True)))
