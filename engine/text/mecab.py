"""MeCab with IPADIC. It reads our own dictionary and settings, whatever the machine has."""

import threading
from itertools import accumulate
from typing import Any

_local = threading.local()
_PREDICATES = ("10", "31", "40")  # the part-of-speech ids of adjectives, verbs and adjectival nouns


def parser() -> Any:
    """A function from text to `surface pos-id ` for each token, and a line feed."""
    return _tagger("-F%m %h ").parse


def best_cuts(text: str, count: int) -> list[list[int]]:
    """The token boundaries of MeCab's best analyses, ends included. The text has no white space."""
    lines = _tagger("-F%m ").parseNBest(count, text).splitlines()
    return [list(accumulate(map(len, line.split()), initial=0)) for line in lines if line.strip()]


def dictionary_words(text: str) -> dict[str, set[int]]:
    """The part-of-speech ids of every word of the dictionary that occurs in a text."""
    fields = _tagger("--all-morphs", "-F%m %h %s ").parse(text).split()
    words: dict[str, set[int]] = {}
    for word, pos, status in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        if status == "0":
            words.setdefault(word, set()).add(int(pos))
    return words


def base_form(word: str) -> str | None:
    """The dictionary form of the likeliest verb or adjective that has this form."""
    fields = _tagger("--all-morphs", "-F%m %h %c %f[6] ", "-U%m 0 0 %m ").parse(word).split()
    entries = zip(*(fields[column::4] for column in range(4)), strict=True)
    fitting = [(int(cost), base) for form, pos, cost, base in entries if form == word and pos in _PREDICATES]
    return min(fitting)[1] if fitting else None


def _tagger(*options: str) -> Any:
    """One for each thread, since a tagger holds its lattice."""
    taggers = vars(_local)
    if (key := " ".join(options)) not in taggers:
        import ipadic
        from MeCab import _MeCab  # the wrapper around it imports any unidic, also a broken one

        arguments = ["mecab", "-C", "-r", f"{ipadic.DICDIR}/mecabrc", "-d", ipadic.DICDIR, r"-E\n", *options]
        taggers[key] = _MeCab.Tagger([argument.encode() for argument in arguments])
    return taggers[key]
