"""The default keywords: ranked by repetition, position, role and the graph, without near-duplicates."""

import math
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, inner, kernel
from kanrengo.engine.knowledge import (
    UNKNOWN_AGREEMENT,
    UNKNOWN_BREADTH,
    UNKNOWN_TOPICAL,
    USUAL_TOP_IDF,
    Names,
    Vocabulary,
)
from kanrengo.engine.text.characters import LATIN, SPACE, code_points, lower, script, write_utf8
from kanrengo.engine.text.kinds import ACTION, MODIFIER, PERSON, PLACE, PROPER, SUFFIX, VERB
from kanrengo.engine.text.lexicon import expect_matches
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.topics.keyphrases import LONGEST_ENGLISH, Keyphrases, Occurrences, term_at
from kanrengo.engine.topics.rankers import Ranker, columns, log_odds, logistic
from kanrengo.engine.topics.ranking import Ranking, close, offer, ranking
from kanrengo.engine.topics.topics import Topics
from kanrengo.engine.vectors import cosine

UNKNOWN_IDF = USUAL_TOP_IDF
RARER = math.log(6)  # a name that is so much rarer than its part always yields to it
SENTENCES_EXPECTED = 50  # what is fetched for more would leave the processor's cache before it is read
EARLY = 60  # tokens
SOURCE_REACH = 24  # characters before によると


class KeywordSignals(NamedTuple):
    uses: int
    # Averaged over a candidate's occurrences
    whole: int
    support: int  # from the text's other terms
    subject: int
    object: int
    attributed: int
    verbal: int
    quoted: int
    bracketed: int
    glossed: int
    # Of its first occurrence
    position: int
    sentence: int
    to_sentence_end: int
    in_opening: int
    closes_opening: int  # a news story's first sentence ends with its main event
    reach: int  # to its last one
    # Of the phrase
    known: int
    idf: int
    single: int
    double: int
    length: int
    capitals: int
    # Averaged over its words
    word_uses: int
    word_early_uses: int  # each counts for less the later it is
    word_position: int
    word_idf: int
    word_topical: int
    word_breadth: int
    word_agreement: int  # of its vector with the text's
    names: int
    people: int
    places: int
    actions: int
    affixes: int
    # Of its commonest and its rarest word in the text
    top_word_uses: int
    least_word_uses: int
    text_size: int


S = columns(KeywordSignals)
# The columns of what is noted of each word of a text
USES, EARLY_USES, POSITION, IDF, TOPICAL, BREADTH, AGREEMENT, WORD_FACTS = range(8)

_WA, _GA, _WO, _NI, _YO, _RU, _RE, _TO, _OPEN_QUOTE, _OPEN, _CLOSE = code_points(
    "はがをによるれと「()"
).tolist()


class Overlap(NamedTuple):
    """What becomes of two candidates of which one holds the other."""

    longer_wins: float  # a whole name takes the place of its part, given this share of the part's score
    holding: float  # what is left of the score of one that holds a better one
    held: float  # and of one that a better one holds


# Chosen. English authors list a word beside a phrase that has it.
OVERLAP = {"ja": Overlap(0.7, 0.05, 0.05), "en": Overlap(math.inf, 0.8, 0.7)}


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
    signals[row, S.subject] += following in (_WA, _GA)
    signals[row, S.object] += following == _WO
    signals[row, S.attributed] += not tokens.english and _is_source(chars, end, tokens.sentence_end[sentence])
    signals[row, S.verbal] += (
        after < len(tokens.kind)
        and tokens.kind[after] == VERB
        and tokens.begin[after] <= end + (chars[end] == SPACE)
    )
    signals[row, S.quoted] += chars[begin - 1] == _OPEN_QUOTE
    signals[row, S.bracketed] += _is_aside(chars, begin, tokens.sentence_begin[sentence])
    signals[row, S.glossed] += following == _OPEN


