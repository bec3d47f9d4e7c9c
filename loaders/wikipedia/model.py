"""What the reader of a dump yields."""

from dataclasses import dataclass, field
from typing import Literal

PAGE_START = b"<page>"
PAGE_END = b"</page>"

Link = tuple[int, int, str]
"""The start and end of an anchor in `Page.text`, in code points, and the title that it points at."""

PageKind = Literal["article", "list", "disambiguation", "redirect"]


@dataclass(frozen=True)
class Piece:
    """A run of whole pages, still as XML, which a worker can parse on its own."""

    xml: bytes
    namespaces: frozenset[str]
    """The dump's own names of namespaces, in lower case."""


@dataclass(frozen=True, slots=True)
class ListedSense:
    """One line of a disambiguation page."""

    name: str
    gloss: str
    """The rest of the line, which may be empty."""


@dataclass(frozen=True, slots=True)
class Page:
    """A page of the main namespace. Only an article has text and links."""

    title: str
    kind: PageKind
    redirect: str | None = None
    text: str = ""
    """Paragraphs and list items, with a blank line between them."""
    lead_end: int = 0
    """`text[:lead_end]` is the first paragraph."""
    links: list[Link] = field(default_factory=list)
    senses: tuple[ListedSense, ...] = ()
