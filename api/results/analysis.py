"""What one document is about. Its objects are made from the batch's arrays when they are first read."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from kanrengo.engine.topics.ranking import UNITS, Ranking
from kanrengo.errors import require_extra

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    import pandas as pd

    from kanrengo.results.batch import Analyses

TOPIC_COLUMNS = ("name", "kind", "rank", "term", "score", "because")


@dataclass(frozen=True, slots=True)
class Keyword:
    term: str
    score: float


@dataclass(frozen=True, slots=True)
class Implied:
    term: str
    score: float
    because: list[str]


@dataclass(slots=True)  # a text has hundreds, and a frozen one takes four times as long to make
class Mention:
    term: str
    start: int
    end: int
    sense: str | None
    scores: dict[str, float] = field(repr=False)
    """Of each sense, when it was decided. The default method's are probabilities."""
    parts: Sequence[Mention] = ()
    """The ambiguous words inside it."""


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    mentions: list[Mention]
    importance: dict[str, float]
    implied: frozenset[str] = field(repr=False)
    """The terms of `importance` that the text has not named so far."""


@dataclass(slots=True)  # as many as mentions
class Link:
    source: str
    target: str
    weight: float


class Analysis:
    """Offsets count code points in `text`."""

    def __init__(self, batch: Analyses, number: int) -> None:
        source = batch.documents[number]
        self.name, self.text, self.id, self.kept = source.name, source.text, source.id, source.kept
        self.lang, self.method = batch.lang, batch.method
        self._batch, self._number = batch, number

    @cached_property
    def keywords(self) -> list[Keyword]:
        """What the text names, best first."""
        ranking = self._batch.findings.topics.keywords
        return list(map(Keyword, *self._ranked(ranking, self._span(ranking.start))))

    @cached_property
    def implied(self) -> list[Implied]:
        """What it never names, best first."""
        topics = self._batch.findings.topics
        span = self._span(topics.implied.start)
        name = self._batch.knowledge.name_of
        because = [[name(term) for term in row if term >= 0] for row in topics.because[span].tolist()]
        return list(map(Implied, *self._ranked(topics.implied, span), because))

    @cached_property
    def sentences(self) -> list[Sentence]:
        findings = self._batch.findings
        ranking, span = findings.topics.importance, self._span(findings.mentions.text_sentences)
        mentions, mention_bounds = _divided(findings.mentions.sentence_mentions, span)
        named, named_bounds = _divided(findings.sentence_named, span)
        ranked, ranked_bounds = _divided(ranking.start, span)
        every_mention, (names, values) = self._mentions(mentions), self._ranked(ranking, ranked)
        named_terms, terms = findings.named[named].tolist(), ranking.item[ranked].tolist()
        so_far: set[int] = set()
        sentences = []
        for start, end, own_mentions, own_named, own in zip(
            *findings.sentence_spans[:, span].tolist(),
            mention_bounds,
            named_bounds,
            ranked_bounds,
            strict=True,
        ):
            so_far.update(named_terms[own_named])
            implied = [name for name, term in zip(names[own], terms[own], strict=True) if term not in so_far]
            importance = dict(zip(names[own], values[own], strict=True))
            wholes = [mention for mention in every_mention[own_mentions] if mention]
            sentences.append(Sentence(start, end, wholes, importance, frozenset(implied)))
        return sentences

    @cached_property
    def links(self) -> list[Link]:
        """The knowledge's edges between the terms that are important in some sentence."""
        findings, knowledge = self._batch.findings, self._batch.knowledge
        ranking, span = findings.topics.importance, self._span(findings.mentions.text_sentences)
        terms = np.unique(ranking.item[ranking.start[span.start] : ranking.start[span.stop]])
        name = dict(zip(terms.tolist(), self._batch.names(terms.tolist()), strict=True))
        edges = zip(*(column.tolist() for column in knowledge.edges_among(terms)), strict=True)
        return [Link(name[source], name[target], weight) for source, target, weight in edges]

    @cached_property
    def cues(self) -> dict[str, dict[str, list[str]]]:
        """For each ambiguous term and each of its senses: the sense's related words that the text names."""
        findings, knowledge = self._batch.findings, self._batch.knowledge
        span, known = self._span(findings.mentions.text_sentences), knowledge.vocabulary
        named = np.unique(
            findings.named[findings.sentence_named[span.start] : findings.sentence_named[span.stop]]
        )
        bounds, is_named, name = known.classifiers.word_senses, set(named.tolist()), knowledge.name_of
        cues: dict[str, dict[str, list[str]]] = {}
        for term in named[bounds[named] < bounds[named + 1]].tolist():
            senses, own = np.arange(*bounds[term : term + 2]), cues.setdefault(name(term), {})
            for sense, sense_name in zip(senses.tolist(), known.sense_names.at(senses), strict=True):
                related = knowledge.related(len(known.idf) + sense)
                words = sorted(filter(is_named.__contains__, related), key=related.__getitem__, reverse=True)
                own[sense_name] = list(map(name, words))
        return cues

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` writes."""
        fields: dict[str, Any] = json.loads(self._json)
        return fields

    def topics(self) -> list[dict[str, Any]]:
        """The rows that `--format csv` writes."""
        own = {} if self.id is None else {"id": self.id}
        ranked: list[tuple[str, list[Any]]] = [("keyword", self.keywords), ("implied", self.implied)]
        return [
            dict(
                zip(
                    TOPIC_COLUMNS,
                    (self.name, kind, rank, topic.term, topic.score, getattr(topic, "because", [])),
                    strict=True,
                )
            )
            | own
            | {kept_column(column): value for column, value in self.kept.items()}
            for kind, topics in ranked
            for rank, topic in enumerate(topics, 1)
        ]

    def to_pandas(self) -> pd.DataFrame:
        """A row for each topic."""
        return to_pandas([self])

    def to_html(self) -> str:
        """The report, as one self-contained page."""
        from kanrengo.report import analysis_page

        return analysis_page([self])

    def _repr_html_(self) -> str:
        from kanrengo.report import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        keywords, implied = ([topic.term for topic in topics] for topics in (self.keywords, self.implied))
        return f"Analysis(name={self.name!r}, lang={self.lang!r}, keywords={keywords}, implied={implied})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Analysis) and self._json == other._json

    def __getstate__(self) -> dict[str, Any]:
        """A copy holds its own results, not the batch with all the knowledge."""
        lazy = [name for name, value in vars(Analysis).items() if isinstance(value, cached_property)]
        return {name: getattr(self, name) for name in (*vars(self), *lazy) if name != "_batch"}

    @cached_property
    def _json(self) -> bytes:
        return self._batch.json_lines[self._number]

    def _span(self, starts: np.ndarray) -> slice:
        return slice(*starts[self._number : self._number + 2].tolist())

    def _ranked(self, ranking: Ranking, span: slice) -> tuple[list[str], list[float]]:
        scores = [score / UNITS for score in ranking.score[span].tolist()]
        return self._batch.names(ranking.item[span].tolist()), scores

    def _mentions(self, span: slice) -> list[Mention | None]:
        """A part is put into its mention, and leaves None in its place."""
        findings, known = self._batch.findings, self._batch.knowledge.vocabulary
        topics, terms = findings.topics, findings.mentions.term[span]
        rows = zip(known.names.at(terms), *findings.mention_spans[:, span].tolist(), strict=True)
        mentions = [Mention(name, start, end, None, {}) for name, start, end in rows]
        sense_name, starts = known.sense_names.reader(), topics.score_start[span.start : span.stop + 1]
        for place in np.flatnonzero(starts[1:] > starts[:-1]).tolist():
            first, sense = int(known.classifiers.word_senses[terms[place]]), topics.sense[span.start + place]
            scores = topics.sense_score[starts[place] : starts[place + 1]].tolist()
            mentions[place].sense = sense_name(sense) if sense >= 0 else None
            mentions[place].scores = {
                sense_name(own): round(score, 6) for own, score in enumerate(scores, first)
            }
        wholes: list[Mention | None] = list(mentions)
        for place in np.flatnonzero(findings.mentions.is_part[span]).tolist():
            whole = next(filter(None, (wholes[earlier] for earlier in range(place - 1, -1, -1))))
            whole.parts, wholes[place] = [*whole.parts, mentions[place]], None
        return wholes


def _divided(starts: np.ndarray, groups: slice) -> tuple[slice, list[slice]]:
    """Where the items of some groups are together, and where each group's are among those."""
    bounds = starts[groups.start : groups.stop + 1].tolist()
    first = bounds[0]
    return slice(first, bounds[-1]), [slice(low - first, high - first) for low, high in pairwise(bounds)]


def to_pandas(analyses: Iterable[Analysis]) -> pd.DataFrame:
    """A row for each document and topic."""
    require_extra("pandas", "pandas")
    import pandas as pd

    rows = [row for analysis in analyses for row in analysis.topics()]
    return pd.DataFrame(rows, columns=None if rows else TOPIC_COLUMNS)


def kept_column(column: str) -> str:
    """A kept column's name in a table of topics, where some names are taken."""
    return f"kept_{column}" if column in TOPIC_COLUMNS else column
