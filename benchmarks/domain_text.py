"""Masked-topic hit@10 on abstracts, with the English starter alone and with materials papers added by --base.

Most of the materials abstracts belong to those papers. So the abstracts are dealt into folds, and each is
tested on a build without its own papers. With one fold, all such papers are left out.
"""

import argparse
import lzma
import tarfile
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import orjson

import kanrengo
from kanrengo.engine.evaluation.topics import CUT, Labelled, stemmed
from kanrengo.loaders.inputs.papers import read_paper

Abstract = dict[str, Any]
TITLE_START, TITLE_WITHIN = 40, 3000  # characters


def papers_in(folder: Path, scratch: Path) -> dict[str, str]:
    for name in ("jats", "mulms-texts"):
        with tarfile.open(folder / f"{name}.tar.xz") as archive:
            archive.extractall(scratch / "papers", filter="data")
    paths = sorted(path for path in (scratch / "papers").rglob("*") if path.suffix in (".xml", ".txt"))
    return {path.stem: read_paper(path).text for path in paths}


def is_own(abstract: Abstract, name: str, text: str) -> bool:
    return bool(
        name == abstract["id"] or abstract["title"][:TITLE_START].lower() in text[:TITLE_WITHIN].lower()
    )


def hits(pack: str, database: Path, abstracts: list[Abstract]) -> Counter[tuple[bool, bool]]:
    """How many there are of each kind: (in materials, hit)."""
    masked = []
    for row in abstracts:
        labelled = Labelled(f"{row['title']}\n\n{row['abstract']}", "en", "", tuple(row["keyphrases"]))
        if topic_and_text := labelled.masked():
            masked.append((row["field"] == "materials", *topic_and_text))
    with kanrengo.open(database) as kb:
        kb.load(pack, lang="en")
        analyses = kb.analyze_texts([text for _, _, text in masked], lang="en", top=CUT, min_score=0)
        return Counter(
            (in_materials, topic in [stemmed(implied.term, "en") for implied in analysis.implied])
            for (in_materials, topic, _), analysis in zip(masked, analyses, strict=True)
        )


def report(label: str, counts: Counter[tuple[bool, bool]]) -> None:
    for group, in_materials in (("materials", True), ("other fields", False)):
        hit, total = counts[in_materials, True], counts[in_materials, True] + counts[in_materials, False]
        print(f"{label}, {group}: {hit / total:.3f} ({hit} of {total})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds en/ and materials/")
    parser.add_argument("--folds", type=int, default=3)
    arguments = parser.parse_args()
    with lzma.open(arguments.data / "en/keywords/author-keywords.jsonl.xz") as file:
        abstracts = [orjson.loads(line) for line in file]
    with tempfile.TemporaryDirectory() as folder:
        scratch, counts = Path(folder), Counter[tuple[bool, bool]]()
        papers = papers_in(arguments.data / "materials/papers", scratch)
        report("The starter", hits("starter", scratch / "starter.lbug", abstracts))
        for fold in range(arguments.folds):
            tested, added = abstracts[fold :: arguments.folds], scratch / f"{fold}.jsonl"
            texts = [
                text for name, text in papers.items() if not any(is_own(row, name, text) for row in tested)
            ]
            added.write_bytes(b"".join(orjson.dumps({"text": text}) + b"\n" for text in texts))
            print(f"Fold {fold + 1}: {len(texts)} of {len(papers)} papers are added", flush=True)
            built = kanrengo.build(
                lang="en", base="starter", text=added, out=scratch / f"pack-{fold}", jobs=1
            )
            counts += hits(built.pack, scratch / f"{fold}.lbug", tested)
        report("With the papers", counts)


if __name__ == "__main__":
    main()
