"""Fit the default method's rankers, and write them into the package.

keywords, implied   on the even rows (from 0) of wikinews-dev and author-keywords, with the starters
segments            on compounds-train, with the Japanese starter
senses              on labelled uses that the knowledge of their --db was built without

It prints a cross-validated figure for each. The odd rows and the test splits are never read.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from kanrengo.engine.evaluation.senses import read_uses, use_of, with_context
from kanrengo.engine.evaluation.topics import CUT, Labelled, nouns, stemmed, without
from kanrengo.engine.segmentation import PART, Compound
from kanrengo.engine.senses.classifier import score_starts
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.tokens import surfaces
from kanrengo.engine.topics import methods
from kanrengo.engine.topics.evidence import evidence_of_text, gather_evidence
from kanrengo.engine.topics.implied import implied_candidates, note_support, spread
from kanrengo.engine.topics.keyphrases import find_keyphrases
from kanrengo.engine.topics.keywords import describe_keyphrases, is_eligible
from kanrengo.engine.topics.mentions import pieces_of_text
from kanrengo.engine.topics.neighbourhood import neighbourhood
from kanrengo.engine.topics.rankers import WEIGHTS, Ranker
from kanrengo.engine.topics.senses import add_fits, own_signals
from kanrengo.service.database import Database
from kanrengo.service.evaluation.keywords import COLUMNS, labelled_text
from kanrengo.service.evaluation.labelled import knowledge_for, read_labelled
from kanrengo.service.evaluation.segments import labelled_compound
from kanrengo.service.evaluation.senses import labelled_use
from kanrengo.service.facets import compound_of

FILES = {"ja": "ja/keywords/wikinews-dev.jsonl.xz", "en": "en/keywords/author-keywords.jsonl.xz"}
FOLDS = 4
USES_A_FILE = 400  # about; so that a large file does not outweigh the others
SETTINGS = Settings()


@dataclass(frozen=True)
class Group:
    """The candidates of one question. Groups of one `origin` stay in one fold."""

    signals: np.ndarray
    labels: np.ndarray
    origin: int
    score: Callable[[np.ndarray], float]  # of an order of the candidates
    weight: float = 1.0


def logits(model: dict, signals: np.ndarray) -> np.ndarray:
    rows = np.array(model["rows"])
    units = signals @ rows[:, :-1].T + rows[:, -1]
    return units[:, 0] + np.maximum(units[:, 1:], 0) @ np.array(model["output"])


def fit(groups: list[Group], hidden: int, penalty: float, *, exclusive: bool) -> dict:
    """Logistic regression with a few rectified units; a softmax over each group if one candidate is right."""
    signals, labels = (
        np.concatenate([getattr(one, name) for one in groups]) for name in ("signals", "labels")
    )
    sizes = [len(one.labels) for one in groups]
    starts, weights = np.cumsum([0, *sizes[:-1]]), np.repeat([one.weight for one in groups], sizes)
    mean, deviation = signals.mean(0) * (not exclusive), signals.std(0) + 1e-3
    inputs = np.column_stack([(signals - mean) / deviation, np.ones(len(signals))])
    width = inputs.shape[1]

    def unpacked(vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return vector[hidden:].reshape(hidden + 1, width), vector[:hidden]

    def loss(vector: np.ndarray) -> tuple[float, np.ndarray]:
        rows, output = unpacked(vector)
        units = inputs @ rows.T
        active = np.maximum(units[:, 1:], 0)
        values = units[:, 0] + active @ output
        if exclusive:
            values = values - np.repeat(np.logaddexp.reduceat(values, starts), sizes)
            cost, errors = -(weights * labels) @ values, np.exp(values) - labels
        else:
            cost, errors = weights @ (np.logaddexp(0, values) - labels * values), expit(values) - labels
        errors = errors * weights
        back = np.column_stack([errors, errors[:, None] * output * (active > 0)])
        shrunk = vector.copy()
        shrunk[hidden + width - 1] = 0
        gradient = np.append(errors @ active, back.T @ inputs) + penalty * shrunk
        return cost + penalty * shrunk @ shrunk / 2, gradient

    start = np.random.default_rng(0).normal(0, 0.15, hidden + (hidden + 1) * width)
    rows, output = unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x)
    rows[:, :-1] /= deviation
    rows[:, -1] -= rows[:, :-1] @ mean
    return {"rows": rows.round(4).tolist(), "output": output.round(4).tolist()}


def cross_validated(groups: list[Group], *settings: float, exclusive: bool) -> float:
    scores = []
    for fold in range(FOLDS):
        model = fit([one for one in groups if one.origin % FOLDS != fold], *settings, exclusive=exclusive)
        held = [one for one in groups if one.origin % FOLDS == fold and one.weight == 1]
        scores += [one.score(np.argsort(-logits(model, one.signals), kind="stable")) for one in held]
    return float(np.mean(scores))


def among_best(labels: np.ndarray, count: int) -> Callable[[np.ndarray], float]:
    return lambda order: float(labels[order[:count]].any())


def tuning_rows(data: Path, lang: str) -> list[Labelled]:
    rows, _ = read_labelled(data / FILES[lang], (), COLUMNS, None, labelled_text)
    return [replace(row, lang=lang) for row in rows[::2]]


def texts_of(reading: methods.Reading, knowledge):
    """Each text's evidence and neighbourhood, which holds until the next is made."""
    every, text_sentences = gather_evidence(*reading), reading.tokens.text_sentences
    for text in range(len(text_sentences) - 1):
        evidence = evidence_of_text(every, text_sentences, text)
        yield evidence, neighbourhood(knowledge.graph, evidence.term)


