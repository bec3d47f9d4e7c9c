"""Pretrained word vectors: word2vec's or GloVe's text format, or a spaCy model's."""

import importlib.util
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from kanrengo.errors import InputError, require_extra
from kanrengo.loaders.inputs import files

MOST_WORDS = 200_000  # the formats put the commonest first, and later ones are mostly noise
WIDEST = 4096


class Pretrained(NamedTuple):
    words: list[str]
    vectors: npt.NDArray[np.float32]


def vectors_location(given: str) -> str:
    """The file, or the folder of a spaCy model's vocabulary. A model may be named as it is imported."""
    folder = Path(given)
    if given.isidentifier() and not folder.exists() and (found := importlib.util.find_spec(given)):
        folder = Path(found.origin or given).parent
    if not folder.is_dir():
        return given
    for keys in chain(folder.glob("key2row"), folder.glob("vocab/key2row"), folder.glob("*/vocab/key2row")):
        return str(keys.parent)
    raise InputError(f"{given} is no spaCy model with vectors. --vectors takes one, or a word2vec text file.")


def read_vectors(location: str) -> Pretrained:
    found = _of_spacy(location) if Path(location).is_dir() else _of_text(location)
    if not found.vectors.size:
        raise InputError(f"{files.shown(location)} holds no vectors.")
    return found


def _of_spacy(folder: str) -> Pretrained:
    """Only the first word of a row owns it. The others borrow the row of a word that may be unrelated."""
    require_extra("papers", "spacy")
    from spacy.vocab import Vocab

    try:
        vocabulary = Vocab().from_disk(folder, exclude=["lookups"])
        owners: dict[int, str] = {}
        for key, row in vocabulary.vectors.key2row.items():
            owners.setdefault(row, vocabulary.strings[key])
        rows = list(owners)[:MOST_WORDS]
        return Pretrained(
            [owners[row] for row in rows], np.asarray(vocabulary.vectors.data, np.float32)[rows]
        )
    except (OSError, ValueError, LookupError, EOFError) as error:
        raise InputError(f"The vectors in {folder} are cut off or damaged ({error}).") from None


def _of_text(path: str) -> Pretrained:
    where = files.shown(path)
    lines = ((number, line.strip()) for number, line in enumerate(files.read_lines(path), 1) if line.strip())
    first = list(islice(lines, 1))
    fields = first[0][1].split() if first else []
    has_header = len(fields) == 2 and all(map(str.isdecimal, fields))
    promised, width = map(int, fields) if has_header else (0, len(fields) - 1)
    if first and not 2 <= width <= WIDEST:
        raise InputError(f"{where} is no file of vectors: each line needs a word and 2 to {WIDEST} numbers.")
    words, vectors = [], []
    for word, vector in islice(_rows(chain([] if has_header else first, lines), width, where), MOST_WORDS):
        words.append(word)
        vectors.append(vector)
    if len(words) < min(promised, MOST_WORDS):
        raise InputError(
            f"{where} is cut off: its first line promises {promised:,} words, and it has {len(words):,}."
        )
    return Pretrained(words, np.array(vectors, np.float32))


def _rows(
    lines: Iterator[tuple[int, str]], width: int, where: str
) -> Iterator[tuple[str, npt.NDArray[np.float32]]]:
    for number, line in lines:
        word, _, rest = line.replace("\t", " ").partition(" ")
        fields = rest.split()
        while len(fields) > width and not _is_number(fields[0]):  # a word with spaces in it
            word = f"{word} {fields.pop(0)}"
        if len(fields) != width:
            raise InputError(
                f"{where}, line {number}: {word[:40]!r} has {len(fields)} numbers, not {width}. "
                "The file is cut off, or mixes vectors of different widths."
            )
        try:
            vector = np.array(fields, np.float32)
        except ValueError:
            vector = np.array([np.nan], np.float32)
        if not np.isfinite(vector).all():
            raise InputError(
                f"{where}, line {number}: the vector of {word[:40]!r} holds something that is no number."
            )
        yield word.replace("_", " "), vector


def _is_number(field: str) -> bool:
    return field.lstrip("+-.")[:1].isdecimal()
