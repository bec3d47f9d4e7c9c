"""NFKC that remembers where each character came from."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Ints
from kanrengo.engine.text.characters import LINE_FEED, SPACE, code_points, text_of

MAX_MARKS = 30  # Unicode's own limit for a run of combining marks
_UNSEEN, _EXPANDS, _COMBINES, _INVISIBLE = 0, -1, -2, -3
_KEPT = re.compile("[²³¹⁰⁴-⁻¼-¾⅐-⅞™℠]")  # NFKC would turn 10² into 102
_PLAIN = {"’": "'", "‘": "'", "‐": "-", "‑": "-"}
_table = np.zeros(0x110000, np.int32)


class Normalized(NamedTuple):
    """Several texts, each followed by a line feed. All other white space is a space."""

    chars: Ints
    start: Ints  # of each character, in the texts as given, joined by line feeds
    stop: Ints
    text_start: Ints  # of each text in that joined form, and one more for the end


def normalize(text: str) -> str:
    """A name or word in the form in which it is looked up."""
    return " ".join(text_of(normalized([text]).chars).split())


def normalized(
    texts: Sequence[str], wraps: Sequence[Sequence[tuple[int, int]]] = (), glue: str = ""
) -> Normalized:
    """`wraps` gives each text's line breaks that only wrap it. They become `glue`: nothing, or a space."""
    joined = "\n".join([*texts, ""])
    text_starts = list(accumulate([len(text) + 1 for text in texts], initial=0))
    text_start, (chars, is_plain) = np.array(text_starts, np.int32), _mapped(code_points(joined))
    for offset, spans in zip(text_starts, wraps, strict=False):
        for begin, end in spans:
            chars[offset + begin : offset + end], is_plain = _INVISIBLE, False
            if glue:
                chars[offset + begin] = SPACE
    places = np.arange(len(chars) + 1, dtype=np.int32)
    if is_plain:
        return Normalized(chars, places[:-1], places[1:], text_start)

    start, stop = places[:-1], places[1:].copy()
    sizes = (chars > 0).astype(np.int32)
    clusters = _clusters(joined, chars)
    for begin, end, form in clusters:
        sizes[begin], stop[begin] = len(form), end
    start = np.repeat(start, sizes)
    places = np.cumsum(sizes) - sizes
    chars = chars[start]
    for begin, _end, form in clusters:
        chars[places[begin] : places[begin] + len(form)] = code_points(form)
    return Normalized(chars, start, stop[start], text_start)


def _mapped(raw: Ints) -> tuple[Ints, bool]:
    """And whether every character became exactly one."""
    chars: Ints = _table.take(raw)
    if not len(chars) or chars[chars.argmin()] > 0:  # for a short text, argmin is much quicker than min
        return chars, True
    unseen = set(raw[chars == _UNSEEN].tolist())
    for char in unseen:
        _table[char] = _classify(chr(char))
    return _mapped(raw) if unseen else (chars, False)


def _classify(char: str) -> int:
    category = unicodedata.category(char)
    if char in "\n\r\f\x85\u2028\u2029":
        return LINE_FEED
    if category in ("Cc", "Cs", "Zs"):
        return SPACE
    if category == "Cf" or unicodedata.name(char, "").startswith("VARIATION SELECTOR"):
        return _INVISIBLE
    form = char if _KEPT.match(char) else _PLAIN.get(char) or unicodedata.normalize("NFKC", char)
    if unicodedata.combining(form[0]) or "\u1160" <= char <= "\u11ff":
        return _COMBINES
    return ord(form) if len(form) == 1 else _EXPANDS


def _clusters(text: str, chars: Ints) -> list[tuple[int, int, str]]:
    """The spans that are not normalised one character to one, with their forms."""
    spans: dict[int, int] = {}
    begin = -1
    for at in np.flatnonzero((chars == _EXPANDS) | (chars == _COMBINES)).tolist():
        if chars[at] == _EXPANDS:
            begin = at
        elif spans.get(begin) != at:
            begin = at - 1 if at and chars[at - 1] > SPACE else at
        spans[begin] = at + 1
    return [
        (begin, end, unicodedata.normalize("NFKC", text[begin : min(end, begin + MAX_MARKS)]))
        for begin, end in spans.items()
    ]