def read_with_candidates(texts: list[str], knowledge):
    """The reading, each text's candidates for implied topics, and the support of the mentions."""
    known = knowledge.vocabulary
    reading = methods.read(methods.tokens_of(texts, known, knowledge.lang), knowledge, "default")
    senses = methods.find_topics(reading, knowledge, SETTINGS, CUT).topics.sense
    candidates, support = [], np.empty(len(senses))
    for text, (evidence, around) in enumerate(texts_of(reading, knowledge)):
        spreading = spread(around, evidence, senses)
        note_support(around, evidence, spreading, support)
        spelt = pieces_of_text(reading.pieces, reading.tokens.text_sentences, text)
        candidates.append(implied_candidates(knowledge.graph, known.names, around, spreading, spelt))
    return reading, candidates, support


def keyword_groups(rows: list[Labelled], knowledge) -> list[Group]:
    rows, known = [row for row in rows if row.gold()], knowledge.vocabulary
    (tokens, mentions, _), _, support = read_with_candidates([row.text for row in rows], knowledge)
    found = find_keyphrases(tokens, known, mentions, support)
    signals, shown = describe_keyphrases(tokens, known, found)
    names = surfaces(tokens, found.occurrences.first[shown], found.occurrences.after[shown])
    groups = []
    for origin, (row, span) in enumerate(zip(rows, pairwise(found.candidates.text_numbers), strict=True)):
        gold = row.gold()
        own = [at for at in range(*span) if is_eligible(signals, at)]
        labels = np.array([np.mean([unit in gold for unit in row.units([names[at]])] or [0]) for at in own])

        def score(order: np.ndarray, row: Labelled = row, own: list[int] = own) -> float:
            return row.f_score(names[own[at]] for at in order[:30])

        groups.append(Group(signals[own], labels, origin, score))
    return groups


def implied_groups(rows: list[Labelled], knowledge) -> list[Group]:
    """Besides the measure's own topic, every other labelled noun is masked in turn, with less weight."""
    lang, masked = knowledge.lang, []
    for origin, row in enumerate(rows):
        used = Counter(stemmed(noun, lang) for noun in nouns(row.text, lang))
        labels = {
            stemmed(noun, lang) for phrase in row.keyphrases or [row.headline] for noun in nouns(phrase, lang)
        }
        main = (row.masked() or [None])[0]
        masked += [
            (origin, topic, 1.0 if topic == main else 0.25 * min(used[topic], 2))
            for topic in sorted(labels)
            if used[topic]
        ]
    texts = [without(rows[origin].text, topic, lang) for origin, topic, _ in masked]
    groups = []
    for (origin, topic, weight), found in zip(masked, read_with_candidates(texts, knowledge)[1], strict=True):
        names = knowledge.vocabulary.names.at(found.term)
        labels = np.array([stemmed(name, lang) == topic for name in names], float)
        groups.append(Group(found.signals, labels, origin, among_best(labels, CUT), weight))
    return groups


