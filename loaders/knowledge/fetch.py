"""Turn the results of the engine's Cypher queries into its arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanrengo.cypher.schema.knowledge import term_key
from kanrengo.cypher.store import Reader
from kanrengo.engine.kernels import Ints, Longs
from kanrengo.engine.knowledge import USUAL_TOP_IDF, Edges, Vocabulary, names_of, traits_of
from kanrengo.engine.senses.classifier import classifiers_of
from kanrengo.engine.senses.training import Linear
from kanrengo.engine.text.lexicon import COUNTED, LISTED, WRITTEN, lexicon_of
from kanrengo.engine.text.predicates import predicates_of
from kanrengo.engine.topics.profiles import words_of_names
from kanrengo.loaders.knowledge.edges import Piece, edges_of
from kanrengo.loaders.knowledge.stored import Index, Terms

MAX_ALIAS_CHAIN = 32
_TERM_COLUMNS = pa.schema(
    {"id": "int64", "key": "string", "name": "string", "idf": "double", "count": "int64", "source": "string"}
    | {"listed": "bool", "ignored": "bool", "alias_of": "int64"}
    | {"predicate": "bool", "topical": "double", "breadth": "double", "vector": "string"}
)


def fetch_terms(reader: Reader, lang: str) -> Terms:
    prefix = term_key(lang, "")
    pieces = [piece.cast(_TERM_COLUMNS) for piece in reader.tables("engine/terms", prefix=prefix)]
    table = pa.concat_tables([_TERM_COLUMNS.empty_table(), *pieces])
    table = table.filter(pc.is_valid(table["name"])).sort_by([("name", "ascending"), ("key", "ascending")])
    ids = _column(table, "id", -1)
    table = table.filter(np.append(True, ids[1:] != ids[:-1])[: len(ids)])  # an alias of two terms
    ids, idf, names = _column(table, "id", -1), _column(table, "idf", np.nan), table["name"].to_pylist()

    main = _followed(_places(ids, _column(table, "alias_of", -1)))
    ignored = _column(table, "ignored", False)
    is_term = (main == np.arange(len(ids))) & np.isfinite(idf) & ~ignored
    meaning = np.where(is_term[main] & ~ignored, np.cumsum(is_term)[main] - 1, -1).astype(np.int32)
    listed = _column(table, "listed", False)
    written = pc.or_kleene(pc.is_null(table["count"]), pc.equal(table["source"], "user")).fill_null(False)
    trust = np.where(listed, LISTED, np.where(written.to_numpy()[main], WRITTEN, COUNTED)).astype(np.uint8)
    # Among names that are spelt alike, the user's come first, then terms, then the commoner.
    order = np.lexsort((-_column(table, "count", 0), ~is_term, ~listed))
    order = order[(meaning[order] >= 0) | ignored[main][order] | ignored[order]]
    is_predicate = (_column(table, "predicate", False) & (trust == COUNTED))[order]
    order, predicates = order[~is_predicate], order[is_predicate]

    terms = int(is_term.sum())
    senses = _senses(reader.rows("engine/senses", prefix=prefix), ids, np.where(is_term, meaning, -1))
    term_senses = np.searchsorted([sense["term"] for sense in senses], np.arange(terms + 1)).astype(np.int32)
    lexicon = lexicon_of([names[place] for place in order.tolist()], lang, trust[order])
    sense_names = [sense["name"] for sense in senses]
    vocabulary = Vocabulary(
        names_of([names[place] for place in np.flatnonzero(is_term).tolist()]),
        idf[is_term],
        np.array([max(USUAL_TOP_IDF / idf[is_term].max(initial=0.1), 1.0)]),
        lexicon,
        meaning[order],
        np.array([listed.any()], np.uint8),
        names_of(sense_names),
        *words_of_names(sense_names, lexicon, meaning[order], lang),
        np.array([sense["probability"] for sense in senses], float),
        classifiers_of(term_senses, [_linear(sense) for sense in senses]),
        predicates_of([names[place] for place in predicates.tolist()], meaning[predicates].tolist(), lang),
        traits_of(
            _column(table, "topical", np.nan)[is_term],
            _column(table, "breadth", np.nan)[is_term],
            table["vector"].filter(is_term).to_pylist(),
        ),
    )
    has_edges = np.flatnonzero((meaning >= 0) & np.isfinite(idf))
    node_ids = np.append(ids[has_edges], [sense["id"] for sense in senses]).astype(np.int64)
    rows = np.append(meaning[has_edges], np.arange(terms, terms + len(senses))).astype(np.int32)
    keys = table["key"].take(has_edges).to_pylist() + [sense["key"] for sense in senses]
    by_id = np.argsort(node_ids)
    return Terms(
        vocabulary, Index(node_ids[by_id], rows[by_id], names_of([keys[at] for at in by_id.tolist()]))
    )


def fetch_edges(reader: Reader, lang: str, terms: Terms) -> Edges:
    tables = _flat(reader.tables("engine/edges", prefix=term_key(lang, "")))
    return edges_of((_piece(table, terms.nodes) for table in tables), terms.vocabulary)


def _column(table: pa.Table, name: str, missing: object) -> Any:
    return table[name].fill_null(missing).to_numpy()


def _places(ids: Longs, wanted: Longs) -> Longs:
    """Where each wanted id is in `ids`, or -1."""
    places: Longs = pc.index_in(wanted, value_set=pa.array(ids)).fill_null(-1).to_numpy().astype(np.int64)
    return places


def _followed(alias_of: Longs) -> Longs:
    """The end of each chain of aliases. A name in a loop stands for itself."""
    own = np.arange(len(alias_of))
    step = main = np.where(alias_of >= 0, alias_of, own)
    for _ in range(MAX_ALIAS_CHAIN.bit_length()):
        main = main[main]
    return np.where(step[main] == main, main, own)


def _senses(rows: list[dict[str, Any]], ids: Longs, terms: Ints) -> list[dict[str, Any]]:
    """Those of ambiguous terms, with the term's number, from the likeliest on."""
    places = _places(ids, np.array([row["term"] for row in rows], np.int64))
    owners = np.append(terms, -1)[places]
    counts = np.bincount(owners + 1)
    senses: list[dict[str, Any]] = [
        row | {"term": term, "name": row["name"] or row["key"] or "", "key": row["key"] or ""}
        for row, term in zip(rows, owners.tolist(), strict=True)
        if term >= 0 and counts[term + 1] > 1
    ]
    for sense in senses:
        probability = sense["probability"]
        sense["probability"] = (
            1 / counts[sense["term"] + 1] if probability is None else min(max(0, probability), 1)
        )
    return sorted(senses, key=lambda sense: (sense["term"], -sense["probability"], sense["name"]))


