"""`evaluate senses`, with the paper's table 2."""

from collections.abc import Iterator

import numpy as np

from kanrengo import progress
from kanrengo.engine.evaluation.scores import Score, mean_score
from kanrengo.engine.evaluation.senses import Use, decide, has_classifier, use_of, with_context
from kanrengo.engine.knowledge import Knowledge
from kanrengo.engine.settings import Settings
from kanrengo.errors import InputError
from kanrengo.loaders.inputs.files import Location, shown
from kanrengo.loaders.inputs.rows import Row
from kanrengo.service.database import Database
from kanrengo.service.evaluation.labelled import knowledge_for, read_labelled, warn

CONTEXTS = (None, 0, 1, 2, 3, 4, 5)  # sentences on each side; None for the whole text
USES_A_BATCH = 500


def score_senses(database: Database, file: Location, lang: str | None, encoding: str | None) -> list[Score]:
    rows, bad = read_labelled(file, ("text", "start", "end", "sense"), (), encoding, labelled_use)
    knowledge = knowledge_for(database, [row[0] for row in rows], lang)
    uses = [use for row in rows if (use := use_of(knowledge, *row))]
    unknown = len(rows) - len(uses)
    if not uses:
        raise InputError(
            f"The graph knows none of the senses in {shown(file)}. Build it with --examples of them."
        )
    if unknown:
        warn(
            "%d of %d rows have a word or sense that the graph lacks, and count as wrong.",
            unknown,
            len(rows) + bad,
        )
    wrong = [False] * (bad + unknown)
    trained = np.array([has_classifier(knowledge, use.term) for use in uses] + wrong)
    groups = {"": np.ones_like(trained), ", words with an SVM": trained, ", words without": ~trained}
    scores = []
    with progress.task("Deciding senses", len(CONTEXTS)) as advance:
        for context in CONTEXTS:
            measure = "accuracy" if context is None else f"accuracy ±{context}"
            right = dict(_right(uses, context, knowledge, database.settings))
            scores += [
                mean_score(measure + group, method, np.append(hits, wrong)[members].tolist())
                for group, members in groups.items()
                for method, hits in right.items()
                if members.any()
            ]
            advance(1)
    return scores


def labelled_use(row: Row) -> tuple[str, int, int, str]:
    text, start, end = row.text("text"), row.number("start"), row.number("end")
    sense = row.text("sense").strip()
    is_span = start.is_integer() and end.is_integer() and 0 <= start < end <= len(text)
    if not (is_span and text[int(start) : int(end)].strip()):
        raise InputError(
            f"{row.where}: {start:g} to {end:g} is no word of its text of {len(text)} characters."
        )
    if not sense:
        raise InputError(f"{row.where}: its sense is empty.")
    return text, int(start), int(end), sense


def _right(
    uses: list[Use], context: int | None, knowledge: Knowledge, settings: Settings
) -> Iterator[tuple[str, np.ndarray]]:
    batches = [uses[start : start + USES_A_BATCH] for start in range(0, len(uses), USES_A_BATCH)]
    cut = (batch if context is None else with_context(batch, knowledge.lang, context) for batch in batches)
    decided = [decide(batch, knowledge, settings) for batch in cut]
    for method in decided[0]:
        yield method, np.concatenate([batch[method] for batch in decided]) == [use.sense for use in uses]
