"""Every constant of the two papers, and the cut on scores, in one typed object."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kanrengo.errors import UsageError


@dataclass(frozen=True)
class Settings:
    # Shin and Kurohashi, section 3: knowledge
    related_words: int = 25
    best_weight: float = 0.9
    definition_weight: float = 0.01
    svm_window: int = 100
    svm_examples: int = 0  # 0 scales the paper's 60 to the corpus
    svm_occurrences: int = 0  # 0 scales the paper's 10,000 to the corpus
    # Sections 4 and 5: importance and senses
    mention_importance: float = 1.0
    min_neighbours: int = 2
    max_importance: float = 0.85
    min_importance: float = 0.2
    theta: float = 0.5
    # The default method
    min_score: float | None = None  # of a shown topic or sense; None leaves it to the kind of knowledge
    # Nakabasami, formula 3.2.1
    a: float = 0.8
    b: float = 0.2

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        """These settings with some replaced. Values may be text, as `--set` gives them."""
        types = {name: int if isinstance(value, int) else float for name, value in vars(Settings()).items()}
        values: dict[str, Any] = {}
        for key, value in changes.items():
            if key not in types:
                raise UsageError(f"There is no setting {key!r}. Choose from: {', '.join(types)}.")
            try:
                values[key] = types[key](str(value))
            except ValueError:
                values[key] = math.nan
            if not 0 <= values[key] < 2**31:
                kind = "whole number" if types[key] is int else "number"
                raise UsageError(f"The setting {key} takes a {kind} of 0 or more, not {value!r}.")
        return dataclasses.replace(self, **values)
