"""The events of a sentence, each with its grammar."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from kanrengo.engine.papers.general import BE
from kanrengo.engine.papers.structure import Phrase, Sentence
from kanrengo.engine.papers.tags import EVENT, UNKNOWN
from kanrengo.engine.papers.words import Word
from kanrengo.engine.steps.conditions import Condition
from kanrengo.engine.steps.vocabulary import AUXILIARIES, PROCESS_TAGS

PASSIVE, ACTIVE, GERUND, INFINITIVE, PARTICIPLE, NOUN, SETTING = (
    "passive", "active", "gerund", "infinitive", "participle", "noun", "setting",
)  # fmt: skip
_SETTINGS = frozenset(
    ("temperature", "temperatures", "time", "times", "duration", "durations", "period", "rate")
)
_SETTING_TERM = re.compile(r"(\w+ing) (?:temperature|time)")
_FILLERS = frozenset(
    ("then", "also", "first", "further", "again", "all", "both", "not", "next", "each", "either")
)
_VAGUE_HEADS = frozenset(
    ("process", "step", "stage", "treatment", "procedure", "method", "cycle", "reaction")
)


@dataclass(eq=False)
class Event:
    """`form` is its grammar. A setting is the first word of "annealing temperature"."""

    phrase: Phrase
    place: int  # among the sentence's phrases
    first: int
    last: int
    form: str
    auxiliary: int | None = None  # the "was" of a passive, which a list of verbs shares
    conditions: list[Condition] = field(default_factory=list)

    @property
    def is_process(self) -> bool:
        return self.phrase.tag in PROCESS_TAGS


def find_events(sentence: Sentence) -> list[Event]:
    words = sentence.words
    places = {sentence.start + word.start: place for place, word in enumerate(words)}
    events: list[Event] = []
    for place, phrase in enumerate(sentence.phrases):
        first = places.get(phrase.start, phrase.head)
        event = None
        if phrase.category == EVENT and phrase.within is not None:
            outer = sentence.phrases[phrase.within]
            event = _nested(phrase, place, outer, first, words)
            if event and event.form == NOUN and events and events[-1].phrase is outer:
                events.pop()  # "the annealing process" is one event
        elif phrase.category == EVENT and phrase.kind == NOUN:
            event = Event(phrase, place, first, phrase.head, NOUN)
        elif phrase.category == EVENT:
            if words[phrase.head].text.lower() not in AUXILIARIES:
                event = Event(phrase, place, phrase.head, phrase.head, *_verb_form(phrase, words, events))
        elif phrase.tag == "CDT" and phrase.within is None:
            if term := _SETTING_TERM.fullmatch(phrase.concept or ""):
                process = replace(phrase, text=words[phrase.head - 1].text, tag="MAN", concept=term[1])
                event = Event(process, place, first, phrase.head, SETTING)
        elif phrase.tag == UNKNOWN and phrase.source == "user" and phrase.kind == "verb":
            # It makes no row, but keeps its conditions from other steps.
            event = Event(phrase, place, first, phrase.head, ACTIVE)
        if event:
            events.append(event)
    return events


def _nested(phrase: Phrase, place: int, outer: Phrase, first: int, words: Sequence[Word]) -> Event | None:
    """A process that is named within a noun phrase."""
    if phrase.tag not in PROCESS_TAGS:
        return None
    head = words[outer.head].text.lower()
    before = words[first - 1].text.lower() if first else ""
    is_opening = phrase.start == outer.start and phrase.text.endswith("ing")
    if is_opening and before in ("by", "after", "before") and outer.category != EVENT:
        # The parser took "by heating X" for a compound.
        return Event(phrase, place, first, phrase.head, GERUND)
    if head in _SETTINGS and phrase.head == outer.head - 1:
        return Event(phrase, place, first, outer.head, SETTING)
    if head in _VAGUE_HEADS and outer.concept in (head, None):
        return Event(phrase, place, first, outer.head, NOUN)
    return None


def _verb_form(phrase: Phrase, words: Sequence[Word], earlier: Sequence[Event]) -> tuple[str, int | None]:
    """Its grammar, and the auxiliary of a passive."""
    head = phrase.head
    text = words[head].text.lower()
    place = head - 1
    while place >= 0 and _is_filler(words, place):
        place -= 1
    before = words[place].text.lower() if place >= 0 else ""
    if text.endswith("ing"):
        return GERUND, None
    if before in BE:
        return PASSIVE, place
    if before == "to" and not text.endswith("ed"):
        return INFINITIVE, None
    if before in (",", "and", "or", "but", "and/or") or (before == ")" and words[head].dep == "conj"):
        passive = next((each for each in reversed(earlier) if each.form == PASSIVE), None)
        if passive and words[head].pos not in ("VBZ", "VBP"):
            return PASSIVE, passive.auxiliary
    is_finite = before in ("we", "have", "has", "had") or words[head].dep in ("ROOT", "ccomp", "conj")
    return ACTIVE if is_finite or words[head].pos in ("VBZ", "VBP") else PARTICIPLE, None


def _is_filler(words: Sequence[Word], place: int) -> bool:
    """What may stand between an auxiliary and its verb: an adverb, or the "laser" of "was laser welded"."""
    word = words[place]
    is_means = place > 0 and word.pos[0] in "NJR" and words[place - 1].text in ("was", "were", "then", "be")
    return is_means or word.text.endswith("ly") or word.text in _FILLERS
