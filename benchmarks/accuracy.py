"""The figures of the accuracy page. The rankers were fitted on other rows than these: see recipes/."""

import argparse
import lzma
import tempfile
from dataclasses import replace
from pathlib import Path

from peer import extractor

import kanrengo
from kanrengo.cli.output import print_rows
from kanrengo.engine.evaluation.scores import mean_score
from kanrengo.service.evaluation.keywords import COLUMNS, labelled_text
from kanrengo.service.evaluation.labelled import read_labelled

FILES = {"ja": "ja/keywords/wikinews-dev.jsonl.xz", "en": "en/keywords/author-keywords.jsonl.xz"}
SENSES = {"ja": "ja/senses/kyoto", "en": "en/senses/coarse"}


def odd_rows(source: Path, out: Path) -> Path:
    with lzma.open(source, "rb") if source.suffix == ".xz" else source.open("rb") as lines:
        out.write_bytes(b"".join(list(lines)[1::2]))
    return out


def keywords(data: Path, folder: Path) -> None:
    for lang, file in FILES.items():
        with kanrengo.open() as kb:
            scores = kb.evaluate.keywords(odd := odd_rows(data / file, folder / "odd.jsonl"))
        if lang == "en":
            rows = [
                replace(row, lang=lang) for row in read_labelled(odd, (), COLUMNS, None, labelled_text)[0]
            ]
            yake = extractor(lang)
            found = [row.f_score(phrase for phrase, _ in yake(row.text)) for row in rows if row.gold()]
            scores.append(mean_score("keywords F@10", "yake", found))
        print_rows(scores, "table")


def segments(data: Path, _folder: Path) -> None:
    with kanrengo.open() as kb:
        print_rows(kb.evaluate.segments(data / "ja/segmentation/compounds-test.jsonl.xz"), "table")


def senses(data: Path, folder: Path) -> None:
    for lang, stem in SENSES.items():
        kanrengo.build(lang=lang, base="starter", examples=data / f"{stem}-train.jsonl.xz", out=folder / lang)
        with kanrengo.open(folder / f"{lang}.lbug") as kb:
            kb.load(folder / lang)
            scores = kb.evaluate.senses(data / f"{stem}-test.jsonl.xz")
        print_rows([score for score in scores if score.measure == "accuracy"], "table")


def table2(data: Path, folder: Path) -> None:
    kanrengo.build(
        lang="en",
        wikipedia=data / "en/dumps/enwiki-repacked.xml.bz2",
        method="paper",
        holdout=0.2,
        settings={"svm_examples": 60},
        out=folder / "wiki",
    )
    with kanrengo.open(folder / "wiki.lbug") as kb:
        kb.load(folder / "wiki")
        print_rows(kb.evaluate.senses(odd_rows(folder / "wiki/holdout.jsonl", folder / "odd.jsonl")), "table")


def main() -> None:
    parts = {part.__name__: part for part in (keywords, segments, senses, table2)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in args.only:
            print(f"\n## {name}", flush=True)
            parts[name](args.data, Path(folder))


if __name__ == "__main__":
    main()