@inner
def _add_words(
    tokens: Tokens, words: Ints, about: Floats, first: int, after: int, signals: Floats, row: int
) -> None:
    count, signals[row, S.least_word_uses] = 0, math.inf
    for token in range(first, after):
        word, kind = words[token], tokens.kind[token]
        if word >= 0:
            count += 1
            uses = math.log(about[word, USES])
            signals[row, S.word_uses] += uses
            signals[row, S.top_word_uses] = max(signals[row, S.top_word_uses], uses)
            signals[row, S.least_word_uses] = min(signals[row, S.least_word_uses], uses)
            signals[row, S.word_early_uses] += math.log(about[word, EARLY_USES])
            signals[row, S.word_position] += about[word, POSITION]
            signals[row, S.word_idf] += about[word, IDF]
            signals[row, S.word_topical] += about[word, TOPICAL]
            signals[row, S.word_breadth] += about[word, BREADTH]
            signals[row, S.word_agreement] += about[word, AGREEMENT]
            signals[row, S.names] += kind == PROPER
            signals[row, S.people] += kind == PERSON
            signals[row, S.places] += kind == PLACE
            signals[row, S.actions] += kind == ACTION
            signals[row, S.affixes] += kind in (SUFFIX, MODIFIER)
    for column in range(S.word_uses, S.top_word_uses):
        signals[row, column] /= max(count, 1)
    signals[row, S.least_word_uses] = min(signals[row, S.least_word_uses], signals[row, S.top_word_uses])
    signals[row, S.single], signals[row, S.double] = count == 1, count == 2
    begin, end = tokens.begin[first], tokens.end[after - 1]
    signals[row, S.length] = math.log(end - begin)
    if script(tokens.chars[begin]) == LATIN:
        for at in range(begin, end):
            signals[row, S.capitals] += (lower(tokens.chars[at]) != tokens.chars[at]) / (end - begin)


@inner
def _position(distance: int) -> float:
    return math.log1p(min(distance, 1000) / 10)


@inner
def _note_word(tokens: Tokens, known: Vocabulary, token: int, text_vector: Ints, about: Floats) -> None:
    term, traits = term_at(tokens, known.lexicon, known.meaning, token, token + 1), known.traits
    if term >= 0:
        about[IDF] = min(known.idf[term] * known.idf_scale[0], UNKNOWN_IDF) / 3
        about[TOPICAL], about[BREADTH] = traits.topical[term], traits.breadth[term]
        about[AGREEMENT] = cosine(text_vector, traits.vectors, term)
    else:
        about[IDF] = (UNKNOWN_IDF if tokens.kind[token] < SUFFIX else UNKNOWN_IDF / 2) / 3
        about[TOPICAL] = about[BREADTH] = about[AGREEMENT] = math.nan
    for fact, usual in (
        (TOPICAL, UNKNOWN_TOPICAL),
        (BREADTH, UNKNOWN_BREADTH),
        (AGREEMENT, UNKNOWN_AGREEMENT),
    ):
        if math.isnan(about[fact]):
            about[fact] = usual


@kernel
def describe_keyphrases(
    tokens: Tokens, known: Vocabulary, found: Keyphrases, text_vectors: Ints
) -> Described:
    lexicon, idf, scale = known.lexicon, known.idf, known.idf_scale[0]
    occurrences, words = found.occurrences, found.words.number
    signals = np.zeros((found.candidates.text_numbers[-1], len(S)))
    shown = np.empty(len(signals), np.int32)
    about = np.zeros((found.words.text_numbers[-1], WORD_FACTS))
    for text in range(len(tokens.text_sentences) - 1):
        opening, closing = tokens.text_sentences[text], tokens.text_sentences[text + 1]
        origin, stop = tokens.sentence_tokens[opening], tokens.sentence_tokens[closing]
        for sentence in range(opening, min(closing, opening + SENTENCES_EXPECTED)):
            expect_matches(tokens, lexicon, sentence)
        for token in range(origin, stop):
            word = words[token]
            if word >= 0:
                if not about[word, USES]:
                    _note_word(tokens, known, token, text_vectors[text], about[word])
                    about[word, POSITION] = _position(token - origin)
                about[word, USES] += 1
                about[word, EARLY_USES] += 1 / math.sqrt(1 + (token - origin) / EARLY)
        for sentence in range(opening, closing):
            sentence_occurrences = occurrences.sentence_occurrences
            for place in range(sentence_occurrences[sentence], sentence_occurrences[sentence + 1]):
                row, term = found.candidates.number[place], occurrences.term[place]
                first, after = occurrences.first[place], occurrences.after[place]
                if not signals[row, S.uses]:
                    shown[row], signals[row, S.text_size] = place, _position(stop - origin)
                    signals[row, S.position] = _position(first - origin)
                    signals[row, S.sentence] = math.log1p(min(sentence - opening, 30))
                    signals[row, S.in_opening] = sentence == opening
                    signals[row, S.to_sentence_end] = _position(tokens.sentence_tokens[sentence + 1] - after)
                    signals[row, S.known] = term >= 0
                    signals[row, S.idf] = (
                        min(idf[term] * scale, UNKNOWN_IDF) if term >= 0 else UNKNOWN_IDF
                    ) / 3
                    _add_words(tokens, words, about, first, after, signals, row)
                signals[row, S.uses] += 1
                signals[row, S.whole] += occurrences.whole[place]
                signals[row, S.support] += occurrences.support[place]
                signals[row, S.reach] = (first - occurrences.first[shown[row]]) / (stop - origin)
                if sentence == opening:
                    signals[row, S.closes_opening] = 1 / (
                        1 + (tokens.sentence_tokens[sentence + 1] - after) / 8
                    )
                _add_role(tokens, sentence, first, after, signals, row)
    for row in range(len(signals)):
        for column in range(S.whole, S.position):
            signals[row, column] /= signals[row, S.uses]
        signals[row, S.support] = math.log(signals[row, S.support] + 0.2)
        signals[row, S.uses] = math.log(signals[row, S.uses])
    return Described(signals, shown)


