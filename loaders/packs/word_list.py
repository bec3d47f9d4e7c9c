"""The user's word list: its file, and what it changes in the graph."""

import os
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from kanrengo.cypher import by_key
from kanrengo.cypher.arrow import arrow_schema, table_of
from kanrengo.cypher.schema.knowledge import ALIAS_OF, TERM, term_key, without_language
from kanrengo.cypher.store import Reader, Writer
from kanrengo.engine.text.normalize import normalize
from kanrengo.errors import InputError
from kanrengo.loaders.inputs.rows import Row, read_rows
from kanrengo.loaders.packs.handwritten import main_names, name_in
from kanrengo.loaders.packs.held import read_held
from kanrengo.loaders.packs.origin import extending
from kanrengo.loaders.packs.spellings import adopt_normal_forms, plain_terms

RAREST_IDF = 10.0  # where there is no knowledge to take the scale from


@dataclass(frozen=True)
class Entry:
    term: str
    alias_of: str | None
    ignore: bool
    row: Row


def read_word_list(path: str | os.PathLike[str], encoding: str | None = None) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for row in read_rows(path, ["term"], ["alias_of", "ignore"], encoding=encoding):
        term, ignore = name_in(row, "term"), row.flag("ignore")
        entry = Entry(term, name_in(row, "alias_of") if row.text("alias_of").strip() else None, ignore, row)
        if not (form := normalize(entry.term)):
            raise row.error("term", "has no visible character")
        if entry.alias_of and entry.ignore:
            raise row.error("term", "is both an alias and ignored. Keep one of the two")
        first = entries.setdefault(form, entry)
        if (normalize(first.alias_of or ""), first.ignore) != (normalize(entry.alias_of or ""), entry.ignore):
            raise row.error("term", f"is {_role(entry)} here, but {_role(first)} in row {first.row.position}")
    if not entries:
        raise InputError(f"{path} has no terms.")
    return list(entries.values())


def write_word_list(
    writer: Writer, lang: str, entries: list[Entry], meant: Callable[[str], str | None]
) -> int:
    """`meant` gives the known term that a word stands for. Gives the number of new terms."""
    held = read_held(writer, lang)
    known = held.known_keys()
    held_aliases = {row["source"]: row for row in held.aliases.to_pylist()}
    stated, aliases = _by_key(writer, lang, entries, known | held_aliases.keys(), meant)
    mains = _main_keys(stated, aliases, held_aliases)
    # A main name is listed with its alias, unless it is a known term already.
    ignored = {
        key: False for key in (mains[alias] for alias in aliases) if key not in known or key in held_aliases
    }
    ignored |= {key: entry.ignore for key, entry in stated.items()}

    rare = writer.rows("store/rarest", prefix=term_key(lang, ""))[0]["idf"] or RAREST_IDF
    new: list[dict[str, Any]] = [
        {"key": key, "name": without_language(key), "lang": lang, "source": "user"}
        | {"idf": None if key in aliases else rare}
        for key in ignored
        if key not in known
    ]
    with extending(writer, lang, ["aliases"]):
        by_key.delete_edges(writer, ALIAS_OF, by_key.keys_of([key for key in ignored if key in held_aliases]))
        writer.put_nodes(TERM, pa.Table.from_pylist(new, arrow_schema(TERM)))
        writer.put_nodes(TERM, table_of(TERM, key=list(ignored), listed=True, ignored=list(ignored.values())))
        writer.add_edges(
            ALIAS_OF, table_of(ALIAS_OF, source=list(aliases), target=[mains[key] for key in aliases])
        )
        adopt_normal_forms(writer, lang)
    return sum(row["key"] not in held_aliases for row in new)


def _by_key(
    reader: Reader, lang: str, entries: list[Entry], held: Container[str], meant: Callable[[str], str | None]
) -> tuple[dict[str, Entry], dict[str, str]]:
    """Each entry under the key of its term, and the key that each alias names."""
    # A listed term keeps the user's spelling where the knowledge can hand over its normal form.
    spellings = {
        normalize(entry.term): entry.term for entry in entries if not (entry.alias_of or entry.ignore)
    }
    twins = plain_terms(reader, (term_key(lang, form) for form, term in spellings.items() if form != term))
    forms = (without_language(twin["key"]) for twin in twins)
    keys = {form: term_key(lang, spellings[form]) for form in forms}

    def key_of(word: str, *, loosely: bool) -> str:
        form = normalize(word)
        if form not in keys:
            found = next((key for key in (term_key(lang, word), term_key(lang, form)) if key in held), None)
            keys[form] = found or term_key(lang, (meant(word) if loosely else None) or word)
        return keys[form]

    stated = {key_of(entry.term, loosely=entry.ignore): entry for entry in entries}
    aliases = {key: key_of(entry.alias_of, loosely=True) for key, entry in stated.items() if entry.alias_of}
    return stated, aliases


def _main_keys(
    stated: Mapping[str, Entry], aliases: dict[str, str], held_aliases: Mapping[str, Mapping[str, Any]]
) -> dict[str, str]:
    """A pack's alias gives way where the list turns it round, but a loop of the user's own is refused."""
    named = set(aliases.values())
    standing = {
        key: alias["target"]
        for key, alias in held_aliases.items()
        if key not in stated and not (alias["packed"] and alias["target"] in aliases and key in named)
    }
    return main_names(standing | aliases, {key: stated[key].row for key in aliases})


def _role(entry: Entry) -> str:
    return f"an alias of {entry.alias_of!r}" if entry.alias_of else "ignored" if entry.ignore else "a term"
