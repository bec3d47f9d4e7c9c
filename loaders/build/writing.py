"""The last stage: write the pack."""

import dataclasses
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kanrengo import __version__, progress
from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.schema.knowledge import (
    ALIAS_OF,
    HAS_SENSE,
    RELATED,
    SENSE,
    SENSE_RELATED,
    TERM,
    sense_key,
    term_key,
)
from kanrengo.engine.kernels import Floats
from kanrengo.engine.vectors import as_letters
from kanrengo.loaders.build.base import Placed
from kanrengo.loaders.build.recipe import UNIT, Recipe
from kanrengo.loaders.build.relating import DECIMALS, LEARNT_DECIMALS, Relating, vectors_in
from kanrengo.loaders.build.vocabulary import PREDICATE
from kanrengo.loaders.build.work import Folder
from kanrengo.loaders.packs.writer import PackWriter

TOKENIZERS = {"ja": "MeCab with IPADIC", "en": "kanrengo's English tagger"}
_SOURCES = {PREDICATE: "text", "vectors": "dictionary"}


def write_pack(out: str, relating: Relating, placed: Placed, parts: Sequence[Folder]) -> int:
    """Returns the number of related words."""
    counting, related = relating.counting, 0
    terms, aliases, senses = (counting.words.table(name) for name in ("terms", "aliases", "senses"))
    with PackWriter(out) as pack, progress.task("Writing the pack", len(parts)) as advance:
        pack.about.update(_about(counting.recipe, relating.sentences / UNIT))
        pack.add_nodes(TERM, _terms(terms, aliases, relating, placed, parts))
        pack.add_nodes(
            SENSE, _senses(senses, terms, counting.classifiers.table("linears"), counting.recipe.lang)
        )
        has_sense = {"source": senses["term"], "target": np.arange(len(senses))}
        pack.add_edges(
            HAS_SENSE, pa.table({**has_sense, "probability": relating.totals.arrays("traits")["probability"]})
        )
        pack.add_edges(
            ALIAS_OF, pa.table({"source": len(terms) + np.arange(len(aliases)), "target": aliases["term"]})
        )
        for part in parts:
            edges = part.table("terms")
            pack.add_edges(RELATED, edges)
            pack.add_edges(SENSE_RELATED, part.table("senses"))
            related += len(edges)
            advance(1)
    return related


def _about(recipe: Recipe, sentences: float) -> dict[str, Any]:
    sources = [
        {"kind": source.kind, "name": PurePosixPath(path).name, "weight": source.weight}
        for source in recipe.sources
        for path in source.paths
    ]
    choices = (
        "method",
        "holdout",
        "seed",
        "min_count",
        "min_compound",
        "find_senses",
        "inner_nouns",
        "max_repeats",
    )
    return {
        "kanrengo": __version__,
        "tokenizer": TOKENIZERS[recipe.lang],
        "sentences": round(sentences),
        "sources": sources,
        "base": recipe.base and PurePosixPath(recipe.base).name,
        "settings": dataclasses.asdict(recipe.settings) | {name: getattr(recipe, name) for name in choices},
    }


def _terms(
    terms: pa.Table, aliases: pa.Table, relating: Relating, placed: Placed, parts: Sequence[Folder]
) -> pa.Table:
    """Terms, then aliases. A term that no sentence holds is as rare as one seen once."""
    lang, frequency = relating.counting.recipe.lang, relating.totals.arrays("frequencies")["terms"]
    idf = np.log(np.maximum(relating.sentences / np.where(frequency > 0, frequency, UNIT), 1)).round(DECIMALS)
    both = pa.concat_tables([terms.select(["name", "origin"]), aliases.select(["name", "origin"])])
    place, nulls = np.arange(len(both)), pa.nulls(len(aliases), pa.float64())
    listed = [table["name"].filter(table["listed"]) for table in (placed.base.terms, placed.base.aliases)]
    traits, origin = relating.totals.arrays("traits"), both["origin"].to_numpy()
    vectors, of_aliases = vectors_in(traits), np.full(len(aliases), np.nan)
    for borrowed in (part.arrays("vectors") for part in parts):
        vectors[borrowed["terms"]] = borrowed["vectors"].reshape(len(borrowed["terms"]), vectors.shape[1])
    return table_of(
        TERM,
        key=pc.binary_join_element_wise(term_key(lang, ""), both["name"], ""),
        name=both["name"],
        lang=lang,
        idf=pa.chunked_array([pa.array(idf), nulls]),
        count=pa.chunked_array([pa.array((frequency / UNIT).round()), nulls]).cast(pa.int64()),
        source=pa.array([_SOURCES.get(own, own) for own in origin], pa.string()),
        predicate=_or_null(origin == PREDICATE),
        **{name: _figures(np.append(traits[name], of_aliases)) for name in ("topical", "breadth")},
        vector=as_letters(vectors) + [None] * len(aliases),
        listed=_or_null(pc.or_(*(pc.is_in(both["name"], names) for names in listed))),
        ignored=_or_null(np.isin(place, relating.counting.ignored)),
    )


def _figures(values: Floats) -> pa.Array:
    return pa.array(values.round(LEARNT_DECIMALS), mask=np.isnan(values))


def _or_null(flags: Any) -> pa.Array:
    return pc.if_else(flags, True, None)


def _senses(senses: pa.Table, terms: pa.Table, linears: pa.Table, lang: str) -> pa.Table:
    owners, names = terms["name"].take(senses["term"]).to_pylist(), senses["name"].to_pylist()
    linears = linears.take(pc.index_in(np.arange(len(senses), dtype=np.int32), linears["sense"]))
    return table_of(
        SENSE,
        key=[sense_key(lang, owner, name) for owner, name in zip(owners, names, strict=True)],
        name=senses["name"],
        gloss=senses["gloss"],
        **{column: linears[column] for column in ("features", "coefficients", "bias")},
    )
