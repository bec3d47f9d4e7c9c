"""Run either method over a batch of texts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Ints
from kanrengo.engine.knowledge import Graph, Knowledge, Vocabulary
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.listed import with_listed_terms
from kanrengo.engine.text.tokens import Tokens, tokenize
from kanrengo.engine.topics.default import Model, by_default, model_of, read_by_default
from kanrengo.engine.topics.mentions import Mentions, Pieces, find_mentions, find_pieces
from kanrengo.engine.topics.paper import by_the_paper, constants_of
from kanrengo.engine.topics.topics import Findings

METHODS = ("default", "paper")
MOST = 2**30  # a larger `top` means the same


class Reading(NamedTuple):
    """A batch with its terms found. Only the default method has pieces."""

    tokens: Tokens
    mentions: Mentions
    pieces: Pieces | None


def tokens_of(texts: Sequence[str], known: Vocabulary, lang: str) -> Tokens:
    tokens = tokenize(texts, lang)
    return with_listed_terms(tokens, known.lexicon) if known.has_listed[0] else tokens


def terms_in(tokens: Tokens, known: Vocabulary) -> Ints:
    """Every term whose edges a method may start from."""
    return np.concatenate(
        [find(tokens, known.lexicon, known.meaning).term for find in (find_mentions, find_pieces)]
    )


def read(tokens: Tokens, knowledge: Knowledge, method: str) -> Reading:
    known = knowledge.vocabulary
    if method == "default":
        return Reading(*read_by_default(tokens, known, knowledge.graph))
    return Reading(tokens, find_mentions(tokens, known.lexicon, known.meaning), None)


def analyse(tokens: Tokens, knowledge: Knowledge, method: str, settings: Settings, top: int) -> Findings:
    if method == "default":
        return _with_enough_room(by_default, tokens, None, *_default(knowledge, settings), top=top)
    return find_topics(read(tokens, knowledge, method), knowledge, settings, top)


def find_topics(reading: Reading, knowledge: Knowledge, settings: Settings, top: int) -> Findings:
    """The second half of `analyse`, for those who change the reading."""
    tokens, mentions, pieces = reading
    if pieces is None:
        return _with_enough_room(
            by_the_paper, tokens, mentions, knowledge.graph, constants_of(settings), top=top
        )
    return _with_enough_room(by_default, tokens, (mentions, pieces), *_default(knowledge, settings), top=top)


def _default(knowledge: Knowledge, settings: Settings) -> tuple[Vocabulary, Graph, Model]:
    return knowledge.vocabulary, knowledge.graph, model_of(knowledge.lang, settings)


def _with_enough_room(method: Callable[..., Findings], tokens: Tokens, *inputs: object, top: int) -> Findings:
    room = 8 * len(tokens.kind) + 1000
    while True:
        found = method(tokens, *inputs, min(top, MOST), room)
        if not found.is_cut_short:
            return found
        room *= 8
