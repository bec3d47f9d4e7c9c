"""The paper's two rankings of tags: its network (formula 3.2.1, table 2) and Naive Bayes (5.1.1, table 3)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from kanrengo.engine.kernels import Floats
from kanrengo.engine.papers.counts import (
    AFTER_ENTITY,
    IN_CONTEXT,
    OF_CATEGORY,
    WITH_EVENT,
    WITH_PREPOSITION,
    Link,
)
from kanrengo.engine.papers.cues import Observation
from kanrengo.engine.papers.tags import CATEGORY, DEFAULT_EVENT, ENTITY, MEMBERS, PROPERTY, TAGS
from kanrengo.engine.settings import Settings

FALSE_PARENT = 0.5  # P(child | its parent is false)
DEFAULT_ENTITY = "MAT"


@dataclass(frozen=True, slots=True)
class FormulaRow:
    """A row of table 2."""

    tag: str
    frequency: int  # n(tag, event, preposition)
    entropy: float
    probability: float  # P(tag | event, preposition)
    score: float  # P(event | the tag is true)


@dataclass(frozen=True, slots=True)
class NaiveBayesRow:
    """A row of table 3."""

    tag: str
    frequency: int  # n(tag)
    with_event: int
    with_preposition: int
    score: float
    barred: bool  # a count is 0, and its term is left out of the score


def entropy(link: Link) -> float:
    p = _share(link)
    return -sum(side * math.log2(side) for side in (p, 1 - p) if side > 0) + 0.0  # never -0.0


def formula(link: Link, settings: Settings) -> float:
    """Formula 3.2.1."""
    if link.frequency <= 0:
        return 0.0
    return min(settings.a * _share(link) + settings.b * (1 - entropy(link)), 1.0)


def _share(link: Link) -> float:
    return max(link.frequency, 0) / max(link.total, link.frequency, 1)


class _Counted(ABC):
    unknown_tags = MEMBERS[PROPERTY]

    def __init__(self, links: Iterable[Link]) -> None:
        self._links = {link[:4]: link for link in links}
        self._contexts = {
            (link.parent, link.preposition) for link in self._links.values() if link.kind == IN_CONTEXT
        }
        self._scores: dict[tuple[str, str], list[float]] = {}

    def link(self, kind: str, parent: str, tag: str, preposition: str = "") -> Link:
        key = kind, parent, preposition, tag
        return self._links.get(key) or Link(*key, 0, 0, 0)

    def has_seen(self, event: str, preposition: str) -> bool:
        return (event, preposition) in self._contexts

    def weights(self, observations: Sequence[Observation]) -> Floats:
        """A row for each phrase and a column for each tag. EVE stands in for a context never counted."""
        rows = []
        for event, preposition, _ in observations:
            context = (event if event and self.has_seen(event, preposition) else DEFAULT_EVENT, preposition)
            if context not in self._scores:
                self._scores[context] = [self._weight(*context, tag) for tag in TAGS]
            rows.append(self._scores[context])
        return np.array(rows).reshape(-1, len(TAGS))

    @abstractmethod
    def _weight(self, event: str, preposition: str, tag: str) -> float: ...


class FormulaNetwork(_Counted):
    """The chain entity -> event -> tag, in which every tag is a true-or-false node of its own."""

    def __init__(self, links: Iterable[Link], settings: Settings) -> None:
        super().__init__(links)
        self._settings = settings

    def chain(self, entity: str, event: str) -> tuple[float, float]:
        """P(entity) and P(event | entity)."""
        links = self.link(OF_CATEGORY, ENTITY, entity), self.link(AFTER_ENTITY, entity, event)
        return formula(links[0], self._settings), formula(links[1], self._settings)

    def row(self, entity: str, event: str, preposition: str, tag: str) -> FormulaRow:
        p_entity, p_event_given = self.chain(entity, event)
        p_event = p_entity * p_event_given + (1 - p_entity) * FALSE_PARENT
        link = self.link(IN_CONTEXT, event, tag, preposition)
        probability = formula(link, self._settings)
        joint = p_event * probability
        score = joint / (joint + (1 - p_event) * FALSE_PARENT) if joint else 0.0
        return FormulaRow(tag, link.frequency, entropy(link), probability, score)

    def _weight(self, event: str, preposition: str, tag: str) -> float:
        # The entity scales all tags alike, so it never changes their order.
        return self.row(DEFAULT_ENTITY, event, preposition, tag).score


class NaiveBayes(_Counted):
    def row(self, event: str, preposition: str, tag: str) -> NaiveBayesRow:
        own = self.link(OF_CATEGORY, CATEGORY[tag], tag)
        counts = (
            self.link(WITH_EVENT, event, tag).frequency,
            self.link(WITH_PREPOSITION, preposition, tag).frequency,
        )
        shares = (_share(own), *(count / max(own.frequency, 1) for count in counts))
        score = sum(math.log2(share) for share in shares if share > 0)
        return NaiveBayesRow(tag, own.frequency, *counts, float(score), min(shares) <= 0)

    def _weight(self, event: str, preposition: str, tag: str) -> float:
        row = self.row(event, preposition, tag)
        return 0.0 if row.barred else 2**row.score
