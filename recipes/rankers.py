"""Fit the default method's rankers, each on documents that its knowledge was built without."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import kanrengo
from kanrengo.engine.evaluation.senses import places_of, use_of, with_context
from kanrengo.engine.evaluation.topics import Labelled
from kanrengo.engine.knowledge import Knowledge
from kanrengo.engine.segmentation import Compound, PartSignals
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.tokens import offsets
from kanrengo.engine.topics.default import model_of
from kanrengo.engine.topics.implied import ImpliedSignals
from kanrengo.engine.topics.keywords import KeywordSignals
from kanrengo.engine.topics.rankers import WEIGHTS, log_odds, ranker_of
from kanrengo.engine.topics.rankers import ranker as stored_ranker
from kanrengo.engine.topics.senses import SenseSignals
from kanrengo.loaders.inputs.rows import read_rows
from kanrengo.service.database import Database
from kanrengo.service.evaluation.labelled import read_labelled
from kanrengo.service.evaluation.segments import labelled_compound
from kanrengo.service.evaluation.senses import labelled_use
from kanrengo.service.facets import compound_of
from recipes import questions
from recipes.data import Inputs
from recipes.fitting import Group, Stored, fit_chances, fit_choice, stored
from recipes.glossary import written

# All chosen
# Added to the weights for finding a hidden word. A topic fits more often where its vector agrees with the
# text, and a rare one more often strays from what the collection is about.
LEANINGS = {"agreement": 3.0, "idf": -0.5}
# An encyclopedia's or a law's first words are its title, and no title shows where an English keyphrase ends.
GENRE_WEIGHTS = {
    "jawiki-2019": 0.1,
    "laws": 0.3,
    "wikipedia-major": 0.1,
    "wikipedia-minor": 0.1,
    "author-keywords": 25,
}
PRIOR_LEANING = 0.5  # every Kyoto word has a classifier, which hides what the prior is worth to the others
SENTENCE_WEIGHT = 0.5  # of a use with its own sentence alone


def database_of(pack: Path, inputs: Inputs) -> Database:
    with kanrengo.open(path := inputs.work / f"{pack.name}.lbug") as kb:
        kb.load(pack, replace=True)
    return Database(str(path), Settings())


def fit_implied(inputs: Inputs, knowledge: Knowledge) -> Stored:
    lang, documents = knowledge.lang, dict(questions.held_out(inputs, knowledge.lang))
    asked = (list(questions.topic_questions(genre, own, lang)) for genre, own in documents.items())
    groups = [group for own in asked for group in questions.topic_groups(own, knowledge)]
    return calibrated(fit_chances(groups, ImpliedSignals._fields), *judged(documents, knowledge))


def judged(documents: dict[str, dict[int, Labelled]], knowledge: Knowledge) -> tuple[np.ndarray, np.ndarray]:
    """The signals of some topics, and whether each fits its document. The judgements are model-labelled."""
    file = Path(__file__).with_name(f"judgements-{knowledge.lang}.tsv")
    rows = list(read_rows(file, ["genre", "row", "characters", "fit", "unfit"]))
    texts = [
        documents[row.text("genre")][row.integer("row")].text[: row.integer("characters")] for row in rows
    ]
    found = [
        (signals[names.index(topic)], column == "fit")
        for row, (names, signals) in zip(rows, questions.topic_candidates(texts, knowledge), strict=True)
        for column in ("fit", "unfit")
        for topic in row.text(column).split("|")
        if topic in names
    ]
    return np.array([signals for signals, _ in found]), np.array([fits for _, fits in found])


def calibrated(fitted: Stored, signals: np.ndarray, fits: np.ndarray) -> Stored:
    """From the odds of being the hidden word to those of fitting, which many other words do too."""
    names = ImpliedSignals._fields
    ranker = ranker_of(fitted, ImpliedSignals, "implied")
    ranker = ranker._replace(weights=ranker.weights + np.array([LEANINGS.get(name, 0) for name in names]))
    model = LogisticRegression().fit(log_odds(ranker, signals)[:, None], fits)
    scale = model.coef_[0, 0]
    return stored(names, scale * ranker.weights, ranker.usual, scale * ranker.bias + model.intercept_[0])


def fit_keywords(inputs: Inputs, knowledge: Knowledge) -> Stored:
    """A genre's say grows with the square root of its number of documents."""
    groups = []
    for genre, rows in questions.keyword_rows(inputs, knowledge.lang):
        own = list(questions.keyword_groups(rows, knowledge))
        weight = GENRE_WEIGHTS.get(genre, 1) / np.sqrt(len(own) + 20)
        groups += [group._replace(weight=group.weight * weight) for group in own]
    return fit_chances(groups, KeywordSignals._fields)


