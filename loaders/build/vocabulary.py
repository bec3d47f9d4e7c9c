"""The second stage: settle the terms, aliases, senses and examples, in a DuckDB that spills to disk."""

import functools
import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import numpy as np
import pyarrow as pa

from kanrengo import progress
from kanrengo.engine.kernels import Ints
from kanrengo.engine.text.lexicon import Lexicon, Matches, find_terms, lexicon_of
from kanrengo.engine.text.predicates import Predicates, predicates_of
from kanrengo.engine.text.tokens import Tokens
from kanrengo.loaders.build.budget import Budget
from kanrengo.loaders.build.reading import entries
from kanrengo.loaders.build.recipe import Recipe
from kanrengo.loaders.build.sources import Record
from kanrengo.loaders.build.spellings import merge_spellings
from kanrengo.loaders.build.work import Folder, Note, numbers
from kanrengo.loaders.wikipedia.titles import resolve_redirects

ADJECTIVE_SHARE = 0.1
TITLE_SHARE = 0.3
LEAST_PREDICATE = 5  # uses
PREDICATE = "predicate"  # the origin that marks a verb or adjective
RARER = 3  # times, than the common noun, makes a capitalised plural no term
COMMON_VARIANT = 10  # uses
ANCHOR_LINKS, ANCHOR_SHARE = 3, 0.05  # that a page needs of an anchor's links to be one of its senses
MOST_EXAMPLES = 200  # of one sense that train its classifier
DEFINITIONS_A_PIECE = 20_000
CANDIDATES_BEFORE_MERGING = 8_000_000

_SAVED = {
    "terms": """WITH verbs AS (SELECT name, sum(uses)::BIGINT AS uses FROM predicates GROUP BY name)
        SELECT terms.name, origin, coalesce(if(origin = 'predicate', verbs.uses, usual.uses), 0) AS uses
        FROM terms LEFT JOIN usual USING (key) LEFT JOIN verbs ON verbs.name = terms.name ORDER BY term""",
    "aliases": "SELECT name, origin, term FROM aliases ORDER BY name",
    "senses": """WITH counted AS (SELECT sense, count(*) AS examples FROM examples WHERE NOT held GROUP BY 1)
        SELECT term, name, nullif(trim(gloss, ' ' || chr(10)), '') AS gloss, coalesce(examples, 0) AS examples
        FROM senses LEFT JOIN counted USING (sense) ORDER BY sense""",
}


class ReadPiece(NamedTuple):
    """A piece that the first stage has finished."""

    folder: Folder
    source: int
    sentences: int
    pairs: int  # at most, about


@dataclass(frozen=True)
class Vocabulary:
    """Terms are numbered by name, and senses by term. Each term has a row of counts, and then its senses."""

    lexicon: Lexicon
    predicates: Predicates
    term_of_name: Ints  # an alias stands for its target
    term_senses: Ints  # term t has the senses from [t] up to [t + 1]

    @property
    def terms(self) -> int:
        return len(self.term_senses) - 1

    @functools.cached_property
    def term_rows(self) -> Ints:
        """Term `t` has the rows from `[t]` up to `[t + 1]`."""
        return (self.term_senses + np.arange(self.terms + 1)).astype(np.int32)

    @functools.cached_property
    def row_terms(self) -> Ints:
        return np.repeat(np.arange(self.terms, dtype=np.int32), np.diff(self.term_rows))

    def rows(self, terms: Ints, senses: Ints) -> Ints:
        """Each sense's row, or the term's own where the sense is -1."""
        return np.where(senses < 0, self.term_rows[terms], terms + senses + 1).astype(np.int32)

    def find(self, tokens: Tokens) -> Matches:
        matches = find_terms(tokens, self.lexicon)
        return matches._replace(name=self.term_of_name[matches.name])


