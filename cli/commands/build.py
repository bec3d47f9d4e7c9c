"""`kanrengo build`."""

from typing import Annotated, Any

import typer

from kanrengo.cli.options import (
    Columns,
    Encoding,
    Format,
    IdColumn,
    Jobs,
    Language,
    Method,
    Output,
    Set,
    pairs,
)
from kanrengo.cli.output import print_rows, say
from kanrengo.errors import UsageError

app = typer.Typer()


def _option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text, show_default=False)


@app.command()
def build(
    lang: Annotated[Language, typer.Option(case_sensitive=False, help="The language of the sources.")],
    out: Annotated[str, _option("PACK", "A new folder for the pack.")],
    wikipedia: Annotated[
        list[str] | None, _option("DUMP|latest", "A Wikipedia dump; `latest` downloads it.")
    ] = None,
    articles: Annotated[list[str] | None, _option("FILE", "A table of title and text.")] = None,
    text: Annotated[
        list[str] | None, _option("FILE|DIR", "Documents, or a table with a column text.")
    ] = None,
    definitions: Annotated[
        list[str] | None, _option("FILE", "A table of term, definition and maybe sense.")
    ] = None,
    examples: Annotated[list[str] | None, _option("FILE", "A table of text, start, end and sense.")] = None,
    dictionary: Annotated[
        list[str] | None, _option("FILE", "The JUMAN lexicon, a WordNet or Sudachi's synonyms.")
    ] = None,
    vectors: Annotated[
        list[str] | None, _option("FILE", "Word vectors: word2vec text, or a spaCy model.")
    ] = None,
    method: Annotated[
        Method, typer.Option(case_sensitive=False, help="Learn the edges, or count the paper's CoScore.")
    ] = Method.default,
    weight: Annotated[list[str] | None, _option("FILE=W", "Multiply the counts of one source.")] = None,
    base: Annotated[str | None, _option("PACK|starter", "Add to this knowledge.")] = None,
    holdout: Annotated[float, _option("SHARE", "Keep this share of each word's links for a test.")] = 0.0,
    seed: Annotated[int, _option("N", "Choose other links to hold out.")] = 0,
    min_count: Annotated[int | None, _option("N", "Uses that make a noun a term.")] = None,
    min_compound: Annotated[int | None, _option("N", "Uses that make a run of nouns a term.")] = None,
    find_senses: Annotated[
        bool, typer.Option(help="Take senses from Wikipedia and dictionaries too.")
    ] = True,
    inner_nouns: Annotated[
        bool | None,
        typer.Option(help="Count the nouns inside compounds in text too; by default as --base did."),
    ] = None,
    max_repeats: Annotated[int | None, _option("N", "Count a pair at most this often a document.")] = None,
    column: Columns = None,
    id_column: IdColumn = None,
    encoding: Encoding = None,
    settings: Set = None,
    jobs: Jobs = None,
    memory: Annotated[str | None, _option("SIZE", "Such as 4GB; half of the machine's by default.")] = None,
    scheduler: Annotated[str | None, _option("ADDRESS", "Run on this Dask cluster.")] = None,
    work: Annotated[str | None, _option("DIR", "Keep finished pieces here, also after the build.")] = None,
    output: Output = Format.table,
) -> None:
    """Build a pack of related words from text. Sources may be repeated. A stopped build resumes.

    Example: kanrengo build --lang ja --base starter --text tickets.csv --out tickets-pack
    """
    from kanrengo.service import building

    for given in weight or ():
        if "=" not in given:
            raise UsageError(f"--weight takes FILE=W, not {given!r}.")
    built = building.build(
        lang=lang.value,
        out=out,
        wikipedia=wikipedia or (),
        articles=articles or (),
        text=text or (),
        definitions=definitions or (),
        examples=examples or (),
        dictionary=dictionary or (),
        vectors=vectors or (),
        method=method.value,
        weight=dict(given.rsplit("=", 1) for given in weight or ()),
        base=base,
        holdout=holdout,
        seed=seed,
        min_count=min_count,
        min_compound=min_compound,
        find_senses=find_senses,
        inner_nouns=inner_nouns,
        max_repeats=max_repeats,
        column=column or (),
        id_column=id_column,
        encoding=encoding,
        settings=pairs("--set", settings),
        jobs=jobs,
        memory=memory,
        scheduler=scheduler,
        work=work,
    )
    counts = ["pack", "sentences", "terms", "aliases", "senses", "classifiers", "related"]
    print_rows([built], output, counts + ["holdout"] * bool(built.holdout))
    say(f"To use it: kanrengo load {built.pack} --replace")
