"""What the reader of a dictionary yields."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Entry:
    """One fact about a headword. A term may have many entries, and its definitions add up."""

    term: str
    source: Literal["dictionary", "wikipedia"] = "dictionary"
    definition: str = ""
    sense: str | None = None
    """The sense that `definition` belongs to. A term with two or more of them is ambiguous."""
    alias_of: str | None = None
    """Set where `term` is only another way to write that term."""
    spelling_of: str | None = None
    """Likewise, but the two are equals: the one that the text prefers names the term."""
