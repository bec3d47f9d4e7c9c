"""The third stage: train a classifier for each word that has enough examples (section 3.3)."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import orjson
import pyarrow as pa

from kanrengo.engine.kernels import Floats, Ints
from kanrengo.engine.senses.classifier import Classifiers, classifiers_of, label
from kanrengo.engine.senses.features import contexts
from kanrengo.engine.senses.training import Linear, train
from kanrengo.engine.text.tokens import Tokens
from kanrengo.loaders.build.reading import load_tokens
from kanrengo.loaders.build.recipe import Recipe, Thresholds
from kanrengo.loaders.build.vocabulary import MOST_EXAMPLES, ReadPiece, load_vocabulary
from kanrengo.loaders.build.work import Folder, Note, numbers
from kanrengo.loaders.build.workers import Task, Workers

EXAMPLES_A_TASK = (2_000, 40_000)
TASKS = 8  # unless they would be smaller or larger than that
PRIOR = 0.2  # of ln P(sense), added in labelling: the classifiers take all senses as equally likely
LINEARS = pa.schema(
    [
        ("sense", pa.int32()),
        ("features", pa.list_(pa.string())),
        ("coefficients", pa.list_(pa.float64())),
        ("bias", pa.float64()),
    ]
)


@dataclass(frozen=True)
class Labeller:
    classifiers: Classifiers
    only_sense: Ints  # of each term, if all its examples have one sense; else -1

    def senses(
        self, tokens: Tokens, terms: Ints, first: Ints, after: Ints, window: int, least_lead: float
    ) -> Ints:
        """The sense of each mention, or -1."""
        senses = self.only_sense[terms]
        features = self.classifiers.word_features
        asked = np.flatnonzero((features[terms + 1] > features[terms]) & (senses < 0))
        if len(asked):
            senses[asked] = label(
                tokens, self.classifiers, terms[asked], first[asked], after[asked], window, least_lead
            )
        return senses


@functools.lru_cache(maxsize=1)
def load_labeller(folder: Folder) -> Labeller:
    arrays = folder.arrays("labeller")
    return Labeller(only_sense=arrays.pop("only_sense"), classifiers=Classifiers(**arrays))


def train_classifiers(
    folder: Folder,
    words: Folder,
    pieces: Sequence[tuple[int, ReadPiece]],
    inherited: pa.Table,
    probabilities: Floats,
    recipe: Recipe,
    thresholds: Thresholds,
    workers: Workers,
) -> Note:
    """Saves `linears` and the labeller. The base's classifiers, `inherited`, stay unless retrained."""
    term_senses = load_vocabulary(words).term_senses
    terms, senses = words.table("terms"), words.table("senses")
    owner, examples = numbers(senses, "term"), numbers(senses, "examples")
    of_term = np.bincount(owner, examples, len(terms))
    attested = np.bincount(owner, examples > 0, len(terms))
    occurrences = np.maximum(numbers(terms, "uses"), of_term)
    trained = (
        (attested > 1) & (of_term >= thresholds.svm_examples) & (occurrences >= thresholds.svm_occurrences)
    )

    tables = [inherited.filter(~trained[owner[numbers(inherited, "sense")]])]
    if trained.any():
        load = np.cumsum(np.minimum(examples, MOST_EXAMPLES) * trained[owner])[term_senses[1:][trained] - 1]
        share = load // np.clip(load[-1] // TASKS, *EXAMPLES_A_TASK)
        plan = {"terms": np.flatnonzero(trained), "task": np.unique(share, return_inverse=True)[1]}
        folder.save_arrays("plan", plan)
        tables += _train(folder, words, pieces, int(plan["task"][-1]) + 1, recipe, workers)
    linears = pa.concat_tables(tables).sort_by("sense")
    folder.save_table("linears", linears)

    priors = np.log(probabilities + 1e-6)
    by_sense: list[Linear | None] = [None] * len(senses)
    for row in linears.to_pylist():
        sense = row.pop("sense")
        by_sense[sense] = Linear(row["features"], row["coefficients"], row["bias"] + PRIOR * priors[sense])
    only_sense = np.full(len(terms), -1, np.int32)
    alone = np.flatnonzero((examples > 0) & (attested[owner] == 1))
    only_sense[owner[alone]] = alone
    only_sense[owner[numbers(linears, "sense")]] = -1
    folder.save_arrays(
        "labeller", {**classifiers_of(term_senses, by_sense)._asdict(), "only_sense": only_sense}
    )
    return {"classifiers": len(np.unique(owner[numbers(linears, "sense")]))}


def _train(
    folder: Folder,
    words: Folder,
    pieces: Sequence[tuple[int, ReadPiece]],
    parts: int,
    recipe: Recipe,
    workers: Workers,
) -> list[pa.Table]:
    gathering = [
        Task(folder / f"contexts-{number}", _gather, (folder, words, piece.folder, number, recipe))
        for number, piece in pieces
    ]
    workers.run("Gathering examples of senses", gathering, len(gathering))
    gathered = [task.folder for task in gathering]
    fitting = [Task(folder / f"fit-{part}", _fit, (gathered, part)) for part in range(parts)]
    workers.run("Training classifiers", fitting, parts)
    return [task.folder.table("linears") for task in fitting]


def _gather(folder: Folder, stage: Folder, words: Folder, piece: Folder, number: int, recipe: Recipe) -> Note:
    plan, examples = stage.arrays("plan"), words.table("examples", number)
    wanted = numbers(examples, "trains") & np.isin(numbers(examples, "term"), plan["terms"])
    examples = examples.filter(wanted).sort_by("term")
    spans = numbers(examples, "first"), numbers(examples, "after")
    seen = contexts(load_tokens(piece, recipe.lang), *spans, recipe.settings.svm_window)
    table = examples.select(["term", "sense"]).append_column(
        "context", pa.array(map(orjson.dumps, seen), pa.binary())
    )
    task = plan["task"][plan["terms"].searchsorted(numbers(examples, "term"))]
    folder.save_table("contexts", table, task.searchsorted(np.arange(plan["task"][-1] + 2)))
    return {}


def _fit(folder: Folder, gathered: Sequence[Folder], part: int) -> Note:
    examples = pa.concat_tables([piece.table("contexts", part) for piece in gathered]).sort_by("term")
    rows = []
    for _term, group in groupby(examples.to_pylist(), lambda example: example["term"]):
        seen, senses = zip(
            *[(orjson.loads(one["context"]), f"{one['sense']:010}") for one in group], strict=True
        )
        rows += [{"sense": int(sense), **vars(linear)} for sense, linear in train(seen, senses).items()]
    folder.save_table("linears", pa.Table.from_pylist(rows, LINEARS))
    return {}
