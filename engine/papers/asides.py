"""What brackets add to the phrase before them: its abbreviation, or a device's model and maker."""

import re
from collections.abc import Iterator, Sequence

from kanrengo.engine.papers.spans import Span
from kanrengo.engine.papers.tags import UNKNOWN
from kanrengo.engine.papers.word_classes import NOUN, QUANTITY
from kanrengo.engine.papers.words import WORD, Word

LONGEST_ASIDE = 30  # words

_DEVICES = frozenset(("APA", "TOL"))
_SHORT_FORM = re.compile(r"(?=.*[A-Z].*[A-Z]|[a-z]+-?[A-Z])[\w/@.‐–-]{2,14}")
_COMPANY = re.compile(
    r"Aldrich|Aesar|Merck|Sinopharm|Fluka|Aladdin|\b(?:Co|Inc|Ltd|GmbH|Corp|USA|UK|China|Japan|Germany)\b"
)


def absorb_asides(spans: list[Span], words: Sequence[Word]) -> list[tuple[Span, Span]]:
    """Widen phrases over their asides. Gives each abbreviation with its long form."""
    definitions = []
    ending_at = {span.last: span for span in spans if span.within is None and span.kind == NOUN}
    for opening, closing in _brackets(words):
        inside = [span for span in spans if opening < span.head < closing]
        if (before := ending_at.get(opening - 1)) is None or not inside:
            continue
        short = inside[0]
        stands_first = short.first == short.last == opening + 1 and words[opening + 2].text in (")", ",", ";")
        is_defined = stands_first and _abbreviates(words[short.head].text, before.parts)
        if is_defined:
            definitions.append((short, before))
        aside = words[opening + 1 : closing]
        has_name = any(word.kind == WORD and not word.text.islower() for word in aside)
        is_short_form = is_defined and len(aside) == 1
        is_model = has_name and not is_short_form and bool(_DEVICES.intersection(before.tags))
        if is_short_form or is_model:
            before.last, before.end = closing, words[closing].end
            ending_at[closing] = before
            for span in inside:
                span.within = span.within or before
        if is_model or _COMPANY.search(" ".join(word.text for word in aside)):
            _tag_names(inside[1:] if is_defined else inside, of_device=is_model)
    return definitions


def _tag_names(spans: Sequence[Span], *, of_device: bool) -> None:
    """A device's model is an apparatus. Makers and their towns are kept from the network's guesses."""
    for span in spans:
        if span.kind != QUANTITY and not span.tags:
            is_numbered = span.last > span.head or any(map(str.isdigit, "".join(span.parts)))
            if of_device and is_numbered:
                span.tags, span.source = ("APA",), "rule"
            else:
                span.tags, span.source = (UNKNOWN,), "general"


def _abbreviates(short: str, parts: Sequence[str]) -> bool:
    """Whether most of the short form's letters come in order in the long one, the first at a word's start."""
    if not _SHORT_FORM.fullmatch(short) or short in parts:
        return False
    letters = [letter for letter in short.removesuffix("s").lower() if letter.isalpha()]
    for first, part in enumerate(parts):
        if part[0].lower() == letters[0]:
            rest, found = " ".join(parts[first:]).lower(), 0
            for letter in letters:
                if letter in rest:
                    rest, found = rest.partition(letter)[2], found + 1
            if found >= max(2, len(letters) - 1):
                return True
    return False


def _brackets(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    opened: list[int] = []
    for place, word in enumerate(words):
        if word.text == "(":
            opened.append(place)
        elif word.text == ")" and opened and place - (opening := opened.pop()) <= LONGEST_ASIDE:
            yield opening, place
