"""The default method: senses first, then importance, implied topics and keywords through those."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, kernel
from kanrengo.engine.knowledge import Graph, Vocabulary
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.tokens import Tokens, by_sentence
from kanrengo.engine.topics.compounds import with_compounds_mended
from kanrengo.engine.topics.evidence import Evidence, evidence_of_text, gather_evidence
from kanrengo.engine.topics.implied import (
    Candidates,
    ImpliedSignals,
    add_candidates,
    rank_implied,
    room_for_candidates,
)
from kanrengo.engine.topics.importance import move_importance
from kanrengo.engine.topics.keyphrases import Keyphrases, find_keyphrases
from kanrengo.engine.topics.keywords import (
    OVERLAP,
    Described,
    KeywordSignals,
    Overlap,
    describe_keyphrases,
    name_phrases,
    rank_keywords,
)
from kanrengo.engine.topics.mentions import (
    Mentions,
    Pieces,
    find_mentions,
    find_pieces,
    pieces_of_text,
    with_ambiguous_words,
)
from kanrengo.engine.topics.neighbourhood import neighbourhood
from kanrengo.engine.topics.rankers import Ranker, ranker
from kanrengo.engine.topics.senses import Contexts, SenseSignals, add_fits, choose_senses, own_signals
from kanrengo.engine.topics.spreading import fill_text_vector, note_support, spread
from kanrengo.engine.topics.topics import Findings, Topics, findings_of, room_for_topics

# Chosen to keep three in four of the hidden words that are found. Only learnt knowledge gives chances to cut.
MIN_SCORE = {"ja": 0.4, "en": 0.5}


class Model(NamedTuple):
    senses: Ranker
    implied: Ranker
    keywords: Ranker
    overlap: Overlap
    window: int
    max_importance: float
    min_importance: float
    min_score: float


class Observed(NamedTuple):
    """A batch with its senses and importance settled, and the signals of every candidate."""

    tokens: Tokens
    mentions: Mentions
    evidence: Evidence
    topics: Topics
    sense_signals: Floats
    sense_certainty: Floats  # of each mention
    implied: Candidates
    keyphrases: Keyphrases
    keywords: Described


@cache
def model_of(lang: str, settings: Settings, is_learnt: bool) -> Model:
    return Model(
        ranker("senses", SenseSignals),
        ranker(f"implied-{lang}", ImpliedSignals),
        ranker(f"keywords-{lang}", KeywordSignals),
        OVERLAP[lang],
        settings.svm_window,
        settings.max_importance,
        settings.min_importance,
        MIN_SCORE[lang] * is_learnt if settings.min_score is None else settings.min_score,
    )


@kernel
def read_by_default(tokens: Tokens, known: Vocabulary, graph: Graph) -> tuple[Tokens, Mentions, Pieces]:
    pieces = find_pieces(tokens, known.lexicon, known.meaning)
    mended = tokens if tokens.english else with_compounds_mended(tokens, pieces, graph)
    return mended, find_mentions(mended, known.lexicon, known.meaning), pieces


@kernel
def observe(tokens: Tokens, known: Vocabulary, graph: Graph, model: Model, top: int, room: int) -> Observed:
    """Analysing and fitting both take their signals from here."""
    tokens, matched, pieces = read_by_default(tokens, known, graph)
    mentions, texts = (
        with_ambiguous_words(tokens, matched, pieces, graph.term_senses),
        len(tokens.text_sentences) - 1,
    )
    topics, implied = room_for_topics(mentions, graph.term_senses, top, room), room_for_candidates(texts)
    every = gather_evidence(tokens, mentions, pieces, known)
    support, certainty = np.zeros(len(tokens.kind)), np.zeros(len(mentions.term))
    text_vectors = np.zeros((texts, len(known.traits.vectors) // max(len(known.idf), 1)), np.int32)
    contexts = Contexts(
        own_signals(tokens, mentions, known, model.window, topics.score_start),
        own_signals(by_sentence(tokens), mentions, known, model.window, topics.score_start),
    )
    for text in range(texts):
        evidence, vector = evidence_of_text(every, tokens.text_sentences, text), text_vectors[text]
        around = neighbourhood(graph, evidence.term)
        for reach, rows in (
            (len(evidence.sentence_evidence) - 1, contexts.in_text),
            (1, contexts.in_sentence),
        ):
            add_fits(graph, around, evidence, reach, topics.score_start, rows)
        choose_senses(graph, around, evidence, contexts, model.senses, topics, certainty)
        move_importance(around, evidence, model.max_importance, model.min_importance, topics)
        spreading = spread(around, evidence, topics.sense)
        note_support(around, evidence, mentions, spreading, support)
        coherence = fill_text_vector(around, spreading, known.traits, vector)
        spelt = pieces_of_text(pieces, tokens.text_sentences, text)
        add_candidates(graph, known, around, evidence, spreading, spelt, vector, coherence, text, implied)
    keyphrases = find_keyphrases(tokens, known, matched, support)
    keywords = describe_keyphrases(tokens, known, keyphrases, text_vectors)
    return Observed(
        tokens, mentions, every, topics, contexts.in_text, certainty, implied, keyphrases, keywords
    )


@kernel
def by_default(
    tokens: Tokens, known: Vocabulary, graph: Graph, model: Model, top: int, room: int
) -> Findings:
    """One kernel does it all, since each return to Python has its cost."""
    seen = observe(tokens, known, graph, model, top, room)
    tokens, topics, evidence = seen.tokens, seen.topics, seen.evidence
    for mention, certainty in enumerate(seen.sense_certainty):
        if certainty < model.min_score:
            topics.sense[mention] = -1
    rank_implied(seen.implied, model.implied, model.min_score, topics)
    rank_keywords(tokens, known, seen.keyphrases, seen.keywords, model.keywords, model.overlap, topics)
    phrases = name_phrases(tokens, seen.keyphrases.occurrences, len(graph.idf), topics.keywords)
    return findings_of(tokens, seen.mentions, topics, evidence.term, evidence.sentence_evidence, phrases)
