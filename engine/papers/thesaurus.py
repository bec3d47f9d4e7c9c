"""Algorithm 1: a phrase's tag from the term data, or else by climbing the thesaurus."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kanrengo.engine.papers.formulas import ELEMENTS
from kanrengo.engine.papers.spelling import form_of, is_symbol, noun_key, parts_of, verb_key
from kanrengo.engine.papers.tags import CATEGORY, EVENT

LONGEST_TERM = 8  # words
LONGEST_WORD = 40  # letters
SHORTEST_ENDING = 4  # letters


@dataclass(frozen=True, slots=True)
class Concept:
    """An entry of the term data if it has tags, and of the thesaurus if it names other concepts."""

    name: str
    tags: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()


class Match(NamedTuple):
    tags: tuple[str, ...]
    concept: str  # the longest term that the phrase ends with
    length: int  # of that term, in parts
    climbed: bool


class Thesaurus:
    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.concepts = {concept.name: concept for concept in concepts}
        self._symbols: dict[str, str] = {}
        self._nouns: dict[str, str] = {}
        self._verbs: dict[str, str] = {}
        self._tails: set[str] = set()  # the keys of all endings of terms
        # Of two entries with one key, the tagged one comes last and stays.
        for name in sorted(self.concepts, key=lambda n: (bool(self.concepts[n].tags), n.islower(), n)):
            self._index(name)
        self._climbed = self._climb()
        for name in sorted(self.concepts, key=lambda name: (name.endswith("ing"), name)):
            is_event = any(CATEGORY[tag] == EVENT for tag in self.tags_of(name))
            if is_event and not is_symbol(name) and (parts := parts_of(name)):
                self._verbs[verb_key(parts)] = name

    def tags_of(self, name: str) -> tuple[str, ...]:
        return self.concepts[name].tags or self._climbed.get(name, ())

    def noun(self, parts: tuple[str, ...]) -> Match | None:
        """The longest ending of the phrase in the term data, else the longest that the thesaurus can tag."""
        endings = list(self._endings(parts))
        for climbed in (False, True):
            for name, _ in endings:
                if tags := self._climbed.get(name, ()) if climbed else self.concepts[name].tags:
                    return Match(tags, *endings[0], climbed)
        return None

    def verb(self, parts: tuple[str, ...]) -> Match | None:
        """Any form of a verb finds its event: "annealed" finds "annealing"."""
        for length in range(min(len(parts), LONGEST_TERM), 0, -1):
            if name := self._verbs.get(verb_key(parts[-length:])):
                tags = tuple(tag for tag in self.tags_of(name) if CATEGORY[tag] == EVENT)
                return Match(tags, name, length, not self.concepts[name].tags)
        return None

    def term_length(self, words: Sequence[tuple[str, ...]], last: int) -> int:
        """How many words the longest term that ends at `last` has, if it has several, and otherwise 1."""
        length, parts = 1, words[last]
        for first in range(last - 1, -1, -1):
            if not parts or not words[first] or noun_key(parts) not in self._tails:
                break
            parts = words[first] + parts
            if (name := self._nouns.get(noun_key(parts))) and len(parts_of(name)) > 1 and self.tags_of(name):
                length = last - first + 1
        return length

    def ending_tag(self, word: str) -> str | None:
        """The tag of the longest other term that a word ends with, as "nanocube" does with "cube"."""
        for start in range(2, min(len(word), LONGEST_WORD) - SHORTEST_ENDING + 1):
            if (name := self._nouns.get(word[start:])) and (tags := self.tags_of(name)):
                return tags[0]
        return None

    def _index(self, name: str) -> None:
        parts = parts_of(name)
        if len(parts) == 1 and is_symbol(name):
            self._symbols[form_of(name)] = name
            if name not in ELEMENTS and len(name) > 2:
                self._nouns.setdefault(noun_key(parts), name)
        elif parts:
            self._nouns[noun_key(parts)] = name
            self._tails.update(noun_key(parts[first:]) for first in range(1, len(parts)))

    def _endings(self, parts: tuple[str, ...]) -> Iterator[tuple[str, int]]:
        for length in range(min(len(parts), LONGEST_TERM), 1, -1):
            if name := self._nouns.get(noun_key(parts[-length:])):
                yield name, length
        if parts:
            name = self._symbols.get(form_of(parts[-1]))
            if name is None and parts[-1] not in ELEMENTS:
                name = self._nouns.get(noun_key(parts[-1:]))
            if name:
                yield name, 1

    def _climb(self) -> dict[str, tuple[str, ...]]:
        """Each concept's nearest tags. Spreading down from the tagged ones visits it once, cycles or not."""
        below: dict[str, list[str]] = defaultdict(list)
        for name, concept in sorted(self.concepts.items()):
            for other in (*concept.broader, *concept.synonyms):
                below[other].append(name)
            below[name] += [other for other in concept.synonyms if other in self.concepts]
        found = {name: tags for name in sorted(self.concepts) if (tags := self._in_term_data(name))}
        queue = deque(sorted(found, key=lambda name: not self.concepts[name].tags))
        while queue:
            name = queue.popleft()
            for narrower in below[name]:
                if narrower not in found:
                    found[narrower] = found[name]
                    queue.append(narrower)
        return found

    def _in_term_data(self, name: str) -> tuple[str, ...]:
        listed = (self.concepts[ending].tags for ending, _ in self._endings(parts_of(name)))
        return self.concepts[name].tags or next(filter(None, listed), ())


def merged(concepts: Sequence[Concept]) -> list[Concept]:
    """One concept for each term that is named anywhere, under its first spelling."""
    names: dict[str, str] = {}
    for name in (*(c.name for c in concepts), *(n for c in concepts for n in (*c.broader, *c.synonyms))):
        names.setdefault(form_of(name), name)
    fields: dict[str, tuple[list[str], ...]] = {name: ([], [], []) for name in names.values()}
    for concept in concepts:
        name = names[form_of(concept.name)]
        tags, broader, synonyms = fields[name]
        tags += concept.tags
        for known, others in ((broader, concept.broader), (synonyms, concept.synonyms)):
            known += [other for other in (names[form_of(other)] for other in others) if other != name]
    return [Concept(name, *(tuple(dict.fromkeys(each)) for each in lists)) for name, lists in fields.items()]
