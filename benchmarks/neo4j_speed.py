"""Neo4j beside the embedded database, each in a new home with a server of its own.

`documents` uses the Japanese starter. `large` uses made-up knowledge, by default of 1.3M terms and 32M edges.
"""

import argparse
import random
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import neo4j
import psutil
from corpus import documents, write_documents
from measure import KANRENGO, SECONDS_BETWEEN_SAMPLES, Command, Cost, alternate, new_home, run
from pack_speed import related_times
from synthetic import write_pack

import kanrengo

IMPORTS = "import numpy, pyarrow, MeCab, ladybug"
NEWS_CHARACTERS = 1_200


def run_with_server(command: Command) -> Cost:
    """The peak is that of the command, the importer and the server together."""
    server, peak, ended = psutil.Process(kanrengo.neo4j.status().pid), 0, threading.Event()

    def sample() -> None:
        nonlocal peak
        while not ended.wait(SECONDS_BETWEEN_SAMPLES):
            total = 0
            for process in {server, *psutil.Process().children(recursive=True)}:
                with suppress(psutil.Error):
                    total += process.memory_info().rss
            peak = max(peak, total)

    threading.Thread(target=sample, daemon=True).start()
    seconds = run(command).seconds
    ended.set()
    return Cost(seconds, peak / 1e6)


def queries(kb: kanrengo.KnowledgeBase, text: str) -> int:
    with patch.object(neo4j.Session, "run", autospec=True, side_effect=neo4j.Session.run) as sent:
        kb.analyze(text)
    return sent.call_count


def time_documents(data: Path, count: int, rounds: int) -> None:
    with new_home() as home:
        first = run([KANRENGO, "neo4j", "up", "--bolt-port", 0, "--http-port", 0])
        print(f"first `neo4j up`: {first.seconds:.0f} s", flush=True)
        texts = documents(data, "ja", count * NEWS_CHARACTERS)[:count]
        analyze = [
            KANRENGO,
            "analyze",
            write_documents(home / "batch.jsonl", texts),
            "--format",
            "json",
            "--jobs",
            1,
        ]
        commands = {
            "embedded": [*analyze, "--db", home / "default.lbug"],
            "Neo4j": [*analyze, "--db", "neo4j"],
        }
        run(analyze)  # compiles the kernels, if this is their first use
        shutil.rmtree(home / "cache", ignore_errors=True)
        for name, times in (("first run, reading the knowledge", 1), ("later runs", rounds)):
            embedded, server = alternate(commands, times).values()
            ratio = server.seconds / embedded.seconds
            print(
                f"{count:,} documents, {name}: embedded {embedded}; Neo4j {server}; {ratio:.2f} times",
                flush=True,
            )
        with kanrengo.open("neo4j") as kb:
            kb.cypher("MATCH (t:Term {key: 'ja:野球'}) SET t.count = t.count + 1", write=True)
            print(f"queries for one document after an edit: {queries(kb, texts[0])}")
            for text in (texts[1], "\n".join(texts[:100])):
                print(f"queries for one document of {len(text):,} characters: {queries(kb, text)}")


def time_large(terms: int, rounds: int, *, embedded: bool) -> None:
    with new_home() as home:
        names = write_pack(home / "pack", terms)
        kanrengo.neo4j.up(bolt_port=0, http_port=0, empty=True)
        print(f"bulk load: {run_with_server([KANRENGO, 'load', home / 'pack', '--db', 'neo4j'])}", flush=True)
        print(f"related, warm: {related_times('neo4j', names)}", flush=True)
        databases = {"Neo4j": "neo4j"}
        if embedded:
            databases["embedded"] = str(home / "kb.lbug")
            print(f"embedded load: {run([KANRENGO, 'load', home / 'pack', '--db', databases['embedded']])}")
        chance = random.Random(0)
        text = "".join("と".join(chance.sample(names, 6)) + "を見た。" for _ in range(10))
        commands: dict[str, Command] = {IMPORTS: [sys.executable, "-c", IMPORTS]}
        for name, db in databases.items():
            commands[name] = [KANRENGO, "analyze", "--text", text, "--db", db]
            print(f"first analysis, reading the terms, {name}: {run(commands[name])}", flush=True)
        costs = alternate(commands, rounds)
        for name in databases:
            ratio = costs[name].seconds / costs[IMPORTS].seconds
            print(f"one document from a cold process, {name}: {costs[name]}; {ratio:.1f} times `{IMPORTS}`")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parts = parser.add_subparsers(dest="part", required=True)
    batch = parts.add_parser("documents")
    batch.add_argument("data", type=Path)
    batch.add_argument("--count", type=int, default=3_000)
    large = parts.add_parser("large")
    large.add_argument("--terms", type=int, default=1_300_000)
    large.add_argument("--embedded", action=argparse.BooleanOptionalAction, default=True)
    arguments = parser.parse_args()
    if arguments.part == "documents":
        time_documents(arguments.data, arguments.count, arguments.rounds)
    else:
        time_large(arguments.terms, arguments.rounds, embedded=arguments.embedded)


if __name__ == "__main__":
    main()
