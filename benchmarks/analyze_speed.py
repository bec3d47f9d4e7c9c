"""`analyze` beside yake-rust, on two cores, one call at a time, and from a cold process."""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from corpus import documents, write_documents
from measure import KANRENGO, alternate, run
from peer import extractor

import kanrengo

PEER = [sys.executable, Path(__file__).with_name("peer.py")]
LONG_DOCUMENT = 9_000_000  # characters
MECAB_ALONE = """
import ipadic, json, MeCab, sys
parse = MeCab.Tagger(ipadic.MECAB_ARGS + " -Owakati").parse
for line in open(sys.argv[1], encoding="utf-8"): parse(json.loads(line)["text"])
"""


def batch(file: Path, lang: str, rounds: int, *, every_way: bool) -> None:
    ours = [KANRENGO, "analyze", file, "--format", "json", "--jobs"]
    commands = {"yake-rust": [*PEER, lang, file], "default": [*ours, 1], "two jobs": [*ours, 2]}
    if every_way:
        commands |= {"paper": [*ours, 1, "--method", "paper"]}
        commands |= {"MeCab alone": [sys.executable, "-c", MECAB_ALONE, file]} if lang == "ja" else {}
    costs = alternate(commands, rounds)
    for name, cost in costs.items():
        print(f"  {name}: {cost}; {cost.seconds / costs['default'].seconds:.2f} times the default's time")


def calls(texts: list[str], lang: str) -> None:
    """Each text is new to both. Ours has its keywords and implied topics read, or all of its result."""

    def seconds(function: Callable[[str], object], part: list[str]) -> float:
        started = time.perf_counter()
        for text in part:
            function(text)
        return time.perf_counter() - started

    def topics(text: str) -> object:
        analysis = kb.analyze(text)
        return analysis.keywords, analysis.implied

    def everything(text: str) -> object:
        analysis = kb.analyze(text)
        return analysis.keywords, analysis.implied, analysis.sentences

    with kanrengo.open() as kb:
        functions = {"yake-rust": extractor(lang), "kb.analyze": topics, "with its sentences": everything}
        parts = [texts[start : start + 100] for start in range(0, len(texts) - 99, 100)]
        _warming, *times = (
            {name: seconds(function, part) for name, function in functions.items()} for part in parts
        )
    for name in functions:
        ratio = statistics.median(one["yake-rust"] / one[name] for one in times)
        milliseconds = statistics.median(one[name] for one in times) * 10
        print(f"  {name}: {milliseconds:.2f} ms a call; {ratio:.2f} times as fast", flush=True)


def growth(data: Path, folder: Path, lang: str, characters: int) -> None:
    """A batch and one long document, each at a tenth of its size too."""
    for name, size in (("a batch", characters), ("one document", min(characters, LONG_DOCUMENT))):
        commands = {}
        for part in (size // 10, size):
            texts = documents(data, lang, part, "unseen")
            file = write_documents(
                folder / f"{part}.jsonl", texts if name == "a batch" else ["\n\n".join(texts)]
            )
            commands[f"{part:,}"] = [KANRENGO, "analyze", file, "--format", "json", "--jobs", 1]
        print(
            f"  {name}:",
            "; ".join(f"{part} characters {cost}" for part, cost in alternate(commands, 1).items()),
        )


def cold(text: str, rounds: int) -> None:
    pairs = {
        "one document": ([KANRENGO, "analyze", "--text", text], "import numpy, pyarrow, MeCab, ladybug"),
        "--help": ([KANRENGO, "--help"], "import typer, rich"),
    }
    for name, (command, imports) in pairs.items():
        ours, floor = alternate({name: command, imports: [sys.executable, "-c", imports]}, rounds).values()
        print(f"  {name}: {ours.seconds:.3f} s; {ours.seconds / floor.seconds:.2f} times `{imports}`")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--characters", type=int, default=20_000_000)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--lang", nargs="+", default=["ja", "en"])
    parser.add_argument("--sources", nargs="+", default=["tuned", "unseen"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for lang in args.lang:
            warming = write_documents(Path(folder, "warm.jsonl"), documents(args.data, lang, 300_000))
            for method in ("default", "paper"):
                run([KANRENGO, "analyze", warming, "--method", method, "--format", "json"])
            for source in args.sources:
                print(f"{lang}, {source}, {args.characters:,} characters", flush=True)
                texts = documents(args.data, lang, args.characters, source)
                batch(
                    write_documents(Path(folder, "all.jsonl"), texts),
                    lang,
                    args.rounds,
                    every_way=source == "tuned",
                )
                calls(texts[:1100], lang)
            growth(args.data, Path(folder), lang, args.characters)
            cold(texts[0][:500], 7)


if __name__ == "__main__":
    main()
