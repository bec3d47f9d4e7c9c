"""The results of several documents of one language, kept as arrays until they are written or saved."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from kanrengo.engine.knowledge import Knowledge, Names
from kanrengo.engine.settings import Settings
from kanrengo.engine.topics.json_lines import json_lines
from kanrengo.engine.topics.ranking import UNITS, Ranking
from kanrengo.engine.topics.topics import Findings
from kanrengo.results.analysis import Analysis

if TYPE_CHECKING:
    import pyarrow as pa

_encode = json.JSONEncoder(ensure_ascii=False).encode


class Source(Protocol):
    """What a result needs of its document."""

    @property
    def name(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def identity(self) -> str: ...
    @property
    def extracted(self) -> bool: ...
    @property
    def kept(self) -> Mapping[str, str]: ...
    @property
    def id(self) -> str | None: ...


@dataclass(frozen=True, eq=False)
class Analyses:
    """In its tables, `document` is a place in `documents`, and `position` that of a sentence there."""

    documents: Sequence[Source]
    knowledge: Knowledge
    method: str
    settings: Settings
    top: int
    findings: Findings

    @property
    def lang(self) -> str:
        return self.knowledge.lang

    def __iter__(self) -> Iterator[Analysis]:
        return (Analysis(self, number) for number in range(len(self.documents)))

    def names(self, items: Iterable[int]) -> list[str]:
        """Of terms, or of the phrases that are numbered on from them."""
        terms, term, phrase = len(self.knowledge.vocabulary.idf), self.knowledge.name_of, self._phrase
        return [term(item) if item < terms else phrase(item - terms) for item in items]

    @cached_property
    def _phrase(self) -> Callable[[int], str]:
        return self.findings.phrases.reader()

    @cached_property
    def json_lines(self) -> list[bytes]:
        heads = [
            _encode(self._head(document)).encode(errors="backslashreplace") for document in self.documents
        ]
        return json_lines(heads, self.findings, self.knowledge.vocabulary)

    def topics_table(self) -> pa.Table:
        """document, term, score, implied. A keyword may be a phrase that the knowledge lacks."""
        import pyarrow as pa

        topics = self.findings.topics
        return pa.concat_tables(
            pa.table(
                {
                    "document": _groups(ranking.start),
                    "term": self._terms(ranking),
                    "score": ranking.score / UNITS,
                    "implied": np.full(len(ranking.item), implied),
                }
            )
            for ranking, implied in ((topics.keywords, False), (topics.implied, True))
        )

    def sentences_table(self) -> pa.Table:
        """document, position, begin, finish"""
        begin, finish = self.findings.sentence_spans
        return self._by_sentence(np.arange(len(begin)), begin=begin, finish=finish)

    def mentions_table(self) -> pa.Table:
        """document, position, term, begin, finish, sense"""
        import pyarrow as pa

        mentions, senses, known = (
            self.findings.mentions,
            self.findings.topics.sense,
            self.knowledge.vocabulary,
        )
        begin, finish = self.findings.mention_spans
        return self._by_sentence(
            _groups(mentions.sentence_mentions),
            term=_strings(known.names, mentions.term),
            begin=begin,
            finish=finish,
            sense=_strings(known.sense_names, pa.array(senses, mask=senses < 0)),
        )

    def activations_table(self) -> pa.Table:
        """document, position, term, importance, implied: whether the text has not named the term so far"""
        findings, ranking = self.findings, self.findings.topics.importance
        documents = _groups(findings.mentions.text_sentences)
        sentences, naming = _groups(ranking.start), _groups(findings.sentence_named)
        named, firsts = np.unique(documents[naming] << 32 | findings.named, return_index=True)
        wanted = documents[sentences] << 32 | ranking.item
        places = named.searchsorted(wanted).clip(max=len(named) - 1)
        implied = (named[places] != wanted) | (naming[firsts[places]] > sentences)
        return self._by_sentence(
            sentences, term=self._terms(ranking), importance=ranking.score / UNITS, implied=implied
        )

    def _terms(self, ranking: Ranking) -> pa.Array:
        import pyarrow as pa
        import pyarrow.compute as pc

        known = self.knowledge.vocabulary
        is_phrase = ranking.item >= len(known.idf)
        terms = _strings(known.names, pa.array(ranking.item, mask=is_phrase))
        return pc.coalesce(
            terms, _strings(self.findings.phrases, pa.array(ranking.item - len(known.idf), mask=~is_phrase))
        )

    def _by_sentence(self, sentences: np.ndarray, **columns: Any) -> pa.Table:
        import pyarrow as pa

        starts = self.findings.mentions.text_sentences
        documents = _groups(starts)[sentences]
        return pa.table({"document": documents, "position": sentences - starts[documents], **columns})

    def _head(self, document: Source) -> dict[str, Any]:
        head: dict[str, Any] = {"name": document.name, "lang": self.lang}
        if document.id is not None:
            head["id"] = document.id
        if document.kept:
            head["kept"] = document.kept
        if document.extracted:
            head["text"] = document.text
        return head


def _groups(starts: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def _strings(names: Names, places: Any) -> pa.Array:
    import pyarrow as pa

    every = pa.LargeStringArray.from_buffers(
        len(names.start) - 1, pa.py_buffer(names.start), pa.py_buffer(names.utf8)
    )
    return every.take(places).cast(pa.string())
