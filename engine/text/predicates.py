"""Verbs and adjectives, which are evidence for topics but never topics themselves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Ints, inner
from kanrengo.engine.text.characters import KANJI, script
from kanrengo.engine.text.inflections import inflections
from kanrengo.engine.text.kinds import MODIFIER, VERB
from kanrengo.engine.text.lexicon import Lexicon, fold
from kanrengo.engine.text.normalize import normalized
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.text.trie import LINE, ROOT, step, trie_of


class Predicates(NamedTuple):
    """They have a trie of their own, so that they change nothing in how nouns match."""

    trie: Ints
    term: Ints  # of each form

    def term_of(self, word: str) -> int:
        form = _line_of(self.trie, chars := normalized([word.strip()]).chars, 0, len(chars) - 1)
        return int(self.term[form]) if form >= 0 else -1


def predicates_of(names: Sequence[str], terms: Sequence[int], lang: str) -> Predicates:
    """Where two have a form in common, the earlier wins. In English each form is a word of its own."""
    forms, owners = [" ".join(name.lower().split()) for name in names], list(terms)
    for name, term in zip(names, terms, strict=True) if lang == "ja" else ():
        inflected = inflections(" ".join(name.split()))
        forms += inflected
        owners += [term] * len(inflected)
    return Predicates(trie_of(normalized(forms).chars)[0], np.array(owners, np.int32))


@inner
def _line_of(trie: Ints, chars: Ints, begin: int, end: int) -> int:
    node = ROOT
    for at in range(begin, end):
        node = step(trie, node, fold(chars[at]))
        if node < 0:
            return -1
    return int(trie[node + LINE])


@inner
def predicate_at(tokens: Tokens, token: int, predicates: Predicates, lexicon: Lexicon, meaning: Ints) -> int:
    """The term of a verb or adjective, or -1. A noun that is spelt alike, as `cough` is, is the same term."""
    if tokens.kind[token] != VERB and not (tokens.english and tokens.kind[token] == MODIFIER):
        return -1
    chars, begin, end = tokens.chars, int(tokens.begin[token]), int(tokens.end[token])
    form = _line_of(predicates.trie, chars, begin, end)
    if form >= 0:
        return int(predicates.term[form])
    is_word = end - begin > 2 or (end - begin == 2 and script(chars[begin]) == KANJI)
    spelling = _line_of(lexicon.trie, chars, begin, end) if is_word else -1
    return int(meaning[lexicon.name[spelling]]) if spelling >= 0 else -1
