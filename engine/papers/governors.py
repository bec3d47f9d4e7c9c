"""The event that each phrase depends on, and the preposition between them."""

from collections.abc import Sequence

from kanrengo.engine.papers.general import PREPOSITIONAL_VERBS
from kanrengo.engine.papers.spans import Span
from kanrengo.engine.papers.tags import CATEGORY, EVENT
from kanrengo.engine.papers.word_classes import QUANTITY, VERB
from kanrengo.engine.papers.words import MEASURE, WORD, Word

_ROLES = {
    "nsubj": "subject", "nsubjpass": "subject", "dobj": "object", "attr": "object", "oprd": "object",
    "pobj": "complement", "pcomp": "complement",
}  # fmt: skip
_INHERITING = frozenset(("conj", "appos", "compound", "nmod", "nummod", "amod"))


def link_governors(spans: Sequence[Span], words: Sequence[Word]) -> None:
    """Fill in `governor`, `preposition` and `role`."""
    events = {
        place: span
        for span in spans
        if span.within is None and span.tags and all(CATEGORY[tag] == EVENT for tag in span.tags)
        for place in range(span.first, span.last + 1)
    }
    for span in spans:
        if span.within is None:
            _link(span, words, events)
    for span in spans:  # an outer phrase comes before those within it
        if outer := span.within:
            if events.get(outer.head) is outer:
                span.governor, span.preposition = outer, None
            else:
                span.governor, span.preposition = outer.governor, outer.preposition
            span.role = "modifier"


def _link(span: Span, words: Sequence[Word], events: dict[int, Span]) -> None:
    place = span.head
    role = None
    while (word := words[place]).head != place:
        is_sibling = word.dep == "conj" and place in events
        if role is None and word.dep not in _INHERITING:
            role = _ROLES.get(word.dep, "other")
        place = word.head
        above = words[place]
        if events.get(place, span) is not span and not is_sibling:
            span.governor = events[place]
            break
        # In "dissolved in 50 mL of water", the water has the preposition of its amount.
        is_measured = above.text == "of" and words[above.head].kind == MEASURE and span.kind != QUANTITY
        if span.preposition is None and _is_preposition(above) and not is_measured:
            span.preposition = above.text.lower()
    span.role = "complement" if span.preposition and span.kind != VERB else role or "other"


def _is_preposition(word: Word) -> bool:
    is_marked = word.pos in ("IN", "TO") and word.kind == WORD and word.text.isalpha()
    return is_marked or word.text.lower() in PREPOSITIONAL_VERBS