def fit_senses(inputs: Inputs, starter: Path) -> Stored:
    """Each half of the Kyoto training split is added to the starter, and the other half is asked."""
    columns, groups = ("text", "start", "end", "sense"), []
    rows, _ = read_labelled(inputs.data / "ja/senses/kyoto-train.jsonl.xz", columns, (), None, labelled_use)
    for half in (0, 1):
        examples = written(
            inputs.work / f"uses-{half}.jsonl",
            (dict(zip(columns, row, strict=True)) for row in rows[half::2]),
        )
        shutil.rmtree(pack := inputs.work / f"senses-{half}", ignore_errors=True)
        kanrengo.build(lang="ja", base=starter, examples=examples, out=pack)
        groups += sense_groups(rows[1 - half :: 2], database_of(pack, inputs).knowledge("ja"))
    fitted = fit_choice(groups, SenseSignals._fields)
    fitted["signals"]["prior"]["weight"] = round(fitted["signals"]["prior"]["weight"] + PRIOR_LEANING, 4)
    return fitted


def sense_groups(rows: list[tuple[str, int, int, str]], knowledge: Knowledge) -> Iterator[Group]:
    whole = [use for row in rows if (use := use_of(knowledge, *row))]
    for uses, weight in ((whole, 1.0), (with_context(whole, knowledge.lang, 0), SENTENCE_WEIGHT)):
        seen = questions.observed([use.text for use in uses], knowledge)
        tokens, mentions, starts = seen.tokens, seen.mentions, seen.topics.score_start
        spans = offsets(tokens, tokens.begin[mentions.first], tokens.end[mentions.after - 1])[1:]
        for use, place in zip(uses, places_of(uses, mentions, spans), strict=True):
            if place >= 0:
                own = seen.sense_signals[starts[place] : starts[place + 1]]
                right = use.sense - knowledge.graph.term_senses[use.term]
                yield Group(own, 1.0 * (np.arange(len(own)) == right), weight)


def fit_segments(inputs: Inputs, database: Database) -> Stored:
    rows, _ = read_labelled(
        inputs.data / "ja/segmentation/compounds-train.jsonl.xz",
        ("parts",),
        ("context",),
        None,
        labelled_compound,
    )
    compounds = [compound_of(database, "".join(parts), context, "ja") for parts, context in rows]
    groups = []
    for (parts, _), compound in zip(rows, compounds, strict=True):
        cuts = range(1, size := len(compound.text))
        signals = np.array([compound.signals(0, cut) + compound.signals(cut, size) for cut in cuts])
        groups.append(Group(signals, 1.0 * (np.array(cuts) == len(parts[0]))))
    return _with_cost_of_a_part(fit_choice(groups, PartSignals._fields), compounds)


def _with_cost_of_a_part(fitted: Stored, compounds: list[Compound]) -> Stored:
    """The labels all have two parts, so this is the least cost at which nearly all get two."""
    for cost in np.arange(0, 20, 0.5).tolist():
        fitted["signals"]["part"]["weight"] = -cost
        ranker = ranker_of(fitted, PartSignals, "segments")
        if np.mean([len(one.splits(ranker)[0].parts) == 2 for one in compounds]) >= 0.99:
            break
    return fitted


def save_ranker(name: str, fitted: Stored) -> None:
    """A line for each signal. Later fits in this process use it."""
    text = json.dumps(json.loads(WEIGHTS.read_bytes()) | {name: fitted}, sort_keys=True)
    WEIGHTS.write_text(re.sub(r'("[\w-]+": \{"(usual|bias)")', r"\n\1", text).replace(" \n", "\n") + "\n")
    stored_ranker.cache_clear()
    model_of.cache_clear()
