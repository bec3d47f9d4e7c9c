"""What either method makes of a batch of texts."""

from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, Longs, kernel, taken
from kanrengo.engine.knowledge import Names
from kanrengo.engine.senses.classifier import score_starts
from kanrengo.engine.text.tokens import Tokens, offsets
from kanrengo.engine.topics.mentions import Mentions
from kanrengo.engine.topics.nodes import REASONS
from kanrengo.engine.topics.ranking import Ranking, overflowed, ranking, trimmed


class Topics(NamedTuple):
    sense: Ints  # of each mention, or -1
    score_start: Longs  # where each mention's scores are: one for each sense of its term
    sense_score: Floats
    importance: Ranking  # of terms, in each sentence
    keywords: Ranking  # of each text; an item beyond the terms is a phrase, counted from there
    implied: Ranking
    because: Ints  # a row of terms for each implied one, filled up with -1


class Findings(NamedTuple):
    """Offsets count in each text as it was given."""

    mentions: Mentions
    topics: Topics
    sentence_spans: Ints  # a row of starts, and a row of ends
    mention_spans: Ints
    named: Ints  # the terms of the mentions and, by the default method, those inside them
    sentence_named: Ints
    phrases: Names  # the keywords that are no terms
    is_cut_short: bool  # for want of room


@kernel
def room_for_topics(mentions: Mentions, term_senses: Ints, top: int, room: int) -> Topics:
    score_start = score_starts(term_senses, mentions.term)
    texts = len(mentions.text_sentences) - 1
    implied = ranking(texts, top, room)
    return Topics(
        np.full(len(mentions.term), -1, np.int32),
        score_start,
        np.zeros(score_start[-1]),
        ranking(len(mentions.sentence_mentions) - 1, top, room),
        ranking(texts, top, room),
        implied,
        np.empty((len(implied.item), REASONS), np.int32),
    )


@kernel
def findings_of(
    tokens: Tokens, mentions: Mentions, topics: Topics, named: Ints, sentence_named: Ints, phrases: Names
) -> Findings:
    importance, keywords, implied = (
        trimmed(topics.importance),
        trimmed(topics.keywords),
        trimmed(topics.implied),
    )
    because = topics.because[: len(implied.item)]
    begin, end = taken(tokens.begin, mentions.first, 0), taken(tokens.end, mentions.after, -1)
    return Findings(
        mentions,
        Topics(topics.sense, topics.score_start, topics.sense_score, importance, keywords, implied, because),
        offsets(tokens, tokens.sentence_begin, tokens.sentence_end)[1:],
        offsets(tokens, begin, end)[1:],
        named,
        sentence_named,
        phrases,
        overflowed(importance) or overflowed(keywords) or overflowed(implied),
    )
