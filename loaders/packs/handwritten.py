"""A pack that a person wrote, as CSV, TSV or Excel."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from kanrengo.cypher.arrow import arrow_schema, completed
from kanrengo.cypher.by_key import in_chunks, keys_of
from kanrengo.cypher.schema.knowledge import (
    ALIAS_OF,
    HAS_SENSE,
    RELATED,
    SENSE,
    SENSE_RELATED,
    TERM,
    sense_key,
    term_key,
    without_language,
)
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.store import Reader
from kanrengo.errors import InputError
from kanrengo.files.urls import file_system
from kanrengo.loaders.inputs.files import suffix_of
from kanrengo.loaders.inputs.rows import TABLE_SUFFIXES, Row, read_rows
from kanrengo.loaders.packs.held import read_held
from kanrengo.loaders.packs.manifest import FILE_NAME, Manifest
from kanrengo.loaders.packs.pack import MAX_IDF

COLUMNS = {
    "terms": (("name", "idf"), ("count", "source")),
    "related": (("source", "target", "weight"), ("sense",)),
    "senses": (("term", "name", "probability"), ("gloss",)),
    "aliases": (("alias", "term"), ()),
}
MAX_NAME = 1000  # characters

Pairs = dict[tuple[str, str], float]


def table_files(path: str) -> dict[str, str]:
    """The file of each table that the folder has."""
    fs, inner = file_system(path)
    if not fs.isdir(inner):
        raise InputError(
            f"{path} is a file, and a pack is a folder." if fs.exists(inner) else f"{path} does not exist."
        )
    files: dict[str, str] = {}
    for name in sorted(entry.rpartition("/")[2] for entry in fs.ls(inner, detail=False)):
        table = name.partition(".")[0].lower()
        if table in COLUMNS and suffix_of(name) in (*TABLE_SUFFIXES, ".txt"):
            if table in files:
                raise InputError(f"{files[table]} and {name} both hold the {table}. Keep one of them.")
            files[table] = f"{path.rstrip('/')}/{name}"
    if not files:
        raise InputError(f"{path} is not a pack: it has no {FILE_NAME}, and no terms.csv or related.csv.")
    return files


def read_handwritten(
    path: str | os.PathLike[str], lang: str, encoding: str | None = None, adding_to: Reader | None = None
) -> "HandwrittenPack":
    """All of it is checked. With `adding_to`, rows may name that database's terms and senses."""
    path = os.fspath(path)
    files, content = table_files(path), _Content(lang)
    if adding_to:
        content.know(adding_to)
    elif "terms" not in files:
        raise InputError(f"{path} has no terms.csv. To point at terms that are already loaded, use --add.")

    def rows(table: str) -> Iterator[Row]:
        return read_rows(files[table], *COLUMNS[table], encoding=encoding) if table in files else iter(())

    for row in rows("terms"):
        content.add_term(row)
    if not content.terms and not adding_to:
        raise InputError(f"{files['terms']} has no terms.")
    content.add_aliases(rows("aliases"))
    for row in rows("senses"):
        content.add_sense(row)
    for row in rows("related"):
        content.add_related(row)
    content.take_maximum_of_senses(adding_to)
    return HandwrittenPack(path, lang, content.tables(None if adding_to else True))


class HandwrittenPack:
    def __init__(self, path: str, lang: str, tables: Mapping[Node | Edge, pa.Table]) -> None:
        self.path, self._tables = path, tables
        self.manifest = Manifest([lang], {kind.table: {"rows": len(table)} for kind, table in tables.items()})

    def keys(self, node: Node) -> pa.Array:
        return keys_of(self.table(node)["key"])

    def pieces(self, kind: Node | Edge) -> Iterator[pa.Table]:
        if (table := self.table(kind)).num_rows:
            yield table

    def table(self, kind: Node | Edge) -> pa.Table:
        return self._tables.get(kind, arrow_schema(kind).empty_table())


def name_in(row: Row, column: str) -> str:
    name = row.text(column).strip()
    if not name:
        raise InputError(f"{row.where}: {column} is empty.")
    if len(name) > MAX_NAME:
        raise row.error(column, f"is longer than {MAX_NAME} characters")
    return name


def main_names(aliases: Mapping[str, str], rows: Mapping[str, Row]) -> dict[str, str]:
    """Where the aliases of `rows` lead in the end. A loop is refused with its row."""
    mains: dict[str, str] = {}
    for alias, row in rows.items():
        chain, name = {alias: None}, aliases[alias]
        while name in aliases and name not in mains:
            if name in chain:
                loop = " -> ".join(map(without_language, [*chain, name][-8:]))
                raise InputError(f"{row.where}: the aliases form a loop: {loop}.")
            chain[name], name = None, aliases[name]
        mains |= dict.fromkeys(chain, mains.get(name, name))
    return mains


def _number(row: Row, column: str, most: float) -> float:
    number = row.number(column)
    if not 0 <= number <= most:
        raise row.error(column, f"is not from 0 to {most:.0f}")
    return number


