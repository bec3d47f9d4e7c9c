"""The default method: senses first, then importance, implied topics and keywords through those."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import kernel
from kanrengo.engine.knowledge import Graph, Vocabulary
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.tokens import Tokens, by_sentence
from kanrengo.engine.topics.compounds import with_compounds_mended
from kanrengo.engine.topics.evidence import evidence_of_text, gather_evidence
from kanrengo.engine.topics.implied import implied_candidates, note_support, rank_implied, spread
from kanrengo.engine.topics.importance import move_importance
from kanrengo.engine.topics.keyphrases import find_keyphrases
from kanrengo.engine.topics.keywords import LONGER_WINS, describe_keyphrases, name_phrases, rank_keywords
from kanrengo.engine.topics.mentions import Mentions, Pieces, find_mentions, find_pieces, pieces_of_text
from kanrengo.engine.topics.neighbourhood import neighbourhood
from kanrengo.engine.topics.rankers import Ranker, ranker
from kanrengo.engine.topics.senses import Signals, add_fits, choose_senses, own_signals
from kanrengo.engine.topics.topics import Findings, findings_of, room_for_topics


class Model(NamedTuple):
    senses: Ranker
    implied: Ranker
    keywords: Ranker
    longer_wins: float
    window: int
    max_importance: float
    min_importance: float


@cache
def model_of(lang: str, settings: Settings) -> Model:
    rankers = ranker("senses"), ranker(f"implied-{lang}"), ranker(f"keywords-{lang}")
    return Model(
        *rankers, LONGER_WINS[lang], settings.svm_window, settings.max_importance, settings.min_importance
    )


@kernel
def read_by_default(tokens: Tokens, known: Vocabulary, graph: Graph) -> tuple[Tokens, Mentions, Pieces]:
    pieces = find_pieces(tokens, known.lexicon, known.meaning)
    mended = tokens if tokens.english else with_compounds_mended(tokens, pieces, graph)
    return mended, find_mentions(mended, known.lexicon, known.meaning), pieces


@kernel
def by_default(
    tokens: Tokens,
    given: tuple[Mentions, Pieces] | None,
    known: Vocabulary,
    graph: Graph,
    model: Model,
    top: int,
    room: int,
) -> Findings:
    """The texts are read here too, unless their terms are `given`: each return to Python has its cost."""
    if given is None:
        tokens, mentions, pieces = read_by_default(tokens, known, graph)
    else:
        mentions, pieces = given
    topics = room_for_topics(mentions, graph.term_senses, top, room)
    every, support = gather_evidence(tokens, mentions, pieces), np.empty(len(mentions.term))
    signals = Signals(
        own_signals(tokens, mentions, known, model.window, topics.score_start),
        own_signals(by_sentence(tokens), mentions, known, model.window, topics.score_start),
    )
    for text in range(len(tokens.text_sentences) - 1):
        evidence = evidence_of_text(every, tokens.text_sentences, text)
        around = neighbourhood(graph, evidence.term)
        for reach, rows in ((len(evidence.sentence_evidence) - 1, signals.in_text), (1, signals.in_sentence)):
            add_fits(graph, around, evidence, reach, topics.score_start, rows)
        choose_senses(graph, around, evidence, signals, model.senses, topics)
        move_importance(around, evidence, model.max_importance, model.min_importance, topics)
        spreading = spread(around, evidence, topics.sense)
        note_support(around, evidence, spreading, support)
        spelt = pieces_of_text(pieces, tokens.text_sentences, text)
        candidates = implied_candidates(graph, known.names, around, spreading, spelt)
        rank_implied(candidates, model.implied, text, topics)
    found = find_keyphrases(tokens, known, mentions, support)
    rank_keywords(
        found,
        describe_keyphrases(tokens, known, found),
        len(graph.idf),
        model.keywords,
        model.longer_wins,
        topics,
    )
    phrases = name_phrases(tokens, found.occurrences, len(graph.idf), topics.keywords)
    return findings_of(tokens, mentions, topics, every.term, every.sentence_evidence, phrases)
