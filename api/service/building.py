"""`kanrengo.build`: check what was asked for, and run the stages."""

import dataclasses
import errno
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import groupby
from pathlib import Path

import duckdb

from kanrengo.cypher.schema.knowledge import LANGUAGES
from kanrengo.engine.settings import Settings
from kanrengo.errors import InputError, KanrengoError, UsageError
from kanrengo.home import home
from kanrengo.loaders.build import sources
from kanrengo.loaders.build.base import Base, base_path, open_base
from kanrengo.loaders.build.budget import Budget, budget_of
from kanrengo.loaders.build.recipe import METHODS, UNIT, Kind, Recipe, Source
from kanrengo.loaders.build.stages import Built, run_stages
from kanrengo.loaders.build.work import Folder, fingerprint
from kanrengo.loaders.build.workers import Workers, cluster_workers, local_workers
from kanrengo.loaders.dictionaries.vectors import vectors_location
from kanrengo.loaders.inputs.files import URL, Location, identity_of
from kanrengo.loaders.packs.writer import refuse_existing
from kanrengo.loaders.wikipedia.dump import check_dump

Locations = Location | Iterable[Location]
Weights = Mapping[str, float | str] | Mapping[os.PathLike[str], float]

HEAVIEST = 1000
SMALL_BUILD_BYTES = 1_000_000  # done sooner than other processes could start


def build(
    *,
    lang: str,
    out: Location,
    wikipedia: Locations = (),
    articles: Locations = (),
    text: Locations = (),
    definitions: Locations = (),
    examples: Locations = (),
    dictionary: Locations = (),
    vectors: Locations = (),
    method: str = "default",
    weight: Weights | None = None,
    base: Location | None = None,
    holdout: float = 0.0,
    seed: int = 0,
    min_count: int | None = None,
    min_compound: int | None = None,
    find_senses: bool = True,
    inner_nouns: bool | None = None,
    max_repeats: int | None = None,
    column: str | Sequence[str] = (),
    id_column: str | None = None,
    encoding: str | None = None,
    settings: Mapping[str, object] | None = None,
    jobs: int | None = None,
    memory: str | int | None = None,
    scheduler: str | None = None,
    work: Location | None = None,
) -> Built:
    """Build a pack. The arguments are the options of `kanrengo build`; each source is a path or several."""
    if lang not in LANGUAGES:
        raise UsageError(f"--lang takes {' or '.join(LANGUAGES)}, not {lang!r}.")
    if method not in METHODS:
        raise UsageError(f"--method takes {' or '.join(METHODS)}, not {method!r}.")
    if method == "paper" and vectors:
        raise UsageError("The paper's method counts text alone. Leave out --method paper or --vectors.")
    if not 0 <= holdout < 1:
        raise UsageError(f"--holdout takes a share from 0 up to 1, such as 0.2, not {holdout}.")
    counts = {"--min-count": min_count, "--min-compound": min_compound, "--max-repeats": max_repeats}
    for option, count in counts.items():
        if count is not None and count < 1:
            raise UsageError(f"{option} takes 1 or more, not {count}.")
    given: dict[Kind, Locations] = {
        "definitions": definitions,
        "examples": examples,
        "dictionary": dictionary,
        "wikipedia": wikipedia,
        "articles": articles,
        "text": text,
        "vectors": list(map(vectors_location, _paths(vectors))),
    }
    weighed = _sources({kind: _paths(locations) for kind, locations in given.items()}, weight or {})
    chosen, budget, out = _settings(settings or {}), budget_of(memory, jobs), os.fspath(out).rstrip("/")
    refuse_existing(out)
    base = os.fspath(base) if base else None
    opened_base = open_base(base, lang)
    recipe = Recipe(
        lang=lang,
        sources=tuple(_checked(source, lang) for source in weighed),
        method=method,
        settings=chosen,
        base=base,
        holdout=holdout,
        seed=seed,
        min_count=min_count,
        min_compound=min_compound,
        find_senses=find_senses,
        inner_nouns=bool(opened_base.setting("inner_nouns", lang) if inner_nouns is None else inner_nouns),
        max_repeats=max_repeats,
        columns=(column,) if isinstance(column, str) else tuple(column),
        id_column=id_column,
        encoding=encoding,
    )
    return _run(recipe, opened_base, out, work, budget, scheduler)


