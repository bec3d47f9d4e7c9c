"""`terms`: the user's own word list."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from kanrengo.cypher.schema.knowledge import LANGUAGES, term_key
from kanrengo.engine.text.language import checked_language, has_japanese
from kanrengo.errors import UsageError
from kanrengo.service.database import Service
from kanrengo.service.words import meant_term


@dataclass(frozen=True)
class Listed:
    location: str
    lang: str
    terms: int
    aliases: int
    ignored: int
    new: int
    """Of all these, how many the knowledge did not have."""


@dataclass(frozen=True)
class ListedTerm:
    term: str
    alias_of: str | None
    ignore: bool
    lang: str


class Terms(Service):
    def add(
        self, file: str | os.PathLike[str], *, lang: str | None = None, encoding: str | None = None
    ) -> Listed:
        """A table of `term`, with optional `alias_of` and `ignore`, or one word a line."""
        from kanrengo.loaders.packs.word_list import read_word_list, write_word_list

        entries = read_word_list(file, encoding)
        words = [word for entry in entries for word in (entry.term, entry.alias_of) if word]
        lang = checked_language(lang) if lang else self._language_of(words)
        self._db.ensure_starter(lang)
        with self._db.writing() as writer:
            new = write_word_list(writer, lang, entries, lambda word: meant_term(self._db, word, lang))
        aliases = sum(bool(entry.alias_of) for entry in entries)
        ignored = sum(entry.ignore for entry in entries)
        return Listed(self._db.store.location, lang, len(entries) - aliases - ignored, aliases, ignored, new)

    def list(self, *, lang: str | None = None) -> Sequence[ListedTerm]:
        """The word list as it stands, in the columns that `add` takes."""
        with self._db.reading() as reader:
            found = [
                ListedTerm(row["term"], row["alias_of"], row["ignore"], each)
                for each in ([checked_language(lang)] if lang else LANGUAGES)
                for row in reader.rows("store/word-list", prefix=term_key(each, ""))
            ]
        return sorted(found, key=lambda entry: (entry.lang, entry.term))

    def _language_of(self, words: Sequence[str]) -> str:
        if any(map(has_japanese, words)):
            return "ja"
        held = self._db.languages_held()
        if len(held) != 1:
            raise UsageError("These words could be in texts of either language. Give --lang ja or --lang en.")
        return held[0]
