"""What Sudachi's normalised forms say of the Japanese words: which are one word, and its vector."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from kanrengo.engine.text.kinds import PROPER
from kanrengo.engine.text.phrases import noun_phrases
from kanrengo.engine.text.tokens import surfaces, tokenize
from kanrengo.loaders.build.names import predicates
from kanrengo.loaders.dictionaries.vectors import read_vectors, vectors_location

LONGEST = 12  # characters
TEXTS_AT_ONCE = 2000
_SOUNDS_ALIKE = re.compile(r"[ァ-ヺー]{2}|[ -~]{3}")  # too short to be sure of: コウ, pan


def words_of(texts: list[str]) -> tuple[set[str], set[str]]:
    """The nouns of one or two tokens, and the verbs and adjectives."""
    nouns, verbs = set[str](), set[str]()
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        tokens = tokenize(texts[start : start + TEXTS_AT_ONCE], "ja")
        first, after = noun_phrases(tokens)
        single, short = np.flatnonzero(tokens.kind <= PROPER).astype(np.int32), after - first == 2
        nouns.update(surfaces(tokens, np.append(single, first[short]), np.append(single + 1, after[short])))
        verbs.update(predicates(tokens)["name"].to_pylist())
    return nouns, verbs


def _normalised(words: set[str], *parts_of_speech: str) -> dict[str, list[str]]:
    """The words that have each normalised form."""
    import sudachipy

    sudachi, spellings = sudachipy.Dictionary().tokenizer(), defaultdict(list)
    for word in sorted(words):
        morphemes = sudachi.tokenize(word)
        if len(morphemes) == 1 and set(morphemes[0].part_of_speech()[:2]) & set(parts_of_speech):
            spellings[morphemes[0].normalized_form()].append(word)
    return spellings


def write_spellings(nouns: set[str], path: Path) -> None:
    """In the format of Sudachi's synonyms."""
    sure = {word for word in nouns if len(word) <= LONGEST and not _SOUNDS_ALIKE.fullmatch(word)}
    rows = (
        f"{group:06},1,0,1,0,0,0,(),{spelling},,\n"
        for group, (form, own) in enumerate(_normalised(sure, "普通名詞").items())
        if own != [form]
        for spelling in dict.fromkeys([form, *own])
        if "," not in spelling and '"' not in spelling
    )
    path.write_text("".join(rows), "utf-8")


def write_vectors(verbs: set[str], model: Path, path: Path) -> None:
    """chiVe has うるさい only as 煩い. Nouns find theirs through their aliases, but verbs have none."""
    words, vectors = read_vectors(vectors_location(str(model)))
    rows = {word: row for row, word in enumerate(words) if word.isalpha()}
    for form, own in _normalised(verbs, "動詞", "形容詞", "形状詞").items():
        rows |= {word: rows[form] for word in own if form in rows and word not in rows}
    lines = (
        f"{word} {' '.join(f'{value:.4f}' for value in vectors[row].tolist())}\n"
        for word, row in rows.items()
    )
    path.write_text("".join(lines), "utf-8")
