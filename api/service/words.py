"""From a word as it is typed to its term."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

from kanrengo.cypher.schema.knowledge import term_key
from kanrengo.cypher.store import Reader
from kanrengo.engine.text.language import checked_language, detect_language, has_japanese
from kanrengo.errors import NotFoundError, UsageError
from kanrengo.service.database import Database

T = TypeVar("T")
ALIAS_STEPS = 20


@dataclass(frozen=True)
class Found:
    key: str
    name: str
    is_listed: bool
    is_ignored: bool

    @property
    def lang(self) -> str:
        return self.key.partition(":")[0]


def first(ranked: list[T], top: int) -> list[T]:
    if top < 0:
        raise UsageError(f"top is a count, or 0 for all; not {top}.")
    return ranked[: top or None]


def find_term(database: Database, word: str, lang: str | None, context: str | None = None) -> Found:
    """The exact spelling is asked of the database. Any other needs the cached vocabulary."""
    word = word.strip().encode(errors="replace").decode()
    languages = [checked_language(lang)] if lang else _likely_languages(database, word, context)
    for each in languages:
        database.ensure_starter(each)
        with database.reading() as reader:
            found = term_by_key(reader, term_key(each, word))
        if not found and (name := meant_term(database, word, each)):
            with database.reading() as reader:
                found = term_by_key(reader, term_key(each, name))
        if found:
            return found
    if not set(languages) & set(database.languages_held()):
        raise database.lacks_knowledge(languages[0])
    raise NotFoundError(
        f"{word!r} is not a term in {database.store.location}. Add your own with `kanrengo terms add`."
    )


def term_by_key(reader: Reader, key: str) -> Found | None:
    """The term itself, or the one that it is an alias of."""
    for _ in range(ALIAS_STEPS):
        if not (mains := reader.rows("store/main", key=key)):
            break
        key = min(main["key"] for main in mains)
    rows = [row for row in reader.rows("store/term", key=key) if row["known"]]
    return Found(key, rows[0]["name"], rows[0]["listed"], rows[0]["ignored"]) if rows else None


def meant_term(database: Database, word: str, lang: str) -> str | None:
    """The name of the term that a word would match in a text."""
    import numpy as np

    from kanrengo.engine.knowledge import any_term_of

    vocabulary = database.view(lang).vocabulary
    term = any_term_of(vocabulary, word, lang)
    return vocabulary.names.at(np.array([term]))[0] if term >= 0 else None


def _likely_languages(database: Database, word: str, context: str | None) -> list[str]:
    if has_japanese(word):
        return ["ja"]
    if context:
        return ["ja", "en"] if detect_language(context) == "ja" else ["en", "ja"]
    # Japanese text is full of abbreviations in capitals, but has few other Latin words.
    is_english = word != word.upper() or database.languages_held() == ["en"]
    return ["en", "ja"] if is_english else ["ja", "en"]
