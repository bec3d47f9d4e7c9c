"""What kind of word each term is, from how the text uses it: a topic, a word of one genre, or a fragment."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats
from kanrengo.loaders.build.compounds import Flags
from kanrengo.loaders.build.work import Folder

# All chosen
USUAL_RECURRENCE, PRIOR_PASSAGES = 0.15, 6  # a rare word counts as having recurred so in so many more
PRIOR_BREADTH = 3  # passages, spread as the whole text is
FRAGMENT = 0.04  # the share of its uses in which a word has to be a whole noun phrase
DOCUMENTS_A_SUPPORT = 3  # a related word needs so many times the documents that an edge does

_NO_WORD = re.compile(r"[^\u3400-\u9fff]|[ぁ-ゖ]{2}|[a-z]{2}|[\W\d_]+")


class Habits(NamedTuple):
    """Of each term. The first two are NaN where the text never has it as a noun."""

    topical: Floats
    breadth: Floats
    documents: Floats
    is_whole: Flags  # no fragment
    may_be_topic: Flags  # it is mostly a noun, and no fragment, lone letter or part of a person's name


def support_needed(documents: int) -> int:
    """How many documents have to show a pair, so that one story cannot decide a word's neighbours."""
    return 3 if documents >= 3_000 else 2 if documents >= 10 else 1


def habits_of(pieces: Sequence[tuple[Folder, float, int]], names: Sequence[str]) -> Habits:
    """Each piece of running text comes with its weight and source."""
    total: dict[str, Floats] = defaultdict(lambda: np.zeros(len(names)))
    by_source: dict[int, Floats] = defaultdict(lambda: np.zeros(len(names)))
    for folder, weight, source in pieces:
        for name, counts in folder.arrays("habits").items():
            total[name] += counts * (weight if name in ("followed", "recurs") else 1)
            by_source[source] += counts * weight if name == "passages" else 0
    is_seen = np.where(total["as noun"] > 0, 1, np.nan)
    topical = (total["recurs"] + USUAL_RECURRENCE * PRIOR_PASSAGES) / (total["followed"] + PRIOR_PASSAGES)
    topical *= 1 - total["as verb"] / (total["uses"] + 1)
    is_noun = 4 * total["as noun"] >= total["uses"]
    is_whole = ~is_noun | (total["alone"] >= FRAGMENT * total["as noun"])
    is_word = np.array([not _NO_WORD.fullmatch(name) for name in names])
    may_be_topic = is_noun & is_whole & is_word & (2 * total["as person"] <= total["as noun"])
    breadth = _breadth(list(by_source.values()), len(names))
    return Habits(topical.clip(0, 1) * is_seen, breadth * is_seen, total["documents"], is_whole, may_be_topic)


def _breadth(by_source: Sequence[Floats], terms: int) -> Floats:
    """exp(-KL) of a term's spread over the sources from that of all terms, so 1 where there is one source."""
    passages, divergence = sum(by_source, np.zeros(terms)), np.zeros(terms)
    for own in by_source:
        if own.any():
            usual = own.sum() / passages.sum()
            share = (own + PRIOR_BREADTH * usual) / (passages + PRIOR_BREADTH)
            divergence += share * np.log(share / usual)
    return np.exp(-divergence)
