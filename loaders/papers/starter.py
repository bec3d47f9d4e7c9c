"""The term data, thesaurus and counts that ship with the package."""

import csv
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from kanrengo.engine.papers.counts import Link
from kanrengo.engine.papers.thesaurus import Concept, merged
from kanrengo.loaders.packs.starters import starter_path
from kanrengo.loaders.papers.term_files import read_concepts

FOLDER = starter_path("papers")
TRAINED = "trained"
COUNTS = (TRAINED, "paper")


@cache
def starter_version() -> str:
    content = b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.tsv")))
    return hashlib.sha256(content).hexdigest()[:16]


@cache
def starter_concepts() -> list[Concept]:
    paths = sorted(FOLDER.glob("terms-*.tsv"))
    return merged([each for path in paths for each in read_concepts(path, "utf-8")])


@cache
def starter_links(counts: str) -> list[Link]:
    with counts_path(counts).open(encoding="utf-8", newline="") as file:
        _header, *rows = csv.reader(file, delimiter="\t")
    return [
        Link(kind, parent, preposition, tag, *map(int, numbers))
        for kind, parent, preposition, tag, *numbers in rows
    ]


def counts_path(counts: str) -> Path:
    return FOLDER / f"counts-{counts}.tsv"


def write_links(links: Iterable[Link], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([Link._fields, *links])
