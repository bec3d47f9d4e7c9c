"""Stored papers back as parsed sentences, to be tagged again without their files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kanrengo.cypher.arrow import records
from kanrengo.cypher.store import OvertakenError, Store
from kanrengo.engine.papers.structure import ParsedPaper
from kanrengo.engine.papers.syntax import Syntax, unpacked
from kanrengo.engine.papers.tagging import Tagger
from kanrengo.errors import NotFoundError

PAPERS_A_READ = 20


@dataclass(frozen=True)
class StoredPaper:
    paper: ParsedPaper  # without its sentences
    syntax: list[Syntax]
    places: list[tuple[str | None, int | None]]  # each sentence's section and page

    def tagged(self, tagger: Tagger) -> ParsedPaper:
        sentences, abbreviations = tagger.tag(self.syntax, self.paper.identity)
        pairs = zip(sentences, self.places, strict=True)
        placed = tuple(replace(sentence, section=section, page=page) for sentence, (section, page) in pairs)
        return replace(self.paper, sentences=placed, abbreviations=abbreviations)


def paper_rows(store: Store) -> list[dict[str, Any]]:
    """A row about each stored paper. There is at least one."""
    with store.reading() as reader:
        papers = reader.rows("papers/papers")
    if not papers:
        raise NotFoundError(f"{store.location} holds no papers. Add some with `kanrengo papers add`.")
    return papers


def stored_papers(store: Store, papers: Sequence[dict[str, Any]]) -> Iterator[StoredPaper]:
    for first in range(0, len(papers), PAPERS_A_READ):
        some = papers[first : first + PAPERS_A_READ]
        keys = [paper["key"] for paper in some]
        with store.reading() as reader:
            texts = {row["key"]: row["text"] for row in reader.rows("papers/texts", keys=keys)}
            found = list(records(reader.tables("papers/sentences", keys=keys)))
        if len(texts) < len(keys):
            raise OvertakenError
        sentences = defaultdict(list)
        for row in sorted(found, key=lambda row: row["position"]):
            sentences[row["paper"]].append(row)
        for paper in some:
            rows = sentences[paper["key"]]
            about = paper["title"], paper["doi"], paper["tables"]
            yield StoredPaper(
                ParsedPaper(paper["name"], paper["id"], texts[paper["key"]], (), {}, *about),
                [unpacked(row["text"], row["begin"], row["syntax"]) for row in rows],
                [(row["section"], row["page"]) for row in rows],
            )
