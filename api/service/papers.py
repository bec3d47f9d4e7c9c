"""`papers`: parse materials papers, store them, and correct their tags.

Methods import what they need, so that a search does not wait for the parser's libraries.
"""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from kanrengo.cypher.store import undisturbed
from kanrengo.errors import InputError
from kanrengo.service.steps import StepSearch

if TYPE_CHECKING:
    from kanrengo.engine.papers.structure import ParsedPaper
    from kanrengo.engine.papers.tagging import Tagger
    from kanrengo.loaders.inputs.files import OnError
    from kanrengo.loaders.papers.unknown import Unknown
    from kanrengo.service.paper_store import AddedPaper

File = str | os.PathLike[str]


@dataclass(frozen=True)
class Corrected:
    corrections: int
    papers: int  # that were tagged again


class Papers(StepSearch):
    def parse(
        self,
        paths: File | Iterable[File],
        *,
        method: str = "default",
        counts: str = "trained",
        jobs: int | None = 1,
        encoding: str | None = None,
        on_error: OnError = None,
    ) -> Iterator[ParsedPaper]:
        """Text, JATS and PDF files and folders, in order. With `on_error`, a bad one is skipped."""
        from kanrengo.loaders.papers.parsing import Job, parse_files

        job = Job(self._tagger(method, counts), lambda paper: paper, encoding)
        return parse_files(paths, job, jobs, on_error)

    def parse_text(self, text: str, *, method: str = "default", counts: str = "trained") -> ParsedPaper:
        from kanrengo.loaders.papers.parsing import parse_plain

        return parse_plain(text, self._tagger(method, counts))

    def add(
        self,
        paths: File | Iterable[File],
        *,
        jobs: int | None = None,
        encoding: str | None = None,
        on_error: OnError = None,
    ) -> list[AddedPaper]:
        """Store papers with their sentences, phrases, tags and topics. Adding a file again replaces it."""
        from kanrengo.loaders.papers.parsing import Job, parse_files
        from kanrengo.loaders.papers.tables import paper_tables
        from kanrengo.service.paper_store import store_papers
        from kanrengo.service.tag_store import tag_data

        data = tag_data(self._db, stored=True)
        to_tables = partial(paper_tables, concept_keys=data.concept_keys, hierarchy=data.hierarchy)
        job = Job(data.tagger(self._db.settings), to_tables, encoding)
        added = store_papers(self._db, parse_files(paths, job, jobs, on_error, task="Parsing"), data)
        for paper in added:
            if paper.same_as:
                logging.getLogger("kanrengo").warning(
                    "%s looks like the same paper as %s. `kanrengo documents remove` drops either.",
                    paper.name,
                    paper.same_as,
                )
        return added

    def retag(self) -> int:
        """Tag the stored papers again with today's term data and network. It needs no files and no parser."""
        from kanrengo.service.paper_store import Reading, retag_papers

        return undisturbed(lambda: retag_papers(Reading(self._db)))

    def unknown(self, *, each: bool = False, top: int = 10) -> list[Unknown]:
        """Untagged and inferred phrases, the most frequent first. With `each`, a row for every occurrence."""
        from kanrengo.loaders.papers.unknown import unknown_phrases

        with self._db.reading() as reader:
            return unknown_phrases(reader, each=each)[: top or None]

    def correct(self, path: File, *, encoding: str | None = None, on_error: OnError = None) -> Corrected:
        """Apply a table with `phrase` and `tag`: everywhere, in one `paper`, or there at one `start`."""
        from kanrengo.loaders.papers.correction_files import checked_corrections, read_correction_rows
        from kanrengo.service.paper_store import Reading, retag_papers

        rows = read_correction_rows(path, encoding, on_error)
        faults: list[InputError] = []

        def attempt() -> Corrected:
            faults.clear()
            reading = Reading(self._db)
            with self._db.reading() as reader:
                corrections, changed = checked_corrections(rows, reader, faults.append if on_error else None)
            return Corrected(len(corrections), retag_papers(reading, changed, corrections))

        corrected = undisturbed(attempt)
        for fault in faults:
            assert on_error
            on_error(fault)
        return corrected

    def _tagger(self, method: str, counts: str) -> Tagger:
        from kanrengo.service.tag_store import tag_data

        return tag_data(self._db).tagger(self._db.settings, method, counts)
