"""The report of `papers parse`: tagged sentences beside the network of the tags."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from kanrengo.report.page import render

if TYPE_CHECKING:
    from kanrengo.engine.papers.counts import Link
    from kanrengo.engine.papers.structure import ParsedPaper, Phrase, Sentence

Piece = tuple[str, Any]  # ("text", words), ("open", (phrase, its governor's tag)) or ("close", None)


def papers_page(papers: Iterable[ParsedPaper], links: Iterable[Link] = ()) -> str:
    """`links` are the trained network's counts."""
    from kanrengo.engine.papers import counts, tags

    edges = [
        (link.parent, link.tag, link.preposition if link.kind == counts.IN_CONTEXT else None, link.frequency)
        for link in links
        if link.kind in (counts.AFTER_ENTITY, counts.IN_CONTEXT)
    ]
    network = {"tags": tags.TABLE, "links": edges}
    return render("papers.html", papers=list(papers), network=network, pieces=_pieces)


def _pieces(paper: ParsedPaper, sentence: Sentence) -> Iterator[Piece]:
    """The sentence as text with phrases opening and closing. One that crosses another's end is cut there."""
    place, ends = sentence.start, [sentence.end]

    def up_to(limit: int) -> Iterator[Piece]:
        nonlocal place
        while len(ends) > 1 and ends[-1] <= limit:
            yield from (("text", paper.text[place : ends[-1]]), ("close", None))
            place = ends.pop()
        yield "text", paper.text[place:limit]
        place = limit

    for phrase in sorted(sentence.phrases, key=lambda phrase: (phrase.start, -phrase.end)):
        yield from up_to(phrase.start)
        yield "open", (phrase, _governing_tag(sentence, phrase))
        ends.append(min(phrase.end, ends[-1]))
    yield from up_to(sentence.end)


def _governing_tag(sentence: Sentence, phrase: Phrase) -> str | None:
    return None if phrase.governor_index is None else sentence.phrases[phrase.governor_index].tag
