"""Run either method over a batch of texts."""

from collections.abc import Callable, Sequence

import numpy as np

from kanrengo.engine.kernels import Ints
from kanrengo.engine.knowledge import Knowledge, Vocabulary
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.listed import with_listed_terms
from kanrengo.engine.text.tokens import Tokens, tokenize
from kanrengo.engine.topics.default import Model, by_default, model_of
from kanrengo.engine.topics.evidence import gather_evidence
from kanrengo.engine.topics.mentions import Mentions, find_mentions, find_pieces
from kanrengo.engine.topics.paper import by_the_paper, constants_of
from kanrengo.engine.topics.topics import Findings

METHODS = ("default", "paper")
MOST = 2**30  # a larger `top` means the same


def tokens_of(texts: Sequence[str], known: Vocabulary, lang: str) -> Tokens:
    tokens = tokenize(texts, lang)
    return with_listed_terms(tokens, known.lexicon) if known.has_listed[0] else tokens


def mentions_in(tokens: Tokens, known: Vocabulary) -> Mentions:
    return find_mentions(tokens, known.lexicon, known.meaning)


def terms_in(tokens: Tokens, known: Vocabulary) -> Ints:
    """Every term whose edges a method may start from."""
    pieces = find_pieces(tokens, known.lexicon, known.meaning)
    return np.append(gather_evidence(tokens, mentions_in(tokens, known), pieces, known).term, pieces.term)


def model_for(knowledge: Knowledge, settings: Settings) -> Model:
    return model_of(knowledge.lang, settings, bool(knowledge.vocabulary.traits.is_learnt[0]))


def analyse(tokens: Tokens, knowledge: Knowledge, method: str, settings: Settings, top: int) -> Findings:
    known = knowledge.vocabulary
    if method == "paper":
        return follow_the_paper(tokens, mentions_in(tokens, known), knowledge, settings, top)
    return _with_enough_room(
        by_default, tokens, known, knowledge.graph, model_for(knowledge, settings), top=top
    )


def follow_the_paper(
    tokens: Tokens, mentions: Mentions, knowledge: Knowledge, settings: Settings, top: int
) -> Findings:
    return _with_enough_room(by_the_paper, tokens, mentions, knowledge.graph, constants_of(settings), top=top)


def _with_enough_room(method: Callable[..., Findings], tokens: Tokens, *inputs: object, top: int) -> Findings:
    room = 8 * len(tokens.kind) + 1000
    while True:
        found = method(tokens, *inputs, min(top, MOST), room)
        if not found.is_cut_short:
            return found
        room *= 8
