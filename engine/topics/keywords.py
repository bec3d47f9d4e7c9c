"""The default keywords: ranked by repetition, position, role and the graph, without near-duplicates."""

import math
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, inner, kernel
from kanrengo.engine.knowledge import USUAL_TOP_IDF, Names, Vocabulary
from kanrengo.engine.text.characters import LATIN, SPACE, code_points, lower, script, write_utf8
from kanrengo.engine.text.kinds import ACTION, MODIFIER, PERSON, PLACE, PROPER, SUFFIX, VERB
from kanrengo.engine.text.lexicon import expect_matches
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.topics.keyphrases import LONGEST_ENGLISH, Keyphrases, Occurrences, term_at
from kanrengo.engine.topics.rankers import Ranker, logistic, logit
from kanrengo.engine.topics.ranking import Ranking, close, offer, ranking
from kanrengo.engine.topics.topics import Topics

UNKNOWN_IDF = USUAL_TOP_IDF
REPEATED = 0.05  # what is left of the score of a candidate that says again what a better one says
# A whole name takes the place of a part of it, given this share of the part's score.
# English authors choose the part.
LONGER_WINS = {"ja": 0.7, "en": math.inf}
SENTENCES_EXPECTED = 50  # what is fetched for more would leave the processor's cache before it is read
SOURCE_REACH = 24  # characters before によると

# Summed over a candidate's occurrences
COUNT, WHOLE, SUPPORT, SUBJECT, OBJECT, ATTRIBUTED, VERBAL, QUOTED, BRACKETED, GLOSSED = range(10)
# Of its first occurrence
POSITION, SENTENCE, TO_SENTENCE_END, OPENING, REACH, KNOWN = range(10, 16)
IDF, SINGLE, DOUBLE, LENGTH, CAPITALS = range(16, 21)
# Averaged over its words, and the most frequent of them
WORD_COUNT, WORD_POSITION, WORD_IDF, NAMES, PEOPLE, PLACES, ACTIONS, AFFIXES, TOP_WORD = range(21, 30)
CLOSES_OPENING, SIGNALS = range(30, 32)  # a news story's first sentence ends with its main event

_WA, _GA, _WO, _NI, _YO, _RU, _RE, _TO, _OPEN_QUOTE, _OPEN, _CLOSE = code_points(
    "はがをによるれと「()"
).tolist()


class Described(NamedTuple):
    signals: Floats  # a row for each candidate
    occurrence: Ints  # that shows it: its first


@inner
def _is_source(chars: Ints, end: int, sentence_end: int) -> bool:
    """Whether によると or によれば follows soon. The source of a story is seldom its topic."""
    for at in range(end, min(end + SOURCE_REACH, sentence_end - 3)):
        if chars[at] == _NI and chars[at + 1] == _YO:
            return bool(chars[at + 2] == _RE or (chars[at + 2] == _RU and chars[at + 3] == _TO))
    return False


@inner
def _is_aside(chars: Ints, begin: int, sentence_begin: int) -> bool:
    for at in range(begin - 1, max(begin - SOURCE_REACH, sentence_begin) - 1, -1):
        if chars[at] in (_OPEN, _CLOSE):
            return bool(chars[at] == _OPEN)
    return False


@inner
def _add_role(tokens: Tokens, sentence: int, first: int, after: int, signals: Floats, row: int) -> None:
    """What stands around an occurrence."""
    chars, begin, end = tokens.chars, tokens.begin[first], tokens.end[after - 1]
    following = chars[end + 1] if chars[end] == SPACE else chars[end]
    signals[row, SUBJECT] += following in (_WA, _GA)
    signals[row, OBJECT] += following == _WO
    signals[row, ATTRIBUTED] += not tokens.english and _is_source(chars, end, tokens.sentence_end[sentence])
    signals[row, VERBAL] += (
        after < len(tokens.kind)
        and tokens.kind[after] == VERB
        and tokens.begin[after] <= end + (chars[end] == SPACE)
    )
    signals[row, QUOTED] += chars[begin - 1] == _OPEN_QUOTE
    signals[row, BRACKETED] += _is_aside(chars, begin, tokens.sentence_begin[sentence])
    signals[row, GLOSSED] += following == _OPEN


