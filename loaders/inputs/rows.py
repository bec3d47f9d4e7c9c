"""The one table reader: CSV, TSV, JSON Lines and Excel, as people save them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar

import orjson

from kanrengo.errors import InputError
from kanrengo.loaders.inputs import excel, limits
from kanrengo.loaders.inputs.cells import Row
from kanrengo.loaders.inputs.delimited import split_records
from kanrengo.loaders.inputs.files import Location, OnError, read_bytes, read_lines, report, shown, suffix_of

__all__ = ["TABLE_SUFFIXES", "Columns", "Row", "read_rows", "read_table", "rows_of_lines"]

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")
TABLE_SUFFIXES = (*JSON_SUFFIXES, *DELIMITED_SUFFIXES, *excel.SUFFIXES)
SEPARATORS = ",\t;|"
HEADER_WITHIN = 50  # rows, for titles and notes above it
OPENING_CHARACTERS = 200_000
MOST_COLUMNS = 16_384  # as in Excel
UNDECODED = re.compile("[\udc80-\udcff]")

T = TypeVar("T")
Records = Iterator[list[str] | None]


@dataclass(frozen=True, slots=True)
class Columns:
    """What is asked of a table."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    verbatim: Collection[str] = ("text",)  # offsets count in these, so their outer spaces stay
    may_be_list: bool = False  # one value a line with no header is accepted

    def places(self, header: Sequence[str]) -> dict[str, int]:
        """Where each asked column is, by its exact name or else whatever its case and spacing."""
        folded = [_fold(name) for name in header[:MOST_COLUMNS]]
        return {
            name: header.index(name) if name in header else folded.index(_fold(name))
            for name in (*self.required, *self.optional)
            if _fold(name) in folded
        }

    def fit(self, header: Sequence[str] | None) -> tuple[int, int]:
        """How well a record serves as the header. The best has all required columns and most others."""
        places = self.places(header or ())
        return sum(name in places for name in self.required), len(places)

    def missing(self, header: Sequence[str], where: str) -> InputError:
        places = self.places(header)
        lacking = " or ".join(repr(name) for name in self.required if name not in places)
        present = ", ".join(repr(name[:40]) for name in header[:30] if name.strip()) or "none"
        return InputError(f"{where} has no column {lacking}. Its columns are: {present}.")


def read_rows(
    path: Location,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    encoding: str | None = None,
    on_error: OnError = None,
) -> Iterator[Row]:
    """The rows of a table. With one required column, a list with no header will do.

    A bad row goes to `on_error` and is skipped. A file that cannot be used at all always raises.
    """
    return read_table(path, Columns(required, optional, may_be_list=len(required) == 1), encoding, on_error)


def read_table(path: Location, columns: Columns, encoding: str | None, on_error: OnError) -> Iterator[Row]:
    suffix = suffix_of(path)
    if suffix in excel.SUFFIXES:
        return _workbook_rows(path, columns, on_error)
    return rows_of_lines(read_lines(path, encoding), shown(path), suffix, columns, on_error)


def rows_of_lines(
    lines: Iterator[str], source: str, suffix: str, columns: Columns, on_error: OnError
) -> Iterator[Row]:
    head = _opening(lines, len)
    opening = "".join(head).lstrip()
    lines = chain(head, lines)
    if suffix == ".json":
        yield from _json_rows(_json_values(lines), source, columns, on_error)
    elif suffix in JSON_SUFFIXES or (suffix not in DELIMITED_SUFFIXES and opening.startswith('{"')):
        yield from _json_rows(lines, source, columns, on_error)
    else:
        yield from _delimited_rows(head, lines, source, suffix, columns, on_error)


def _opening(rows: Iterator[T], length_of: Callable[[T], int]) -> list[T]:
    """The rows in which the header is sought. Fewer if they are long, since they are held in memory."""
    taken, length = [], 0
    for row in islice(rows, HEADER_WITHIN):
        taken.append(row)
        if (length := length + length_of(row)) > OPENING_CHARACTERS:
            break
    return taken


