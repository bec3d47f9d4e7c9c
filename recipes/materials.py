"""The materials papers of the data folder."""

import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from kanrengo.engine.papers.syntax import Syntax, parse_text
from kanrengo.loaders.inputs.papers import read_papers
from kanrengo.loaders.papers.gold import read_gold
from kanrengo.loaders.papers.model import parser


def unpack_jats(data: Path, folder: Path) -> list[Path]:
    with tarfile.open(data / "materials/papers/jats.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return sorted(path for path in folder.rglob("*") if path.is_file())


def annotated_texts(data: Path, *splits: str) -> Iterator[str]:
    for corpus in ("mspt", "mulms"):
        for split in splits:
            yield from (gold.text for gold in read_gold(data / f"materials/annotated/{corpus}.tar.xz", split))


def training_texts(data: Path) -> list[str]:
    """Every paper that is in no test split."""
    with tempfile.TemporaryDirectory() as folder:
        papers = [paper.text for paper in read_papers(unpack_jats(data, Path(folder)))]
    return [*papers, *annotated_texts(data, "train", "dev")]


def parsed(texts: list[str]) -> list[list[Syntax]]:
    return [parse_text(parser(), text) for text in texts]
