"""Parts of speech and dependencies, from spaCy.

Its model was trained on news and the web, so it is shown a plain word in the place of each formula, quantity
and compound: "Fe-5Mn was hot-rolled at 900 °C" is read as "steel was rolled at 50".
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kanrengo.engine.papers.formulas import DASHES
from kanrengo.engine.papers.measures import is_duration
from kanrengo.engine.papers.words import FORMULA, IDIOM, MEASURE, NUMERAL, REFERENCE, WORD, Word, split_words
from kanrengo.engine.text.tokens import offsets, tokenize

if TYPE_CHECKING:
    from spacy.language import Language

LONGEST_SENTENCE = 200  # words; a longer one is a flattened table or list, and is cut
SENTENCES_A_BATCH = 128

_STAND_INS = {FORMULA: "steel", NUMERAL: "50", MEASURE: "50", REFERENCE: "Smith", IDIOM: "also"}
_RARE_WORDS = {
    "dropwise": "slowly",
    "portionwise": "slowly",
    "and/or": "and",
    "ca.": "about",
    "wherein": "where",
}
_PARTICIPLES = {"ground": "crushed", "reground": "crushed", "cast": "poured", "electrospun": "poured"}
_BEFORE_PARTICIPLE = frozenset(("was", "were", "is", "are", "be", "been", "and", "then", ","))
_LAST_PART = re.compile(rf"(?:[{DASHES}]|\s)([a-z]{{3,}})$")
_SYMBOLIC = re.compile(r".[A-Z\d]|^\d|[()]")


class Syntax(NamedTuple):
    """One sentence, with its offsets in the paper."""

    text: str
    start: int
    words: tuple[Word, ...]


def parse_text(nlp: Language, text: str) -> list[Syntax]:
    from spacy.tokens import Doc

    sentences = list(_sentences(text))
    docs = (
        Doc(nlp.vocab, _stand_ins(words), sent_starts=[place == 0 for place in range(len(words))])
        for _, _, words in sentences
    )
    parsed = []
    for sentence, doc in zip(sentences, nlp.pipe(docs, batch_size=SENTENCES_A_BATCH), strict=True):
        pairs = zip(sentence.words, doc, strict=True)
        words = tuple(Word(*word[:4], token.tag_, token.dep_, token.head.i) for word, token in pairs)
        parsed.append(sentence._replace(words=words))
    return parsed


def packed(words: Sequence[Word]) -> str:
    """The form in which a stored sentence keeps its parse."""
    return ";".join(f"{w.start} {w.end} {w.kind} {w.pos} {w.dep} {w.head}" for w in words)


def unpacked(text: str, start: int, syntax: str) -> Syntax:
    words = []
    for word in syntax.split(";"):
        begin, end, kind, pos, dep, head = word.split(" ")
        words.append(Word(text[int(begin) : int(end)], int(begin), int(end), kind, pos, dep, int(head)))
    return Syntax(text, start, tuple(words))


def _sentences(text: str) -> Iterator[Syntax]:
    tokens = tokenize([text], "en")
    _, starts, ends = offsets(tokens, tokens.sentence_begin, tokens.sentence_end)
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        words = split_words(text[start:end])
        if 0 < len(words) <= LONGEST_SENTENCE:
            yield Syntax(text[start:end], start, tuple(words))
            continue
        for first in range(0, len(words), LONGEST_SENTENCE):
            piece = words[first : first + LONGEST_SENTENCE]
            shift = piece[0].start
            moved = tuple(word._replace(start=word.start - shift, end=word.end - shift) for word in piece)
            yield Syntax(text[start + shift : start + piece[-1].end], start + shift, moved)


def _stand_ins(words: Sequence[Word]) -> list[str]:
    plain: list[str] = []
    for word in words:
        if word.kind == WORD:
            plain.append(_stand_in(word.text, plain[-1] if plain else ""))
        elif word.kind == MEASURE and is_duration(word.text):
            plain.append("hours" if word.text[-1] != "t" else "overnight")
        else:
            plain.append(_STAND_INS.get(word.kind, word.text))
        if plain[-2:] in (["lead", "to"], ["leads", "to"]):  # not the metal
            plain[-2] = plain[-2].replace("lead", "contribute")
    return plain


def _stand_in(text: str, before: str) -> str:
    if text.isalpha() and text.islower():
        if text in _PARTICIPLES and (before in _BEFORE_PARTICIPLE or before.endswith("ly")):
            return _PARTICIPLES[text]
        return _RARE_WORDS.get(text, text)
    if last := _LAST_PART.search(text):
        return text.replace("- ", "") if "- " in text else _stand_in(last[1], before)
    return "steel" if _SYMBOLIC.search(text) and not text.isalpha() else _RARE_WORDS.get(text, text)