@lru_cache(maxsize=1024)
def _fold(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", unicodedata.normalize("NFKC", name[:200])).casefold()


def _delimited_rows(
    head: list[str], lines: Iterator[str], source: str, suffix: str, columns: Columns, on_error: OnError
) -> Iterator[Row]:
    def merit(separator: str) -> tuple[tuple[int, int], int]:
        header = _find_header(list(split_records(iter(head), separator, padded=True)), columns)[1]
        return columns.fit(header), len(header)

    separator = max(SEPARATORS if suffix == ".csv" else "\t" + SEPARATORS, key=merit)
    top = list(split_records(iter(head), separator, padded=True))
    position, header = _find_header(top, columns)
    widths = [len(cells or ()) for cells in top if cells != [""]]
    is_table = suffix in DELIMITED_SUFFIXES or (len(widths) > 1 and min(widths) > 1)
    has_header = columns.fit(header)[0] and (len(header) > 1 or not "".join(head[:position]).strip())
    if columns.may_be_list and not is_table and not has_header:
        lines = chain([columns.required[0]], lines)
        records: Records = ([line.rstrip("\r\n")] for line in lines)
        yield from _table_rows(records, source, columns, on_error, "", first=0)
        return
    # Spaces after separators are layout if the header has them too.
    pattern = re.compile(f'{re.escape(separator)} +"?{re.escape("".join(header[1:2]))}')
    padded = any(map(pattern.search, head[position : position + 1]))
    records = split_records(lines, separator, padded=padded)
    yield from _table_rows(records, source, columns, on_error, separator)


def _find_header(top: Sequence[list[str] | None], columns: Columns) -> tuple[int, list[str]]:
    """The record that names most of the columns, or else the widest, to show in a message."""

    def merit(position: int) -> tuple[tuple[int, int], int]:
        fit = columns.fit(top[position])
        return fit, 0 if fit[1] else sum(bool(cell.strip()) for cell in top[position] or ())

    position = max(range(len(top)), key=merit, default=0)
    return position, (top[position] if top else None) or []


def _table_rows(
    records: Records, source: str, columns: Columns, on_error: OnError, separator: str, first: int = 1
) -> Iterator[Row]:
    top = _opening(records, lambda cells: sum(map(len, cells or ())) + len(cells or ()))
    skipped, header = _find_header(top, columns)
    if not any(map(str.strip, header)):
        if None in top or any(cells is None or "".join(cells).strip() for cells in records):
            raise InputError(f"{source} has no header in its first {HEADER_WITHIN} rows.")
        return
    if columns.fit(header)[0] < len(columns.required):
        made_up = _header_of_list(top, columns)
        if made_up is None:
            raise columns.missing(header, source)
        skipped, header = -1, made_up
    places = columns.places(header)
    for name, place in places.items():
        if header.count(header[place]) > 1:
            raise InputError(f"{source}, row {skipped + 1}: the column {name!r} is there twice.")
    body = enumerate(chain(top[skipped + 1 :], records), skipped + 1 + first)
    yield from _body_rows(body, header, source, columns, on_error, separator)


def _header_of_list(top: Sequence[list[str] | None], columns: Columns) -> list[str] | None:
    """Where a list will do and most records have one cell, that cell is the required column."""
    filled = [cells for cells in top if cells and any(map(str.strip, cells))]
    single = [cells for cells in filled if sum(bool(cell.strip()) for cell in cells) == 1]
    if not columns.may_be_list or 2 * len(single) <= len(filled):
        return None
    return [columns.required[0] if cell.strip() else "" for cell in single[0]]


def _body_rows(
    body: Iterator[tuple[int, list[str] | None]],
    header: list[str],
    source: str,
    columns: Columns,
    on_error: OnError,
    separator: str,
) -> Iterator[Row]:
    places = columns.places(header)
    blank = dict.fromkeys((*columns.required, *columns.optional), "")
    needed = max((places[name] + 1 for name in columns.required), default=0)
    width = len(header)
    for position, cells in body:
        if cells is None:
            problem = "a quotation mark is not closed, or not doubled inside a quoted cell"
        elif not any(map(str.strip, cells)) or (cells == header and width > 1):
            continue
        elif len(cells) < needed:
            problem = f"it has {len(cells)} of the header's {width} cells"
        elif width > 1 and separator and any(map(str.strip, cells[width:])):
            problem = (
                f"it has {len(cells)} cells but the header has {width}. Quote a cell that holds {separator!r}"
            )
        else:
            if width == 1 and separator:
                cells = [separator.join(cells).rstrip(separator)]
            values = blank.copy()
            for name, place in places.items():
                if place < len(cells):
                    values[name] = cells[place] if name in columns.verbatim else cells[place].strip()
            if not any(map(UNDECODED.search, values.values())):
                yield Row(values, source, position, separator == ";")
                continue
            problem = "it has bytes that are not valid in the file's encoding. Check --encoding"
        report(InputError(f"{source}, row {position}: {problem}."), on_error)


def _workbook_rows(path: Location, columns: Columns, on_error: OnError) -> Iterator[Row]:
    """The rows of every sheet that has the columns. Others, such as notes or totals, are left out."""
    sheets = excel.read_sheets(read_bytes(path), shown(path))
    tops = {title: list(islice(rows, HEADER_WITHIN)) for title, rows in sheets.items()}
    found = {title: columns.fit(_find_header(top, columns)[1])[0] for title, top in tops.items() if top}
    fitting = [title for title, count in found.items() if count == len(columns.required)]
    for title in fitting or sorted(found, key=lambda title: -found[title])[:1]:
        source = f"{shown(path)}, sheet {title}" if len(fitting) > 1 else shown(path)
        rows = _table_rows(chain(tops[title], sheets[title]), source, columns, on_error, "")
        yield from (replace(row, sheet=title) for row in rows)


def _json_values(lines: Iterator[str]) -> Iterable[Any]:
    """A `.json` file is one array of objects, one object, or JSON Lines under another name."""
    taken, length = [], 0
    for line in lines:
        taken.append(line)
        if (length := length + len(line)) > limits.MARKUP_BYTES:
            return chain(taken, lines)
    try:
        whole = orjson.loads("".join(taken))
    except orjson.JSONDecodeError:
        return taken
    return [orjson.dumps(value).decode() for value in (whole if isinstance(whole, list) else [whole])]


def _json_rows(lines: Iterable[str], source: str, columns: Columns, on_error: OnError) -> Iterator[Row]:
    blank = dict.fromkeys((*columns.required, *columns.optional), "")
    keys: list[str] = []  # of the last row, which most rows share
    places: dict[str, int] = {}
    for position, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        where = f"{source}, row {position}"
        try:
            record = orjson.loads(line.lstrip("\ufeff"))
        except orjson.JSONDecodeError as error:
            report(InputError(f"{where} is not valid JSON: {error.msg}."), on_error)
            continue
        if not isinstance(record, dict):
            report(InputError(f"{where} is not a JSON object."), on_error)
            continue
        if list(record) != keys:
            keys = list(record)
            places = columns.places(keys)
        if any(name not in places for name in columns.required):
            report(columns.missing(keys, where), on_error)
            continue
        found = {name: value for name, place in places.items() if (value := record[keys[place]]) is not None}
        yield Row(blank | found, source, position)
