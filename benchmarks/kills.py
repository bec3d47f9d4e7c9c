"""Kill writing commands at random moments, and check that the old state or the new one is there, whole.

A load on Neo4j may instead be marked unfinished, and must then be completed by running it again.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from measure import KANRENGO
from synthetic import write_pack

import kanrengo
from kanrengo.errors import DatabaseError

TERMS = 600
PAPER = "The steel was annealed at {} °C for 2 h in argon. The powder was milled in a jar. "
EMPTYING = "MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 200 ROWS"


@dataclass(frozen=True)
class Scenario:
    command: list[object]
    prepare: Callable[[kanrengo.KnowledgeBase], object]


def scenarios(folder: Path) -> dict[str, Scenario]:
    names = write_pack(folder / "old", TERMS)
    write_pack(folder / "new", TERMS, seed=1)
    chance = random.Random(0)
    for name in ("april", "may"):
        texts = ("。".join("と".join(chance.sample(names, 4)) for _ in range(3)) for _ in range(100))
        rows = (json.dumps({"id": number, "text": text}) for number, text in enumerate(texts))
        (folder / f"{name}.jsonl").write_text("\n".join(rows))
    for degrees in (800, 900):
        (folder / f"{degrees}.txt").write_text(PAPER.format(degrees) * 20, encoding="utf-8")

    def with_documents(kb: kanrengo.KnowledgeBase) -> None:
        kb.load(folder / "old")
        kb.documents.add(folder / "april.jsonl", id_column="id")

    return {
        "load": Scenario(["load", folder / "old"], lambda _kb: None),
        "replace": Scenario(["load", folder / "new", "--replace"], with_documents),
        "save": Scenario(
            ["analyze", folder / "may.jsonl", "--save", "--id-column", "id", "--replace", "--jobs", 1],
            with_documents,
        ),
        "papers": Scenario(
            ["papers", "add", folder / "900.txt", "--jobs", 1],
            lambda kb: kb.papers.add(folder / "800.txt", jobs=1),
        ),
    }


def state(db: str, folder: Path) -> str:
    """The digests of an export, which is the same for the same content."""
    shutil.rmtree(folder / "export", ignore_errors=True)
    with kanrengo.open(db) as kb:
        try:
            kb.export(folder / "export")
        except DatabaseError as error:
            return "unfinished" if "kanrengo load" in str(error) else str(error)
    return str(json.loads((folder / "export" / "manifest.json").read_text(encoding="utf-8"))["tables"])


def reset(db: str, scenario: Scenario) -> None:
    with kanrengo.open(db) as kb:
        kb.cypher(EMPTYING, write=True) if "://" in db else Path(db).unlink(missing_ok=True)
        scenario.prepare(kb)


def run(command: list[object], seconds: float | None = None) -> float:
    """To its end, or until it and its workers are killed. Gives the time taken."""
    started = time.monotonic()
    with psutil.Popen(
        [KANRENGO, *map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        try:
            errors = process.communicate(timeout=seconds)[1]
        except subprocess.TimeoutExpired:
            with suppress(psutil.NoSuchProcess):
                for each in (*process.children(recursive=True), process):
                    each.kill()
        else:
            if process.returncode:
                raise SystemExit(f"{command} failed:\n{errors.decode()}")
    return time.monotonic() - started


def kill_often(db: str, folder: Path, scenario: Scenario, moments: list[float]) -> Counter[str]:
    command, outcomes = [*scenario.command, "--db", db], Counter[str]()
    reset(db, scenario)
    old = state(db, folder)
    seconds = run(command)
    now = new = state(db, folder)
    for moment in moments:
        if now != old:
            reset(db, scenario)
        taken = run(command, seconds * moment)
        if taken < seconds * moment:  # it ended first: a server gets faster as it warms up
            seconds = taken
        # A commit that was already sent may still land: a writer waits for it.
        with kanrengo.open(db) as kb, suppress(DatabaseError, InterruptedError), kb._db.writing():
            raise InterruptedError
        now = state(db, folder)
        outcome = {old: "old", new: "new", "unfinished": "unfinished"}.get(now, "BROKEN")
        if outcome == "unfinished":
            run(command)
            outcome = outcome if state(db, folder) == new else "BROKEN"
        outcomes[outcome] += 1
    return outcomes


def kill_build(folder: Path, moments: list[float]) -> Counter[str]:
    """There is no pack or a whole one, and running again gives the pack of an undisturbed build."""
    out, outcomes = folder / "built", Counter[str]()
    command: list[object] = [
        "build",
        "--lang",
        "ja",
        "--text",
        folder / "april.jsonl",
        "--out",
        out,
        "--jobs",
        1,
    ]
    seconds = run(command)
    whole = {path.name: path.read_bytes() for path in out.iterdir()}
    for moment in moments:
        shutil.rmtree(out)
        run(command, seconds * moment)
        outcome = "new" if out.exists() else "old"
        if outcome == "old":
            run(command)
        outcomes[
            outcome if {path.name: path.read_bytes() for path in out.iterdir()} == whole else "BROKEN"
        ] += 1
    return outcomes


def main() -> None:
    kinds = ["load", "replace", "save", "papers", "build"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scratch-neo4j", metavar="URL", help="a server to use; ALL ITS DATA IS DELETED")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--commands", nargs="+", choices=kinds, default=kinds)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance, broken = random.Random(arguments.seed), 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["KANRENGO_HOME"] = str(folder / "home")
        db, every = arguments.scratch_neo4j or str(folder / "kb.lbug"), scenarios(folder)
        for kind in arguments.commands:
            # The first third of a run is spent on imports.
            moments = [
                chance.uniform(0.3, 1.0) for _ in range(-(-arguments.kills // len(arguments.commands)))
            ]
            outcomes = (
                kill_build(folder, moments)
                if kind == "build"
                else kill_often(db, folder, every[kind], moments)
            )
            print(kind, dict(outcomes), flush=True)
            broken += outcomes["BROKEN"]
    raise SystemExit(1 if broken else 0)


if __name__ == "__main__":
    main()
