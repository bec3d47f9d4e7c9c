"""Score keywords and implied topics against a headline or its author's keyphrases."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np

from kanrengo.engine.knowledge import USUAL_TOP_IDF, Knowledge, term_of
from kanrengo.engine.text.kinds import LAST_NOUN
from kanrengo.engine.text.mecab import parser
from kanrengo.engine.text.normalize import normalize
from kanrengo.engine.text.phrases import noun_phrases
from kanrengo.engine.text.tokens import offsets, surfaces, tokenize
from kanrengo.engine.topics.methods import mentions_in, tokens_of

T = TypeVar("T", str, int)

CUT = 10
NOUN_POS_IDS = frozenset([36, 38, *range(41, 48)])  # IPADIC's common and proper nouns
PRONOUN = {"ja": "それ", "en": "it"}
FIRST_STORY, SECOND_STORY = 10, 3  # sentences
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Labelled:
    """A text with its headline or with its keyphrases."""

    text: str
    lang: str
    headline: str = ""
    keyphrases: tuple[str, ...] = ()

    def units(self, phrases: Iterable[str]) -> list[str]:
        """What is compared: distinct nouns beside a headline, and whole stemmed phrases beside keyphrases."""
        if self.keyphrases:
            return list(dict.fromkeys(stemmed(phrase, self.lang) for phrase in phrases))
        return list(
            dict.fromkeys(stemmed(noun, self.lang) for phrase in phrases for noun in nouns(phrase, self.lang))
        )

    def gold(self, *, present: bool = True) -> set[str]:
        if not self.keyphrases:
            return set(self.units([self.headline])) if present else set()
        space = " " * (self.lang == "en")
        text = space + stemmed(self.text, self.lang) + space
        return {
            unit for unit in self.units(self.keyphrases) if unit and (space + unit + space in text) == present
        }

    def f_score(self, ranked: Iterable[str]) -> float:
        chosen, gold = self.units(ranked)[:CUT], self.gold()
        return 2 * len(gold.intersection(chosen)) / (len(chosen) + len(gold))

    def absent_recall(self, implied: Iterable[str]) -> float:
        gold = self.gold(present=False)
        return len(gold.intersection(self.units(implied)[:CUT])) / len(gold)

    def masked(self) -> tuple[str, str] | None:
        """The label's noun that the text uses most, if twice or more, and the text without it."""
        used = Counter(stemmed(noun, self.lang) for noun in nouns(self.text, self.lang))
        labels = [noun for phrase in self.keyphrases or [self.headline] for noun in nouns(phrase, self.lang)]
        topic = min(labels, key=lambda noun: (-used[stemmed(noun, self.lang)], noun), default="")
        topic = stemmed(topic, self.lang)
        return (topic, without(self.text, topic, self.lang)) if used[topic] >= 2 else None


def without(text: str, topic: str, lang: str) -> str:
    if lang == "ja":
        return "\n".join(map(normalize, text.splitlines())).replace(topic, PRONOUN[lang])
    return _WORD.sub(lambda word: PRONOUN[lang] if stemmed(word[0], lang) == topic else word[0], text)


def nouns(text: str, lang: str) -> list[str]:
    """Common and proper nouns of two or more characters."""
    if lang == "ja":
        fields = parser()(normalize(text)).split()
        words = [
            word for word, pos in zip(fields[::2], fields[1::2], strict=True) if int(pos) in NOUN_POS_IDS
        ]
    else:
        tokens = tokenize([text], lang)
        places = np.flatnonzero(tokens.kind <= LAST_NOUN).astype(np.int32)
        words = surfaces(tokens, places, places + 1)
    return [word for word in words if len(word) > 1]


def stemmed(phrase: str, lang: str) -> str:
    return (
        normalize(phrase)
        if lang == "ja"
        else " ".join(map(_stemmer(), _WORD.findall(normalize(phrase).lower())))
    )


@cache
def _stemmer() -> Callable[[str], str]:
    import snowballstemmer

    return cache(snowballstemmer.stemmer("porter").stemWord)


def stories_joined(first: Labelled, second: Labelled) -> tuple[str, str]:
    """The openings of two texts. Read one after the other, they should end on the second one's topic."""
    tokens = tokenize([first.text, second.text], first.lang)
    text, _, ends = offsets(tokens, tokens.sentence_begin, tokens.sentence_end)
    cuts = [
        int(ends[text == number][:count].max(initial=0))
        for number, count in enumerate((FIRST_STORY, SECOND_STORY))
    ]
    return first.text[: cuts[0]], second.text[: cuts[1]]


def is_stuck(top_word: str | None, parts: tuple[str, str], lang: str) -> bool:
    if top_word is None:
        return True
    first, second = (stemmed(top_word, lang) in stemmed(part, lang) for part in parts)
    return first and not second


def frequency_baselines(row: Labelled, knowledge: Knowledge) -> dict[str, list[str]]:
    """Nouns for a headline, and noun phrases for keyphrases, ranked by their counts."""
    if row.keyphrases:
        tokens = tokenize([row.text], row.lang)
        words = surfaces(tokens, *noun_phrases(tokens))
    else:
        words = nouns(row.text, row.lang)
    known = knowledge.vocabulary
    tf_idf: dict[str, float] = defaultdict(float)
    by_position: dict[str, float] = defaultdict(float)
    spelling: dict[str, str] = {}
    for position, word in enumerate(words):
        word = spelling.setdefault(stemmed(word, row.lang), word)
        term = term_of(known, word, row.lang)
        tf_idf[word] += known.idf[term] if term >= 0 else USUAL_TOP_IDF
        by_position[word] += 1 / math.sqrt(1 + position)
    return {name: _ranked(scores) for name, scores in (("tf-idf", tf_idf), ("position", by_position))}


def spreading_baseline(text: str, knowledge: Knowledge) -> list[str]:
    """One step along the edges of every term of the text, weighted by tf-idf."""
    known = knowledge.vocabulary
    named = Counter(mentions_in(tokens_of([text], known, knowledge.lang), known).term.tolist())
    received: dict[int, float] = defaultdict(float)
    for term, count in named.items():
        for target, weight in knowledge.related(term).items():
            if target not in named:
                received[target] += count * known.idf[term] * weight
    return known.names.at(np.array(_ranked(received)[:CUT], np.int32))


def _ranked(scores: dict[T, float]) -> list[T]:
    return sorted(scores, key=lambda item: (-scores[item], item))
