"""The default network: entity -> event -> tag <- preposition, and from the tag to each cue.

Every table is a proper distribution, smoothed towards a coarser one, so that a context never seen still
gives an answer and a tag seen twice never outranks one seen nine times.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from kanrengo.engine.kernels import Floats
from kanrengo.engine.papers.counts import AFTER_ENTITY, IN_CONTEXT, OF_CATEGORY, WITH_PREPOSITION, Link
from kanrengo.engine.papers.cues import CUES, Observation
from kanrengo.engine.papers.tags import DEFAULT_EVENT, ENTITY, EVENT, MEMBERS, TAGS

# How many words the coarser distribution counts for. The library query `rank-tags` has the first too.
CONTEXT_SMOOTHING = 10.0
CUE_SMOOTHING = 5.0

_COLUMN = {tag: place for place, tag in enumerate(TAGS)}
_EVENT_ROW: dict[str | None, int] = {tag: place for place, tag in enumerate(MEMBERS[EVENT])}
_EVENT_ROW[None] = _EVENT_ROW[DEFAULT_EVENT]


@dataclass(frozen=True, slots=True)
class ProbabilityRow:
    tag: str
    score: float  # P(tag | the evidence), among the tags ranked


class DefaultNetwork:
    unknown_tags: tuple[str, ...] = TAGS

    def __init__(self, links: Iterable[Link]) -> None:
        by_kind: dict[str, list[Link]] = {}
        for link in links:
            by_kind.setdefault(link.kind, []).append(link)
        prior = _towards_uniform(_table(by_kind.get(OF_CATEGORY, []))[1].sum(axis=0))
        self.prepositions, alone = _table(by_kind.get(WITH_PREPOSITION, []))
        self.preposition_table = _towards_uniform(alone.sum(axis=1))
        in_context = np.zeros((len(MEMBERS[EVENT]), *alone.shape))
        for link in by_kind.get(IN_CONTEXT, []):
            if link.preposition in self.prepositions:
                event, preposition = _EVENT_ROW[link.parent], self.prepositions[link.preposition]
                in_context[event, preposition, _COLUMN[link.tag]] += link.words
        self.tag_table = _smoothed(in_context, _smoothed(alone, prior, CONTEXT_SMOOTHING), CONTEXT_SMOOTHING)
        """P(tag | event, preposition). The last preposition is any that was not counted."""
        self.entity_table, self.event_table = _chain(by_kind.get(AFTER_ENTITY, []))
        self.cue_values: dict[str, dict[str, int]] = {}
        self.cue_tables: dict[str, Floats] = {}
        """P(value | tag), a row for each value. A last row of ones is for a cue that is not observed."""
        for kind in CUES:
            values, counts = _table(by_kind.get(kind, []))
            if values:
                self.cue_values[kind], self.cue_tables[kind] = values, _likelihoods(counts)

    def weights(self, observations: Sequence[Observation]) -> Floats:
        """P(tag | evidence), a row for each phrase. This is exact: the tag's parents are always observed."""
        if not observations:
            return np.zeros((0, len(TAGS)))
        events, prepositions, cues = zip(*observations, strict=True)
        rows = [_EVENT_ROW[event] for event in events]
        joint: Floats = self.tag_table[rows, [self.prepositions.get(each, -1) for each in prepositions]]
        for kind, table in self.cue_tables.items():
            row_of = self.cue_values[kind].get
            joint *= table[[row_of(each[kind], -1) if kind in each else -1 for each in cues]]
        joint /= joint.sum(axis=1, keepdims=True)
        return joint


def _table(links: Sequence[Link]) -> tuple[dict[str, int], Floats]:
    """The row of each parent, and its words by tag. One more row stays empty."""
    rows = {parent: place for place, parent in enumerate(sorted({link.parent for link in links}))}
    counts = np.zeros((len(rows) + 1, len(TAGS)))
    np.add.at(
        counts,
        ([rows[link.parent] for link in links], [_COLUMN[link.tag] for link in links]),
        [link.words for link in links],
    )
    return rows, counts


def _smoothed(counts: Floats, coarser: Floats | float, strength: float) -> Floats:
    result: Floats = (counts + strength * coarser) / (counts.sum(axis=-1, keepdims=True) + strength)
    return result


def _towards_uniform(counts: Floats) -> Floats:
    return _smoothed(counts, 1 / counts.shape[-1], counts.shape[-1])


def _likelihoods(counts: Floats) -> Floats:
    """Each value's tags are smoothed towards those of all values, then turned round by Bayes' theorem."""
    seen = counts[:-1]
    overall = _towards_uniform(seen.sum(axis=0))
    joint = _smoothed(seen, overall, CUE_SMOOTHING) * np.maximum(seen.sum(axis=1, keepdims=True), 1)
    return np.vstack([joint / joint.sum(axis=0), np.ones(len(TAGS))])


def _chain(links: Sequence[Link]) -> tuple[Floats, Floats]:
    """P(entity) and P(event | entity)."""
    entities, events = MEMBERS[ENTITY], MEMBERS[EVENT]
    counts = np.zeros((len(entities), len(events)))
    for link in links:
        counts[entities.index(link.parent), events.index(link.tag)] += link.frequency
    return _towards_uniform(counts.sum(axis=1)), _towards_uniform(counts)