@functools.lru_cache(maxsize=1)
def load_vocabulary(folder: Folder) -> Vocabulary:
    lexicon, predicates = Lexicon(**folder.arrays("lexicon")), Predicates(**folder.arrays("predicates"))
    return Vocabulary(lexicon, predicates, **folder.arrays("numbering"))


def settle(
    folder: Folder, pieces: Sequence[ReadPiece], inherited: Sequence[Record], recipe: Recipe, budget: Budget
) -> Note:
    """Saves `terms`, `aliases`, `senses`, `examples` (a part for each piece), definitions and a lexicon."""
    folder.save_note("begun", {})
    beside = folder.url if Path(folder.url).is_dir() else None  # DuckDB spills to local disks only
    with tempfile.TemporaryDirectory(prefix="kanrengo-", dir=beside) as scratch:
        limits: dict[str, Any] = {"memory_limit": f"{budget.database_bytes}B", "threads": budget.processes}
        with duckdb.connect(
            config={**limits, "temp_directory": scratch, "preserve_insertion_order": False}
        ) as db:
            db.execute("SET enable_progress_bar = false")
            _fill(db, pieces, inherited, recipe)
            with progress.task("Choosing terms and senses"):
                _follow_redirects(db)
                db.execute("CREATE TABLE spellings (name VARCHAR, key VARCHAR)")
                if recipe.method == "default":
                    merge_spellings(db, recipe.lang)
                for name, value in _variables(pieces, recipe).items():
                    db.execute(f"SET VARIABLE {name} = ?", [value])
                for script in ("terms.sql", "senses.sql"):
                    db.execute((resources.files(__package__) / script).read_text("utf-8"))
                note = _save(db, folder, len(pieces), len(recipe.sources))
    _save_lexicon(folder, recipe.lang)
    return note


def _fill(
    db: duckdb.DuckDBPyConnection, pieces: Sequence[ReadPiece], inherited: Sequence[Record], recipe: Recipe
) -> None:
    def add(name: str, table: pa.Table, columns: str = "*") -> None:
        db.register("piece", table)
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} AS SELECT {columns} FROM piece LIMIT 0")
        db.execute(f"INSERT INTO {name} SELECT {columns} FROM piece")

    def add_entries(table: pa.Table, source: int, piece: int) -> None:
        add(
            "entries",
            table.append_column("place", [np.arange(len(table)) + (piece << 32)]),
            f"*, {source} AS source",
        )

    add_entries(entries(inherited, recipe.lang), -1, -1)
    waiting, merged = 0, CANDIDATES_BEFORE_MERGING
    with progress.task("Collecting names and nouns", len(pieces)) as advance:
        for number, piece in enumerate(pieces):
            add_entries(piece.folder.table("entries"), piece.source, number)
            add("links", piece.folder.table("links"), f"*, {number} AS piece")
            add("predicates", piece.folder.table("predicates"))
            nouns = piece.folder.table("candidates")
            add("candidates", nouns, f"*, uses * {recipe.sources[piece.source].units} AS weighted")
            waiting += len(nouns)
            if waiting > merged:
                waiting, merged = 0, max(merged, _merge_candidates(db))
            advance(1)


def _merge_candidates(db: duckdb.DuckDBPyConnection) -> int:
    """Every piece repeats the common nouns. Returns how many rows are left."""
    db.execute(
        """CREATE OR REPLACE TABLE candidates AS
        SELECT key, name, compound, adjective, owner, common,
               sum(uses)::BIGINT AS uses, sum(weighted)::BIGINT AS weighted
        FROM candidates GROUP BY ALL"""
    )
    return int(db.table("candidates").shape[0])