def _linear(sense: dict[str, Any]) -> Linear | None:
    features, coefficients = sense["features"] or [], sense["coefficients"] or []
    whole = sense["bias"] is not None and len(features) == len(coefficients)
    return Linear(features, coefficients, sense["bias"]) if whole else None


def _piece(table: pa.Table, index: Index) -> Piece:
    places = _places(index.id, np.concatenate([table["source"], table["target"]]))
    source, target = np.append(index.row, np.int32(-1))[places].reshape(2, -1)
    return source, target, _column(table, "weight", np.nan)


def _flat(tables: Iterable[pa.Table]) -> Iterable[pa.Table]:
    """One edge a row, in pieces large enough to be worth a look-up table of ids."""
    waiting: list[pa.Table] = []
    for table in tables:
        if pa.types.is_list(table["target"].type):
            sources = table["source"].take(pc.list_parent_indices(table["target"]))
            columns = [sources, pc.list_flatten(table["target"]), pc.list_flatten(table["weight"])]
            table = pa.table(columns, ["source", "target", "weight"])
        waiting.append(table.cast(pa.schema({"source": "int64", "target": "int64", "weight": "double"})))
        if sum(map(len, waiting)) >= 1 << 22:
            yield pa.concat_tables(waiting)
            waiting = []
    if waiting:
        yield pa.concat_tables(waiting)
