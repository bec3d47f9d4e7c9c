"""The phrases of a parsed sentence, each with the tags that the term data and the rules offer for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kanrengo.engine.papers.formulas import alloy_family, formula_tag
from kanrengo.engine.papers.general import GENERAL_NOUNS, MAKERS
from kanrengo.engine.papers.measures import quantity_tag
from kanrengo.engine.papers.spelling import noun_form, parts_of
from kanrengo.engine.papers.syntax import Syntax
from kanrengo.engine.papers.tags import CATEGORY, DEFAULT_EVENT, ENTITY, EVENT, UNKNOWN
from kanrengo.engine.papers.thesaurus import Match, Thesaurus
from kanrengo.engine.papers.word_classes import (
    ADJECTIVE,
    CODE,
    MODIFYING,
    NOUN,
    QUALIFIED,
    QUANTITY,
    VERB,
    word_classes,
)
from kanrengo.engine.papers.words import FORMULA, NUMERAL, WORD, Word

LONGEST_PHRASE = 12  # words

_LABELLED = frozenset(("sample", "specimen", "solution", "steel", "alloy", "stage", "type"))
_NESTED_PROPERTIES = frozenset(("MET", "APA", "TOL", "CON", "STRU", "CDT"))
_VARIABLE = re.compile(r"\d?[α-ωΔ]\w{0,3}|\w[a-z\d]?|[IVX]+|[ivx]+|[\d.]+")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(slots=True)
class Span:
    """A phrase on its way to a tag. `first`, `last` and `head` are places among the sentence's words."""

    first: int
    last: int
    head: int
    start: int
    end: int
    kind: str
    parts: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    source: str = "none"
    match: Match | None = None
    within: "Span | None" = None
    governor: "Span | None" = None
    preposition: str | None = None
    role: str = "other"
    confidence: float = 1.0

    @property
    def tag(self) -> str:
        return self.tags[0] if len(self.tags) == 1 else UNKNOWN


def find_spans(sentence: Syntax, thesaurus: Thesaurus) -> list[Span]:
    words = sentence.words
    classes = word_classes(words, thesaurus)
    parts = [parts_of(word.text) for word in words]
    spans: list[Span] = []
    place = len(words) - 1
    while place >= 0:
        # A term of several words is one phrase, whatever the parser made of it.
        is_gerund = classes[place] and words[place].text.endswith("ing")
        may_end_term = classes[place] in (NOUN, ADJECTIVE) or is_gerund
        length = thesaurus.term_length(parts, place) if may_end_term else 1
        if classes[place] == NOUN or length > 1 or _is_model_number(words, classes, place):
            span = _noun_phrase(words, classes, place - length + 1, place, thesaurus)
            spans += [*_nested(span, words, classes, thesaurus), span]
            place = span.first
        elif single := _single(words, place, classes[place], thesaurus):
            spans.append(single)
            if single.kind != QUANTITY and (material := _qualified_material(words[place], place, thesaurus)):
                material.within = single
                spans.append(material)
        place -= 1
    return sorted(spans, key=lambda span: (span.start, -span.end))


def _is_model_number(words: Sequence[Word], classes: Sequence[str | None], place: int) -> bool:
    """The number of "Nafion 212" or "Zeiss 1530"."""
    word, before = words[place], words[place - 1]
    is_name = place > 1 and classes[place - 1] == NOUN and before.kind == WORD and before.text[0].isupper()
    return is_name and word.kind == NUMERAL and word.head < place and word.text.isdecimal()


def _single(words: Sequence[Word], place: int, word_class: str | None, thesaurus: Thesaurus) -> Span | None:
    word = words[place]
    if word_class == QUANTITY:
        opens_sentence = place == 0 and not word.text.isalpha()
        if word.kind == NUMERAL and (opens_sentence or _YEAR.fullmatch(word.text)):
            return None
        return Span(place, place, place, word.start, word.end, QUANTITY, source="rule")
    if word_class == VERB:
        last = place + 1 if place + 1 < len(words) and words[place + 1].dep == "prt" else place
        span = Span(place, last, place, word.start, words[last].end, VERB, parts_of(word.text))
        if not _take(span, thesaurus.verb(span.parts)):
            span.tags, span.source = (DEFAULT_EVENT,), "rule"
        return span
    return _adjective(word, place, thesaurus) if word_class == ADJECTIVE else None


def _adjective(word: Word, place: int, thesaurus: Thesaurus) -> Span | None:
    span = Span(place, place, place, word.start, word.end, ADJECTIVE, parts_of(word.text))
    is_participle = word.text.endswith(("ed", "ing", "cast", "grown", "ground"))
    event = thesaurus.verb(span.parts) if is_participle else None
    return span if _take(span, event or thesaurus.noun(span.parts)) else None


def _noun_phrase(
    words: Sequence[Word], classes: Sequence[str | None], first: int, last: int, thesaurus: Thesaurus
) -> Span:
    head = last - _is_label(words, classes, last) if first == last else last
    first = min(first, head)
    earliest = max(last - LONGEST_PHRASE + 1, 0)
    while first > earliest and _belongs(words, classes[first - 1], first - 1, head):
        first -= 1
    span = _noun(words, first, head, thesaurus, last)
    is_unsure = span.source in ("none", "general", "rule")
    if is_unsure and any(word.text.lower() in MAKERS for word in words[first : last + 1]):
        span.tags, span.source, span.match = ("APA",), "rule", None
    return span


