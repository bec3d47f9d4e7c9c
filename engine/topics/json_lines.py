"""Write results as JSON straight from their arrays. Python objects would cost more than analysing."""

from collections.abc import Sequence

import numpy as np

from kanrengo.engine.kernels import Bytes, Longs, inner, kernel
from kanrengo.engine.knowledge import Names, Vocabulary
from kanrengo.engine.topics.nodes import REASONS
from kanrengo.engine.topics.ranking import UNITS
from kanrengo.engine.topics.topics import Findings

_WORDS = (
    *(
        ', "keywords": [',
        '{"term": ',
        ', "score": ',
        '], "implied": [',
        ', "because": [',
        '], "sentences": [',
    ),
    *('{"start": ', ', "start": ', ', "end": ', ', "mentions": [', ', "sense": ', '], "importance": {'),
    *("null", ", ", ": ", "}", "]}", "}}", "\\u00", ', "parts": ['),
)
KEYWORDS, TERM, SCORE, IMPLIED, BECAUSE, SENTENCES = range(6)
SENTENCE, START, END, MENTIONS, SENSE, IMPORTANCE = range(6, 12)
NULL, COMMA, COLON, CLOSE, CLOSE_LIST, CLOSE_TWO, ESCAPE, PARTS = range(12, 20)
_LETTERS = np.frombuffer("".join(_WORDS).encode(), np.uint8)
_STARTS = np.cumsum([0, *map(len, _WORDS)])
_HEX = np.frombuffer(b"0123456789abcdef", np.uint8)
QUOTE, BACKSLASH, POINT, ZERO = b'"\\.0'
ROOM_PER_ITEM = 96  # bytes, beside its name


def json_lines(heads: Sequence[bytes], findings: Findings, known: Vocabulary) -> list[bytes]:
    """A line for each text. Each of `heads` is a JSON object, whose fields come first."""
    topics, terms = findings.topics, len(known.idf)
    keywords = topics.keywords.item
    named = [findings.mentions.term, topics.importance.item, topics.implied.item, keywords[keywords < terms]]
    every = np.concatenate([*named, topics.because[topics.because >= 0]])
    senses = topics.sense[topics.sense >= 0]
    letters = _length(known.names, every) + _length(known.sense_names, senses) + len(findings.phrases.utf8)
    items = len(every) + len(keywords) + findings.sentence_spans.shape[1] + len(heads)
    out = np.empty(6 * letters + ROOM_PER_ITEM * items, np.uint8)
    ends = _write(findings, known.names, known.sense_names, out).tolist()
    written = out.data
    return [
        b"".join((head[:-1], written[begin:end], b"\n"))
        for head, begin, end in zip(heads, ends, ends[1:], strict=False)
    ]


def _length(names: Names, places: np.ndarray) -> int:
    return int(names.start[1:].take(places).sum() - names.start.take(places).sum())


@inner
def _word(out: Bytes, at: int, word: int) -> int:
    for place in range(_STARTS[word], _STARTS[word + 1]):
        out[at] = _LETTERS[place]
        at += 1
    return at


@inner
def _opening(out: Bytes, at: int, word: int, is_first: bool) -> int:
    return _word(out, at if is_first else _word(out, at, COMMA), word)


@inner
def _name(out: Bytes, at: int, names: Names, name: int) -> int:
    out[at] = QUOTE
    at += 1
    for place in range(names.start[name], names.start[name + 1]):
        byte = names.utf8[place]
        if byte < 32 or byte in (QUOTE, BACKSLASH):
            at = _word(out, at, ESCAPE)
            out[at], out[at + 1] = _HEX[byte >> 4], _HEX[byte & 15]
            at += 2
        else:
            out[at] = byte
            at += 1
    out[at] = QUOTE
    return at + 1


@inner
def _digits(out: Bytes, at: int, value: int, width: int) -> int:
    for place in range(at + width - 1, at - 1, -1):
        out[place] = ZERO + value % 10
        value //= 10
    return at + width


