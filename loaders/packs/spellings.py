"""A build names its terms in normal form, `XR-200II`, and the user's list may say `XR-200Ⅱ`."""

from collections.abc import Iterable
from typing import Any

from kanrengo.cypher import by_key
from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.schema.knowledge import ALIAS_OF, TERM, term_key
from kanrengo.cypher.store import Reader, Writer
from kanrengo.engine.text.normalize import normalize


def plain_terms(reader: Reader, keys: Iterable[str]) -> list[dict[str, Any]]:
    """The `key` and `idf` of those that are known terms, of which the word list says nothing."""
    chunks = by_key.in_chunks(by_key.keys_of(list(keys)))
    return [term for chunk in chunks for term in reader.rows("store/plain-terms", keys=chunk)]


def adopt_normal_forms(writer: Writer, lang: str) -> None:
    """Make such a term an alias of the listed one, which so gets its related words and its idf."""
    listed = writer.rows("store/word-list", prefix=term_key(lang, ""))
    forms = {term_key(lang, normalize(row["term"] or "")): row for row in listed}
    twins = plain_terms(writer, (key for key, row in forms.items() if key != row["key"]))
    if not twins:
        return
    mains = [forms[twin["key"]] for twin in twins]
    sources, targets = ([row["key"] for row in rows] for rows in (twins, mains))
    writer.put_nodes(TERM, table_of(TERM, key=sources, listed=True))
    writer.put_nodes(TERM, table_of(TERM, key=targets, idf=[twin["idf"] for twin in twins]))
    writer.add_edges(ALIAS_OF, table_of(ALIAS_OF, source=sources, target=targets))
