"""The event that each condition of a sentence belongs to."""

from collections.abc import Iterable, Sequence

from kanrengo.engine.papers.tags import DEFAULT_EVENT
from kanrengo.engine.papers.words import Word
from kanrengo.engine.steps.conditions import ATMOSPHERE, MEDIUM, TEMPERATURE, TIME, Condition
from kanrengo.engine.steps.events import ACTIVE, GERUND, INFINITIVE, NOUN, PARTICIPLE, PASSIVE, SETTING, Event
from kanrengo.engine.steps.vocabulary import (
    AUXILIARIES,
    BEFORE_BARE_VERB,
    HOLDING_VERBS,
    LIGHT_VERBS,
    PASSING_VERBS,
)

_CLAUSE_ENDS = frozenset((";", "while", "whereas", "because"))


def attach(conditions: Iterable[Condition], events: Sequence[Event], words: Sequence[Word]) -> None:
    """Give each condition to its event. One that has none in this sentence is dropped."""
    for condition in sorted(conditions, key=lambda condition: condition.first):
        event = _following(condition, events, words) or _preceding(condition, events, words)
        event = event or _fronted(condition, events, words)
        if event and not _is_stray(condition, event, words):
            event.conditions.append(condition)


def _is_stray(condition: Condition, event: Event, words: Sequence[Word]) -> bool:
    """A second temperature or time is a further stage only if no verb has come between."""
    if condition.kind == MEDIUM or all(each.kind != condition.kind for each in event.conditions):
        return False
    between = words[event.conditions[-1].last + 1 : condition.first]
    return any(word.pos.startswith("VB") and word.text != "followed" for word in between)


def _following(condition: Condition, events: Sequence[Event], words: Sequence[Word]) -> Event | None:
    """As in "a 2 h anneal" and "after 2 h of stirring"."""
    if condition.kind not in (TEMPERATURE, TIME):
        return None
    after = condition.last + 1
    lead = words[condition.first - 1].text.lower() if condition.first else ""
    has_of = after < len(words) and words[after].text == "of"
    for event in events:
        is_next = event.first <= after + has_of <= event.last and event.last > condition.last
        is_named = event.form in (NOUN, SETTING) or (event.form == GERUND and (has_of or lead != "for"))
        if is_next and is_named and (event.is_process or event.phrase.concept):
            return event
    return None


def _preceding(condition: Condition, events: Sequence[Event], words: Sequence[Word]) -> Event | None:
    lead = " ".join(word.text for word in words[max(condition.first - 2, 0) : condition.first])
    if condition.kind == TIME and lead.endswith(("after", "after about", "after another", "after only")):
        return None  # when it happened, and not for how long
    visible = _visible(words, condition.first)
    earlier = [event for event in events if event.last in visible]
    passed = None
    for event in reversed(earlier):
        text = words[event.last].text.lower()
        if text in LIGHT_VERBS and event.form != NOUN and (subject := _subject(event, earlier, words)):
            return subject
        if not _is_passing(event, condition, words):
            return event
        passed = passed or (event if event.is_process else None)
    return passed


def _visible(words: Sequence[Word], place: int) -> set[int]:
    """The words before this one, back to the start of its clause and without closed brackets."""
    seen, depth = set(), 0
    for earlier in reversed(range(place)):
        text = words[earlier].text
        if depth == 0 and text in _CLAUSE_ENDS and earlier > 0 and not _is_bracketed(words, earlier):
            break
        depth = max(depth + (text == ")") - (text == "("), 0)
        if depth == 0:
            seen.add(earlier)
    return seen


def _is_bracketed(words: Sequence[Word], place: int) -> bool:
    return sum((word.text == "(") - (word.text == ")") for word in words[:place]) > 0


def _subject(light: Event, earlier: Sequence[Event], words: Sequence[Word]) -> Event | None:
    """The event that was "carried out". It takes over the verb's tense."""
    nouns = [each for each in earlier if each.last < light.first and each.form in (NOUN, GERUND, SETTING)]
    subjects = [each for each in nouns if words[each.last].dep.startswith(("nsubj", "csubj"))]
    unmarked = [each for each in nouns if not each.phrase.preposition and each.phrase.role != "object"]
    if subject := next(reversed(subjects), None) or next(iter(unmarked), None):
        subject.auxiliary = light.first if light.auxiliary is None else light.auxiliary
    return subject


def _is_passing(event: Event, condition: Condition, words: Sequence[Word]) -> bool:
    """Whether a condition goes past this event, to one before it."""
    text, after = words[event.last].text.lower(), words[event.last + 1].text
    before = [word.text.lower() for word in words[max(event.first - 3, 0) : event.first]]
    if event.phrase.source == "user":
        return False
    if condition.kind in (ATMOSPHERE, MEDIUM) and event.form == SETTING:
        return True
    if event.form == INFINITIVE and event.is_process and after in ("at", "for"):
        return False
    if event.form == INFINITIVE:
        return not BEFORE_BARE_VERB.intersection(before) or text in PASSING_VERBS
    if text in PASSING_VERBS:
        return event.form not in (PASSIVE, ACTIVE) or text in ("followed", "allowed", "equipped")
    if event.form == SETTING:
        return event.phrase.preposition is not None or after not in (*AUXILIARIES, "(", "of")
    distance = condition.first - event.last
    if event.form in (NOUN, GERUND) and ({"under", "with"} & set(before[-2:]) or before[-1:] == ["without"]):
        return not event.conditions and not (distance <= 2 and after in ("at", "for", "to", "("))
    if event.form == NOUN:
        is_adjacent = distance <= 3 and not event.phrase.inferred
        is_vague = event.phrase.tag in (DEFAULT_EVENT, "PHE")
        return is_vague and not is_adjacent and bool(event.phrase.preposition)
    if event.form == PARTICIPLE:
        return not event.is_process and text not in HOLDING_VERBS and event.phrase.tag != "MES"
    return False


def _fronted(condition: Condition, events: Sequence[Event], words: Sequence[Word]) -> Event | None:
    """As in "At 80 °C, the acid was added". The time of "After 2 h, it was filtered" is no duration."""
    lead = {word.text.lower() for word in words[max(condition.first - 4, 0) : condition.first]}
    if not lead & {"at", "under", "in"} or "after" in lead:
        return None
    return next((each for each in events if each.first > condition.last and each.form == PASSIVE), None)