@inner
def _add_words(
    tokens: Tokens, words: Ints, about: Floats, first: int, after: int, signals: Floats, row: int
) -> None:
    count = 0
    for token in range(first, after):
        word, kind = words[token], tokens.kind[token]
        if word >= 0:
            count += 1
            signals[row, WORD_COUNT] += math.log(about[word, 0])
            signals[row, TOP_WORD] = max(signals[row, TOP_WORD], math.log(about[word, 0]))
            signals[row, WORD_POSITION] += about[word, 1]
            signals[row, WORD_IDF] += about[word, 2]
            signals[row, NAMES] += kind == PROPER
            signals[row, PEOPLE] += kind == PERSON
            signals[row, PLACES] += kind == PLACE
            signals[row, ACTIONS] += kind == ACTION
            signals[row, AFFIXES] += kind in (SUFFIX, MODIFIER)
    for column in range(WORD_COUNT, TOP_WORD):
        signals[row, column] /= max(count, 1)
    signals[row, SINGLE], signals[row, DOUBLE] = count == 1, count == 2
    begin, end = tokens.begin[first], tokens.end[after - 1]
    signals[row, LENGTH] = math.log(end - begin)
    if script(tokens.chars[begin]) == LATIN:
        for at in range(begin, end):
            signals[row, CAPITALS] += (lower(tokens.chars[at]) != tokens.chars[at]) / (end - begin)


@inner
def _position(distance: int) -> float:
    return math.log1p(min(distance, 1000) / 10)


@kernel
def describe_keyphrases(tokens: Tokens, known: Vocabulary, found: Keyphrases) -> Described:
    lexicon, meaning, idf, scale = known.lexicon, known.meaning, known.idf, known.idf_scale[0]
    occurrences, words = found.occurrences, found.words.number
    signals = np.zeros((found.candidates.text_numbers[-1], SIGNALS))
    shown = np.empty(len(signals), np.int32)
    about = np.zeros((found.words.text_numbers[-1], 3))  # a word's count, position and idf
    for text in range(len(tokens.text_sentences) - 1):
        opening, closing = tokens.text_sentences[text], tokens.text_sentences[text + 1]
        origin, stop = tokens.sentence_tokens[opening], tokens.sentence_tokens[closing]
        for sentence in range(opening, min(closing, opening + SENTENCES_EXPECTED)):
            expect_matches(tokens, lexicon, sentence)
        for token in range(origin, stop):
            word = words[token]
            if word >= 0:
                if not about[word, 0]:
                    term = term_at(tokens, lexicon, meaning, token, token + 1)
                    unknown = UNKNOWN_IDF if tokens.kind[token] < SUFFIX else UNKNOWN_IDF / 2
                    about[word, 1] = _position(token - origin)
                    about[word, 2] = (min(idf[term] * scale, UNKNOWN_IDF) if term >= 0 else unknown) / 3
                about[word, 0] += 1
        for sentence in range(opening, closing):
            sentence_occurrences = occurrences.sentence_occurrences
            for place in range(sentence_occurrences[sentence], sentence_occurrences[sentence + 1]):
                row, term = found.candidates.number[place], occurrences.term[place]
                first, after = occurrences.first[place], occurrences.after[place]
                if not signals[row, COUNT]:
                    shown[row] = place
                    signals[row, POSITION] = _position(first - origin)
                    signals[row, SENTENCE] = math.log1p(min(sentence - opening, 30))
                    signals[row, OPENING] = sentence == opening
                    signals[row, TO_SENTENCE_END] = _position(tokens.sentence_tokens[sentence + 1] - after)
                    signals[row, KNOWN] = term >= 0
                    signals[row, IDF] = (
                        min(idf[term] * scale, UNKNOWN_IDF) if term >= 0 else UNKNOWN_IDF
                    ) / 3
                    _add_words(tokens, words, about, first, after, signals, row)
                signals[row, COUNT] += 1
                signals[row, WHOLE] += occurrences.whole[place]
                signals[row, SUPPORT] += occurrences.support[place]
                signals[row, REACH] = (first - occurrences.first[shown[row]]) / (stop - origin)
                if sentence == opening:
                    signals[row, CLOSES_OPENING] = 1 / (
                        1 + (tokens.sentence_tokens[sentence + 1] - after) / 8
                    )
                _add_role(tokens, sentence, first, after, signals, row)
    for row in range(len(signals)):
        for column in range(WHOLE, POSITION):
            signals[row, column] /= signals[row, COUNT]
        signals[row, SUPPORT] = math.log(signals[row, SUPPORT] + 0.2)
        signals[row, COUNT] = math.log(signals[row, COUNT])
    return Described(signals, shown)


