"""The stored phrases without a sure tag, for a user to correct."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kanrengo.cypher.arrow import records
from kanrengo.cypher.store import Reader
from kanrengo.engine.papers.tags import UNKNOWN


@dataclass(frozen=True, slots=True)
class Unknown:
    """A phrase without a sure tag. `paper` and `start` are set when it stands for one occurrence."""

    phrase: str
    count: int
    guess: str
    confidence: float
    tag: str | None  # for the user to fill in
    example: str
    paper: str | None = None
    start: int | None = None


def unknown_phrases(reader: Reader, *, each: bool) -> list[Unknown]:
    """The most frequent first."""
    uses = defaultdict(list)
    for row in records(reader.tables("papers/doubtful_phrases")):
        uses[row["form"]].append(row)
    found = []
    for _form, rows in sorted(uses.items(), key=lambda item: (-len(item[1]), item[0])):
        rows.sort(key=lambda row: (row["id"], row["begin"]))
        if each:
            found += [_unknown([row], len(rows), row["id"], row["begin"]) for row in rows]
        else:
            found.append(_unknown(rows, len(rows), None, None))
    return found


def _unknown(rows: Sequence[dict[str, Any]], count: int, paper: str | None, start: int | None) -> Unknown:
    belief: dict[str, float] = defaultdict(float)
    for row in rows:
        belief[row["tag"] or UNKNOWN] += (row["confidence"] or 0.0) / len(rows)
    guess = max(belief, key=belief.__getitem__)
    phrase, example = (" ".join(rows[0][column].split()) for column in ("phrase", "sentence"))
    return Unknown(phrase, count, guess, round(belief[guess], 4), None, example, paper, start)
