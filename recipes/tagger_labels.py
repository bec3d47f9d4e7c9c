"""Text that spaCy has tagged, as the examples from which the English tagger learns."""

import json
import lzma
import random
import re
import tarfile
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path

from kanrengo.engine.text.english.tagger import (
    ADJECTIVE,
    ADVERB,
    COMMON_NOUN,
    FINITE_VERB,
    NAME,
    NUMERAL,
    OTHER_VERB,
    PARTICLE,
)

ARTICLE_CHARACTERS = 9_000_000
_PARTS = {
    **dict.fromkeys(["NN", "NNS", "FW", "XX", "ADD", "LS", "SYM", "UH"], COMMON_NOUN),
    **dict.fromkeys(["NNP", "NNPS"], NAME),
    **dict.fromkeys(["JJ", "JJR", "JJS", "AFX"], ADJECTIVE),
    **dict.fromkeys(["VBZ", "VBP", "VBD", "MD"], FINITE_VERB),
    **dict.fromkeys(["VB", "VBG", "VBN"], OTHER_VERB),
    **dict.fromkeys(["RB", "RBR", "RBS"], ADVERB),
    "CD": NUMERAL,
}
_BEFORE_MODIFIER = {
    "VBG": ("HYPH", "DT", "JJ", "PRP$", "POS"),
    "VBN": ("HYPH", "DT", "JJ", "PRP$", "POS", "IN", "CD", ".", "_SP", "VBG"),
    "VBD": ("HYPH",),
    "RP": ("HYPH",),
}


@dataclass(frozen=True)
class Passage:
    text: str
    starts: list[int]
    tags: list[str]  # of the Penn Treebank

    def words(self) -> list[str]:
        spans = zip(self.starts, [*self.starts[1:], None], strict=True)
        return [self.text[begin:end].strip() for begin, end in spans]


def labelled_passages(data: Path, wordnet: Path, cache: Path) -> list[Passage]:
    if not cache.exists():
        import spacy

        tagger = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
        rows = [
            json.dumps({"text": doc.text, "starts": [t.idx for t in doc], "tags": [t.tag_ for t in doc]})
            + "\n"
            for doc in tagger.pipe([*_prose(data), *everyday_sentences(wordnet)], batch_size=4)
        ]
        cache.write_text("".join(rows))
    return [Passage(**json.loads(row)) for row in cache.read_text().splitlines()]


def _prose(data: Path) -> list[str]:
    """A few paragraphs of every article, and the papers."""
    with lzma.open(data / "en/articles/schools-2007.jsonl.xz", "rt", encoding="utf-8") as rows:
        articles = [json.loads(row)["text"] for row in rows]
    texts = []
    for article in articles:
        lines = [line for line in article.splitlines() if line.strip()]
        random.Random(0).shuffle(lines)
        kept: list[str] = []
        for line in lines:
            if sum(map(len, kept)) < ARTICLE_CHARACTERS // len(articles):
                kept.append(line)
        texts.append("\n".join(kept))
    with tarfile.open(data / "materials/papers/mulms-texts.tar.xz") as archive:
        texts += [file.read().decode() for member in archive if (file := archive.extractfile(member))]
    random.Random(0).shuffle(texts)
    return texts


def everyday_sentences(wordnet: Path) -> Iterator[str]:
    """WordNet's examples have the pronouns, tenses and commands that articles and papers lack."""
    glosses = "".join((wordnet / f"data.{part}").read_text() for part in ("noun", "verb", "adj", "adv"))
    examples = [
        text[0].upper() + text[1:] + "." * text[-1].isalnum() for text in re.findall(r'; "(\w.*?)"', glosses)
    ]
    random.Random(0).shuffle(examples)
    for at in range(0, len(examples), 100):
        yield "\n".join(examples[at : at + 100])


def part_of(tag: str) -> int:
    return _PARTS.get(
        tag, PARTICLE if tag.strip("$").isalpha() and tag not in ("HYPH", "NFP") else COMMON_NOUN
    )


def parts_of(passage: Passage, gerunds: Container[str]) -> list[int]:
    """Participles count as adjectives or nouns where they are part of a noun phrase.

    `gerunds` are the words in -ing that are often nouns: learning, but not using.
    """
    padded = [".", *passage.tags, "."]
    parts = [part_of(tag) for tag in passage.tags]
    for at, (word, before, tag, after) in enumerate(
        zip(passage.words(), padded, passage.tags, padded[2:], strict=False)
    ):
        if tag not in ("VBG", "VBN", "VBD", "RP"):
            continue
        gerund = tag == "VBG" and word.lower() in gerunds
        if after in ("NN", "NNS", "NNP", "NNPS", "JJ"):
            if before in _BEFORE_MODIFIER[tag] or (gerund and before in ("NN", "NNP") and after != "JJ"):
                parts[at] = ADJECTIVE
        elif tag == "VBG" and (
            (before in ("DT", "JJ", "PRP$") and after not in ("DT", "TO", "PRP", "VBN"))
            or after in ("VBZ", "MD")
            or (before == "IN" and after in (".", ","))
            or (gerund and before in ("IN", "NN", ".") and after in ("IN", "CC", ".", ","))
        ):
            parts[at] = COMMON_NOUN
    return parts