@inner
def is_eligible(signals: Floats, row: int) -> bool:
    """A part that turns up only once is a fragment."""
    return bool(signals[row, WHOLE] > 0 or signals[row, COUNT] > 0)


@kernel
def rank_keywords(
    found: Keyphrases, described: Described, terms: int, weights: Ranker, longer_wins: float, topics: Topics
) -> None:
    """A phrase that is no term is ranked as `terms` plus the number of its occurrence."""
    by_score = ranking(len(found.candidates.text_numbers) - 1, 0, len(described.signals))
    occurrences, words, signals = found.occurrences, found.words.number, described.signals
    owner = np.full(found.words.text_numbers[-1], -1, np.int32)  # the best keyword that holds each word
    size, own, final = np.zeros(len(signals), np.int32), np.empty(len(signals)), np.empty(len(signals))
    for text in range(len(found.candidates.text_numbers) - 1):
        for row in range(found.candidates.text_numbers[text], found.candidates.text_numbers[text + 1]):
            if is_eligible(signals, row):
                own[row] = final[row] = logistic(logit(weights, signals, row))
                offer(by_score, row, own[row])
        close(by_score)
        ranked = by_score.item[by_score.start[text] : by_score.start[text + 1]]
        for row in ranked:
            first, after = (
                occurrences.first[described.occurrence[row]],
                occurrences.after[described.occurrence[row]],
            )
            run = 0
            held = previous = -1  # a better keyword that this one holds whole
            for word in words[first:after]:
                if word >= 0:
                    size[row] += 1
                    run, previous = run + 1 if owner[word] == previous else 1, owner[word]
                    held = previous if previous >= 0 and run == size[previous] else held
            is_new = previous < 0 or run < size[row]  # or else a better keyword holds all of it
            if is_new and held >= 0 and signals[row, WHOLE] and own[row] >= longer_wins * final[held]:
                final[row], final[held] = final[held], _repeated(signals, held, own[held])
            elif held >= 0 or not is_new:
                final[row] = _repeated(signals, row, own[row])
                continue
            for word in words[first:after]:
                if word >= 0 and (owner[word] < 0 or owner[word] == held):
                    owner[word] = row
        for row in ranked:
            place = described.occurrence[row]
            if final[row] >= 0:
                offer(
                    topics.keywords,
                    occurrences.term[place] if occurrences.term[place] >= 0 else terms + place,
                    final[row],
                )
        close(topics.keywords)


@inner
def _repeated(signals: Floats, row: int, score: float) -> float:
    """It goes to the end if it stands alone somewhere, and otherwise is a fragment."""
    return REPEATED * score if signals[row, WHOLE] else -1.0


@kernel
def name_phrases(tokens: Tokens, found: Occurrences, terms: int, keywords: Ranking) -> Names:
    """Number the phrases among the keywords on from `terms`, and give their text."""
    start, count, letters = np.zeros(keywords.start[-1] + 1, np.int64), 0, 0
    utf8 = np.empty(4 * LONGEST_ENGLISH * keywords.start[-1], np.uint8)
    for rank in range(keywords.start[-1]):
        place = keywords.item[rank] - terms
        if place >= 0:
            for at in range(tokens.begin[found.first[place]], tokens.end[found.after[place] - 1]):
                if tokens.chars[at] != SPACE or tokens.chars[at - 1] != SPACE:
                    letters = write_utf8(utf8, letters, int(tokens.chars[at]))
            keywords.item[rank], start[count + 1] = terms + count, letters
            count += 1
    return Names(utf8[:letters], start[: count + 1])
