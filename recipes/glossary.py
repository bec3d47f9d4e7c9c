"""The model-written glossaries of ambiguous words, as sources for `build`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import orjson

from kanrengo.engine.text.english import other_numbers
from kanrengo.loaders.inputs.rows import read_rows

FOLDER = Path(__file__).parent
GLOSSARY_WEIGHT = 2  # chosen


def glossary_sources(lang: str, folder: Path) -> Iterator[tuple[str, Path, float]]:
    """The model-written glossary: the option of `build`, the file and the weight of each."""
    columns = ["term", "sense", "definition", "uses"]
    rows = [row.values for row in read_rows(FOLDER / f"glossary-{lang}.tsv", columns)]
    spellings = {row["term"]: spelling_in(row) for row in reversed(rows)}
    rows = [{**row, "term": spellings[row["term"]]} for row in rows]
    yield "definitions", written(folder / "glossary.jsonl", rows), GLOSSARY_WEIGHT
    uses = (use for row in rows for use in examples_of(row, lang))
    yield "examples", written(folder / "glossary-uses.jsonl", uses), GLOSSARY_WEIGHT


def spelling_in(row: dict[str, str]) -> str:
    """A term is spelt as its first and commonest sense is: `China`, though it is also porcelain."""
    term = row["term"]
    return (
        term.capitalize()
        if term.islower() and term not in row["uses"] and term.capitalize() in row["uses"]
        else term
    )


def examples_of(row: dict[str, str], lang: str) -> Iterator[dict[str, object]]:
    term = row["term"]
    forms = "|".join(map(re.escape, [term, *other_numbers(term)]))
    pattern = re.compile(rf"\b(?:{forms})\b", re.IGNORECASE) if lang == "en" else re.compile(re.escape(term))
    # The definition names the sense's usual company, which a few uses alone cannot teach a classifier.
    defining = [f"{term}: {sentence}" for sentence in re.findall(r".+?(?:。|\. |$)", row["definition"])]
    for use in row["uses"].split(" | ") + defining:
        found = pattern.search(use)
        if found is None:
            raise SystemExit(f"A use of {term} in the glossary lacks it: {use}")
        # In the glossary's own spelling, so that `Banks` at the start of a sentence is no other term.
        text = use[: found.start()] + term + use[found.end() :]
        yield {"text": text, "start": found.start(), "end": found.start() + len(term), "sense": row["sense"]}


def written(path: Path, rows: Iterable[Mapping[str, object]]) -> Path:
    """A file that would not change is left alone, so that a build need not read it again."""
    content = b"".join(orjson.dumps(row) + b"\n" for row in rows)
    if not path.exists() or path.read_bytes() != content:
        path.write_bytes(content)
    return path
