"""Section 6: the splits of a compound, and the side of a word that a text is about."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kanrengo.engine.text.language import checked_language, detect_language
from kanrengo.errors import InputError, NotFoundError
from kanrengo.service.database import Database, Service
from kanrengo.service.words import first

if TYPE_CHECKING:
    from kanrengo.engine.knowledge import Knowledge
    from kanrengo.engine.segmentation import Compound, Split


class Segmenting(Service):
    def segment(
        self, compound: str, *, context: str | None = None, lang: str | None = None, top: int = 10
    ) -> list[Split]:
        """The ways to cut a compound into two or more words, best first."""
        from kanrengo.engine.segmentation import PartSignals
        from kanrengo.engine.topics.rankers import ranker

        splits = compound_of(self._db, compound, context or "", lang).splits(ranker("segments", PartSignals))
        return first(splits, top)


def compound_of(database: Database, compound: str, context: str, lang: str | None) -> Compound:
    from kanrengo.engine.facets import context_vector
    from kanrengo.engine.segmentation import LONGEST, Compound
    from kanrengo.engine.text.normalize import normalize
    from kanrengo.engine.topics.methods import tokens_of

    text = normalize(compound)
    if not 2 <= len(text) <= LONGEST:
        raise InputError(f"A compound has 2 to {LONGEST} characters, and {compound[:60]!r} has {len(text)}.")
    knowledge = _knowledge_for(database, text, context, lang)
    elsewhere = normalize(context).replace(text, " ")
    vector = context_vector(tokens_of([elsewhere], knowledge.vocabulary, knowledge.lang), knowledge)
    return Compound(text, knowledge, elsewhere, vector)


def related_in_context(
    database: Database, word: str, context: str, lang: str | None
) -> list[tuple[str, float]]:
    """A word's related words with their weights in a context, best first."""
    import numpy as np

    from kanrengo.engine.facets import rank_by_context
    from kanrengo.engine.knowledge import any_term_of
    from kanrengo.engine.topics.methods import tokens_of

    knowledge = _knowledge_for(database, word, context, lang)
    term = any_term_of(knowledge.vocabulary, word, knowledge.lang)
    if term < 0:
        raise NotFoundError(f"{word!r} is no term of {database.store.location}.")
    tokens = tokens_of([context], knowledge.vocabulary, knowledge.lang)
    weights = rank_by_context(knowledge, term, tokens, database.settings.best_weight)
    ranked = sorted(weights, key=lambda related: (-weights[related], related))
    names = knowledge.vocabulary.names.at(np.array(ranked, np.int32))
    return [(name, weights[related]) for name, related in zip(names, ranked, strict=True)]


def _knowledge_for(database: Database, word: str, context: str, lang: str | None) -> Knowledge:
    import numpy as np

    from kanrengo.engine.knowledge import any_term_of
    from kanrengo.engine.topics.methods import terms_in, tokens_of
    from kanrengo.loaders.inputs.limits import check_length

    check_length("The context", len(context))
    view = database.view(checked_language(lang) if lang else detect_language(f"{word} {context}"))
    known = view.vocabulary
    if not len(known.idf):
        raise database.lacks_knowledge(view.lang)

    def named() -> np.ndarray:
        own = any_term_of(known, word, view.lang)
        return np.append(
            terms_in(tokens_of([word, context], known, view.lang), known), [own] * (own >= 0)
        ).astype(np.int32)

    return view.around(named)
