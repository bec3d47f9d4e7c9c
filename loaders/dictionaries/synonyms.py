"""The spellings and abbreviations in Sudachi's list of synonyms. Mere synonyms stay words of their own."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from kanrengo.loaders.dictionaries.entry import Entry

ROW = re.compile(r"^\d{6},[12],[012],[\d/]+,\d,\d,\d,\([^\n]*?\),", re.MULTILINE)
NOUN, UNAMBIGUOUS, OWN_FORM = "1", "0", "0"  # the other forms are translations, nicknames and old names

_SHARED_BY_MANY = re.compile(r".|[ぁ-ゖー]{2,3}|[A-Za-z]{2}")


def read_synonyms(text: str) -> Iterator[Entry]:
    """A spelling that the list gives to several words is left out."""
    words: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    owners: defaultdict[str, set[str]] = defaultdict(set)
    for group, kind, ambiguity, word, form, _, _, _, written, *_ in csv.reader(
        filter(ROW.match, text.splitlines())
    ):
        spelling = unicodedata.normalize("NFKC", written)
        if (kind, ambiguity, form) == (NOUN, UNAMBIGUOUS, OWN_FORM):
            words[group, word].append(spelling)
            owners[spelling].add(words[group, word][0])
    for spellings in words.values():
        safe = [one for one in spellings if len(owners[one]) == 1 and not _SHARED_BY_MANY.fullmatch(one)]
        yield from (Entry(spelling, spelling_of=safe[0]) for spelling in safe[1:])
