"""Which spellings are one term, and the nouns of a text that may become terms."""

import functools
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from kanrengo.engine.kernels import Ints
from kanrengo.engine.text.characters import text_of
from kanrengo.engine.text.kinds import JOINER, LAST_NOUN, MODIFIER, PROPER, VERB
from kanrengo.engine.text.mecab import base_form
from kanrengo.engine.text.normalize import normalized
from kanrengo.engine.text.phrases import noun_phrases
from kanrengo.engine.text.tokens import Tokens

LONGEST_ACRONYM = 6
LONGEST_NOUN = 50  # characters
LONGEST_COMPOUND = 6  # tokens
FIRST_KANJI = 0x3400
_OWNED = re.compile("(?<=[ぁ-ん])[ァ-ヶ].*|(?<![ぁ-ん])の.*")

CANDIDATES = pa.schema(
    [
        ("key", pa.string()),
        ("name", pa.string()),
        ("compound", pa.bool_()),
        ("adjective", pa.string()),  # that an English compound begins with
        ("owner", pa.string()),  # the first word of a Japanese name that no noun phrase is
        ("common", pa.string()),  # the key that a capitalised English plural has in lower case
        ("uses", pa.int64()),
    ]
)

_base_form = functools.lru_cache(1 << 16)(base_form)


def normal_forms(names: Sequence[str]) -> list[str]:
    """`normalize` for many names at once."""
    lines = text_of(normalized([" ".join(name.split()) for name in names]).chars).split("\n")
    return [" ".join(line.split()) for line in lines[:-1]]


def keys_of(forms: Sequence[str], lang: str) -> list[str]:
    """Normal forms with one key are one term. English ignores number and case, but in `US` and `Wales`."""
    return list(map(_english_key, forms)) if lang == "en" else list(forms)


def _english_key(form: str) -> str:
    if len(form) <= LONGEST_ACRONYM and form[:2].isupper() and form.removesuffix("s").isupper():
        return form.removesuffix("s").replace("-", " ")
    head, space, last = form.lower().replace("-", " ").rpartition(" ")
    return head + space + _singular(last) if space or not form[:1].isupper() else last


@functools.lru_cache(1 << 17)
def _singular(word: str) -> str:
    from kanrengo.engine.text.english import singular

    return singular(word)


def plain_text(tokens: Tokens) -> str:
    """The normalised text, without the capitals that only begin an English sentence."""
    if not tokens.english:
        return text_of(tokens.chars)
    opening = tokens.sentence_tokens[:-1][np.diff(tokens.sentence_tokens) > 0]
    kind = tokens.kind[opening]
    at = tokens.begin[opening[(kind < PROPER) | (kind == MODIFIER)]]
    first, second = tokens.chars[at], tokens.chars[at + 1]
    chars = tokens.chars.copy()
    chars[at[(first >= ord("A")) & (first <= ord("Z")) & (second >= ord("a"))]] += ord("a") - ord("A")
    return text_of(chars)


def slices(text: str, begin: Ints, end: Ints) -> list[str]:
    return [text[b:e] for b, e in zip(begin.tolist(), end.tolist(), strict=True)]


def candidates(tokens: Tokens, lang: str) -> pa.Table:
    """Every single noun and every run of nouns, with how often it occurs."""
    text = plain_text(tokens)

    def counted(first: Ints, after: Ints) -> Counter[str]:
        begin, end = tokens.begin[first], tokens.end[after - 1]
        length = end - begin
        word = (length <= LONGEST_NOUN) & ((length > 1) | (tokens.chars[begin] >= FIRST_KANJI))
        return Counter(slices(text, begin[word], end[word]))

    single = np.flatnonzero(tokens.kind <= LAST_NOUN).astype(np.int32)
    nouns = counted(single, single + 1)
    first, after = noun_phrases(tokens)
    titles = counted(*_possible_titles(tokens, first, after)) + counted(*_after_verbs(tokens, first, after))
    fitting = (after - first > 1) & (after - first <= LONGEST_COMPOUND)
    first, after = first[fitting], after[fitting]
    described = tokens.english & (tokens.kind[first] == MODIFIER) & (tokens.kind[first + 1] != JOINER)
    with_adjective = counted(first[described], after[described])
    first = first + described  # `large steel plate` is also a use of `steel plate`
    compounds = counted(first[after - first > 1], after[after - first > 1])

    forms = [*nouns, *compounds, *titles, *with_adjective]
    columns = [
        keys_of(forms, lang),
        list(map(_english_name, forms)) if tokens.english else forms,
        np.arange(len(forms)) >= len(nouns),
        [None] * (len(forms) - len(with_adjective)) + [form.split()[0].lower() for form in with_adjective],
        [_OWNED.sub("", form) if form in titles else None for form in forms],
        _common_keys(forms) if tokens.english else [None] * len(forms),
        [*nouns.values(), *compounds.values(), *titles.values(), *with_adjective.values()],
    ]
    return pa.table(columns, schema=CANDIDATES)


def _possible_titles(tokens: Tokens, first: Ints, after: Ints) -> tuple[Ints, Ints]:
    """Two noun phrases joined by の, where the first is a run of kanji that MeCab does not know: 鬼滅の刃."""
    size, begin, end = after - first, tokens.begin[first], tokens.end[after - 1]
    is_unknown = (size > 1) & (end - begin == size) & (tokens.chars[begin] >= FIRST_KANJI)
    joined = (is_unknown & (tokens.chars[end] == ord("の")))[:-1] & (begin[1:] == end[:-1] + 1)
    return first[:-1][joined], after[1:][joined]


def _after_verbs(tokens: Tokens, first: Ints, after: Ints) -> tuple[Ints, Ints]:
    """What MeCab takes for a verb in hiragana, with a noun in katakana: ゆるキャラ."""
    verb, letter = first - 1, tokens.chars[tokens.begin[first]]
    is_kana = (tokens.chars[tokens.begin[verb]] <= ord("ん")) & (letter >= ord("ァ")) & (letter <= ord("ヶ"))
    joined = is_kana & (tokens.kind[verb] == VERB) & (tokens.end[verb] == tokens.begin[first]) & (verb >= 0)
    joined &= tokens.end[verb] - tokens.begin[verb] > 1
    return verb[joined], after[joined]


def predicates(tokens: Tokens) -> pa.Table:
    """Every verb and adjective, with how often it occurs. Japanese ones are in their dictionary form."""
    found = np.flatnonzero((tokens.kind == VERB) | (tokens.english & (tokens.kind == MODIFIER)))
    uses = Counter[str]()
    for form, count in Counter(slices(text_of(tokens.chars), tokens.begin[found], tokens.end[found])).items():
        name = form.lower() if tokens.english else _base_form(form)
        if name and name.isalpha() and 1 < len(name) <= LONGEST_NOUN:
            uses[name] += count
    return pa.table({"name": pa.array(uses, pa.string()), "uses": pa.array(uses.values(), pa.int64())})


def _english_name(form: str) -> str:
    """In the singular, unless it is a name such as `United States`."""
    head, space, last = form.rpartition(" ")
    return form if last.istitle() else head + space + _singular(last)


def _common_keys(forms: list[str]) -> list[str | None]:
    return [_english_key(form.lower()) if form[-1] == "s" and form.istitle() else None for form in forms]
