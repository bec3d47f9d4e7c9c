"""Time `analyze` on short Japanese rows, alone and with `--save-topics`."""

import argparse
import json
from pathlib import Path

import corpus
from measure import DATABASES, KANRENGO, new_home, run

import kanrengo

CHARACTERS = 500


def write_rows(path: Path, data: Path, count: int) -> Path:
    text = "".join(corpus.documents(data, "ja", count * CHARACTERS))
    with path.open("w", encoding="utf-8") as file:
        for number, start in enumerate(range(0, count * CHARACTERS, CHARACTERS)):
            row = {"id": f"T-{number}", "date": "2026-04-01", "text": text[start : start + CHARACTERS]}
            file.write(json.dumps(row, ensure_ascii=False) + "\n")
    return path


def time_saving(data: Path, database: str, documents: int, jobs: list[int]) -> None:
    """Each save goes into a new database."""
    for count in jobs:
        with new_home() as home:
            if database == "neo4j":
                kanrengo.neo4j.up(bolt_port=0, http_port=0, empty=True)
            options = ["--lang", "ja", "--db", "neo4j" if database == "neo4j" else home / "kb.lbug"]
            analyze = [KANRENGO, "analyze", *options, "--keep", "date", "--format", "json", "--jobs", count]
            run([KANRENGO, "load", "starter", *options])
            run([*analyze, write_rows(home / "warm-up.jsonl", data, 1000)])
            rows = write_rows(home / "rows.jsonl", data, documents)
            alone, saving = run([*analyze, rows]), run([*analyze, rows, "--save-topics"])
        ratio = saving.seconds / alone.seconds
        print(f"{database}, --jobs {count}: alone {alone}; saving {saving}; {ratio:.2f} times", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=200_000)
    parser.add_argument("--jobs", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--databases", nargs="+", default=DATABASES, choices=DATABASES)
    arguments = parser.parse_args()
    for database in arguments.databases:
        time_saving(arguments.data, database, arguments.documents, arguments.jobs)


if __name__ == "__main__":
    main()