@inner
def is_eligible(signals: Floats, row: int) -> bool:
    """A part that turns up only once is a fragment."""
    return bool(signals[row, S.whole] > 0 or signals[row, S.uses] > 0)


@kernel
def rank_keywords(
    tokens: Tokens,
    known: Vocabulary,
    found: Keyphrases,
    described: Described,
    ranker: Ranker,
    overlap: Overlap,
    topics: Topics,
) -> None:
    """A phrase that is no term is ranked as the number of terms plus that of its occurrence."""
    terms, odds = len(known.idf), log_odds(ranker, described.signals)
    by_score = ranking(len(found.candidates.text_numbers) - 1, 0, len(described.signals))
    occurrences, words, signals = found.occurrences, found.words.number, described.signals
    owner = np.full(found.words.text_numbers[-1], -1, np.int32)  # the best keyword that holds each word
    size, own, final = np.zeros(len(signals), np.int32), np.empty(len(signals)), np.empty(len(signals))
    for text in range(len(found.candidates.text_numbers) - 1):
        for row in range(found.candidates.text_numbers[text], found.candidates.text_numbers[text + 1]):
            if is_eligible(signals, row):
                own[row] = final[row] = logistic(odds[row])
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
            is_name = (
                held >= 0 and signals[row, S.whole] and signals[held, S.uses] - signals[row, S.uses] < RARER
            )
            if is_new and is_name and own[row] >= overlap.longer_wins * final[held]:
                final[row], final[held] = final[held], _repeated(signals, held, overlap.held * own[held])
            elif (
                not is_new
                and signals[row, S.uses] - signals[previous, S.uses] >= RARER
                and signals[row, S.whole]
            ):
                final[row], final[previous] = (
                    final[previous],
                    _repeated(signals, previous, overlap.holding * own[row]),
                )
                held = previous
            elif held >= 0 or not is_new:
                final[row] = _repeated(signals, row, (overlap.holding if is_new else overlap.held) * own[row])
                continue
            for word in words[first:after]:
                if word >= 0 and (owner[word] < 0 or owner[word] == held):
                    owner[word] = row
        for row in ranked:
            place = described.occurrence[row]
            if final[row] >= 0:
                term = occurrences.term[place]
                is_term = term >= 0 and not _is_name_of_a_thing(
                    tokens, occurrences.first[place], known.names, term
                )
                offer(topics.keywords, term if is_term else terms + place, final[row])
        close(topics.keywords)


@inner
def _is_name_of_a_thing(tokens: Tokens, token: int, names: Names, term: int) -> bool:
    """Apple is shown with its capital, although the term is `apple`."""
    capital = tokens.chars[tokens.begin[token]]
    is_name = tokens.english and tokens.kind[token] == PROPER and lower(capital) != capital
    return bool(is_name and names.utf8[names.start[term]] == lower(capital))


@inner
def _repeated(signals: Floats, row: int, score: float) -> float:
    """It stays if it stands alone somewhere, and otherwise is a fragment."""
    return score if signals[row, S.whole] else -1.0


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
