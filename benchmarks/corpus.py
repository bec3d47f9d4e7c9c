"""News-length documents for timing, made from the public data."""

import json
import lzma
import random
import re
from itertools import cycle
from pathlib import Path

# Tuning used the first of each language. The second is kept aside: do not tune on it.
SOURCES = {
    "ja": {"tuned": "ja/text/wikinews.jsonl.xz", "unseen": "ja/articles/jawiki-2019.jsonl.xz"},
    "en": {"tuned": "en/articles/schools-2007.jsonl.xz", "unseen": "en/keywords/author-keywords.jsonl.xz"},
}
LONGEST = {"ja": 1_200, "en": 3_000}
_SENTENCE_END = {"ja": re.compile("(?<=。)"), "en": re.compile(r"(?<=\. )(?=[A-Z])")}


def documents(data: Path, lang: str, characters: int, source: str = "tuned") -> list[str]:
    """Where the source runs out, its texts come again with their sentences in another order."""
    with lzma.open(data / SOURCES[lang][source], "rt", encoding="utf-8") as lines:
        texts = [text for row in map(json.loads, lines) if (text := row.get("text") or row.get("abstract"))]
    articles = [_SENTENCE_END[lang].split(text[: LONGEST[lang]]) for text in texts]
    shuffler, made = random.Random(0), []
    for sentences in cycle(articles):
        if characters <= 0:
            break
        made.append("".join(sentences))
        characters -= len(made[-1])
        shuffler.shuffle(sentences)
    return made


def write_documents(path: Path, texts: list[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts), "utf-8")
    return path
