"""The nouns inside compounds, which count in definitions and, with --inner-nouns, in running text."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from kanrengo.engine.kernels import Ints, kernel
from kanrengo.engine.text.kinds import LAST_NOUN, PROPER
from kanrengo.engine.text.lexicon import Lexicon, Matches, longest_match
from kanrengo.engine.text.tokens import Tokens
from kanrengo.loaders.build.vocabulary import Vocabulary

Flags = npt.NDArray[np.bool_]


class InnerNouns(NamedTuple):
    """A row for each use."""

    term: Ints
    token: Ints
    compound: Ints  # the term that it stands in

    def without(self, dropped: Flags) -> "InnerNouns":
        return InnerNouns(*(column[~dropped] for column in self))


NO_INNER_NOUNS = InnerNouns(*np.empty((3, 0), np.int32))


def inner_nouns(tokens: Tokens, vocabulary: Vocabulary, matches: Matches) -> InnerNouns:
    names, token = _nouns_inside(tokens, vocabulary.lexicon, matches)
    compound = matches.name[matches.first.searchsorted(token, side="right") - 1]
    return InnerNouns(vocabulary.term_of_name[names], token, compound)


@kernel
def _nouns_inside(tokens: Tokens, lexicon: Lexicon, matches: Matches) -> tuple[Ints, Ints]:
    """Their names and tokens. A noun of one character is left out."""
    names = np.empty(len(tokens.kind), np.int32)
    places = np.empty(len(tokens.kind), np.int32)
    last_kind = PROPER - 1 if tokens.english else LAST_NOUN  # `United` is no noun of its own
    count = 0
    for match in range(len(matches.name)):
        if matches.after[match] - matches.first[match] == 1:
            continue
        for token in range(matches.first[match], matches.after[match]):
            if tokens.kind[token] <= last_kind and tokens.end[token] - tokens.begin[token] > 1:
                names[count] = longest_match(tokens, lexicon, token, token + 1, False)[0]
                places[count] = token
                count += names[count] >= 0
    return names[:count], places[:count]


def is_splinter(tokens: Tokens, token: Ints) -> Flags:
    """Two katakana cut out of a longer run are no word: カド in カドモス."""
    begin, end = tokens.begin[token], tokens.end[token]
    before, first, last, after = (
        (tokens.chars[at] >= ord("ァ")) & (tokens.chars[at] <= ord("ー")) & (tokens.chars[at] != ord("・"))
        for at in (begin - 1, begin, end - 1, end)
    )
    return np.asarray((end - begin == 2) & first & last & (before | after))


def is_bound(inner: InnerNouns, matches: Matches) -> Flags:
    """A noun with most of its uses in one compound would only echo it there: ゲート in ゲートリンク."""
    uses = np.bincount(np.append(matches.name, inner.term))
    pair = inner.compound.astype(np.int64) * len(uses) + inner.term
    _, place, in_compound = np.unique(pair, return_inverse=True, return_counts=True)
    return np.asarray(2 * in_compound[place] > uses[inner.term])
