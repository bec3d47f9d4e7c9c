"""What all three networks are made from: how often each tag follows a parent tag or a cue."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from kanrengo.engine.papers.cues import CUES, Observation, form_cues
from kanrengo.engine.papers.spelling import form_of, parts_of
from kanrengo.engine.papers.tags import CATEGORY
from kanrengo.engine.papers.thesaurus import Thesaurus

# Kinds of parent besides the cues. The first two are tags, and the others are the margins of their tables.
AFTER_ENTITY, IN_CONTEXT = "entity", "context"
OF_CATEGORY, WITH_EVENT, WITH_PREPOSITION = "category", "event", "preposition"
FEWEST_WORDS = 2  # a cue that came with one word of a tag says more of the word than of the tag

Key = tuple[str, str, str, str]  # the first four fields of a link


class Link(NamedTuple):
    kind: str
    parent: str
    preposition: str  # in a context; otherwise empty
    tag: str
    frequency: int  # n(tag, parents)
    total: int  # n(parents), over the tag's category
    words: int  # the same count with each head noun taken once, and without quantities


class Example(NamedTuple):
    """A phrase whose tag is not the network's own guess."""

    tag: str
    word: str | None  # the head, if it is a noun
    seen: Observation | None  # None for a verb
    entities: tuple[str, ...] = ()  # for an event, the tags of the entities that it governs


def count_links(
    examples: Iterable[Example],
    thesaurus: Thesaurus | None = None,
    earlier: Sequence[Link] = (),
    earlier_terms: Thesaurus | None = None,
) -> list[Link]:
    """An unknown word is like the rare known ones, so the default network counts each word once.

    The terms of a `thesaurus` add to the cues of form, which a few papers would leave thin. The counts add to
    `earlier` ones, in which `earlier_terms` are counted already.
    """
    frequencies: Counter[Key] = Counter()
    nouns: defaultdict[Key, set[str]] = defaultdict(set)
    for key, word in chain(_in_papers(examples), _in_terms(thesaurus, earlier_terms) if thesaurus else ()):
        frequencies[key] += 1
        if word:
            nouns[key].add(word)
    totals = Counter({(*link[:3], CATEGORY[link.tag]): link.total for link in earlier})
    for key, frequency in frequencies.items():
        totals[*key[:3], CATEGORY[key[3]]] += frequency
    words = Counter({key: len(own) for key, own in nouns.items()})
    for link in earlier:
        frequencies[link[:4]] += link.frequency
        words[link[:4]] += link.words
    return [
        Link(*key, frequency, totals[*key[:3], CATEGORY[key[3]]], words[key])
        for key, frequency in sorted(frequencies.items())
        if key[0] not in CUES or words[key] >= FEWEST_WORDS
    ]


def _in_papers(examples: Iterable[Example]) -> Iterator[tuple[Key, str | None]]:
    for tag, word, seen, entities in examples:
        yield (OF_CATEGORY, CATEGORY[tag], "", tag), word
        for entity in entities:
            yield (AFTER_ENTITY, entity, "", tag), None
        if seen:
            yield (WITH_PREPOSITION, seen.preposition, "", tag), word
            for kind, value in seen.cues.items():
                yield (kind, value, "", tag), word
        if seen and seen.event:
            yield (WITH_EVENT, seen.event, "", tag), word
            yield (IN_CONTEXT, seen.event, seen.preposition, tag), word


def _in_terms(thesaurus: Thesaurus, counted: Thesaurus | None) -> Iterator[tuple[Key, str]]:
    for name in thesaurus.concepts:
        tags, parts = thesaurus.tags_of(name), parts_of(name)
        is_counted = counted is not None and name in counted.concepts and counted.tags_of(name) == tags
        if len(tags) == 1 and parts and not is_counted:
            cues = form_cues(parts[-1], thesaurus) | ({"before": parts[-2].lower()} if len(parts) > 1 else {})
            for kind, value in cues.items():
                yield (kind, value, "", tags[0]), form_of(parts[-1])
