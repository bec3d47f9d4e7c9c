"""Implied topics and keywords on genres that nothing was built from or fitted on, as `analyze` gives them.

Words are compared by Sudachi's normalised form or the Porter stem. Each figure is a mean over the sets.
"""

import argparse
import json
import lzma
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import mean

import sudachipy
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import kanrengo
from kanrengo.engine.evaluation import topics
from kanrengo.engine.text.normalize import normalize

CHARACTERS = 1_500
_sudachi = cache(lambda: sudachipy.Dictionary().tokenizer())


@cache
def form(word: str, lang: str) -> str:
    if lang == "en":
        return topics.stemmed(word, lang)
    return "".join(morpheme.normalized_form() for morpheme in _sudachi().tokenize(word)).lower()


def nouns(text: str, lang: str) -> list[str]:
    if lang == "ja":
        return [noun for noun in topics.nouns(text, lang) if re.search(r"[^\W\d_]", noun)]
    return [word for word in re.findall(r"[a-z]{4,}", text.lower()) if word not in ENGLISH_STOP_WORDS]


def forms(text: str, lang: str) -> list[str]:
    return [form(noun, lang) for noun in nouns(text, lang)]


def masked(row: dict, lang: str) -> tuple[str, str] | None:
    """The headline's noun that the text uses most, twice or more, and the text without it."""
    used = Counter(forms(row["text"], lang))
    topic = min(forms(row["headline"], lang), key=lambda noun: (-used[noun], noun), default="")
    if used[topic] < 2:
        return None
    text = row["text"]
    spellings = {noun for noun in nouns(text, lang) if form(noun, lang) == topic} if lang == "ja" else {topic}
    for spelling in sorted(spellings, key=lambda noun: (-len(noun), noun)):
        text = topics.without(text, spelling, lang)
    return topic, text


def f_score(ranked: list[str], row: dict, lang: str) -> float:
    chosen = list(dict.fromkeys(noun for phrase in ranked for noun in forms(phrase, lang)))[:10]
    gold = set(forms(row["headline"], lang))
    return 2 * len(gold.intersection(chosen)) / max(len(chosen) + len(gold), 1)


def by_position(text: str, lang: str) -> list[str]:
    scores, spelling = Counter(), {}
    for place, noun in enumerate(nouns(text, lang)):
        scores[spelling.setdefault(form(noun, lang), noun)] += (1 + place / 30) ** -0.5
    return [noun for noun, _ in scores.most_common()]


def measure(kb, rows: list[dict], lang: str, every: dict) -> dict[str, float]:
    """`every` has the options that show every candidate."""
    analyses = list(kb.analyze_texts([row["text"] for row in rows], lang=lang, top=40))
    named = {noun for row in rows for noun in forms(row["text"], lang)}
    whole = " ".join(topics.stemmed(row["text"], lang) for row in rows)
    space = " " * (lang == "en")

    @cache
    def is_stray(term: str) -> bool:
        return (
            form(term, lang) not in named
            and space + topics.stemmed(normalize(term), lang) + space not in whole
        )

    shown = [[topic.term for topic in analysis.implied[:5]] for analysis in analyses]
    figures = {
        "stray": mean([is_stray(term) for terms in shown for term in terms] or [0]),
        "shown": mean(map(len, shown)),
        "silent": mean(not terms for terms in shown),
    }
    keywords = [[keyword.term for keyword in analysis.keywords] for analysis in analyses]
    if "headline" in rows[0]:
        cases = [case for row in rows if (case := masked(row, lang))]
        for name, options in (("masked", every), ("masked, shown", {})):
            found = kb.analyze_texts([text for _, text in cases], lang=lang, **options)
            figures[name] = mean(
                topic in [form(one.term, lang) for one in analysis.implied]
                for (topic, _), analysis in zip(cases, found, strict=True)
            )
        figures["keywords"] = mean(map(f_score, keywords, rows, [lang] * len(rows)))
        figures["by position"] = mean(f_score(by_position(row["text"], lang), row, lang) for row in rows)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lang", nargs="+", default=["ja", "en"])
    parser.add_argument("--db")
    args = parser.parse_args()
    with kanrengo.open(args.db) as kb:
        for lang in args.lang:
            columns = defaultdict(list)
            for file in sorted((args.data / lang / "genres").glob("*.jsonl.xz")):
                with lzma.open(file, "rt", encoding="utf-8") as lines:
                    rows = [row | {"text": row["text"][:CHARACTERS]} for row in map(json.loads, lines)]
                figures = measure(kb, rows, lang, {"min_score": 0})
                print(
                    f"  {file.name.partition('.')[0]:14}",
                    *(f"{name} {value:.3f};" for name, value in figures.items()),
                    flush=True,
                )
                for name, value in figures.items():
                    columns[name].append(value)
            means = {name: mean(values) for name, values in columns.items()}
            print(f"{lang:16}", *(f"{name} {value:.3f};" for name, value in means.items()))
            print(f"  keywords beside position: {means['keywords'] / means['by position']:.2f} times")


if __name__ == "__main__":
    main()
