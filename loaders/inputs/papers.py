"""A paper as running text with its sections and pages, from JATS, PDF or plain text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kanrengo.errors import InputError
from kanrengo.loaders.inputs import articles, limits
from kanrengo.loaders.inputs.articles import Article
from kanrengo.loaders.inputs.blocks import BETWEEN_BLOCKS, NEW_PAGE, tidy
from kanrengo.loaders.inputs.documents import identity_of_file
from kanrengo.loaders.inputs.files import (
    File,
    Location,
    OnError,
    list_files,
    read_bytes,
    report,
    shown,
    suffix_of,
)
from kanrengo.loaders.inputs.formats import extract_text, format_of

# A line, or in text that has lost its line ends, a stretch between runs of spaces.
STRETCH = re.compile(r"(?:^|(?<=  ))\S(?:\S| (?! ))*", re.MULTILINE)
YEAR = re.compile(r"\b(?:19|20)\d\d")
LONGEST_HEADING = 100
FRONT = 3000  # characters in which a paper states its own DOI

Heading = tuple[str, int, int]  # title, level, start
Section = tuple[str, int, int]  # title, start, end


@dataclass(frozen=True, slots=True)
class Paper:
    name: str
    identity: str
    title: str | None
    doi: str | None
    text: str
    sections: list[Section]  # in order, never nested: "Methods > Casting"
    pages: list[int]  # where each page starts; empty if the format has no pages
    tables: int
    extracted: bool = True  # false for plain text, whose offsets are the file's own


def read_paper(path: Location, encoding: str | None = None) -> Paper:
    return _read(File(str(path), Path(shown(path)).name), encoding)


def read_papers(
    paths: Iterable[Location], *, encoding: str | None = None, on_error: OnError = None
) -> Iterator[Paper]:
    """The papers of files and folders. A bad file goes to `on_error` and is skipped."""
    for file in list_files(paths, on_error):
        try:
            yield _read(file, encoding)
        except InputError as error:
            report(error, on_error)


def _read(file: File, encoding: str | None) -> Paper:
    data, where, suffix = read_bytes(file.path), shown(file.path), suffix_of(file.path)
    match format_of(data, suffix):
        case "pdf":
            from kanrengo.loaders.inputs.pdf.article import read_pdf_article

            paper = _assembled(file, read_pdf_article(data, where))
        case "xml":
            from kanrengo.loaders.inputs.jats import read_jats

            paper = _assembled(file, read_jats(data, where, encoding))
        case _:
            paper = _plain(file, *extract_text(data, where, suffix, encoding))
    if paper.extracted and not paper.text:
        raise InputError(f"{where} has no text.")
    limits.check_length(where, len(paper.text))
    return paper


def _assembled(file: File, article: Article) -> Paper:
    pieces: list[str] = []
    headings: list[Heading] = []
    pages: list[int] = []
    length = 0
    for block in article.blocks:
        first, *on_new_pages = tidy(block.text).split(NEW_PAGE)
        if block.level:
            headings.append((first + "".join(on_new_pages), block.level, length))
        start = length
        length += len(first)
        for part in on_new_pages:
            pages.append(length)
            length += len(part)
        if length > start:
            pieces.append(first + "".join(on_new_pages))
            length += len(BETWEEN_BLOCKS)
    text = BETWEEN_BLOCKS.join(pieces)
    pages = [min(page, len(text)) for page in pages]
    sections = _sections(headings, len(text))
    identity = identity_of_file(file, text)
    return Paper(file.name, identity, article.title, article.doi, text, sections, pages, article.tables)


def _plain(file: File, text: str, extracted: bool) -> Paper:
    """The text stays as it is, so that offsets hold, but ends before its references."""
    stretches = [(match[0], match.start()) for match in STRETCH.finditer(text)]
    headings = [(words, level, start) for words, start in stretches if (level := _heading_level(words))]
    tables = {match[1] for words, _ in stretches if (match := articles.TABLE_CAPTION.match(words))}
    text = _without_references(text, headings)
    first = stretches[0][0] if stretches else ""
    is_title = (
        len(first) < 300 and len(stretches) > 1 and not first.endswith(".") and not _heading_level(first)
    )
    pages = [0, *(match.end() for match in re.finditer("\f", text))] if "\f" in text else []
    doi, sections = articles.find_doi(text[:FRONT]), _sections(headings, len(text))
    title = first if is_title else None
    return Paper(
        file.name, identity_of_file(file, text), title, doi, text, sections, pages, len(tables), extracted
    )


def _without_references(text: str, headings: list[Heading]) -> str:
    """They are sought only after the last main section, since a table of contents names them too."""
    for words, _, start in reversed(headings):
        if articles.MAIN_HEADING.fullmatch(words):
            break
        if articles.REFERENCES_HEADING.fullmatch(words) and YEAR.search(text, start, start + FRONT):
            return text[:start]
    return text


def _heading_level(words: str) -> int:
    if len(words) > LONGEST_HEADING:
        return 0
    level = articles.numbered_level(words)
    if articles.is_known_heading(words):
        return level or 1
    is_numbered = level and re.match(r"\d+\.\d*|■", words) and not re.search(r"[.,;:]$|\(\d{4}\)", words)
    return level if level and is_numbered and re.search("[a-z]{3}|[A-Z]{5}", words) else 0


def _sections(headings: list[Heading], length: int) -> list[Section]:
    sections: list[Section] = []
    above: list[tuple[int, str]] = []
    ends = [start for _, _, start in headings[1:]] + [length]
    for (title, level, start), end in zip(headings, ends, strict=False):
        above = [*(outer for outer in above if outer[0] < level), (level, title.rstrip(".:"))]
        if title and start < min(end, length):
            sections.append((" > ".join(name for _, name in above if name), start, min(end, length)))
    return sections
