"""`tags load|train|infer|export`"""

from enum import StrEnum
from typing import Annotated

import typer

from kanrengo.cli import options
from kanrengo.cli.output import print_rows, say
from kanrengo.errors import UsageError

app = typer.Typer(
    name="tags",
    no_args_is_help=True,
    help="The term data and the networks that tag papers.\n\nExample: kanrengo tags infer MAT EVE under",
)


class Method(StrEnum):
    default = "default"
    paper = "paper"
    naive_bayes = "naive-bayes"


class Counts(StrEnum):
    trained = "trained"
    paper = "paper"


class Category(StrEnum):
    entity = "ENTITY"
    event = "EVENT"
    property = "PROPERTY"
    all = "all"


MethodOption = Annotated[
    Method, typer.Option("--method", case_sensitive=False, help="Our network, the paper's, or Naive Bayes.")
]
CountsOption = Annotated[
    Counts, typer.Option("--counts", case_sensitive=False, help="From `tags train`, or the paper's own.")
]
Entity = Annotated[str, typer.Argument(help="An ENTITY tag.")]
Event = Annotated[str, typer.Argument(help="An EVENT tag.")]
Preposition = Annotated[str, typer.Argument(help="The preposition before the phrase.")]


@app.command()
def load(
    paths: Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", show_default=False)] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option(metavar="TERM=TAG", help="Tag a term, and so the untagged ones below it."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop all other term data, until `load starter --replace`.")
    ] = False,
    encoding: options.Encoding = None,
    db: options.Db = None,
) -> None:
    """Add term data or a thesaurus: SKOS, OWL, OBO, or a table with term, tag, broader and synonyms.

    Example: kanrengo tags load chmo.obo --tag "spectroscopy=MET"
    """
    if not paths and not tag:
        raise UsageError("Give a file, or --tag TERM=TAG.")
    with options.opened(db) as kb:
        loaded = kb.tags.load(
            paths or (), tags=options.pairs("--tag", tag), replace=replace, encoding=encoding
        )
    say(f"Terms loaded: {loaded.concepts:,}, of which {loaded.tagged:,} lead to a tag.")
    say("`kanrengo papers retag` applies them to the stored papers.")


@app.command()
def train(
    output: options.Output = options.Format.table, settings: options.Set = None, db: options.Db = None
) -> None:
    """Count the tags of the stored papers, and add them to the shipped counts.

    Example: kanrengo tags train
    """
    with options.opened(db, settings) as kb:
        print_rows([kb.tags.train()], output)


@app.command()
def infer(
    entity: Entity,
    event: Event,
    preposition: Preposition = "",
    verb: Annotated[str | None, typer.Option(help="The event's verb, for the default network.")] = None,
    word: Annotated[str | None, typer.Option(help="The phrase itself, for the default network.")] = None,
    method: MethodOption = Method.default,
    counts: CountsOption = Counts.trained,
    category: Annotated[
        Category, typer.Option(case_sensitive=False, help="The tags to rank.")
    ] = Category.property,
    top: options.Top = 10,
    output: options.Output = options.Format.table,
    settings: options.Set = None,
    db: options.Db = None,
) -> None:
    """Rank the tags of a phrase by its context.

    With --counts paper, --method paper gives the paper's table 2, and --method naive-bayes its table 3.

    Example: kanrengo tags infer MAT EVE under --method paper --counts paper --top 0
    """
    with options.opened(db, settings) as kb:
        rows = kb.tags.infer(
            entity,
            event,
            preposition,
            verb=verb,
            word=word,
            method=method.value,
            counts=counts.value,
            category=None if category == Category.all else category.value,
            top=top,
        )
    print_rows(rows, output)


@app.command()
def export(
    path: Annotated[str, typer.Argument(metavar="FILE", help="Ending in .bif, or in .net for Hugin.")],
    entity: Entity = "MAT",
    event: Event = "EVE",
    preposition: Preposition = "under",
    method: MethodOption = Method.default,
    counts: CountsOption = Counts.trained,
    top: Annotated[int, typer.Option(min=0, help="How many values of each cue get a state; 0 for all.")] = 25,
    settings: options.Set = None,
    db: options.Db = None,
) -> None:
    """Write a network as BIF or Hugin NET. The paper's network and Naive Bayes are for one context.

    Example: kanrengo tags export network.bif
    """
    with options.opened(db, settings) as kb:
        kb.tags.export(path, entity, event, preposition, method=method.value, counts=counts.value, top=top)
    say(f"Wrote {path}")
