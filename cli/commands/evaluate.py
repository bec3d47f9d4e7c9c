"""`evaluate`"""

from enum import StrEnum
from typing import Annotated

import typer

from kanrengo.cli import options
from kanrengo.cli.options import Format, opened
from kanrengo.cli.output import print_rows

app = typer.Typer(
    name="evaluate",
    no_args_is_help=True,
    help="Score each method beside the baselines on a labelled file.\n\n"
    "Example: kanrengo evaluate keywords news.jsonl",
)
File = Annotated[str, typer.Argument(help="JSON Lines, CSV or Excel.")]


@app.command(
    "keywords",
    help="Keywords and implied topics. Rows have text (or title and abstract), and a headline or keyphrases."
    "\n\nExample: kanrengo evaluate keywords news.jsonl",
)
@app.command(
    "senses",
    help="Senses, with 0 to 5 sentences of context. Rows have text, start, end and sense."
    "\n\nExample: kanrengo evaluate senses uses.jsonl",
)
def senses_or_keywords(
    context: typer.Context,
    file: File,
    lang: options.Lang = None,
    output: options.Output = Format.table,
    encoding: options.Encoding = None,
    settings: options.Set = None,
    db: options.Db = None,
) -> None:
    with opened(db, settings) as kb:
        evaluate = kb.evaluate.senses if context.info_name == "senses" else kb.evaluate.keywords
        print_rows(evaluate(file, lang=lang, encoding=encoding), output)


@app.command()
def segments(
    file: File,
    output: options.Output = Format.table,
    encoding: options.Encoding = None,
    db: options.Db = None,
) -> None:
    """Splits of compounds. Rows have parts, such as 野球+場, and perhaps a context.

    Example: kanrengo evaluate segments compounds.csv
    """
    with opened(db) as kb:
        print_rows(kb.evaluate.segments(file, encoding=encoding), output)


class Split(StrEnum):
    train = "train"
    dev = "dev"
    test = "test"
    all = "all"


Corpus = Annotated[str, typer.Argument(help="A folder or a tar file.")]
SplitOption = Annotated[Split, typer.Option(case_sensitive=False, help="The corpus's official split.")]


@app.command()
def tags(
    file: Corpus,
    split: SplitOption = Split.test,
    output: options.Output = Format.table,
    settings: options.Set = None,
    db: options.Db = None,
) -> None:
    """Semantic tags, against the mspt or MuLMS corpus.

    Example: kanrengo evaluate tags mspt.tar.xz
    """
    with opened(db, settings) as kb:
        print_rows(kb.evaluate.tags(file, split=split.value), output)


@app.command()
def steps(
    file: Corpus,
    split: SplitOption = Split.test,
    output: options.Output = Format.table,
    db: options.Db = None,
) -> None:
    """Pairs of an event and its temperature or time, against the mspt corpus.

    Example: kanrengo evaluate steps mspt.tar.xz
    """
    with opened(db) as kb:
        print_rows(kb.evaluate.steps(file, split=split.value), output)