@inner
def _whole(out: Bytes, at: int, value: int) -> int:
    width, limit = 1, 10
    while value >= limit:
        width, limit = width + 1, limit * 10
    return _digits(out, at, value, width)


@inner
def _score(out: Bytes, at: int, score: int) -> int:
    at = _whole(out, at, score // UNITS)
    out[at] = POINT
    at = _digits(out, at + 1, score % UNITS, 6)
    while out[at - 1] == ZERO and out[at - 2] != POINT:
        at -= 1
    return at


@inner
def _sentence(
    out: Bytes, at: int, findings: Findings, names: Names, sense_names: Names, sentence: int
) -> int:
    mentions, importance, senses = findings.mentions, findings.topics.importance, findings.topics.sense
    at = _whole(out, at, int(findings.sentence_spans[0, sentence]))
    at = _whole(out, _word(out, at, END), int(findings.sentence_spans[1, sentence]))
    at = _word(out, at, MENTIONS)
    first, stop = mentions.sentence_mentions[sentence], mentions.sentence_mentions[sentence + 1]
    for mention in range(first, stop):
        is_first = mention == first or mentions.is_part[mention] > mentions.is_part[mention - 1]
        at = _name(out, _opening(out, at, TERM, bool(is_first)), names, mentions.term[mention])
        at = _whole(out, _word(out, at, START), int(findings.mention_spans[0, mention]))
        at = _whole(out, _word(out, at, END), int(findings.mention_spans[1, mention]))
        at = _word(out, at, SENSE)
        at = _word(out, at, NULL) if senses[mention] < 0 else _name(out, at, sense_names, senses[mention])
        is_part, part_follows = (
            mentions.is_part[mention],
            mention + 1 < stop and mentions.is_part[mention + 1],
        )
        at = _word(out, at, PARTS if part_follows and not is_part else CLOSE)
        if is_part and not part_follows:
            at = _word(out, at, CLOSE_LIST)
    at = _word(out, at, IMPORTANCE)
    for place in range(importance.start[sentence], importance.start[sentence + 1]):
        if place > importance.start[sentence]:
            at = _word(out, at, COMMA)
        at = _name(out, at, names, importance.item[place])
        at = _score(out, _word(out, at, COLON), int(importance.score[place]))
    return _word(out, at, CLOSE_TWO)


@kernel
def _write(findings: Findings, names: Names, sense_names: Names, out: Bytes) -> Longs:
    keywords, implied, because = findings.topics.keywords, findings.topics.implied, findings.topics.because
    text_sentences, terms = findings.mentions.text_sentences, len(names.start) - 1
    ends = np.zeros(len(text_sentences), np.int64)
    at = 0
    for text in range(len(text_sentences) - 1):
        at = _word(out, at, KEYWORDS)
        for place in range(keywords.start[text], keywords.start[text + 1]):
            at = _opening(out, at, TERM, place == keywords.start[text])
            item = keywords.item[place]
            at = (
                _name(out, at, names, item)
                if item < terms
                else _name(out, at, findings.phrases, item - terms)
            )
            at = _word(out, _score(out, _word(out, at, SCORE), int(keywords.score[place])), CLOSE)
        at = _word(out, at, IMPLIED)
        for place in range(implied.start[text], implied.start[text + 1]):
            at = _name(out, _opening(out, at, TERM, place == implied.start[text]), names, implied.item[place])
            at = _word(out, _score(out, _word(out, at, SCORE), int(implied.score[place])), BECAUSE)
            for reason in range(REASONS):
                if because[place, reason] >= 0:
                    at = _name(out, _word(out, at, COMMA) if reason else at, names, because[place, reason])
            at = _word(out, at, CLOSE_LIST)
        at = _word(out, at, SENTENCES)
        for sentence in range(text_sentences[text], text_sentences[text + 1]):
            at = _opening(out, at, SENTENCE, sentence == text_sentences[text])
            at = _sentence(out, at, findings, names, sense_names, sentence)
        at = ends[text + 1] = _word(out, at, CLOSE_LIST)
    return ends
