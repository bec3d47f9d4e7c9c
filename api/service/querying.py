"""`info`, `related`, `senses` and `cypher`."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from kanrengo.cypher.catalog import query_for
from kanrengo.cypher.library import LibraryQuery, library, parse_query
from kanrengo.cypher.schema import knowledge
from kanrengo.cypher.schema.documents import PREFIX
from kanrengo.cypher.schema.knowledge import LANGUAGES, term_key
from kanrengo.cypher.schema.meta import FORMAT
from kanrengo.cypher.schema.model import Edge
from kanrengo.cypher.store import Reader
from kanrengo.errors import InputError, UsageError
from kanrengo.loaders.packs.origin import read_origin
from kanrengo.service.database import Service
from kanrengo.service.words import find_term, first, term_by_key

_NAMED_LANGUAGE = re.compile(rf"""['"]({"|".join(LANGUAGES)})[:'"]""")
_FILE_OR_NAME = re.compile(r"[\w.~/\\:-]+|.*\.(cypher|cql)")


@dataclass(frozen=True)
class Related:
    term: str
    weight: float


@dataclass(frozen=True)
class Sense:
    term: str
    name: str
    probability: float
    gloss: str | None
    related: list[str]


@dataclass(frozen=True)
class Info:
    """One language of a database."""

    lang: str
    terms: int
    sources: dict[str, int]
    """The terms by where they came from, as in table 1 of Shin and Kurohashi."""
    aliases: int
    ambiguous: int
    senses: int
    related: int
    documents: int
    papers: int
    pack: str | None
    """What its knowledge was loaded from."""
    database: str
    format: int = FORMAT


class Querying(Service):
    def info(self) -> list[Info]:
        """What the database holds, for each language that it has anything in."""
        self._db.ensure_some_starter()
        with self._db.reading() as reader:
            saved = {row["lang"]: row for row in reader.rows("store/count-documents", prefix=PREFIX)}
            infos = [_info(reader, lang, saved.get(lang, {}), self._db.store.location) for lang in LANGUAGES]
        return [info for info in infos if info.terms or info.documents]

    def related(
        self, word: str, *, context: str | None = None, lang: str | None = None, top: int = 10
    ) -> list[Related]:
        """A word's related words, best first, or by the side of the word that a context is about."""
        found = find_term(self._db, word, lang, context)
        if context and not found.is_ignored:
            from kanrengo.service.facets import related_in_context

            ranked = related_in_context(self._db, found.name, context, found.lang)
            return first([Related(*pair) for pair in ranked], top)
        with self._db.reading() as reader:
            # A term that the user made an alias hands its related words to its main name.
            aliases = reader.rows("store/aliases", key=found.key) if found.is_listed else []
            keys = [found.key, *(alias["key"] for alias in aliases if alias["known"])]
            return first(_related(reader, knowledge.RELATED, keys), top)

    def senses(self, word: str, *, lang: str | None = None, top: int = 10) -> list[Sense]:
        """A word's senses, likeliest first, each with its `top` related words. None if it has one meaning."""
        found = find_term(self._db, word, lang)
        with self._db.reading() as reader:
            senses = []
            for row in reader.rows("store/senses", key=found.key):
                related = first(_related(reader, knowledge.SENSE_RELATED, [row["key"]]), top)
                names = [each.term for each in related]
                senses.append(Sense(found.name, row["name"], row["probability"] or 0.0, row["gloss"], names))
        return sorted(senses, key=lambda sense: (-sense.probability, sense.name))

    def queries(self) -> list[LibraryQuery]:
        """The library of queries that `cypher` runs by name."""
        return library(self._db.store.dialect)

    def query(self, query: str | os.PathLike[str]) -> LibraryQuery:
        """What `cypher` would run: a query of the library, a file's, or the text itself."""
        text = os.fspath(query)
        if not text.strip():
            raise UsageError("The query is empty.")
        named = {each.name: each for each in self.queries()}
        if text in named:
            return named[text]
        if os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises for a query too long to be a name
            from kanrengo.loaders.inputs.files import read_text

            return parse_query(text, read_text(text))
        if _FILE_OR_NAME.fullmatch(text) and text.upper() != "CHECKPOINT":
            raise InputError(f"{text} is neither a file nor a query of the library: {', '.join(named)}.")
        return LibraryQuery("", "", {}, text)

    def cypher(
        self,
        query: str | os.PathLike[str],
        params: Mapping[str, Any] | None = None,
        *,
        collection: str | None = None,
        write: bool = False,
    ) -> list[dict[str, Any]]:
        """Run Cypher, a file of it, or a query of the library. Without `write`, nothing is written."""
        chosen = self.query(query)
        values = chosen.bound(
            {**(params or {}), **({} if collection is None else {"collection": collection})}
        )
        is_ours = chosen in self.queries()
        if self._db.is_default:
            named = _NAMED_LANGUAGE.findall(chosen.text + json.dumps(values, default=str))
            for lang in LANGUAGES if is_ours else sorted(set(named)):
                self._db.ensure_starter(lang)
            self._db.ensure_some_starter()
        run = partial(self._db.store.cypher, chosen.text, write=write)
        if not is_ours:
            return run(values)
        from kanrengo.service.library_arguments import as_meant, checked

        values = checked(self._db, chosen.name, values)
        if rows := run(values):
            return rows
        meant = as_meant(self._db, chosen.name, values)
        return [] if meant == values else run(meant)


def _related(reader: Reader, edge: Edge, keys: list[str]) -> list[Related]:
    """As the engine sees them: under their main names, and without ignored terms or mere labels."""
    weights: dict[str, float] = {}
    for key in keys:
        for row in reader.rows(query_for("store/related", edge), key=key):
            name, weight = row["name"], row["weight"]
            if weight is None or not row["known"] or row["ignored"]:
                continue
            if row["listed"] and (main := term_by_key(reader, row["key"])):
                if main.is_ignored or main.key in keys:
                    continue
                name = main.name
            weights[name] = max(float(weight), weights.get(name, float(weight)))
    return sorted((Related(*pair) for pair in weights.items()), key=lambda each: (-each.weight, each.term))


def _info(reader: Reader, lang: str, saved: Mapping[str, int], location: str) -> Info:
    prefix = term_key(lang, "")
    rows = reader.rows("store/sources", prefix=prefix)
    sources = dict(sorted((str(row["source"]), row["terms"]) for row in rows))
    (senses,) = reader.rows("store/count-senses", prefix=prefix)
    aliases, related = (
        reader.rows(query_for("store/count-edges", edge), prefix=prefix)[0]["count"]
        for edge in (knowledge.ALIAS_OF, knowledge.RELATED)
    )
    origin = read_origin(reader, lang)
    return Info(
        lang=lang,
        terms=sum(sources.values()),
        sources=sources,
        aliases=aliases,
        ambiguous=int(senses["ambiguous"] or 0),
        senses=int(senses["senses"] or 0),
        related=related,
        documents=saved.get("documents", 0),
        papers=saved.get("papers", 0),
        pack=origin.pack if origin else None,
        database=location,
    )
