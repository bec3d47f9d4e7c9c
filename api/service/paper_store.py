"""Write tagged papers with their topics, and notice those that are there under another name."""

import logging
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from kanrengo import progress
from kanrengo.cypher.arrow import completed, table_of
from kanrengo.cypher.schema.documents import ABOUT, ANALYSIS, DOCUMENT, SENTENCE, document_key
from kanrengo.cypher.schema.papers import CORRECTION, NAMES, PHRASE
from kanrengo.cypher.store import OvertakenError, Writer, undisturbed
from kanrengo.engine.papers.corrections import Correction
from kanrengo.loaders.inputs.documents import Document
from kanrengo.loaders.packs.saving import DocumentSpool, Gate, Verdict
from kanrengo.loaders.papers.correction_graph import corrections_table
from kanrengo.loaders.papers.stored import paper_rows, stored_papers
from kanrengo.loaders.papers.tables import PaperTables, Tables, paper_tables
from kanrengo.service.batches import analyse
from kanrengo.service.database import Database
from kanrengo.service.document_tables import analysis_tables
from kanrengo.service.stored_documents import text_digest
from kanrengo.service.tag_store import TagData, is_still_stored, tag_data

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


def store_papers(database: Database, papers: Iterable[PaperTables], data: TagData) -> list[AddedPaper]:
    """One change. `data` is what the papers were tagged with."""
    added: dict[str, AddedPaper] = {}
    copies, gate = _Copies(database), _Adding(database, data)
    has_topics = len(database.view(LANG).vocabulary.idf) > 0
    with DocumentSpool(gate) as spool:
        for each in papers:
            if (key := document_key(each.paper.identity)) not in added:
                spool.add(_document_tables(database, each, has_topics) | each.tables)
                added[key] = _summary(each, copies.note(each))
        spool.write(database)
    if gate.is_overtaken:
        undisturbed(lambda: retag_papers(Reading(database), added))
    if added and not has_topics:
        logging.getLogger("kanrengo").warning(
            "The papers have no topics, since this database has no English knowledge. For topics, run "
            "`kanrengo load starter --lang en` and `kanrengo documents refresh` with the same --db."
        )
    return list(added.values())


class Reading:
    """The tag data and the list of papers, as they were when some work on them began."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.papers = paper_rows(database.store)
        self.data = tag_data(database, stored=True)

    def require_current(self, writer: Writer, corrections: Sequence[Correction] = ()) -> None:
        """`corrections` are the work's own, which it may have stored already."""
        is_current = is_still_stored(self.database, writer, self.data, corrections)
        if not is_current or writer.rows("papers/papers") != self.papers:
            raise OvertakenError


def retag_papers(
    reading: Reading, keys: Container[str] | None = None, corrections: Sequence[Correction] = ()
) -> int:
    """Tag stored papers again from their stored parse, and store some new corrections in the same change."""
    database, data = reading.database, reading.data
    papers = [paper for paper in reading.papers if keys is None or paper["key"] in keys]
    tagger = data.tagger(database.settings, corrections=corrections)
    with DocumentSpool(_Retagging(reading, corrections), keeps_topics=True) as spool:
        with progress.task("Tagging", len(papers)) as advance:
            for paper, stored in zip(papers, stored_papers(database.store, papers), strict=True):
                tables = paper_tables(stored.tagged(tagger), data.concept_keys, data.hierarchy).tables
                spool.add({DOCUMENT: table_of(DOCUMENT, key=paper["key"])} | tables)
                advance(1)
        spool.write(database)
    return len(papers)


class _Adding(Gate):
    """Parsing is too slow to repeat. Papers that met older tag data are stored, and then tagged again."""

    def __init__(self, database: Database, data: TagData) -> None:
        self._database, self._data = database, data
        self.is_overtaken = False

    def admit(self, writer: Writer, documents: pa.Table) -> Verdict:
        self.is_overtaken |= not is_still_stored(self._database, writer, self._data)
        return Verdict(without=[NAMES] * self.is_overtaken)  # their concepts may be gone


class _Retagging(Gate):
    def __init__(self, reading: Reading, corrections: Sequence[Correction]) -> None:
        self._reading, self._corrections = reading, corrections

    def admit(self, writer: Writer, documents: pa.Table) -> Verdict:
        self._reading.require_current(writer, self._corrections)
        if self._corrections:
            writer.put_nodes(CORRECTION, corrections_table(self._corrections))
        return Verdict()


def _document_tables(database: Database, each: PaperTables, has_topics: bool) -> Tables:
    paper, key = each.paper, document_key(each.paper.identity)
    analysis: dict[str, Any] = {"method": "default", "top": TOPICS}
    topics = Tables()
    if has_topics:
        document = Document(paper.name, paper.text, paper.identity)
        (analyses,) = analyse(database, [document], lang=LANG, top=TOPICS)
        tables = analysis_tables(analyses, [key], sentences=False)
        (analysis,), topics[ABOUT] = tables[DOCUMENT].select(ANALYSIS).to_pylist(), tables[ABOUT]
    node = table_of(
        DOCUMENT,
        key=key,
        name=paper.name,
        id=paper.identity,
        text=paper.text,
        digest=text_digest(paper.text),
        lang=LANG,
        title=paper.title,
        doi=paper.doi,
        tables=paper.tables,
        fingerprint=each.fingerprint,
        **analysis,
    )
    return {DOCUMENT: completed(DOCUMENT, node)} | topics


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
