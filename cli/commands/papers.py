"""`papers parse|add|steps|retag|unknown|correct`"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from kanrengo.cli import options
from kanrengo.cli.commands.tags import Counts, CountsOption, Method, MethodOption
from kanrengo.cli.output import print_rows, printable, say
from kanrengo.cli.steps import steps
from kanrengo.errors import InputError, UsageError

if TYPE_CHECKING:
    from kanrengo.engine.papers.structure import ParsedPaper

app = typer.Typer(
    name="papers",
    no_args_is_help=True,
    help="Read English materials-science papers.\n\nExample: kanrengo papers add pdfs/",
)

TABLE_COLUMNS = ("sentence", "text", "tag", "category", "governor", "preposition", "inferred")
CSV_COLUMNS = ("name", "sentence", "start", "end", *TABLE_COLUMNS[1:], "confidence", "source", "concept")


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    list = "list"
    html = "html"


@app.command()
def parse(
    paths: Annotated[list[str] | None, typer.Argument(metavar="[FILE|DIR|-]...", show_default=False)] = None,
    text: Annotated[str | None, typer.Option(help="Parse this text.")] = None,
    method: MethodOption = Method.default,
    counts: CountsOption = Counts.trained,
    output: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="`list` is the paper's list form.")
    ] = Format.table,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
    settings: options.Set = None,
    db: options.Db = None,
) -> None:
    """Tag the entities, events and properties in each sentence of text, JATS XML or PDF files.

    Example: kanrengo papers parse --text "The bars were annealed in a furnace at 800 °C." --format list
    """
    if not paths and text is None:
        raise UsageError("Give a file, a folder, - for standard input, or --text.")
    with _skipping() as skip, options.opened(db, settings) as kb:
        network = {"method": method.value, "counts": counts.value}
        papers = chain(
            [] if text is None else [kb.papers.parse_text(text, **network)],
            kb.papers.parse(paths, jobs=jobs, encoding=encoding, on_error=skip, **network) if paths else [],
        )
        if output == Format.html:
            from kanrengo.report import papers_page

            sys.stdout.write(papers_page(papers, kb.tags.links(counts.value)))
        else:
            _print_papers(papers, output)


@app.command()
def add(
    paths: Annotated[list[str], typer.Argument(metavar="FILE|DIR...", show_default=False)],
    output: options.Output = options.Format.table,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
    settings: options.Set = None,
    db: options.Db = None,
) -> None:
    """Store papers with their sentences, phrases, tags and topics. Adding a file again replaces it.

    Example: kanrengo papers add pdfs/
    """
    with _skipping() as skip, options.opened(db, settings) as kb:
        added = kb.papers.add(paths, jobs=jobs, encoding=encoding, on_error=skip)
        brief = ("name", "doi", "sentences", "phrases", "inferred", "tables")
        print_rows(added, output, brief if output == options.Format.table else None)


app.command()(steps)


@app.command()
def retag(db: options.Db = None) -> None:
    """Tag the stored papers again, after a change to the term data or the network.

    Example: kanrengo papers retag
    """
    with options.opened(db) as kb:
        say(f"Papers tagged again: {kb.papers.retag():,}")


@app.command()
def unknown(
    each: Annotated[bool, typer.Option("--each", help="A row for every occurrence.")] = False,
    top: options.Top = 10,
    output: options.Output = options.Format.table,
    db: options.Db = None,
) -> None:
    """List untagged and inferred phrases by frequency. Fill in the column `tag` for `papers correct`.

    Example: kanrengo papers unknown --top 200 --format csv > unknown.csv
    """
    place = ("paper", "start") if each else ()
    columns = ("phrase", "count", "guess", "confidence", "tag", *place, "example")
    with options.opened(db) as kb:
        print_rows(kb.papers.unknown(each=each, top=top), output, columns)


@app.command()
def correct(
    path: Annotated[str, typer.Argument(metavar="FILE", show_default=False)],
    output: options.Output = options.Format.table,
    encoding: options.Encoding = None,
    db: options.Db = None,
) -> None:
    """Apply your own tags, from a table with the columns `phrase` and `tag`.

    A row holds everywhere, unless it names a `paper`, or a `paper` and the `start` of one occurrence.

    Example: kanrengo papers correct unknown.csv
    """
    with _skipping() as skip, options.opened(db) as kb:
        print_rows([kb.papers.correct(path, encoding=encoding, on_error=skip)], output)


@contextmanager
def _skipping() -> Iterator[Callable[[InputError], None]]:
    """Bad files and rows are named as they come, and make the exit status 1 at the end."""
    errors = []

    def skip(error: InputError) -> None:
        errors.append(error)
        say(f"Error: {error}")

    yield skip
    if errors:
        raise typer.Exit(1)


def _print_papers(papers: Iterable[ParsedPaper], output: Format) -> None:
    if output == Format.json:
        print_rows((paper.as_json() for paper in papers), output)
    elif output == Format.csv:
        print_rows(chain.from_iterable(map(_phrase_rows, papers)), output, CSV_COLUMNS)
    elif output == Format.list:
        for sentence in chain.from_iterable(paper.sentences for paper in papers):
            print(printable(sentence.list_form()))
    else:
        for paper in papers:
            print(printable(paper.name))
            rows = (
                row | {"inferred": f"{row['confidence']:.2f}" if row["inferred"] else ""}
                for row in _phrase_rows(paper)
            )
            print_rows(rows, output, TABLE_COLUMNS)
    sys.stdout.flush()


def _phrase_rows(paper: ParsedPaper) -> Iterator[dict[str, object]]:
    for position, sentence in enumerate(paper.sentences):
        for phrase in sentence.phrases:
            cells = {key: getattr(phrase, key) for key in CSV_COLUMNS[2:]}
            yield {"name": paper.name, "sentence": position, **cells}
