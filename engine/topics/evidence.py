"""What the default method spreads through the graph: each mention, and the terms inside a compound one."""

from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, inner, kernel
from kanrengo.engine.text.tokens import Tokens, part_of
from kanrengo.engine.topics.mentions import Mentions, Pieces
from kanrengo.engine.topics.neighbourhood import Neighbourhood

INNER_SHARE = 0.6


class Evidence(NamedTuple):
    term: Ints
    share: Floats
    mention: Ints  # or -1 for a term inside one
    sentence_evidence: Ints


@kernel
def gather_evidence(tokens: Tokens, mentions: Mentions, pieces: Pieces) -> Evidence:
    room = len(mentions.term) + len(pieces.term)
    term, share, source = np.empty(room, np.int32), np.empty(room), np.empty(room, np.int32)
    sentence_evidence = np.zeros(len(mentions.sentence_mentions), np.int32)
    count = piece = 0
    for sentence in range(len(sentence_evidence) - 1):
        for mention in range(mentions.sentence_mentions[sentence], mentions.sentence_mentions[sentence + 1]):
            term[count], share[count], source[count] = mentions.term[mention], 1.0, mention
            count += 1
            first, after = mentions.first[mention], mentions.after[mention]
            begin, end = tokens.begin[first], tokens.end[after - 1]
            while piece < len(pieces.term) and pieces.begin[piece] < end:
                length = pieces.end[piece] - pieces.begin[piece]
                if 1 < length < end - begin and pieces.term[piece] != mentions.term[mention]:
                    boundaries = 0
                    for token in range(first, after):
                        boundaries += int(tokens.begin[token] == pieces.begin[piece])
                        boundaries += int(tokens.end[token] == pieces.end[piece])
                    if boundaries == 2:
                        term[count], share[count], source[count] = pieces.term[piece], INNER_SHARE, -1
                        count += 1
                piece += 1
        sentence_evidence[sentence + 1] = count
    return Evidence(term[:count], share[:count], source[:count], sentence_evidence)


@kernel
def evidence_of_text(evidence: Evidence, text_sentences: Ints, text: int) -> Evidence:
    """Its pieces and sentences count from 0. Mentions keep their numbers in the batch."""
    own, bounds = part_of(evidence.sentence_evidence, text_sentences, text)
    return Evidence(evidence.term[own], evidence.share[own], evidence.mention[own], bounds)


@inner
def row_of(around: Neighbourhood, evidence: Evidence, sense: Ints, item: int) -> int:
    """The edges through which a piece of evidence spreads: those of its chosen sense, if that has any."""
    node = int(around.node[item])
    if evidence.mention[item] >= 0 and sense[evidence.mention[item]] >= 0:
        row = int(around.sense_row[node] + sense[evidence.mention[item]])
        if around.start[row] < around.start[row + 1]:
            return row
    return node