def _is_label(words: Sequence[Word], classes: Sequence[str | None], place: int) -> bool:
    """The last word of "sample B" or "Nafion 212" is not the head."""
    word = words[place]
    if word.kind == NUMERAL:
        return True
    if len(word.text) > 1 or not place or classes[place - 1] != NOUN:
        return False
    return word.kind != FORMULA or words[place - 1].text.lower() in _LABELLED


def _belongs(words: Sequence[Word], word_class: str | None, place: int, last: int) -> bool:
    """Whether the word at `place` is part of the noun phrase that ends at `last`."""
    word = words[place]
    is_numbering = place == 0 and word.kind == NUMERAL and word.text[0].isdigit()
    if word_class not in (NOUN, ADJECTIVE, QUANTITY) or is_numbering:
        return False
    follows_preposition = word_class == QUANTITY and words[place - 1].text in ("at", "for")
    if follows_preposition and quantity_tag(word.text, None) == "CDT":
        return False
    if place < word.head <= last:
        return True
    if word_class == QUANTITY:
        return word.dep in MODIFYING
    return word.dep in MODIFYING or not words[last].dep.startswith("nsubj")


def _noun(
    words: Sequence[Word], first: int, head: int, thesaurus: Thesaurus, last: int | None = None
) -> Span:
    last = head if last is None else last
    parts = tuple(part for word in words[first : head + 1] for part in parts_of(word.text))
    span = Span(first, last, head, words[first].start, words[last].end, NOUN, parts)
    word = words[head]
    if _take(span, thesaurus.noun(parts)):
        return span
    if word.kind == FORMULA:
        span.tags, span.source = (formula_tag(word.text) or "ALY",), "rule"
        if span.tag == "ALY":
            span.match = thesaurus.noun(parts_of(alloy_family(word.text)))
            span.match = span.match and span.match._replace(length=1)
    elif word.text.endswith("ing") and _take(span, thesaurus.verb(parts)):
        return span
    elif len(parts_of(word.text)) > 1 and formula_tag(parts[-1]):
        span.tags, span.source = ("MAT",), "rule"
    elif noun_form(parts[-1]) in GENERAL_NOUNS or _VARIABLE.fullmatch(word.text):
        span.tags, span.source = (UNKNOWN,), "general"
    return span


def _take(span: Span, match: Match | None) -> bool:
    """Give the phrase the tags of a match, if there is one."""
    if match:
        span.match, span.tags, span.source = match, match.tags, "thesaurus" if match.climbed else "terms"
    return match is not None


def _nested(
    outer: Span, words: Sequence[Word], classes: Sequence[str | None], thesaurus: Thesaurus
) -> Iterator[Span]:
    """The quantities, materials, events and devices that a noun phrase names before its head."""
    term_start = _term_start(outer, words)
    place = outer.head - 1
    while place >= outer.first:
        inner = _modifier(outer, words, place, classes[place], thesaurus)
        if inner and _is_worth_nesting(inner, outer, place >= term_start, words[place]):
            inner.within = outer
            yield inner
            place = inner.first
        if place < term_start and (material := _qualified_material(words[place], place, thesaurus)):
            material.within = outer
            yield material
        place -= 1


def _term_start(span: Span, words: Sequence[Word]) -> int:
    """The first word of the term that the phrase ends with."""
    place, left = span.head, span.match.length if span.match else 1
    while (left := left - len(parts_of(words[place].text))) > 0 and place > span.first:
        place -= 1
    return place


def _modifier(
    outer: Span, words: Sequence[Word], place: int, word_class: str | None, thesaurus: Thesaurus
) -> Span | None:
    if word_class == QUANTITY:
        return _single(words, place, QUANTITY, thesaurus)
    if word_class == ADJECTIVE:
        return _adjective(words[place], place, thesaurus)
    span = _noun(words, outer.first, place, thesaurus)
    return _noun(words, _term_start(span, words), place, thesaurus)


def _is_worth_nesting(inner: Span, outer: Span, is_in_term: bool, word: Word) -> bool:
    categories = {CATEGORY[tag] for tag in inner.tags}
    if is_in_term:
        return ENTITY in categories and CATEGORY[outer.tag] != ENTITY
    if inner.kind == QUANTITY or not inner.tags:
        return inner.kind == QUANTITY or bool(CODE.match(word.text))
    return bool(categories & {ENTITY, EVENT} or _NESTED_PROPERTIES.intersection(inner.tags))


def _qualified_material(word: Word, place: int, thesaurus: Thesaurus) -> Span | None:
    """The niobium of "Nb-doped"."""
    if not (qualified := QUALIFIED.match(word.text)) or not (parts := parts_of(qualified[1])):
        return None
    span = Span(place, place, place, word.start, word.start + len(qualified[1]), NOUN, parts)
    if not _take(span, thesaurus.noun(parts)) and (tag := formula_tag(qualified[1])):
        span.tags, span.source = (tag,), "rule"
    return span if CATEGORY[span.tag] == ENTITY else None