def sense_groups(db: str, file: str) -> list[Group]:
    rows, _ = read_labelled(file, ("text", "start", "end", "sense"), (), None, labelled_use)
    knowledge = knowledge_for(Database(db, SETTINGS), [row[0] for row in rows], None)
    whole = [use for row in rows if (use := use_of(knowledge, *row))]
    whole = whole[:: max(len(whole) // USES_A_FILE, 1)]
    groups = []
    for uses, weight in ((whole, 1.0), (with_context(whole, knowledge.lang, 0), 0.5)):
        reading, places = read_uses(uses, knowledge, "default")
        starts = score_starts(knowledge.graph.term_senses, reading.mentions.term)
        signals = own_signals(*reading[:2], knowledge.vocabulary, SETTINGS.svm_window, starts)
        for evidence, around in texts_of(reading, knowledge):
            add_fits(knowledge.graph, around, evidence, len(evidence.sentence_evidence) - 1, starts, signals)
        for origin, (use, place) in enumerate(zip(uses, places, strict=True)):
            own = signals[starts[place] : starts[place + 1]]
            labels = 1.0 * (np.arange(len(own)) == use.sense - knowledge.graph.term_senses[use.term])
            groups.append(Group(own, labels, origin, among_best(labels, 1), weight))
    return groups


def training_compounds(data: Path, database: Database) -> list[tuple[list[str], Compound]]:
    file = data / "ja/segmentation/compounds-train.jsonl.xz"
    rows, _ = read_labelled(file, ("parts",), ("context",), None, labelled_compound)
    return [(parts, compound_of(database, "".join(parts), context, "ja")) for parts, context in rows]


def cost_of_a_part(compounds: list[Compound], model: dict) -> float:
    """The labels all have two parts, so this is the least cost at which nearly all get two."""
    row = np.array(model["rows"])
    for cost in np.arange(0, 20, 0.5).tolist():
        row[0, PART] = -cost
        if np.mean([len(one.splits(Ranker(row, np.zeros(0)))[0].parts) == 2 for one in compounds]) >= 0.99:
            break
    return cost


def segment_groups(compounds: list[tuple[list[str], Compound]]) -> list[Group]:
    groups = []
    for origin, (parts, compound) in enumerate(compounds):
        cuts = np.arange(1, size := len(compound.text))
        signals = np.array([compound.signals(0, cut) + compound.signals(cut, size) for cut in cuts.tolist()])
        groups.append(Group(signals, labels := 1.0 * (cuts == len(parts[0])), origin, among_best(labels, 1)))
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("rankers", nargs="+", choices=["keywords", "implied", "segments", "senses"])
    parser.add_argument("--uses", nargs=2, action="append", metavar=("DB", "FILE"), default=[])
    args = parser.parse_args()
    starters, models = Database(None, SETTINGS), json.loads(WEIGHTS.read_bytes())

    def train(name: str, groups: list[Group], hidden: int, penalty: float, *, exclusive: bool) -> None:
        print(name, round(cross_validated(groups, hidden, penalty, exclusive=exclusive), 3), flush=True)
        models[name] = fit(groups, hidden, penalty, exclusive=exclusive)

    if "senses" in args.rankers:
        train("senses", [one for pair in args.uses for one in sense_groups(*pair)], 0, 1, exclusive=True)
    for lang in FILES if "implied" in args.rankers else ():
        groups = implied_groups(tuning_rows(args.data, lang), starters.knowledge(lang))
        train(f"implied-{lang}", groups, 0, 2, exclusive=False)
    for lang in FILES if "keywords" in args.rankers else ():
        groups = keyword_groups(tuning_rows(args.data, lang), starters.knowledge(lang))
        train(f"keywords-{lang}", groups, 0, 10, exclusive=False)
    if "segments" in args.rankers:
        compounds = training_compounds(args.data, starters)
        train("segments", segment_groups(compounds), 0, 2, exclusive=True)
        cost = cost_of_a_part([compound for _, compound in compounds], models["segments"])
        models["segments"]["rows"][0][PART] = -cost
    WEIGHTS.write_text(
        "{\n" + ",\n".join(f'"{name}": {json.dumps(model)}' for name, model in models.items()) + "\n}\n"
    )


if __name__ == "__main__":
    main()
