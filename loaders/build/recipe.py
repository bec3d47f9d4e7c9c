"""What to build: everything that decides the content of a pack."""

import math
from dataclasses import dataclass, field
from typing import Literal

from kanrengo.engine.settings import Settings

Kind = Literal["definitions", "examples", "dictionary", "wikipedia", "articles", "text", "vectors"]
METHODS = ("default", "paper")

PAPER_SENTENCES = 420_000_000
PAPER_SVM_EXAMPLES = 60
PAPER_SVM_OCCURRENCES = 10_000
SMALL_CORPUS = 2_000_000  # sentences; below it every word with examples of two senses gets a classifier
FEWEST_TO_LEARN = 1_000  # sentences; from fewer, a regression learns less than counting does
UNIT = 10_000  # of a weight. Weighted counts are whole numbers, so no sum depends on its order.


@dataclass(frozen=True)
class Source:
    """Files of one kind and weight, read as one stream."""

    kind: Kind
    paths: tuple[str, ...]
    weight: float = 1.0

    @property
    def units(self) -> int:
        return round(self.weight * UNIT)


@dataclass(frozen=True)
class Thresholds:
    """How often something has to occur."""

    noun: int
    compound: int
    svm_examples: int
    svm_occurrences: int


@dataclass(frozen=True)
class Recipe:
    lang: str
    sources: tuple[Source, ...]
    method: str = "default"
    settings: Settings = field(default_factory=Settings)
    base: str | None = None
    holdout: float = 0.0
    seed: int = 0
    min_count: int | None = None
    min_compound: int | None = None
    find_senses: bool = True
    inner_nouns: bool = False  # count the nouns inside compounds in running text too
    max_repeats: int | None = None  # of a pair in one document
    columns: tuple[str, ...] = ()
    id_column: str | None = None
    encoding: str | None = None

    @property
    def vectors(self) -> list[str]:
        return [path for source in self.sources if source.kind == "vectors" for path in source.paths]

    def learns(self, sentences: int) -> bool:
        return self.method == "default" and sentences >= FEWEST_TO_LEARN

    def thresholds(self, sentences: int) -> Thresholds:
        """Those that were chosen, and the others scaled to a corpus of this size."""
        share = sentences / PAPER_SENTENCES if sentences >= SMALL_CORPUS else 0
        return Thresholds(
            self.min_count or max(1, round(math.sqrt(sentences) / 500)),
            self.min_compound or max(2, self.min_count or 0, round(math.sqrt(sentences) / 100)),
            self.settings.svm_examples or round(PAPER_SVM_EXAMPLES * share),
            self.settings.svm_occurrences or round(PAPER_SVM_OCCURRENCES * share),
        )
