"""Files, folders and the rows of tables, as documents to analyse."""

import hashlib
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import orjson

from kanrengo.errors import InputError
from kanrengo.loaders.inputs import limits
from kanrengo.loaders.inputs.files import (
    STDIN,
    File,
    Location,
    OnError,
    identity_of,
    list_files,
    read_bytes,
    report,
    shown,
    suffix_of,
)
from kanrengo.loaders.inputs.formats import extract_text
from kanrengo.loaders.inputs.rows import TABLE_SUFFIXES, Columns, Row, read_table, rows_of_lines

FROM_STDIN = "stdin"


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    text: str
    identity: (
        str  # a file's absolute path; the value of a row's id column, or else its path and its id or row
    )
    extracted: bool = False  # offsets point into `text`, which the user does not have
    kept: dict[str, str] = field(default_factory=dict)
    id: str | None = None  # a row's own id
    file: str | None = None  # the absolute path of a row's table
    sheet: str | None = None


@dataclass(frozen=True, slots=True)
class WholeTable:
    """A file of which every row could be read."""

    file: str
    rows: int


def read_documents(
    paths: Iterable[Location],
    *,
    columns: Sequence[str] = (),
    id_column: str | None = None,
    keep: Sequence[str] = (),
    encoding: str | None = None,
    on_error: OnError = None,
    on_table: Callable[[WholeTable], object] = lambda _table: None,
) -> Iterator[Document]:
    """One document per file, or per row of a table, in the order given. `-` is standard input.

    A bad file or row goes to `on_error` and is skipped. Without that it raises.
    """
    table = _Table(tuple(columns) or ("text",), id_column, tuple(keep), on_error)
    for file in list_files(paths, on_error):
        try:
            if suffix_of(file.path) in TABLE_SUFFIXES or (
                file.path == STDIN and (columns or id_column or keep)
            ):
                faults, rows = table.faults, table.rows
                yield from table.documents(file, read_table(file.path, table.columns, encoding, table.skip))
                rows = table.rows - rows
                # A file of no bytes is more likely an accident than a table whose rows were deleted.
                if table.faults == faults and file.path != STDIN and (rows or read_bytes(file.path)):
                    on_table(WholeTable(identity_of(file.path), rows))
            else:
                yield from _whole_file(file, encoding, table)
        except InputError as error:
            report(error, on_error)


def identity_of_file(file: File, text: str) -> str:
    """Standard input has no path, so there only the same text is the same document."""
    if file.path == STDIN:
        return f"stdin:{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    return identity_of(file.path)


class _Table:
    """Makes documents of rows, and remembers the ids of all the files."""

    def __init__(
        self, texts: tuple[str, ...], id_column: str | None, keep: tuple[str, ...], on_error: OnError
    ) -> None:
        self.texts, self.id_column, self.keep, self.on_error = texts, id_column, keep, on_error
        required = dict.fromkeys((*texts, *([id_column] if id_column else []), *keep))
        self.columns = Columns(
            list(required), [name for name in ("id", "title") if name not in required], texts
        )
        self._first_use: dict[str, tuple[str, int]] = {}
        self.rows = self.faults = 0

    def skip(self, error: InputError) -> None:
        self.faults += 1
        report(error, self.on_error)

    def documents(self, file: File, rows: Iterator[Row]) -> Iterator[Document]:
        path = FROM_STDIN if file.path == STDIN else identity_of(file.path)
        for row in rows:
            try:
                document = self._document(file, path, row)
            except InputError as error:
                self.skip(error)
            else:
                self.rows += 1
                yield document

    def _document(self, file: File, path: str, row: Row) -> Document:
        for column in self.texts:
            if isinstance(row.values[column], list | dict | bool):
                raise row.error(column, "is not text")
        text = "\n\n".join(filter(None, map(row.text, self.texts)))
        limits.check_length(row.where, len(text))
        own_id = row.text(self.id_column or "id").strip()
        if self.id_column and not own_id:
            raise InputError(f"{row.where}: its {self.id_column} is empty.")
        place = row.where.removeprefix(shown(file.path))
        name = own_id if self.id_column else row.text("title").strip() or own_id or file.name + place
        kept = {column: row.text(column) for column in self.keep}
        # Nobody has said that an id which we found by ourselves means anything in another table.
        within = f"{row.source.removeprefix(shown(file.path))}, id {own_id}" if own_id else place
        if own_id:
            self._claim(own_id if self.id_column else path + within, own_id, row)
        origin = identity_of_file(file, text) if file.path == STDIN else path
        identity = own_id if self.id_column else origin + within
        return Document(name, text, identity, len(self.texts) > 1, kept, own_id or None, path, row.sheet)

    def _claim(self, identity: str, own_id: str, row: Row) -> None:
        if identity in self._first_use:
            source, position = self._first_use[identity]
            raise InputError(
                f"{row.where}: the id {own_id!r} is repeated. It is also in {source}, row {position}."
            )
        self._first_use[identity] = row.source, row.position


def _is_json_lines(text: str) -> bool:
    try:
        first = orjson.loads(text.lstrip().partition("\n")[0])
    except orjson.JSONDecodeError:
        return False
    return isinstance(first, dict) and "text" in first


def _whole_file(file: File, encoding: str | None, table: _Table) -> Iterator[Document]:
    where = shown(file.path)
    text, extracted = extract_text(read_bytes(file.path), where, suffix_of(file.path), encoding)
    if file.path == STDIN and _is_json_lines(text):
        lines = io.StringIO(text, newline="")
        yield from table.documents(file, rows_of_lines(lines, where, ".jsonl", table.columns, table.on_error))
    else:
        limits.check_length(where, len(text))
        yield Document(file.name, text, identity_of_file(file, text), extracted)