@dataclass
class _Content:
    """Everything is kept by key."""

    lang: str
    terms: dict[str, dict[str, Any]] = field(default_factory=dict)
    senses: dict[str, dict[str, Any]] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    related: Pairs = field(default_factory=dict)
    sense_related: Pairs = field(default_factory=dict)
    by_senses: Pairs = field(default_factory=dict)
    held_terms: set[str] = field(default_factory=set)
    held_senses: set[str] = field(default_factory=set)
    mains: dict[str, str] = field(default_factory=dict)
    missing: str = "is not among the pack's terms"

    def know(self, reader: Reader) -> None:
        held = read_held(reader, self.lang)
        self.held_terms = held.known_keys()
        self.held_senses = set(held.senses["key"].to_pylist())
        self.mains = dict(zip(*(held.aliases[end].to_pylist() for end in ("source", "target")), strict=True))
        self.missing = "is neither among the pack's terms nor in the database"

    def add_term(self, row: Row) -> None:
        name = name_in(row, "name")
        key = term_key(self.lang, name)
        if key in self.terms:
            raise row.error("name", f"is listed twice, also in row {self.terms[key]['row']}")
        count = int(_number(row, "count", 1e15)) if row.text("count") else None
        values = {"idf": _number(row, "idf", MAX_IDF), "count": count, "source": row.text("source") or "user"}
        self.terms[key] = {"key": key, "name": name, "lang": self.lang, "row": row.position, **values}
        self.mains.pop(key, None)

    def add_aliases(self, rows: Iterator[Row]) -> None:
        first_rows: dict[str, Row] = {}
        for row in rows:
            alias, term = (term_key(self.lang, name_in(row, column)) for column in ("alias", "term"))
            if alias in first_rows and self.mains[alias] != term:
                raise row.error("alias", f"has another term in row {first_rows[alias].position}")
            first_rows[alias], self.mains[alias] = row, term
        self.mains |= main_names(self.mains, first_rows)
        for alias, row in first_rows.items():
            self.aliases[alias] = self._term(row, "term")
            self.terms[alias] = {
                "key": alias,
                "name": name_in(row, "alias"),
                "lang": self.lang,
                "source": "user",
            }

    def add_sense(self, row: Row) -> None:
        term, name = self._term(row, "term"), name_in(row, "name")
        key = self._sense(term, name)
        if key in self.senses:
            raise row.error("name", f"is listed twice for this term, also in row {self.senses[key]['row']}")
        values = {
            "name": name,
            "gloss": row.text("gloss") or None,
            "probability": _number(row, "probability", 1),
        }
        self.senses[key] = {"key": key, "source": term, "target": key, "row": row.position, **values}

    def add_related(self, row: Row) -> None:
        source, target = self._term(row, "source"), self._term(row, "target")
        weight = _number(row, "weight", 1)
        if not row.text("sense"):
            _raise_to(self.related, (source, target), weight)
            return
        sense = self._sense(source, row.text("sense"))
        if sense not in self.senses and sense not in self.held_senses:
            raise row.error("sense", f"is not among the senses of {row.text('source')!r}")
        _raise_to(self.sense_related, (sense, target), weight)
        _raise_to(self.by_senses, (source, target), weight)

    def take_maximum_of_senses(self, adding_to: Reader | None) -> None:
        """A term's own edge is the maximum over its rows, and a row for one sense never lowers it."""
        held: Pairs = {}
        if adding_to:
            for keys in in_chunks(keys_of(list({source for source, _ in self.by_senses}))):
                rows = adding_to.rows("store/weights", keys=keys)
                held |= {(row["source"], row["target"]): row["weight"] or 0 for row in rows}
        for pair, weight in self.by_senses.items():
            if pair in self.related or weight > held.get(pair, -1):
                _raise_to(self.related, pair, weight)

    def tables(self, packed: bool | None) -> dict[Node | Edge, pa.Table]:
        rows: dict[Node | Edge, list[dict[str, Any]]] = {
            TERM: list(self.terms.values()),
            SENSE: list(self.senses.values()),
            HAS_SENSE: list(self.senses.values()),
            ALIAS_OF: [{"source": alias, "target": term} for alias, term in self.aliases.items()],
        }
        tables = {kind: pa.Table.from_pylist(found, arrow_schema(kind)) for kind, found in rows.items()}
        for edge, pairs in ((RELATED, self.related), (SENSE_RELATED, self.sense_related)):
            sources, targets = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
            tables[edge] = pa.table({"source": sources, "target": targets, "weight": list(pairs.values())})
        return {
            kind: completed(
                kind, table.select([c for c in table.column_names if c != "packed"]), {"packed": packed}
            )
            for kind, table in tables.items()
        }

    def _term(self, row: Row, column: str) -> str:
        """An alias stands for its term."""
        key = term_key(self.lang, name_in(row, column))
        key = self.mains.get(key, key)
        if key in self.terms:
            return str(self.terms[key]["key"])  # one string for all its edges
        if key not in self.held_terms:
            raise row.error(column, self.missing)
        return key

    def _sense(self, term: str, name: str) -> str:
        return sense_key(self.lang, without_language(term), name)


def _raise_to(pairs: Pairs, pair: tuple[str, str], weight: float) -> None:
    pairs[pair] = max(weight, pairs.get(pair, 0))
