"""Pretrained vectors in a build: their nouns, each term's small vector, and neighbours where text is thin."""

import functools
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
from scipy import sparse

from kanrengo.engine.kernels import Floats, Ints
from kanrengo.engine.text.kinds import LAST_NOUN
from kanrengo.engine.text.language import has_japanese
from kanrengo.engine.text.tokens import tokenize
from kanrengo.engine.vectors import Vectors, as_levels
from kanrengo.errors import InputError
from kanrengo.loaders.build.names import keys_of, normal_forms
from kanrengo.loaders.dictionaries.vectors import Pretrained, read_vectors

# All chosen
NOUNS_AMONG = 60_000  # the commonest words of the vectors
WIDTH = 128
AXES_FROM = 15_000  # the commonest terms, whose vectors give the axes
WHITENING = 0.8  # the power of an axis's spread that is taken out, since the widest only tell genres apart
NEIGHBOURS = 15
FAINTEST, CLOSEST = 0.25, 0.75  # cosines
ROWS_AT_ONCE = 512
UNRANKED = 2**30

_read = functools.lru_cache(maxsize=1)(read_vectors)


def _checked(paths: Sequence[str], lang: str) -> list[Pretrained]:
    every = [_read(path) for path in paths]
    for path, (words, vectors) in zip(paths, every, strict=True):
        lettered = [word for word in words[:5000] if word.isalpha()]
        japanese = sum(map(has_japanese, lettered)) / max(len(lettered), 1)
        latin = sum(map(str.isascii, lettered)) / max(len(lettered), 1)
        if (japanese if lang == "ja" else latin) < 0.5:
            raise another_language(path, lang, lettered[len(lettered) // 2 :])
        if vectors.shape[1] != every[0].vectors.shape[1]:
            raise InputError(
                f"The vectors are of mixed widths: {paths[0]} has {every[0].vectors.shape[1]} numbers, "
                f"and {path} has {vectors.shape[1]}. Give one of them."
            )
    return every


def another_language(path: str, lang: str, words: Sequence[str]) -> InputError:
    return InputError(
        f"The vectors {path} are in another language than --lang {lang}: they have {', '.join(words[:3])}."
    )


def nouns_of(paths: Sequence[str], lang: str) -> list[str]:
    """The vectors know words that the text lacks."""
    words = [word for found in _checked(paths, lang) for word in found.words[:NOUNS_AMONG]]
    words = [word for word in normal_forms(words) if len(word) > 2 - has_japanese(word) and word.isalpha()]
    if lang == "en":
        from kanrengo.engine.text.english import singular

        commonest = {word.lower(): word for word in reversed(words)}
        words = [word if word.istitle() else singular(word) for word in reversed(commonest.values())]
    tokens = tokenize(words, lang)
    bounds = tokens.sentence_tokens[tokens.text_sentences]
    is_noun = (np.diff(bounds) == 1) & (np.append(tokens.kind, 0)[bounds[:-1]] <= LAST_NOUN)
    return [word for word, wanted in zip(words, is_noun.tolist(), strict=True) if wanted]


def term_vectors(
    paths: Sequence[str], names: Sequence[str], term_of_name: Ints, uses: Floats, lang: str
) -> tuple[Vectors, Ints]:
    """Each term's vector, and its rank among the vectors' words. `names` are terms, and then aliases."""
    keys, ranks, spaces = keys_of(normal_forms(names), lang), np.full(len(uses), UNRANKED, np.int32), []
    for path, (words, vectors) in zip(paths, _checked(paths, lang), strict=True):
        forms = normal_forms(words)
        exact = {form: row for row, form in reversed(list(enumerate(forms)))}
        loose = {key: row for row, key in reversed(list(enumerate(keys_of(forms, lang))))}
        found = [
            exact.get(name, loose.get(key, exact.get(name.lower(), UNRANKED)))
            for name, key in zip(names, keys, strict=True)
        ]
        rows = np.array(found[: len(uses)], np.int32)
        of_aliases = np.full(len(uses), UNRANKED, np.int32)
        np.minimum.at(of_aliases, term_of_name, found)
        rows = np.where(rows == UNRANKED, of_aliases, rows)
        commonest = np.argsort(-uses, kind="stable")[: min(200, np.count_nonzero(uses))]
        if len(commonest) and not (rows[commonest] < UNRANKED).mean() >= 0.02 * (len(words) > 1000):
            raise another_language(path, lang, words[len(words) // 2 :])
        ranks = np.minimum(ranks, rows)
        spaces.append((_unit(vectors), rows))
    _read.cache_clear()
    known = np.flatnonzero(ranks < UNRANKED)
    known = known[np.argsort(ranks[known], kind="stable")]
    side_by_side = np.hstack(
        [
            unit[rows[known].clip(max=len(unit) - 1)] * (rows[known] < UNRANKED)[:, None]
            for unit, rows in spaces
        ]
    )
    small = _reduced(side_by_side)
    levels = np.zeros((len(uses), small.shape[1]), np.int8)
    levels[known] = as_levels(small)
    return levels, ranks


def _unit(vectors: npt.NDArray[np.float32]) -> npt.NDArray[np.float32]:
    unit: npt.NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    return unit


def _reduced(vectors: npt.NDArray[np.float32]) -> npt.NDArray[np.floating]:
    """The rows come commonest first. Too few to give axes are left as they are."""
    if len(vectors) < 4 * vectors.shape[1]:
        return vectors
    sample = vectors[:AXES_FROM].astype(float)
    spreads, axes = np.linalg.eigh(np.cov(sample, rowvar=False))
    spreads, axes = spreads[::-1][:WIDTH], axes[:, ::-1][:, :WIDTH]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    reduced: Floats = (vectors - sample.mean(axis=0)) @ (
        axes / spreads.clip(min=1e-3 * spreads[0]) ** (WHITENING / 2)
    )
    return reduced


def neighbours(levels: Vectors, terms: Ints, need: Floats, worth: Floats) -> sparse.csr_array:
    """Each of some terms' nearest ones, from 0 to its `need`. `worth` is what each counts for as one."""
    asking = np.flatnonzero(need)
    targets = np.flatnonzero(worth)
    # Whole numbers this small multiply exactly, in whatever order the library adds them.
    others = levels[targets].astype(np.float32)
    scale, most = 1 / np.linalg.norm(others, axis=1), min(NEIGHBOURS, len(targets))
    rows, columns, values = [np.empty(0, int)], [np.empty(0, int)], [np.empty(0)]
    for low in range(0, len(asking) if most else 0, ROWS_AT_ONCE):
        places = asking[low : low + ROWS_AT_ONCE]
        some = terms[places]
        own = levels[some].astype(np.float32)
        cosines = own @ others.T
        cosines *= scale
        row, column = np.nonzero(cosines > FAINTEST * np.linalg.norm(own, axis=1, keepdims=True))
        nearness = (cosines[row, column] / np.linalg.norm(own, axis=1)[row]).clip(max=CLOSEST) - FAINTEST
        value = nearness / (CLOSEST - FAINTEST) * worth[targets[column]] * (targets[column] != some[row])
        order = np.lexsort((-value, row))
        best = order[np.arange(len(row)) - row.searchsorted(row) < most]
        rows.append(places[row[best]])
        columns.append(targets[column[best]])
        values.append(value[best])
    value, row, column = map(np.concatenate, (values, rows, columns))
    return sparse.csr_array((value * need[row], (row, column)), (len(terms), len(levels)))
