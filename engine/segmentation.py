"""Rank the ways to cut a compound into words, by the knowledge and the context (section 6)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kanrengo.engine.facets import fit
from kanrengo.engine.kernels import Floats
from kanrengo.engine.knowledge import USUAL_TOP_IDF, Knowledge, Names, term_of
from kanrengo.engine.text.characters import KANJI, script
from kanrengo.engine.text.mecab import best_cuts, dictionary_words
from kanrengo.engine.topics.rankers import Ranker, columns

LONGEST = 40  # characters
KEPT = 30  # splits of each beginning of the compound
N_BEST = 10
PREFIX_POS_IDS, SUFFIX_POS_IDS, NOUN_POS_IDS = {30}, {*range(50, 59)}, {*range(36, 48), 67}
_BOUND = "ーッャュョァィゥェォンっゃゅょ々"  # no word begins with these


class PartSignals(NamedTuple):
    part: int
    by_mecab: int
    kanji_ahead: int
    kanji_behind: int
    affix: int
    productive: int
    in_dictionary: int
    in_context: int
    known: int
    common: int
    fits: int
    unknown: int
    unknown_length: int


S = columns(PartSignals)


@dataclass(frozen=True)
class Split:
    parts: list[str]
    score: float


class Compound:
    """The signals of a split are the sum of those of its parts."""

    def __init__(self, text: str, knowledge: Knowledge, elsewhere: str, vector: dict[int, float]) -> None:
        self.text, self._knowledge, self._vector = text, knowledge, vector
        self._elsewhere = elsewhere  # the context, without the compound itself
        japanese = knowledge.lang == "ja" and " " not in text
        self._dictionary = dictionary_words(text) if japanese else {}
        self._analysis_with: dict[tuple[int, int], int] = {}
        for rank, cuts in enumerate(best_cuts(text, N_BEST) if japanese else []):
            for span in pairwise(cuts):
                self._analysis_with.setdefault(span, rank)
        self.signals = cache(self._signals)

    def splits(self, ranker: Ranker) -> list[Split]:
        """Into two or more parts, best first."""
        size, linear = len(self.text), ranker.weights
        best: list[list[tuple[float, tuple[int, ...]]]] = [[(0.0, (0,))]]
        for end in range(1, size + 1):
            grown = [
                (score + float(linear @ self.signals(begin, end)), (*cuts, end))
                for begin in self._beginnings(end)
                for score, cuts in best[begin]
            ]
            best.append(sorted(grown, key=lambda split: (-split[0], split[1]))[:KEPT])
        return [
            Split([self.text[begin:end].strip(" -") for begin, end in pairwise(cuts)], round(score, 6))
            for score, cuts in best[size]
        ]

    def _beginnings(self, end: int) -> Iterator[int]:
        for begin in range(end == len(self.text), end):
            if (begin == 0 or self.text[begin] not in _BOUND) and self.text[begin:end].strip(" -"):
                yield begin

    def _signals(self, begin: int, end: int) -> Floats:
        part, knowledge = self.text[begin:end].strip(" -"), self._knowledge
        known = knowledge.vocabulary
        pos_ids = self._dictionary.get(part, set())
        signals = np.zeros(len(S))
        signals[S.part] = 1
        signals[S.by_mecab] = 1 / (1 + self._analysis_with.get((begin, end), math.inf))
        if len(part) == 1 and script(ord(part)) == KANJI:
            signals[S.kanji_behind if begin else S.kanji_ahead] = 1
            signals[S.affix] = bool(pos_ids & (SUFFIX_POS_IDS if begin else PREFIX_POS_IDS))
            share = _share_of_names(known.names, part, at_end=begin > 0)
            signals[S.productive] = math.log1p(share * 1e4) / 2
            return signals
        term = term_of(known, part, knowledge.lang)
        signals[S.in_dictionary] = bool(pos_ids & NOUN_POS_IDS) and len(part) > 1
        signals[S.in_context] = len(part) > 1 and part in self._elsewhere
        if term >= 0 and len(part) > 1:
            signals[S.known] = 1
            signals[S.common] = max(USUAL_TOP_IDF - known.idf[term] * known.idf_scale[0], 0.0) / 4
            signals[S.fits] = math.sqrt(fit(knowledge, term, self._vector))
        elif not signals[S.in_dictionary]:
            signals[S.unknown] = 1
            signals[S.unknown_length] = len(part) / 2
        return signals


def _share_of_names(names: Names, kanji: str, *, at_end: bool) -> float:
    """Of those that begin or end with a kanji."""
    utf8 = kanji.encode()
    long_enough = np.diff(names.start) > len(utf8)
    places = names.start[1:][long_enough] - len(utf8) if at_end else names.start[:-1][long_enough]
    for offset, byte in enumerate(utf8):
        places = places[names.utf8[places + offset] == byte]
    return len(places) / len(names.start)
