"""`evaluate segments`: whether the best split into as many parts as the label has is the labelled one."""

from itertools import accumulate

from kanrengo.engine.evaluation.scores import Score, mean_score
from kanrengo.engine.segmentation import LONGEST, PartSignals
from kanrengo.engine.text.mecab import best_cuts
from kanrengo.engine.text.normalize import normalize
from kanrengo.engine.topics.rankers import ranker
from kanrengo.errors import InputError
from kanrengo.loaders.inputs.files import Location
from kanrengo.loaders.inputs.rows import Row
from kanrengo.service.database import Database
from kanrengo.service.evaluation.labelled import listed, read_labelled
from kanrengo.service.facets import compound_of

MECAB_ANALYSES = 100


def score_segments(database: Database, file: Location, encoding: str | None) -> list[Score]:
    rows, bad = read_labelled(file, ("parts",), ("context",), encoding, labelled_compound)
    right: dict[str, list[float]] = {"default": [], "without context": [], "mecab n-best": []}
    for parts, context in rows:
        for method, given in (("default", context), ("without context", "")):
            splits = compound_of(database, "".join(parts), given, None).splits(
                ranker("segments", PartSignals)
            )
            right[method].append(
                next((one.parts for one in splits if len(one.parts) == len(parts)), None) == parts
            )
        gold = list(accumulate(map(len, parts), initial=0))
        analyses = best_cuts("".join(parts), MECAB_ANALYSES)
        right["mecab n-best"].append(
            next((cuts for cuts in analyses if len(cuts) == len(gold)), None) == gold
        )
    return [mean_score("best split", method, values + [0.0] * bad) for method, values in right.items()]


def labelled_compound(row: Row) -> tuple[list[str], str]:
    parts = [normalize(part) for part in listed(row, "parts", r"+＋|/\s")]
    if len(parts) < 2 or sum(map(len, parts)) > LONGEST:
        raise InputError(
            f"{row.where}: parts are two or more words, as in 野球+場, of {LONGEST} characters at most."
        )
    return parts, row.text("context")
