"""Questions with known answers, from documents that the knowledge was built without.

Hiding a word, or the rest of a document, says which implied topics fit. A title says which keywords do.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from kanrengo.engine.evaluation.topics import Labelled, nouns, stemmed, without
from kanrengo.engine.knowledge import Knowledge
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.tokens import surfaces
from kanrengo.engine.topics.default import Observed, observe
from kanrengo.engine.topics.keywords import is_eligible
from kanrengo.engine.topics.methods import model_for, tokens_of
from kanrengo.service.evaluation.keywords import COLUMNS, labelled_text
from kanrengo.service.evaluation.labelled import read_labelled
from recipes.data import GENRES, Genre, Inputs, documents_of, is_held_out
from recipes.fitting import Group

# All chosen
DOCUMENTS_A_GENRE = 600
OPENINGS = {"ja": (50, 150, 500, 1500), "en": (100, 300, 800, 1500)}  # characters
REST = 1500  # characters
IN_REST = 0.05  # the label of a word that the rest of the document uses, beside 1 for the hidden one
EVERYWHERE = 0.3  # a word that this share of a genre's documents use is no topic of each
LONGEST = 20_000  # characters of a document whose keywords are asked for
KEYWORD_SETS = {"ja": "ja/keywords/wikinews-dev.jsonl.xz", "en": "en/keywords/author-keywords.jsonl.xz"}

_SENTENCE_END = re.compile(r"[。！？\n]|[.!?] |\Z")


@dataclass(frozen=True)
class Question:
    genre: str
    row: int
    text: str
    hidden: str | None
    rest: frozenset[str]


def held_out(inputs: Inputs, lang: str) -> Iterator[tuple[str, dict[int, Labelled]]]:
    """An even sample of each genre, by row."""
    for genre in GENRES[lang]:
        if genre.is_held_out or genre.is_sampled:
            rows = [
                (number, row)
                for number, row in enumerate(documents_of(inputs.data / genre.file))
                if is_held_out(genre, number)
            ]
            sample = rows[:: -(-len(rows) // DOCUMENTS_A_GENRE)]
            yield (
                genre.name,
                {number: Labelled(row["text"][:LONGEST], lang, row["title"]) for number, row in sample},
            )


def opening(text: str, size: int) -> str:
    """Up to the end of the sentence."""
    end = _SENTENCE_END.search(text, min(size, len(text)))
    return text[: min(end.end() if end else size, 2 * size)]


def _stems(text: str, lang: str) -> list[str]:
    return [stemmed(noun, lang) for noun in nouns(text, lang)]


def topic_questions(genre: str, documents: dict[int, Labelled], lang: str) -> Iterator[Question]:
    """For each document: a short opening as it is, and a longer one without its main noun."""
    used = Counter(stem for row in documents.values() for stem in set(_stems(row.text[:REST], lang)))
    everywhere = {stem for stem, count in used.items() if count > EVERYWHERE * len(documents)}
    chance = random.Random(genre)
    for number, row in documents.items():
        for hides in (False, True):
            text = opening(row.text, chance.choice(OPENINGS[lang][hides : 3 + hides]))
            title, counts = set(_stems(row.headline, lang)), Counter(_stems(text, lang))
            rest = frozenset(
                title.union(_stems(row.text[len(text) : len(text) + REST], lang)) - everywhere - counts.keys()
            )
            main = min(
                (title & counts.keys() or counts.keys()) - everywhere,
                key=lambda stem: (-counts[stem], stem),
                default="",
            )
            if hides and counts[main] >= 2:
                yield Question(genre, number, without(text, main, lang), main, rest)
            elif not hides:
                yield Question(genre, number, text, None, rest)


def observed(texts: Sequence[str], knowledge: Knowledge) -> Observed:
    known = knowledge.vocabulary
    tokens = tokens_of(texts, known, knowledge.lang)
    return observe(
        tokens, known, knowledge.graph, model_for(knowledge, Settings()), 1, len(tokens.kind) + len(texts)
    )


def topic_candidates(texts: Sequence[str], knowledge: Knowledge) -> Iterator[tuple[list[str], np.ndarray]]:
    """Each text's candidates for implied topics, with their signals."""
    found = observed(texts, knowledge).implied
    for low, high in pairwise(found.text_candidates):
        yield knowledge.vocabulary.names.at(found.term[low:high]), found.signals[low:high]


def topic_groups(questions: Sequence[Question], knowledge: Knowledge) -> Iterator[Group]:
    for question, (names, signals) in zip(
        questions, topic_candidates([one.text for one in questions], knowledge), strict=True
    ):
        stems = [stemmed(name, knowledge.lang) for name in names]
        labels = [1.0 if stem == question.hidden else IN_REST * (stem in question.rest) for stem in stems]
        if question.hidden or question.rest:
            yield Group(signals, np.array(labels))


def keyword_rows(inputs: Inputs, lang: str) -> Iterator[tuple[str, list[Labelled]]]:
    """The genres with titles, cut to many lengths, and the even rows of the language's set of keywords."""
    for genre, documents in held_out(inputs, lang):
        chance, sizes = random.Random(genre), (*OPENINGS[lang][1:], OPENINGS[lang][-1], LONGEST)
        if rows := [
            replace(row, text=opening(row.text, chance.choice(sizes)))
            for row in documents.values()
            if row.headline
        ]:
            yield genre, rows
    rows, _ = read_labelled(inputs.data / KEYWORD_SETS[lang], (), COLUMNS, None, labelled_text)
    yield Genre(KEYWORD_SETS[lang], "text").name, [replace(row, lang=lang) for row in rows[::2]]


def keyword_groups(rows: Sequence[Labelled], knowledge: Knowledge) -> Iterator[Group]:
    """A long document has many more candidates, but no more say."""
    seen = observed([row.text for row in rows], knowledge)
    (signals, shown), occurrences = seen.keywords, seen.keyphrases.occurrences
    names = surfaces(seen.tokens, occurrences.first[shown], occurrences.after[shown])
    for row, span in zip(rows, pairwise(seen.keyphrases.candidates.text_numbers), strict=True):
        gold, own = row.gold(), [at for at in range(*span) if is_eligible(signals, at)]
        labels = np.array([np.mean([unit in gold for unit in row.units([names[at]])] or [0]) for at in own])
        if labels.any():
            yield Group(signals[own], labels, min(1.0, 100 / len(own)))
