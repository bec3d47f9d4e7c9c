"""Knowledge written out in a test."""

import csv
from pathlib import Path

import numpy as np

from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.schema import knowledge as schema
from kanrengo.engine.knowledge import Edges, Knowledge, Vocabulary, names_of, traits_of
from kanrengo.engine.senses.classifier import classifiers_of
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.lexicon import WRITTEN, lexicon_of
from kanrengo.engine.text.predicates import predicates_of
from kanrengo.engine.topics.methods import analyse, tokens_of
from kanrengo.engine.topics.profiles import profiles_of, words_of_names
from kanrengo.loaders.packs.writer import PackWriter
from kanrengo.results import Analyses
from kanrengo.service.analysis import text_document

IDF = {
    "鉄": 5,
    "銅": 6,
    "金属": 5,
    "WBC": 8,
    "野球": 6,
    "球場": 7,
    "投手": 7,
    "ボクシング": 7,
    "王座": 8,
    "判定": 6,
}
IDF |= {"増収": 8, "増益": 8, "業績": 7, "決算": 7, "東京ドーム": 8, "東京": 4, "ドーム": 7}
RELATED = {
    "鉄": {"金属": 0.9, "銅": 0.4},
    "銅": {"金属": 0.8},
    "金属": {"鉄": 0.9, "銅": 0.7},
    "球場": {"野球": 0.9, "投手": 0.3},
    "投手": {"野球": 0.9},
    "野球": {"投手": 0.9, "球場": 0.6},
    "東京ドーム": {"球場": 0.9, "野球": 0.5},
    "王座": {"ボクシング": 0.9, "判定": 0.4},
    "増収": {"増益": 0.9, "業績": 0.6},
    "増益": {"増収": 0.9, "業績": 0.7},
    "決算": {"業績": 0.9},
}
SENSES = {
    "WBC": {"評議会": (0.6, {"ボクシング": 0.9, "王座": 0.6}), "大会": (0.4, {"野球": 0.9, "投手": 0.3})}
}


def term_edges(related, senses):
    """A term's own edge is the maximum over its rows."""
    edges = {source: dict(targets) for source, targets in related.items()}
    for term, own in senses.items():
        for _, targets in own.values():
            for target, weight in targets.items():
                edges.setdefault(term, {})[target] = max(weight, edges.get(term, {}).get(target, 0))
    return edges


def knowledge_of(idf=IDF, related=RELATED, senses=SENSES, lang="ja"):
    names, edges = sorted(idf), term_edges(related, senses)
    own = [sorted(senses.get(name, {}).items(), key=lambda item: (-item[1][0], item[0])) for name in names]
    every = [sense for of_term in own for sense in of_term]
    rows = [sorted(edges.get(name, {}).items()) for name in names]
    rows += [sorted(targets.items()) for _, (_, targets) in every]
    lexicon = lexicon_of(names, lang, np.full(len(names), WRITTEN, np.uint8))
    meaning = np.arange(len(names), dtype=np.int32)
    vocabulary = Vocabulary(
        names_of(names),
        np.array([idf[name] for name in names], float),
        np.ones(1),
        lexicon,
        meaning,
        np.zeros(1, np.uint8),
        names_of([name for name, _ in every]),
        *words_of_names([name for name, _ in every], lexicon, meaning, lang),
        np.array([probability for _, (probability, _) in every], float),
        classifiers_of(np.cumsum([0, *map(len, own)], dtype=np.int32), [None] * len(every)),
        predicates_of([], [], lang),
        traits_of(*np.full((2, len(names)), np.nan), [None] * len(names)),
    )
    targets = np.array([names.index(target) for row in rows for target, _ in row], np.int32)
    weights = np.array([weight for row in rows for _, weight in row], float)
    edges = Edges(np.cumsum([0, *map(len, rows)]), targets, weights)
    profiles = profiles_of(vocabulary, edges, np.arange(len(every), dtype=np.int32))
    return Knowledge(lang, vocabulary, edges, profiles, "")


def analyses(knowledge, texts, method="default", top=0, **settings):
    tokens = tokens_of(texts, knowledge.vocabulary, knowledge.lang)
    findings = analyse(tokens, knowledge, method, chosen := Settings().changed(settings), top)
    return list(Analyses(list(map(text_document, texts)), knowledge, method, chosen, top, findings))


def write_pack(folder, idf=IDF, related=RELATED, senses=SENSES, aliases=()):
    edges = [(source, *edge, "") for source, targets in related.items() for edge in targets.items()]
    own = [(term, name, *sense) for term, of_term in senses.items() for name, sense in of_term.items()]
    edges += [(term, *edge, name) for term, name, _, targets in own for edge in targets.items()]
    tables = {
        "terms": [("name", "idf"), *idf.items()],
        "related": [("source", "target", "weight", "sense"), *edges],
        "senses": [("term", "name", "probability"), *(row[:3] for row in own)],
        "aliases": [("alias", "term"), *aliases],
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        with Path(folder, f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return folder


def built(folder, idf, edges=(), lang="ja"):
    keys = {name: f"{lang}:{name}" for name in idf}
    with PackWriter(folder) as pack:
        terms = {"key": list(keys.values()), "name": list(idf), "lang": lang, "idf": list(idf.values())}
        pack.add_nodes(schema.TERM, table_of(schema.TERM, **terms))
        for source, target, weight in edges:
            edge = table_of(schema.RELATED, source=keys[source], target=keys[target], weight=weight)
            pack.add_edges(schema.RELATED, edge)
    return folder
