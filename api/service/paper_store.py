"""Write tagged papers with their topics, and notice those that are there under another name."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from kanrengo import progress
from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.schema.documents import ABOUT, DOCUMENT, SENTENCE, document_key
from kanrengo.cypher.schema.papers import CORRECTION, PHRASE
from kanrengo.cypher.store import Writer
from kanrengo.engine.papers.corrections import Correction
from kanrengo.loaders.inputs.documents import Document
from kanrengo.loaders.packs.saving import DocumentSpool
from kanrengo.loaders.papers.correction_graph import corrections_table
from kanrengo.loaders.papers.stored import stored_papers
from kanrengo.loaders.papers.tables import PaperTables, Tables, paper_tables
from kanrengo.service.batches import analyse
from kanrengo.service.database import Database
from kanrengo.service.document_tables import analysis_tables
from kanrengo.service.tag_store import tag_data

LANG = "en"
TOPICS = 10
SHORTEST_TITLE = 30  # letters; a shorter one may be a heading that many papers share


@dataclass(frozen=True)
class AddedPaper:
    name: str
    title: str | None
    doi: str | None
    sentences: int
    phrases: int
    inferred: int
    tables: int  # which are not read
    same_as: str | None  # another stored paper with this DOI, title or text


def store_papers(
    database: Database, papers: Iterable[PaperTables], *, corrections: Sequence[Correction] = ()
) -> list[AddedPaper]:
    """One change, which also stores the corrections that the papers were tagged with."""
    added: dict[str, AddedPaper] = {}
    copies = _Copies(database)
    has_topics = len(database.view(LANG).vocabulary.idf) > 0
    with DocumentSpool() as spool:
        for each in papers:
            if each.paper.identity not in added:
                spool.add(_document_tables(database, each, has_topics) | each.tables)
                added[each.paper.identity] = _summary(each, copies.note(each))
        spool.write(_Correcting(database, corrections))
    if added and not has_topics:
        logging.getLogger("kanrengo").warning(
            "The papers have no topics, since this database has no English knowledge. For topics, run "
            "`kanrengo load starter --lang en` and `kanrengo documents refresh` with the same --db."
        )
    return list(added.values())


def retag_papers(
    database: Database, papers: Sequence[dict[str, Any]], corrections: Sequence[Correction] = ()
) -> int:
    """Tag stored papers again from their stored parse, with some new corrections."""
    data = tag_data(database, stored=True)
    tagger = data.tagger(database.settings, corrections=corrections)

    def retagged() -> Iterator[PaperTables]:
        with progress.task("Tagging", len(papers)) as advance:
            for stored in stored_papers(database.store, papers):
                yield paper_tables(stored.tagged(tagger), data.concept_keys, data.hierarchy)
                advance(1)

    return len(store_papers(database, retagged(), corrections=corrections))


def _document_tables(database: Database, each: PaperTables, has_topics: bool) -> Tables:
    paper = each.paper
    knowledge, topics = None, Tables()
    if has_topics:
        document = Document(paper.name, paper.text, paper.identity)
        (analyses,) = analyse(database, [document], lang=LANG, top=TOPICS)
        tables = analysis_tables(analyses, sentences=False)
        knowledge, topics[ABOUT] = tables[DOCUMENT]["knowledge"][0].as_py(), tables[ABOUT]
    node = table_of(
        DOCUMENT,
        key=document_key(paper.identity),
        name=paper.name,
        id=paper.identity,
        text=paper.text,
        lang=LANG,
        method="default",
        top=TOPICS,
        knowledge=knowledge,
        title=paper.title,
        doi=paper.doi,
        tables=paper.tables,
        fingerprint=each.fingerprint,
    )
    return {DOCUMENT: node} | topics


def _summary(each: PaperTables, same_as: str | None) -> AddedPaper:
    paper, tables = each.paper, each.tables
    sources = tables[PHRASE]["source"].to_pylist() if PHRASE in tables else []
    sentences, inferred = tables[SENTENCE].num_rows, sources.count("network")
    return AddedPaper(
        paper.name, paper.title, paper.doi, sentences, len(sources), inferred, paper.tables, same_as
    )


class _Copies:
    """The names of papers, by their DOI, title and text."""

    def __init__(self, database: Database) -> None:
        self._papers: dict[str, dict[str, str]] = {}
        with database.reading() as reader:
            for row in reader.rows("papers/papers"):
                self._note(row["id"], row["name"], row["doi"], row["title"], row["fingerprint"])

    def note(self, each: PaperTables) -> str | None:
        """The name of another paper that is the same as this one."""
        paper = each.paper
        return self._note(paper.identity, paper.name, paper.doi, paper.title, each.fingerprint)

    def _note(
        self, identity: str, name: str, doi: str | None, title: str | None, fingerprint: str | None
    ) -> str | None:
        letters = re.sub(r"[\W_]+", "", (title or "").lower())
        marks = (doi and doi.lower(), letters if len(letters) >= SHORTEST_TITLE else None, fingerprint)
        same = None
        for mark in filter(None, marks):
            alike = self._papers.setdefault(mark, {})
            # A namesake is told apart by its path.
            others = (path if known == name else known for path, known in alike.items() if path != identity)
            same = same or next(others, None)
            alike[identity] = name
        return same


class _Correcting:
    """A destination whose first change also stores corrections."""

    def __init__(self, database: Database, corrections: Sequence[Correction]) -> None:
        self.store = database.store
        self._database, self._corrections = database, corrections

    @contextmanager
    def writing(self, *, keeps_knowledge: bool) -> Iterator[Writer]:
        with self._database.writing(keeps_knowledge=keeps_knowledge) as writer:
            if self._corrections:
                writer.put_nodes(CORRECTION, corrections_table(self._corrections))
            yield writer
        self._corrections = ()
