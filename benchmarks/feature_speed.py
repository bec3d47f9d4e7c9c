"""Every feature through the command line and Python, on both databases, on two sizes of input."""

import argparse
import gc
import logging
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import synthetic
from corpus import documents, write_documents
from materials import unpack_jats
from measure import DATABASES, KANRENGO, new_home, run

import kanrengo
from kanrengo import KnowledgeBase
from kanrengo.loaders.inputs.documents import read_documents
from kanrengo.report import analysis_page

SIZES = (1, 10)
CHARACTERS, TERMS = 50_000, 3_000
WORDS = {"ja": ("野球", "外国人参政権"), "en": ("baseball", "powerplant")}
EDGES = "MATCH (:Term {key: $key})-[r:RELATED]->(t:Term) RETURN t.name, r.weight"


@dataclass(frozen=True)
class Feature:
    name: str
    words: list[object]
    call: Callable[[KnowledgeBase], object]
    writes: Path | None = None  # removed before each run


def drained(results: Iterator[object]) -> None:
    deque(results, maxlen=0)


def of_text(data: Path, folder: Path, lang: str, size: int, *, reading: bool) -> Iterator[Feature]:
    """Without `reading`, only what depends on the database."""
    texts = documents(data, lang, CHARACTERS * size, "unseen")
    rows, whole, pack = write_documents(folder / "rows.jsonl", texts), folder / "whole.txt", folder / "built"
    whole.write_text("\n\n".join(texts), encoding="utf-8")
    analyze = ["analyze", rows, "--jobs", 1, "--format"]

    def batches(kb: KnowledgeBase, *, versioned: bool = False) -> Iterator:
        return kb.analyze_documents(read_documents([rows]), versioned=versioned)

    yield Feature("analyze, JSON", [*analyze, "json"], lambda kb: [one.json_lines for one in batches(kb)])
    yield Feature(
        "analyze --save",
        [*analyze, "json", "--save"],
        lambda kb: kb.documents.save(batches(kb, versioned=True)),
    )
    if reading:
        yield Feature(
            "analyze, table", [*analyze, "table"], lambda kb: [a.sentences for a in kb.analyze_files(rows)]
        )
        yield Feature(
            "analyze, CSV", [*analyze, "csv"], lambda kb: [a.topics() for a in kb.analyze_files(rows)]
        )
        yield Feature("analyze, HTML", [*analyze, "html"], lambda kb: analysis_page(kb.analyze_files(rows)))
        yield Feature(
            "analyze, one document",
            ["analyze", whole, "--format", "json"],
            lambda kb: drained(kb.analyze_files(whole)),
        )
        build = ["build", "--lang", lang, "--text", rows, "--out", pack, "--jobs", 1]
        yield Feature("build", build, lambda _: kanrengo.build(lang=lang, text=rows, out=pack, jobs=1), pack)


def of_words(lang: str) -> Iterator[Feature]:
    word, compound = WORDS[lang]
    yield Feature("related", ["related", word], lambda kb: kb.related(word))
    yield Feature("segment", ["segment", compound], lambda kb: kb.segment(compound))
    yield Feature(
        "cypher",
        ["cypher", EDGES, "--param", f"key={lang}:{word}"],
        lambda kb: kb.cypher(EDGES, {"key": f"{lang}:{word}"}),
    )


def of_papers(papers: list[Path], *, reading: bool) -> Iterator[Feature]:
    if reading:
        yield Feature(
            "papers parse",
            ["papers", "parse", *papers, "--format", "json"],
            lambda kb: list(kb.papers.parse(papers)),
        )
    yield Feature("papers add", ["papers", "add", *papers], lambda kb: kb.papers.add(papers))
    yield Feature(
        "papers steps",
        ["papers", "steps", "--event", "annealing"],
        lambda kb: kb.papers.steps(event="annealing"),
    )
    yield Feature(
        "tags infer",
        ["tags", "infer", "MAT", "EVE", "under"],
        lambda kb: kb.tags.infer("MAT", "EVE", "under"),
    )
    yield Feature("tags train", ["tags", "train"], lambda kb: kb.tags.train())


def of_packs(folder: Path, size: int) -> Iterator[Feature]:
    pack, out = folder / f"pack-{size}", folder / "exported"
    if not pack.exists():
        synthetic.write_pack(pack, TERMS * size)
    yield Feature("load --replace", ["load", pack, "--replace"], lambda kb: kb.load(pack, replace=True))
    yield Feature("export", ["export", out], lambda kb: kb.export(out), out)


def timed(feature: Feature, db: str) -> tuple[float, float, float]:
    """Seconds and megabytes of the command, and seconds of the call in this warm process."""
    shutil.rmtree(feature.writes or "", ignore_errors=True)
    cost = run([KANRENGO, *feature.words], {"KANRENGO_DB": db})
    shutil.rmtree(feature.writes or "", ignore_errors=True)
    with kanrengo.open(db) as kb:
        kb.cypher("RETURN 1")
        gc.collect()
        started = time.perf_counter()
        feature.call(kb)
        return cost.seconds, cost.megabytes, time.perf_counter() - started


def report(
    where: str, db: str, features_of: Callable[[int], Iterator[Feature]], sizes: tuple[int, ...] = SIZES
) -> None:
    """The first size also runs once before, untimed, to warm the caches."""
    rows: dict[str, list[tuple[float, float, float]]] = {}
    with kanrengo.open(db) as kb:
        first, *others = features_of(sizes[0])
        for feature in (first, *others, first):  # a database's first save drops its cached knowledge
            shutil.rmtree(feature.writes or "", ignore_errors=True)
            feature.call(kb)
    for size in sizes:
        for feature in features_of(size):
            rows.setdefault(feature.name, []).append(timed(feature, db))
    for name, costs in rows.items():
        commands, megabytes, calls = zip(*costs, strict=True)
        cells = [
            " / ".join(f"{value:{form}}" for value in values)
            for values, form in ((commands, ".2f"), (megabytes, ".0f"), (calls, ".3f"))
        ]
        print(f"| {name} | {where} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--databases", nargs="+", default=DATABASES, choices=DATABASES)
    args = parser.parse_args()
    logging.getLogger("kanrengo").setLevel(logging.ERROR)  # the papers are copies on purpose
    print("| Feature | Where | Command, s | Its peak, MB | Python, s |\n|---|---|---|---|---|")
    with new_home() as home:
        middling = sorted(unpack_jats(args.data, home / "papers"), key=lambda path: path.stat().st_size)
        papers = [Path(shutil.copy(middling[len(middling) // 2], home / f"{copy}.xml")) for copy in range(10)]
        for name in args.databases:
            embedded = name == "embedded"
            db = str(home / "kb.lbug") if embedded else "neo4j"
            if not embedded:
                kanrengo.neo4j.up(bolt_port=0, http_port=0, empty=True)
            report(name, db, lambda size: of_packs(home, size))
            if not embedded:  # an empty server takes the bulk importer
                kanrengo.neo4j.down()
                shutil.rmtree(home / "neo4j")
                kanrengo.neo4j.up(bolt_port=0, http_port=0, empty=True)
            run([KANRENGO, "load", "starter", "--replace", "--db", db])
            for lang in WORDS:
                report(f"{name}, {lang}", db, lambda _, lang=lang: of_words(lang), (1,))
                report(
                    f"{name}, {lang}",
                    db,
                    lambda size, lang=lang, reading=embedded: of_text(
                        args.data, home, lang, size, reading=reading
                    ),
                )
            report(name, db, lambda size, reading=embedded: of_papers(papers[:size], reading=reading))


if __name__ == "__main__":
    main()
