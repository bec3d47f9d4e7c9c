"""What the default method spreads: mentions, the terms inside them, verbs and adjectives."""

from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Ints, inner, kernel
from kanrengo.engine.knowledge import Vocabulary
from kanrengo.engine.text.kinds import TIME
from kanrengo.engine.text.predicates import predicate_at
from kanrengo.engine.text.tokens import Tokens, part_of
from kanrengo.engine.topics.mentions import Mentions, Pieces
from kanrengo.engine.topics.neighbourhood import Neighbourhood

WHOLE, INNER, PREDICATE, COUNTER = range(4)  # the roles of a piece of evidence
SHARES = (1.0, 0.6, 0.6, 0.05)  # what each counts for; chosen


class Evidence(NamedTuple):
    term: Ints
    role: Ints
    mention: Ints  # or -1
    sentence_evidence: Ints


@inner
def share_of(evidence: Evidence, item: int) -> float:
    return float(SHARES[evidence.role[item]])


@inner
def _add(found: Evidence, count: int, term: int, role: int, mention: int) -> int:
    found.term[count], found.role[count], found.mention[count] = term, role, mention
    return count + 1


@inner
def _add_predicates(
    tokens: Tokens, known: Vocabulary, first: int, stop: int, found: Evidence, count: int
) -> int:
    """Only learnt edges know what a verb says."""
    for token in range(first, stop if known.traits.is_learnt[0] else first):
        term = predicate_at(tokens, token, known.predicates, known.lexicon, known.meaning)
        if term >= 0 and known.classifiers.word_senses[term] == known.classifiers.word_senses[term + 1]:
            count = _add(found, count, term, PREDICATE, -1)
    return count


@inner
def _is_inner_word(tokens: Tokens, mentions: Mentions, mention: int, begin: int, end: int) -> bool:
    first, after = mentions.first[mention], mentions.after[mention]
    if not 1 < end - begin < tokens.end[after - 1] - tokens.begin[first]:
        return False
    boundaries = 0
    for token in range(first, after):
        boundaries += int(tokens.begin[token] == begin) + int(tokens.end[token] == end)
    return boundaries == 2


@kernel
def gather_evidence(tokens: Tokens, mentions: Mentions, pieces: Pieces, known: Vocabulary) -> Evidence:
    """An ambiguous word inside a compound counts only where `mentions` has it as a part."""
    rows = np.empty((3, len(mentions.term) + len(pieces.term) + len(tokens.kind)), np.int32)
    found = Evidence(rows[0], rows[1], rows[2], np.zeros(len(mentions.sentence_mentions), np.int32))
    senses, count, piece = known.classifiers.word_senses, 0, 0
    for sentence in range(len(tokens.sentence_begin)):
        token = int(tokens.sentence_tokens[sentence])
        for mention in range(mentions.sentence_mentions[sentence], mentions.sentence_mentions[sentence + 1]):
            term, first = mentions.term[mention], mentions.first[mention]
            if mentions.is_part[mention]:
                count = _add(found, count, term, INNER, mention)
                continue
            count = _add_predicates(tokens, known, token, first, found, count)
            token = int(mentions.after[mention])
            is_counter = tokens.kind[first] == TIME and token == first + 1
            count = _add(found, count, term, COUNTER if is_counter else WHOLE, mention)
            while piece < len(pieces.term) and pieces.begin[piece] < tokens.end[token - 1]:
                word, begin, end = pieces.term[piece], pieces.begin[piece], pieces.end[piece]
                if word != term and _is_inner_word(tokens, mentions, mention, begin, end):
                    count = _add(found, count, word, INNER, -1) - int(senses[word] < senses[word + 1])
                piece += 1
        count = _add_predicates(tokens, known, token, tokens.sentence_tokens[sentence + 1], found, count)
        found.sentence_evidence[sentence + 1] = count
    return Evidence(rows[0, :count], rows[1, :count], rows[2, :count], found.sentence_evidence)


@kernel
def evidence_of_text(evidence: Evidence, text_sentences: Ints, text: int) -> Evidence:
    """Its pieces and sentences count from 0. Mentions keep their numbers in the batch."""
    own, bounds = part_of(evidence.sentence_evidence, text_sentences, text)
    return Evidence(evidence.term[own], evidence.role[own], evidence.mention[own], bounds)


@inner
def row_of(around: Neighbourhood, evidence: Evidence, sense: Ints, item: int) -> int:
    """The edges through which a piece of evidence spreads: those of its chosen sense, if that has any."""
    node = int(around.node[item])
    if evidence.mention[item] >= 0 and sense[evidence.mention[item]] >= 0:
        row = int(around.sense_row[node] + sense[evidence.mention[item]])
        if around.start[row] < around.start[row + 1]:
            return row
    return node
