"""Japanese tokens, by MeCab with IPADIC, and sentences."""

import re
from collections.abc import Iterator

import numpy as np

from kanrengo.engine.kernels import Bytes, Ints, inner, kernel
from kanrengo.engine.text.characters import (
    FULL_STOP,
    HIRAGANA,
    KANJI,
    KATAKANA,
    LATIN,
    LINE_FEED,
    OTHER,
    SPACE,
    code_points,
    is_dotted_name,
    script,
    text_of,
)
from kanrengo.engine.text.kinds import (
    ACTION,
    FUNCTION,
    JOINER,
    LAST_NOUN,
    MODIFIER,
    NOUN,
    NUMBER,
    PERSON,
    PLACE,
    PROPER,
    SUFFIX,
    SYMBOL,
    TIME,
    VERB,
    Reading,
)
from kanrengo.engine.text.mecab import parser

MAX_PIECE = 2000  # characters; MeCab's time is quadratic in a run of one script
MAX_QUOTE = 300  # a bracket left open for longer is taken to be unclosed

_PIECE = re.compile(
    rf"(?s).{{1,{MAX_PIECE}}}(?:\Z|(?<=。))|"
    rf".{{1,{MAX_PIECE}}}(?:(?<= )|(?<=[ぁ-ん])(?![ぁ-ん]))|.{{1,{MAX_PIECE}}}"
)
_ADJECTIVAL, _ADVERBIAL_NI, _AUXILIARY, _COUNTER, _FREE_VERB = 40, 20, 25, 53, 31
_KIND_OF_POS = np.full(100, FUNCTION, np.uint8)
for _kind, _pos_ids in {
    NOUN: [37, 38, _ADJECTIVAL],
    ACTION: [36],
    PROPER: [41, 45],
    PERSON: [42, 43, 44],
    PLACE: [46, 47],
    SUFFIX: [50, 51, 56],
    MODIFIER: [30, 52],
    NUMBER: [28, 48],
    TIME: [_COUNTER, 58, 67],
    VERB: [10, 11, 12, 31, 32, 33, 34, 35],
    SYMBOL: [3, 4, 5, 6, 7, 8, 9],
}.items():
    _KIND_OF_POS[_pos_ids] = _kind

# Affixes that point or count, and so are no part of a name. Model-written.
_POINTING_PREFIXES = code_points("同各両本現元前当今他故約おご御計該翌")
_POINTING_SUFFIXES = code_points("ら等側目内間付毎宛ぶたごとどず程向頃辺以同さくち")
_JOINERS = code_points("・-=&")
_OPENERS, _CLOSERS = code_points("「『(【〈《“["), code_points("」』)】〉》”]")
_PARTICLES = code_points("とをのがはでっにもやな、")
_STEM_ENDINGS = code_points("いきぎしちにびみりえけげせてねべめれ")  # of a verb's form that makes nouns
_BEFORE_VERBS, _AFTER_NOUNS = code_points("をにへがでて"), code_points("をがのは")
_STOP, _BANG, _QUESTION, _REPEAT, _GA = map(ord, "。!?々が")


def read(chars: Ints) -> Reading:
    parse = parser()
    parsed = "".join([parse(piece) for piece in _pieces(text_of(chars))])
    return _read(chars, code_points(parsed))


@kernel
def _read(chars: Ints, parsed: Ints) -> Reading:
    begin, end, kind = _align(chars, parsed)
    sentence_begin, sentence_end = _sentences(chars, _quote_ends(chars))
    return Reading(begin, end, kind, sentence_begin, sentence_end)