def _run(
    recipe: Recipe, base: Base, out: str, work: Location | None, budget: Budget, scheduler: str | None
) -> Built:
    """The work folder stays if the user named it, or if it is worth resuming from."""
    stamps = [sources.stamps(source.paths) for source in recipe.sources]
    size = sum(stamp.size for of_source in stamps for stamp in of_source)
    if recipe.base:
        stamps.append(sources.stamps([base_path(recipe.base, recipe.lang)]))

    folder = Folder(_absolute(work) if work else _work_beside(_absolute(out)))
    if f"{folder.url}/".startswith(f"{_absolute(out)}/"):
        raise UsageError(f"--work {work} lies in --out {out}, which has to stay empty until the end.")
    is_new = not folder.exists()
    try:
        folder.make()
        with _workers(scheduler, budget, size, folder) as workers:
            built = run_stages(recipe, stamps, base, out, folder, workers, budget)
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise _stopped(error, folder) from error
    except InputError:
        if size < SMALL_BUILD_BYTES and is_new:
            folder.clear()
        raise
    if not work:
        folder.clear()
    return built


def _paths(locations: Locations) -> list[str]:
    return [
        os.fspath(one) for one in ([locations] if isinstance(locations, str | os.PathLike) else locations)
    ]


def _settings(changes: Mapping[str, object]) -> Settings:
    settings = Settings().changed(changes)
    if settings.best_weight > 1:
        raise UsageError(f"The setting best_weight is at most 1, not {settings.best_weight}.")
    return settings


def _sources(paths: Mapping[Kind, list[str]], weights: Weights) -> tuple[Source, ...]:
    """A weight names its file by any path to it, or by its name alone."""
    everything = [path for of_kind in paths.values() for path in of_kind]
    if not everything:
        raise UsageError(f"Give at least one source: {', '.join(f'--{kind}' for kind in paths)}.")
    weight_of = {}
    for name, value in weights.items():
        named = [path for path in everything if identity_of(path) == identity_of(name)]
        named = named or [
            path for path in everything if path.rstrip("/").rpartition("/")[2] == os.fspath(name)
        ]
        if not named:
            raise UsageError(
                f"--weight names {name}, which is no source. Choose from: {', '.join(everything)}."
            )
        weight_of.update(dict.fromkeys(named, _weight(os.fspath(name), value)))
    return tuple(
        Source(kind, tuple(group), weight)
        for kind, of_kind in paths.items()
        for weight, group in groupby(of_kind, lambda path: weight_of.get(path, 1.0))
    )


def _weight(name: str, value: float | str) -> float:
    try:
        weight = float(value)
    except ValueError:
        weight = math.nan
    if weight != 0 and not 1 / UNIT <= weight <= HEAVIEST:
        raise UsageError(
            f"The weight of {name} must be 0, or a number from {1 / UNIT} to {HEAVIEST}, not {value!r}."
        )
    return weight


def _checked(source: Source, lang: str) -> Source:
    """Dumps are fetched and looked at before any long work."""
    if source.kind != "wikipedia":
        return source
    paths = list(source.paths)
    if "latest" in paths:
        from kanrengo.loaders.wikipedia.download import download_latest

        paths[paths.index("latest")] = str(download_latest(lang))
    for path in paths:
        check_dump(path, lang)
    return dataclasses.replace(source, paths=tuple(paths))


def _absolute(location: Location) -> str:
    """Workers may have another current folder."""
    path = os.fspath(location)
    return path.rstrip("/") if URL.match(path) else str(Path(path).expanduser().resolve())


def _work_beside(out: str) -> str:
    """Beside a whole bucket there is only another bucket, so its work stays on this machine."""
    is_bucket = URL.match(out) and out.count("/") == 2 and not out.startswith("memory:")
    return str(home() / "work" / fingerprint(out)) if is_bucket else f"{out}.work"


def _workers(
    scheduler: str | None, budget: Budget, size: int, work: Folder
) -> AbstractContextManager[Workers]:
    if scheduler:
        return cluster_workers(scheduler)
    is_private = work.url.startswith("memory://")  # no other process sees it
    return local_workers(1 if is_private or 0 < size < SMALL_BUILD_BYTES else budget.processes)


def _stopped(error: Exception, work: Folder) -> KanrengoError:
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if is_full or os.strerror(errno.ENOSPC) in str(error):  # DuckDB gives only the words
        cause = "The disk is full. Free some space"
    elif isinstance(error, duckdb.OutOfMemoryException):
        cause = "Choosing the terms needs more memory or disk. Raise --memory or free some space"
    else:
        cause = f"The build cannot go on: {error}. Mend that"
    return KanrengoError(f"{cause}, then run the same command again: it resumes from {work.url}.")
