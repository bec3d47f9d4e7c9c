"""A user's own tags, which outrank the term data and the network."""

from collections.abc import Iterable
from dataclasses import dataclass

from kanrengo.engine.papers.spans import Span
from kanrengo.engine.papers.spelling import form_of


@dataclass(frozen=True, slots=True)
class Correction:
    """For a phrase everywhere, or, with `paper`, for one occurrence.

    That is found by its sentence's text, so it stays when the paper is added again with other changes.
    """

    phrase: str
    tag: str
    paper: str | None = None  # its identity
    sentence: str | None = None
    offset: int | None = None  # of the phrase in the sentence
    repeat: int | None = None  # how many sentences with the same text come before


class Corrections:
    def __init__(self, corrections: Iterable[Correction]) -> None:
        corrections = list(corrections)
        self._everywhere = {form_of(each.phrase): each.tag for each in corrections if each.paper is None}
        self._once = {
            (each.paper, each.sentence, each.repeat, each.offset, each.phrase): each.tag
            for each in corrections
            if each.paper is not None
        }

    def __bool__(self) -> bool:
        return bool(self._everywhere or self._once)

    def tag_of(self, span: Span, paper: str, sentence: str, repeat: int) -> str | None:
        """A correction also holds for a phrase that ends with it, unless a longer term is known there."""
        text = sentence[span.start : span.end]
        here = self._once.get((paper, sentence, repeat, span.start, text))
        if tag := here or self._everywhere.get(form_of(text)):
            return tag
        for length in range(len(span.parts), span.match.length - 1 if span.match else 0, -1):
            if tag := self._everywhere.get(form_of(" ".join(span.parts[-length:]))):
                return tag
        return None
