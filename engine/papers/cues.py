"""What the networks see of a noun phrase: its event and preposition, its neighbours and its own form."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kanrengo.engine.papers.spans import Span
from kanrengo.engine.papers.spelling import noun_form, parts_of, verb_form
from kanrengo.engine.papers.tags import UNKNOWN
from kanrengo.engine.papers.thesaurus import Thesaurus
from kanrengo.engine.papers.word_classes import QUANTITY
from kanrengo.engine.papers.words import Word

FORM_CUES = ("suffix", "prefix", "shape", "ending")
CONTEXT_CUES = ("verb", "role", "article", "before", "after", "attached", "sibling")
CUES = FORM_CUES + CONTEXT_CUES
UNSEEN = "?"  # no preposition is spelt so, and the network falls back on its prior

_ARTICLES = {"a": "a", "an": "a", "the": "the", "this": "the", "these": "the", "its": "its", "their": "its"}
_SHAPES = (
    ("word", re.compile(r"[a-z]{1,8}")),
    ("long word", re.compile(r"[a-z-]+")),
    ("capitalised", re.compile(r"[A-Z][a-z-]+")),
    ("acronym", re.compile(r"[A-Z]+s?")),
    ("chemical", re.compile(r".*(?:\d[,'′]*-[a-z]{3}|[a-z]{3}\().*")),
    ("code", re.compile(r".*\d.*")),
    ("joined", re.compile(r".*[-/@–].*")),
)


class Observation(NamedTuple):
    event: str | None
    preposition: str  # empty if there is none
    cues: dict[str, str]

    def without_context(self) -> "Observation":
        return Observation(None, UNSEEN, {kind: self.cues[kind] for kind in FORM_CUES if kind in self.cues})


def form_cues(word: str, thesaurus: Thesaurus) -> dict[str, str]:
    form = noun_form((parts_of(word) or (word,))[-1])
    shape = next((name for name, pattern in _SHAPES if pattern.fullmatch(word)), "symbol")
    cues = {"suffix": form[-3:], "shape": shape}
    if len(form) > 6:
        cues["prefix"] = form[:4]
    if ending := thesaurus.ending_tag(form):
        cues["ending"] = ending
    return cues


def verb_cue(verb: str, link: str) -> str:
    """`link` is the preposition, or else the phrase's role."""
    return f"{verb_form((parts_of(verb) or (verb,))[-1])} {link}"


class Surroundings:
    """The phrases of one sentence, by the words that they cover."""

    def __init__(self, spans: Sequence[Span], words: Sequence[Word], thesaurus: Thesaurus) -> None:
        self._words, self._thesaurus = words, thesaurus
        self._outer = {
            at: span for span in spans if not span.within for at in range(span.first, span.last + 1)
        }
        self._siblings = {word.head: place for place, word in enumerate(words) if word.dep == "conj"}

    def observe(self, span: Span) -> Observation:
        words, head = self._words, self._words[span.head]
        cues = form_cues(head.text, self._thesaurus)
        cues["role"] = span.role
        if span.governor:
            cues["verb"] = verb_cue(span.governor.parts[-1], span.preposition or span.role)
        if span.within:
            cues["attached"] = f"before {span.within.tag}"
            cues["after"] = noun_form(words[span.head + 1].text) if span.head + 1 < len(words) else "."
        else:
            article = _ARTICLES.get(words[span.first - 1].text.lower(), "none") if span.first else "none"
            cues["article"] = article + (" plural" if head.pos.endswith("S") else "")
            cues["after"] = self._after(span)
            if (above := words[head.head]).dep == "prep" and (owner := self._tag_at(above.head)):
                cues["attached"] = f"{owner} {above.text.lower()}"
            conjunct = head.head if head.dep == "conj" else self._siblings.get(span.head, -1)
            if sibling := self._tag_at(conjunct):
                cues["sibling"] = sibling
        if span.first < span.head:
            before = words[span.head - 1]
            cues["before"] = before.text.lower() if before.kind == "word" else before.kind
        return Observation(span.governor.tags[0] if span.governor else None, span.preposition or "", cues)

    def _after(self, span: Span) -> str:
        """The next function word or mark, with the tag of what "of" or a bracket brings in."""
        following = self._words[span.last + 1 : span.last + 4]
        if not following:
            return "."
        if following[0].text in ("of", "("):
            tags = (self._tag_at(span.last + step) for step in (2, 3))
            return f"{following[0].text} {next(filter(None, tags), UNKNOWN)}"
        return following[0].text.lower() if following[0].pos in ("IN", "TO") else following[0].pos

    def _tag_at(self, place: int) -> str | None:
        span = self._outer.get(place)
        if span is None or span.tag == UNKNOWN:
            return None
        return QUANTITY if span.kind == QUANTITY else span.tag
