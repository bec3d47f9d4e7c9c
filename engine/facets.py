"""The side of a word that a text is about (section 6): the meat of 牛 in a recipe, its milk on a farm."""

import math
from collections import defaultdict

import numpy as np

from kanrengo.engine.knowledge import Knowledge
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.topics.default import read_by_default
from kanrengo.engine.topics.evidence import gather_evidence
from kanrengo.engine.topics.neighbourhood import rarity

OWN_SHARE = 0.25  # the power of the edge's own weight: the context has the larger say
UNRELATED = 0.03  # the fit of a word that has nothing to do with the context


def context_vector(tokens: Tokens, knowledge: Knowledge, without: int = -1) -> dict[int, float]:
    """A context's terms and their related words, the rare ones counting most. It has unit length."""
    known = knowledge.vocabulary
    evidence = gather_evidence(*read_by_default(tokens, known, knowledge.graph), known)
    vector: dict[int, float] = defaultdict(float)
    for term in np.unique(evidence.term).tolist():
        if term != without:
            for word, weight in _vector(knowledge, term).items():
                vector[word] += weight * rarity(knowledge.graph, term) ** 2
    vector.pop(without, None)
    return _unit(vector)


def fit(knowledge: Knowledge, term: int, context: dict[int, float]) -> float:
    """The cosine of a term's vector of related words with a context's."""
    return sum(weight * context.get(word, 0.0) for word, weight in _vector(knowledge, term).items())


def rank_by_context(knowledge: Knowledge, term: int, tokens: Tokens, best_weight: float) -> dict[int, float]:
    """The term's related words, reweighted so that the best has `best_weight`."""
    related, context = knowledge.related(term), context_vector(tokens, knowledge, term)
    fits = {word: fit(knowledge, word, context) for word in related}
    if not any(fits.values()):
        return related
    scores = {word: weight**OWN_SHARE * (UNRELATED + fits[word]) for word, weight in related.items()}
    best = max(scores.values()) or 1.0
    return {word: round(score / best * best_weight, 6) for word, score in scores.items()}


def _vector(knowledge: Knowledge, term: int) -> dict[int, float]:
    related = {**knowledge.related(term), term: 1.0}
    return _unit(
        {word: math.sqrt(weight) * rarity(knowledge.graph, word) for word, weight in related.items()}
    )


def _unit(vector: dict[int, float]) -> dict[int, float]:
    length = math.hypot(*vector.values()) or 1.0
    return {word: weight / length for word, weight in vector.items()}
