"""The terms' small vectors: as letters in the graph, and as whole numbers in the kernels."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from kanrengo.engine.kernels import Ints, inner

Vectors = npt.NDArray[np.int8]  # a row for each term, laid end to end; one of zeros where a term has none

ZERO, HIGHEST = ord("m"), 12
LETTERS_A_DEVIATION = 4
LENGTH = 127  # of a row in the kernels
TEXT_LENGTH = 1024


def as_levels(vectors: npt.NDArray[np.floating]) -> Vectors:
    """Only the direction of each row is kept."""
    deviations = np.sqrt((vectors**2).sum(axis=1, keepdims=True) / max(vectors.shape[1], 1)).clip(min=1e-12)
    levels: Vectors = (
        (vectors * (LETTERS_A_DEVIATION / deviations)).round().clip(-HIGHEST, HIGHEST).astype(np.int8)
    )
    return levels


def as_letters(levels: Vectors) -> list[str | None]:
    return [(row + ZERO).tobytes().decode() if row.any() else None for row in levels]


def from_letters(letters: Sequence[str | None]) -> Vectors:
    """A row for each. One of another width than most have, as from another pack, counts as none."""
    widths = Counter(len(row) for row in letters if row)
    width = widths.most_common(1)[0][0] if widths else 0
    none = chr(ZERO) * width
    joined = "".join([row if row and len(row) == width else none for row in letters])
    levels = np.frombuffer(joined.encode("ascii", "replace"), np.int8) - np.int8(ZERO)
    return levels.clip(-HIGHEST, HIGHEST).reshape(len(letters), width)


def for_kernels(levels: Vectors) -> Vectors:
    lengths = np.sqrt(np.einsum("ij,ij->i", levels, levels, dtype=np.float32)).clip(min=1)
    rows = levels * (LENGTH / lengths)[:, None]
    vectors: Vectors = rows.round(out=rows).astype(np.int8).ravel()
    return vectors


@inner
def add_vector(total: Ints, vectors: Vectors, term: int, amount: int) -> None:
    row = vectors[term * len(total) : (term + 1) * len(total)]
    for place in range(len(total)):
        total[place] += np.int32(amount) * np.int32(row[place])


@inner
def scale_text_vector(total: Ints) -> float:
    """Gives the length that it had, in lengths of a term's vector."""
    squares = 0.0
    for value in total:
        squares += float(value) ** 2
    scale = TEXT_LENGTH / math.sqrt(max(squares, 1.0))
    for place in range(len(total)):
        total[place] = int(total[place] * scale)
    return math.sqrt(squares) / LENGTH


@inner
def cosine(text_vector: Ints, vectors: Vectors, term: int) -> float:
    """NaN if either has no vector."""
    row, product = vectors[term * len(text_vector) : (term + 1) * len(text_vector)], np.int32(0)
    for place in range(len(text_vector)):
        product = np.int32(product + text_vector[place] * np.int32(row[place]))
    return product / (LENGTH * TEXT_LENGTH) if product else math.nan
