"""`analyze`"""

from __future__ import annotations

import errno
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from kanrengo.cli import options
from kanrengo.cli.output import discard, print_rows, say
from kanrengo.errors import InputError, UsageError

if TYPE_CHECKING:
    from kanrengo.loaders.inputs.documents import WholeTable
    from kanrengo.results import Analyses, Source
    from kanrengo.service.document_saving import Saved

app = typer.Typer()
_READER_GONE = (errno.EPIPE, errno.EINVAL)  # Windows gives the second


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    html = "html"


@app.command()
def analyze(
    paths: Annotated[list[str] | None, typer.Argument(metavar="[FILE|DIR|-]...", show_default=False)] = None,
    text: Annotated[str | None, typer.Option(help="Analyse this text.")] = None,
    lang: options.Lang = None,
    method: Annotated[
        options.Method, typer.Option(case_sensitive=False, help="Ours, or the paper's.")
    ] = options.Method.default,
    output: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="HTML is a report.")
    ] = Format.table,
    top: options.Top = 10,
    min_score: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="Show implied topics and senses at least this likely; 0 shows all.",
            show_default=False,
        ),
    ] = None,
    jobs: options.Jobs = None,
    save: Annotated[
        bool, typer.Option("--save", help="Store documents, sentences and topics in the graph.")
    ] = False,
    save_topics: Annotated[
        bool, typer.Option("--save-topics", help="Store documents and topics only.")
    ] = False,
    collection: options.Collection = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let a row replace the text that another file gave its id.")
    ] = False,
    column: options.Columns = None,
    id_column: options.IdColumn = None,
    keep: Annotated[list[str] | None, typer.Option(help="A column to carry into the results.")] = None,
    encoding: options.Encoding = None,
    settings: options.Set = None,
    db: options.Db = None,
) -> None:
    """Say what texts are about: keywords, implied topics and senses.

    Reads text, Markdown, HTML, PDF and Word files, and a document per row of JSON Lines, CSV and Excel.

    Example: kanrengo analyze news.txt --format html > report.html
    """
    from kanrengo.loaders.inputs.documents import read_documents
    from kanrengo.service.analysis import text_document

    if not paths and text is None:
        if sys.stdin.isatty():
            raise UsageError("Give a file, a folder, - for standard input, or --text.")
        paths = ["-"]
    saving = save or save_topics
    if (collection is not None or replace) and not saving:
        raise UsageError("--collection and --replace are for saving. Add --save or --save-topics.")
    failures = 0
    tables: list[WholeTable] = []

    def skip(error: InputError) -> None:
        nonlocal failures
        failures += 1
        say(f"Error: {error}")

    documents: Iterable[Source] = chain(
        [] if text is None else [text_document(text)],
        read_documents(
            paths or (),
            columns=column or (),
            id_column=id_column,
            keep=keep or (),
            encoding=encoding,
            on_error=skip,
            on_table=tables.append,
        ),
    )
    with options.opened(db, settings) as kb:
        batches = kb.analyze_documents(
            documents,
            lang=lang and lang.value,
            method=method.value,
            top=top,
            min_score=min_score,
            jobs=jobs,
            versioned=saving,
            on_error=skip,
        )
        printer = _Printer(output, keep or [], has_ids=bool(id_column), outlasts_faults=saving)
        if saving:
            saved = kb.documents.save(
                printer.passing(batches),
                sentences=not save_topics,
                collection=collection,
                replace=replace,
                tables=tables,
            )
            say(_summary(saved))
        else:
            deque(printer.passing(batches), maxlen=0)
    if printer.fault:
        raise printer.fault
    if failures:
        raise typer.Exit(1)


def _summary(saved: Saved) -> str:
    counts = f"{saved.new:,} new, {saved.replaced:,} replaced"
    if saved.removed:
        counts += f"; {saved.removed:,} removed, which the file no longer has"
    return f"Saved {saved.documents:,} document{'s' * (saved.documents != 1)} ({counts}) in {saved.location}"


class _Printer:
    """With `outlasts_faults`, the work goes on after `| head` has had enough, or a disk is full."""

    def __init__(self, output: Format, kept: list[str], *, has_ids: bool, outlasts_faults: bool) -> None:
        from kanrengo.results.analysis import TOPIC_COLUMNS, kept_column

        self._output, self._outlasts_faults = output, outlasts_faults
        self._columns = list(dict.fromkeys([*TOPIC_COLUMNS, *["id"] * has_ids, *map(kept_column, kept)]))
        self._is_open = True
        self.fault: OSError | None = None

    def passing(self, batches: Iterator[Analyses]) -> Iterator[Analyses]:
        """Pass the batches on, printing each."""
        reported: list[Analyses] = []
        for number, batch in enumerate(batches):
            if self._output == Format.html:
                reported.append(batch)
            elif self._is_open:
                with self._writing():
                    self._print(batch, is_first=not number)
            yield batch
        if reported:
            from kanrengo.report import analysis_page

            page = analysis_page(chain.from_iterable(reported))
            with self._writing():
                sys.stdout.write(page)

    def _print(self, batch: Analyses, *, is_first: bool) -> None:
        if self._output == Format.json:
            sys.stdout.buffer.write(b"".join(batch.json_lines))
        elif self._output == Format.csv:
            rows = (row for analysis in batch for row in analysis.topics())
            print_rows(rows, "csv", self._columns, header=is_first)
        else:
            from kanrengo.cli.analysis_table import print_analysis

            for analysis in batch:
                print_analysis(analysis)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
            sys.stdout.flush()
        except (OSError, SystemExit) as error:  # rich exits at a broken pipe
            if not self._outlasts_faults:
                raise
            discard(sys.stdout)
            self._is_open = False
            if isinstance(error, OSError) and error.errno not in _READER_GONE:
                self.fault = error