def _follow_redirects(db: duckdb.DuckDBPyConnection) -> None:
    """Only the few that point at another redirect leave the database."""
    db.execute(
        """CREATE TABLE redirects AS SELECT title, arg_min(target, place) AS target FROM entries
        WHERE role = 'redirect'
          AND title NOT IN (SELECT title FROM entries WHERE role IN ('article', 'listed', 'list'))
        GROUP BY title"""
    )
    chained = "target IN (SELECT title FROM redirects) OR title IN (SELECT target FROM redirects)"
    ends = resolve_redirects(dict(db.execute(f"FROM redirects WHERE {chained} ORDER BY title").fetchall()))
    db.execute(f"DELETE FROM redirects WHERE {chained}")
    columns = {"title": pa.array(ends, pa.string()), "target": pa.array(ends.values(), pa.string())}
    db.register("ends", pa.table(columns))
    db.execute("INSERT INTO redirects FROM ends")


def _variables(pieces: Sequence[ReadPiece], recipe: Recipe) -> dict[str, float]:
    sentences = sum(piece.sentences for piece in pieces)
    weighted = sum(piece.sentences * recipe.sources[piece.source].units for piece in pieces)
    thresholds = recipe.thresholds(sentences)
    kinds = [source.kind for source in recipe.sources]
    return {
        "min_noun": thresholds.noun,
        "min_compound": thresholds.compound,
        "mean_units": weighted // max(sentences, 1),
        "adjective_share": ADJECTIVE_SHARE,
        "finds_titles": recipe.method == "default",
        "title_share": TITLE_SHARE,
        "min_predicate": max(LEAST_PREDICATE, thresholds.compound) if recipe.learns(sentences) else math.inf,
        "rarer": RARER,
        "common_variant": COMMON_VARIANT,
        "find_senses": recipe.find_senses,
        "anchor_links": ANCHOR_LINKS,
        "anchor_share": ANCHOR_SHARE,
        "link_source": kinds.index("wikipedia") if "wikipedia" in kinds else 0,
        "holdout": recipe.holdout,
        "seed": recipe.seed,
        "most_examples": MOST_EXAMPLES,
    }


def _save(db: duckdb.DuckDBPyConnection, folder: Folder, pieces: int, sources: int) -> Note:
    for name, query in _SAVED.items():
        folder.save_table(name, db.sql(query).to_arrow_table())
    examples = db.sql('FROM examples ORDER BY piece, first, start, "end", sense').to_arrow_table()
    bounds = numbers(examples, "piece").searchsorted(np.arange(pieces + 1))
    folder.save_table("examples", examples, bounds)
    db.execute("CREATE TABLE all_definitions AS FROM definitions")
    definition_sources: list[int] = []
    for source in range(sources):
        rows = db.sql(f"SELECT term, sense, definition FROM all_definitions WHERE source = {source}")
        for batch in rows.to_arrow_reader(DEFINITIONS_A_PIECE):
            folder.save_table(f"definitions-{len(definition_sources)}", pa.table(batch))
            definition_sources.append(source)
    return {"examples": np.diff(bounds).tolist(), "definitions": definition_sources}


def _save_lexicon(folder: Folder, lang: str) -> None:
    terms, aliases, senses = (folder.table(name) for name in _SAVED)
    names = terms["name"].to_pylist() + aliases["name"].to_pylist()
    # Where two names share a spelling, as `case` and `cas` share `cases`, the earlier wins.
    order = np.append(np.argsort(-numbers(terms, "uses"), kind="stable"), np.arange(len(terms), len(names)))
    is_predicate = np.append(numbers(terms, "origin") == PREDICATE, np.zeros(len(aliases), bool))[order]
    order, verbs = order[~is_predicate], order[is_predicate].tolist()
    folder.save_arrays("predicates", predicates_of([names[at] for at in verbs], verbs, lang)._asdict())
    folder.save_arrays("lexicon", lexicon_of([names[at] for at in order.tolist()], lang)._asdict())
    numbering = {
        "term_of_name": np.append(np.arange(len(terms)), numbers(aliases, "term"))[order],
        "term_senses": numbers(senses, "term").searchsorted(np.arange(len(terms) + 1)),
    }
    folder.save_arrays("numbering", {name: values.astype(np.int32) for name, values in numbering.items()})
