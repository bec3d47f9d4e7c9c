"""Stream each kind of source as pieces of records. The cuts depend on the source alone."""

import uuid
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import fsspec

from kanrengo.errors import InputError
from kanrengo.loaders.build.addresses import has_private_address
from kanrengo.loaders.build.pretrained import nouns_of
from kanrengo.loaders.build.recipe import Recipe, Source
from kanrengo.loaders.build.texts import PARAGRAPH_END, read_texts
from kanrengo.loaders.dictionaries.reading import read_dictionary
from kanrengo.loaders.inputs import files
from kanrengo.loaders.inputs.rows import Row, read_rows
from kanrengo.loaders.wikipedia import dump
from kanrengo.loaders.wikipedia.model import Link, Piece
from kanrengo.loaders.wikipedia.pages import parse_piece

PIECE_CHARACTERS = 2_000_000
RECORD_CHARACTERS = 20  # what a record costs beside its text
LONGEST_LEAD = 3_000
EXPANSION = 4  # of a compressed file, to estimate the time left


Role = Literal[
    "text", "article", "list", "redirect", "listed", "headword", "defined", "alias", "spelling", "example",
    "base", "base alias", "base sense",
]  # fmt: skip


class Record(NamedTuple):
    """One fact from a source. `terms.sql` says what becomes of each role."""

    role: Role
    name: str = ""  # a title or a term
    target: str = ""  # of a redirect or an alias; otherwise a sense
    definition: str = ""
    text: str = ""  # running text
    links: Sequence[Link] = ()
    origin: str = "wikipedia"


class Stamp(NamedTuple):
    """What tells whether a file is still the one that was read."""

    path: str
    size: int  # about, after decompression
    version: str


def stamps(paths: Sequence[str]) -> list[Stamp]:
    """A source that is missing is refused here."""
    found = []
    for file in files.list_files(paths):
        system, path = fsspec.url_to_fs(file.path)
        if not system.isfile(path):
            if file.path != files.STDIN and not system.exists(path):
                files.open_bytes(file.path).close()
            found.append(Stamp(file.path, 0, uuid.uuid4().hex))  # a pipe never gives the same twice
            continue
        facts = system.info(path)
        size = (facts["size"] or 0) * (EXPANSION if path.endswith(files.COMPRESSED) else 1)
        version = [facts.get(name) for name in ("size", "mtime", "ETag", "LastModified", "updated")]
        found.append(Stamp(files.identity_of(file.path), int(size), repr(version)))
    return found


def pieces(source: Source, recipe: Recipe) -> Iterator[tuple[Piece | list[Record], int]]:
    """Each piece with about its size in bytes. A dump's pages stay unparsed, for the workers."""
    if source.kind == "wikipedia":
        for path in source.paths:
            for piece in dump.read_pieces(path, recipe.lang):
                yield piece, len(piece.xml)
        return
    batch: list[Record] = []
    size, bytes_each = 0, 3 if recipe.lang == "ja" else 1
    for record in _records(source, recipe):
        batch.append(record)
        size += len(record.text or record.definition) + RECORD_CHARACTERS
        if size >= PIECE_CHARACTERS:
            yield batch, size * bytes_each
            batch, size = [], 0
    if batch:
        yield batch, size * bytes_each


def page_records(piece: Piece) -> Iterator[Record]:
    for page in parse_piece(piece):
        if page.kind == "article":
            lead = page.text[: min(page.lead_end, LONGEST_LEAD)]
            yield Record("article", page.title, "", lead, page.text, page.links)
        elif page.kind == "disambiguation":
            yield from (Record("listed", page.title, sense.name, sense.gloss) for sense in page.senses)
        else:
            yield Record(page.kind, page.title, page.redirect or "")


def _records(source: Source, recipe: Recipe) -> Iterator[Record]:
    if source.kind == "text":
        yield from (Record("text", text=text) for text in read_texts(source.paths, recipe))
    elif source.kind == "dictionary":
        for path in source.paths:
            for entry in read_dictionary(path, recipe.lang):
                role: Role = "alias" if entry.alias_of else "spelling" if entry.spelling_of else "headword"
                target = entry.alias_of or entry.spelling_of or entry.sense or ""
                yield Record(role, entry.term, target, entry.definition, origin=entry.source)
    elif source.kind == "vectors":
        yield from (
            Record("headword", noun, origin="vectors") for noun in nouns_of(source.paths, recipe.lang)
        )
    else:
        record_of, required, optional = _TABLES[source.kind]
        for file in files.list_files(source.paths):
            yield from map(record_of, read_rows(file.path, required, optional, encoding=recipe.encoding))


def _article(row: Row) -> Record:
    text = row.text("text")
    lead = PARAGRAPH_END.split(text.lstrip()[:LONGEST_LEAD], maxsplit=1)[0]
    title = row.text("title").strip()
    is_name = title and not has_private_address(title)
    return Record("article", title, "", lead, text) if is_name else Record("text", text=text)


def _definition(row: Row) -> Record:
    term, sense = _filled(row, "term"), row.text("sense").strip()
    return Record("defined", term, sense, row.text("definition"), origin="dictionary")


def _example(row: Row) -> Record:
    text, start, end = row.text("text"), row.integer("start"), row.integer("end")
    sense = _filled(row, "sense")
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise InputError(
            f"{row.where}: start {start} and end {end} mark no word in its text of {len(text)} characters."
        )
    return Record("example", text[start:end], sense, "", text, [(start, end, sense)], "dictionary")


def _filled(row: Row, column: str) -> str:
    value = row.text(column).strip()
    if not value:
        raise InputError(f"{row.where}: its {column} is empty.")
    return value


_TABLES = {
    "articles": (_article, ["title", "text"], []),
    "definitions": (_definition, ["term", "definition"], ["sense"]),
    "examples": (_example, ["text", "start", "end", "sense"], []),
}