def _pieces(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        if len(line) > MAX_PIECE:
            yield from _PIECE.findall(line)
        elif line:
            yield line


@inner
def _place_in(among: Ints, char: int) -> int:
    for place in range(len(among)):
        if among[place] == char:
            return place
    return -1


@kernel
def _align(chars: Ints, parsed: Ints) -> tuple[Ints, Ints, Bytes]:
    """Find each `surface pos-id ` of MeCab's output in the text."""
    begin = np.empty(len(chars), np.int32)
    end = np.empty(len(chars), np.int32)
    kind = np.empty(len(chars), np.uint8)
    count = at = place = previous_pos = 0
    while at < len(parsed):
        if parsed[at] == LINE_FEED:
            at += 1
            previous_pos = 0
            continue
        while chars[place] != parsed[at]:
            place += 1
        first = place
        while parsed[at] != SPACE:
            at += 1
            place += 1
        at += 1
        pos = 0
        while parsed[at] != SPACE:
            pos = pos * 10 + int(parsed[at]) - 48
            at += 1
        at += 1
        touching = count > 0 and end[count - 1] == first
        if touching and chars[first] == _REPEAT:  # it repeats a kanji, so no word begins with it
            end[count - 1] = place
            continue
        if previous_pos == _ADJECTIVAL and pos in (_AUXILIARY, _ADVERBIAL_NI):
            kind[count - 1] = VERB
        begin[count], end[count] = first, place
        kind[count] = _kind_of(chars, first, place, pos, int(kind[count - 1]) if touching else SYMBOL)
        if touching and previous_pos == _FREE_VERB:
            kind[count - 1] = _kind_of_verb(chars, begin, end, kind, count - 1)
        if kind[count] <= LAST_NOUN and place - first == 2 and _is_kanji_and_ga(chars, first):
            end[count], kind[count] = first + 1, PERSON if touching and kind[count - 1] == PERSON else NOUN
            count += 1
            begin[count], end[count], kind[count] = first + 1, place, FUNCTION
        previous_pos = pos
        count += 1
    return begin[:count], end[:count], kind[:count]


@inner
def _is_kanji_and_ga(chars: Ints, at: int) -> bool:
    """IPADIC has a few nouns such as 平が, which swallow the particle after a name."""
    return bool(chars[at + 1] == _GA) and script(chars[at]) == KANJI


@inner
def _is_lone_kanji(chars: Ints, begin: Ints, end: Ints, kind: Bytes, token: int) -> bool:
    return (
        bool(kind[token] == NOUN and end[token] - begin[token] == 1) and script(chars[begin[token]]) == KANJI
    )


@inner
def _kind_of_verb(chars: Ints, begin: Ints, end: Ints, kind: Bytes, verb: int) -> int:
    """A verb's stem beside a lone kanji is part of a noun: 問合わせ, 推し活."""
    first, after = begin[verb], end[verb]
    if script(chars[first]) != KANJI or _place_in(_STEM_ENDINGS, chars[after - 1]) < 0:
        return VERB
    if verb and end[verb - 1] == first and _is_lone_kanji(chars, begin, end, kind, verb - 1):
        is_noun = kind[verb + 1] <= LAST_NOUN or _place_in(_AFTER_NOUNS, chars[after]) >= 0
        return SUFFIX if is_noun else VERB
    ends_a_clause = _place_in(_BEFORE_VERBS, chars[first - 1]) >= 0
    return MODIFIER if _is_lone_kanji(chars, begin, end, kind, verb + 1) and not ends_a_clause else VERB


@inner
def _kind_of(chars: Ints, begin: int, end: int, pos: int, previous: int) -> int:
    kind, char, single = int(_KIND_OF_POS[pos]), chars[begin], end - begin == 1
    if kind in (FUNCTION, VERB):
        return kind
    if single and script(char) == OTHER and _place_in(_JOINERS, char) >= 0:
        return JOINER
    if single and char == FULL_STOP and is_dotted_name(chars, begin):
        return MODIFIER
    if kind == SYMBOL:
        return NOUN if script(char) == KANJI else kind  # a kanji that IPADIC lacks
    if kind <= LAST_NOUN and script(char) == OTHER:
        return SYMBOL
    if previous == NUMBER and kind <= SUFFIX:
        unit = single or kind == SUFFIX or (script(char) == LATIN and end - begin <= 3)
        return TIME if unit else kind
    if pos == _COUNTER and previous <= SUFFIX:
        return SUFFIX
    if kind == MODIFIER and single and _place_in(_POINTING_PREFIXES, char) >= 0:
        return FUNCTION
    if kind == SUFFIX and _place_in(_POINTING_SUFFIXES, char) >= 0:
        return FUNCTION
    if kind == SUFFIX and previous == SYMBOL and _place_in(_CLOSERS, chars[begin - 1]) < 0:
        return NOUN  # IPADIC takes an unknown symbol for a noun, and what follows for its suffix
    return kind


@kernel
def _quote_ends(chars: Ints) -> Ints:
    """For each opening bracket that is closed soon and on its line, where that is."""
    closed_at = np.zeros(len(chars), np.int32)
    opened = np.full(len(_OPENERS), -1, np.int32)
    outer = np.empty(len(chars), np.int32)
    for at in range(len(chars)):
        if chars[at] == LINE_FEED:
            opened[:] = -1
        elif script(chars[at]) == OTHER:
            pair = _place_in(_OPENERS, chars[at])
            if pair >= 0:
                outer[at], opened[pair] = opened[pair], at
            pair = _place_in(_CLOSERS, chars[at])
            if pair >= 0 and opened[pair] >= 0:
                if at - opened[pair] <= MAX_QUOTE:
                    closed_at[opened[pair]] = at
                opened[pair] = outer[opened[pair]]
    return closed_at


@inner
def _is_stop(char: int) -> bool:
    return char in (_STOP, _BANG, _QUESTION, FULL_STOP)


@inner
def _ends_sentence(chars: Ints, at: int) -> bool:
    char, before, after = chars[at], chars[at - 1], chars[at + 1]
    if char == _STOP:
        return True
    if char == FULL_STOP:
        after_word = script(before) in (HIRAGANA, KATAKANA, KANJI) or _place_in(_CLOSERS, before) >= 0
        return after_word and after != FULL_STOP and not is_dotted_name(chars, at)
    return _is_stop(char) and script(before) != LATIN and _place_in(_PARTICLES, after) < 0


@kernel
def _sentences(chars: Ints, closed_at: Ints) -> tuple[Ints, Ints]:
    begin = np.empty(len(chars), np.int32)
    end = np.empty(len(chars), np.int32)
    count = at = 0
    while at < len(chars):
        if chars[at] <= SPACE:
            at += 1
            continue
        begin[count] = at
        while chars[at] != LINE_FEED:
            if closed_at[at]:
                spoken = at == begin[count] and chars[at] == _OPENERS[0]
                at = int(closed_at[at])
                ends = spoken and _is_stop(chars[at - 1]) and _place_in(_PARTICLES, chars[at + 1]) < 0
            else:
                ends = _ends_sentence(chars, at)
            at += 1
            if ends:
                while _is_stop(chars[at]) or _place_in(_CLOSERS, chars[at]) >= 0:
                    at += 1
                break
        last = at
        while chars[last - 1] == SPACE:
            last -= 1
        end[count] = last
        count += 1
    return begin[:count], end[:count]
