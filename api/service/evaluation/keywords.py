"""`evaluate keywords`: keywords, masked topics, and whether a method moves on to a new topic."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

from kanrengo.engine.evaluation.scores import Score, mean_score
from kanrengo.engine.evaluation.topics import (
    CUT,
    Labelled,
    frequency_baselines,
    is_stuck,
    spreading_baseline,
    stemmed,
    stories_joined,
)
from kanrengo.engine.knowledge import Knowledge, term_of
from kanrengo.engine.topics.methods import METHODS
from kanrengo.errors import InputError
from kanrengo.loaders.inputs.files import Location
from kanrengo.loaders.inputs.rows import Row
from kanrengo.results import Analysis
from kanrengo.service.analysis import text_document
from kanrengo.service.batches import analyse
from kanrengo.service.database import Database
from kanrengo.service.evaluation.labelled import knowledge_for, listed, read_labelled

COLUMNS = ("text", "title", "abstract", "headline", "keyphrases", "keywords")
KEYWORDS_READ = 40  # enough to hold ten distinct nouns

Measured = tuple[str, str, list[float]]
"""A measure and a method, with its value for every row to which the measure applies."""


def score_keywords(database: Database, file: Location, lang: str | None, encoding: str | None) -> list[Score]:
    rows, bad = read_labelled(file, (), COLUMNS, encoding, labelled_text)
    knowledge = knowledge_for(database, [row.text for row in rows], lang)
    rows = [replace(row, lang=knowledge.lang) for row in rows]
    return [
        mean_score(measure, method, [*values, *[float(measure == "stuck")] * bad])
        for measure, method, values in measures(database, knowledge, rows)
        if values
    ]


def labelled_text(row: Row) -> Labelled:
    keyphrases = listed(row, "keyphrases", ";|、,") or listed(row, "keywords", ";|、,")
    text = row.text("text") or "\n\n".join(filter(None, (row.text("title"), row.text("abstract"))))
    if not (row.text("text") or row.text("abstract")).strip():
        raise InputError(f"{row.where}: it has no text or abstract.")
    if not keyphrases and not row.text("headline").strip():
        raise InputError(f"{row.where}: it has no headline or keyphrases.")
    return Labelled(text, "", row.text("headline"), tuple(keyphrases))


def measures(database: Database, knowledge: Knowledge, rows: list[Labelled]) -> Iterator[Measured]:
    yield from _keywords(database, knowledge, [row for row in rows if row.gold()])
    yield from _masked_topics(database, knowledge, rows)
    absent = [row for row in rows if row.gold(present=False)]
    for method, ranked in _implied(database, knowledge, [row.text for row in absent]):
        yield "absent keyphrases recall@10", method, list(map(Labelled.absent_recall, absent, ranked))
    yield from _stuck(database, knowledge.lang, rows)


def _keywords(database: Database, knowledge: Knowledge, rows: list[Labelled]) -> Iterator[Measured]:
    measure = "keywords F@10"
    for method in METHODS:
        analyses = _analyses(database, knowledge.lang, (row.text for row in rows), method, KEYWORDS_READ)
        ranked = ([keyword.term for keyword in analysis.keywords] for analysis in analyses)
        yield measure, method, list(map(Labelled.f_score, rows, ranked))
    baselines = [frequency_baselines(row, knowledge) for row in rows]
    for name in ("tf-idf", "position"):
        yield measure, name, list(map(Labelled.f_score, rows, (each[name] for each in baselines)))


def _masked_topics(database: Database, knowledge: Knowledge, rows: list[Labelled]) -> Iterator[Measured]:
    masked = [pair for row in rows if (pair := row.masked())]
    names = [{topic, _main_name(topic, knowledge)} for topic, _ in masked]
    for method, ranked in _implied(database, knowledge, [text for _, text in masked]):
        hits = [
            float(any(stemmed(term, knowledge.lang) in own for term in terms))
            for own, terms in zip(names, ranked, strict=True)
        ]
        yield "masked topic hit@10", method, hits


def _main_name(topic: str, knowledge: Knowledge) -> str:
    """A hidden 問合せ is found as 問い合わせ. An English topic is a stem, which names no term."""
    term = term_of(knowledge.vocabulary, topic, knowledge.lang) if knowledge.lang == "ja" else -1
    return knowledge.name_of(term) if term >= 0 else topic


def _stuck(database: Database, lang: str, rows: list[Labelled]) -> Iterator[Measured]:
    joined = [stories_joined(*pair) for pair in pairwise(rows)]
    for method in METHODS:
        analyses = _analyses(database, lang, map("\n\n".join, joined), method, 1)
        tops = (next(iter(analysis.sentences[-1].importance), None) for analysis in analyses)
        stuck = [float(is_stuck(top, parts, lang)) for top, parts in zip(tops, joined, strict=True)]
        yield "stuck", method, stuck


def _implied(
    database: Database, knowledge: Knowledge, texts: list[str]
) -> Iterator[tuple[str, list[list[str]]]]:
    """Each method and the baseline, with its implied topics of each text."""
    for method in METHODS:
        analyses = _analyses(database, knowledge.lang, texts, method, CUT)
        yield method, [[topic.term for topic in analysis.implied] for analysis in analyses]
    yield "spreading", [spreading_baseline(text, knowledge) for text in texts]


def _analyses(
    database: Database, lang: str, texts: Iterable[str], method: str, top: int
) -> Iterator[Analysis]:
    return chain.from_iterable(
        analyse(database, map(text_document, texts), lang=lang, method=method, top=top, min_score=0)
    )
