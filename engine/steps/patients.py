"""The phrases that name what an event was done to.

A general parser often misreads a list of chemicals, so a subject is read from the order of the words.
"""

from collections.abc import Iterator, Sequence

from kanrengo.engine.papers.spans import LONGEST_PHRASE
from kanrengo.engine.papers.structure import Phrase, Sentence
from kanrengo.engine.papers.tags import ENTITY
from kanrengo.engine.papers.words import Word
from kanrengo.engine.steps.events import PARTICIPLE, PASSIVE, Event
from kanrengo.engine.steps.vocabulary import AUXILIARIES, CLAUSE_OPENERS

_SEPARATORS = frozenset((",", "and", "or", "and/or"))
_CONTENTS = frozenset(("of", "containing", "comprising"))
_PRONOUNS = frozenset(("it", "they", "these", "this", "all", "both", "each"))


def patients(event: Event, events: Sequence[Event], sentence: Sentence) -> list[Phrase] | None:
    """Every noun of the subject or object, with what it is "of". None for a pronoun, or if there is none."""
    words = sentence.words
    nouns = {each.head: each for each in sentence.phrases if each.within is None and each.kind == "noun"}
    if event.form == PASSIVE and event.auxiliary is not None:
        return _subject(event.auxiliary, sentence, nouns)
    if event.form == PARTICIPLE and (before := _noun_before(event.first, words, nouns)):
        return [before]
    after = event.last + 1
    if after < len(words) and words[after].text == "of":
        after += 1
    own = list(_items(outside_brackets(words, after, len(words)), sentence, nouns, is_object=True))
    if any(each.category == ENTITY for each in own):
        return own
    passives = [each.auxiliary for each in events if each.form == PASSIVE and each.auxiliary is not None]
    nearest = max((place for place in passives if place < event.first), default=next(iter(passives), None))
    subject = None if nearest is None else _subject(nearest, sentence, nouns)
    return subject if subject and any(each.category == ENTITY for each in subject) else None


def outside_brackets(words: Sequence[Word], first: int, stop: int) -> list[int]:
    """The places in a stretch of words, without the brackets that open in it."""
    places, depth = [], 0
    for place in range(first, stop):
        text = words[place].text
        depth += text == "("
        if not depth and text != ")":
            places.append(place)
        depth = max(depth - (text == ")"), 0)
    return places


def _noun_before(place: int, words: Sequence[Word], nouns: dict[int, Phrase]) -> Phrase | None:
    earlier = [each for each in outside_brackets(words, 0, place) if words[each].pos not in ("RB", ",")]
    return nouns.get(earlier[-1]) if earlier else None


def _subject(auxiliary: int, sentence: Sentence, nouns: dict[int, Phrase]) -> list[Phrase] | None:
    words = sentence.words
    places = outside_brackets(words, 0, auxiliary)
    while places and (
        words[places[-1]].pos in ("RB", "MD", "TO", ",") or words[places[-1]].text in AUXILIARIES
    ):
        places.pop()
    last = words[places[-1]].text.lower() if places else "and"
    if last in ("which", "that"):
        return [noun] if (noun := _noun_before(places[-1], words, nouns)) else None
    if last in ("and", "before", "after") or last in _PRONOUNS:
        earlier = [place for place in places if words[place].text in AUXILIARIES]
        return _subject(earlier[-1], sentence, nouns) if earlier else None
    return list(_items(_last_clause(places, words), sentence, nouns, is_object=False)) or None


def _last_clause(places: list[int], words: Sequence[Word]) -> list[int]:
    ends = [
        index
        for index, place in enumerate(places)
        if _opens_clause(words, place)
        or words[place].text in AUXILIARIES
        or words[place].pos in ("VBZ", "VBP")
    ]
    start = ends[-1] if ends else 0
    opener = words[places[start]]
    rest = places[start + bool(ends) :]
    texts = [words[place].text for place in rest]
    if ends and not _opens_clause(words, places[start]):
        return rest[_after_verb(texts) :]
    is_adverbial = opener.pos in ("IN", "TO", "RB", "VBG", "VBN", "WRB")
    is_fronted = is_adverbial or opener.text in ("Next", "First", "Last")
    if is_fronted and "," in texts and not _begins_list(opener, texts):
        return rest[texts.index(",") + 1 :]
    return rest


def _after_verb(texts: Sequence[str]) -> int:
    """Where a new clause begins in the words after another verb: at a comma or "and"."""
    cuts = [at for at, text in enumerate(texts) if text in _SEPARATORS]
    strong = [at for at in cuts if " ".join(texts[at : at + 2]) in (", and", ", the", ", while")]
    return max(strong or cuts, default=-1) + 1


def _opens_clause(words: Sequence[Word], place: int) -> bool:
    text = words[place].text.lower()
    return text in CLAUSE_OPENERS or (text in ("after", "before") and words[place + 1].text == "the")


def _begins_list(opener: Word, texts: Sequence[str]) -> bool:
    """In "then A, B and C were mixed" the first comma belongs to the list."""
    return opener.text.lower() in ("then", "when", "where", "which") and texts[0] != ","


def _goes_on(after_comma: Sequence[Word]) -> bool:
    """Whether an "and" ends a list before the clause does."""
    ends = (
        word.text for word in after_comma if word.text in ("and", "the") or word.pos in ("IN", "VBD", "VBN")
    )
    return next(ends, None) == "and" and after_comma[0].text != "and"


def _items(
    places: Sequence[int], sentence: Sentence, nouns: dict[int, Phrase], *, is_object: bool
) -> Iterator[Phrase]:
    """The nouns of a list. A preposition or verb ends an object, and in a subject it begins an aside."""
    words = sentence.words
    inside = {
        place
        for place in places
        for head in range(place, min(place + LONGEST_PHRASE, len(words)))
        if head in nouns and nouns[head].start <= sentence.start + words[place].start
    }
    is_aside = has_noun = False
    for place in places:
        word = words[place]
        if place in nouns and not is_aside:
            has_noun = True
            yield nouns[place]
        elif place in inside or word.text in _CONTENTS:
            continue
        elif word.pos in ("IN", "TO") or (word.pos.startswith("VB") and (has_noun or is_object)):
            if is_object:
                return
            is_aside = has_noun
        elif is_object and word.text == "," and not _goes_on(words[place + 1 : place + 12]):
            return
        elif word.text == "the" and words[place - 1].text in _SEPARATORS:
            is_aside = False
