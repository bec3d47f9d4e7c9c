"""`papers steps`"""

from __future__ import annotations

import io
import sys
from contextlib import redirect_stdout
from dataclasses import fields
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kanrengo.cli import options
from kanrengo.cli.output import print_rows, say
from kanrengo.errors import UsageError
from kanrengo.files.access import write_private

if TYPE_CHECKING:
    from kanrengo.service.steps import Step, Steps

PAPERS_NAMED = 10


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    xlsx = "xlsx"
    excel = "excel"


SUFFIXES = {".xlsx": Format.xlsx, ".csv": Format.csv, ".json": Format.json, ".jsonl": Format.json}


def steps(
    material: Annotated[str | None, typer.Option(help="Such as steel, which finds 316L too.")] = None,
    event: Annotated[str | None, typer.Option(help='Such as annealing or "heat treatment".')] = None,
    tag: Annotated[str | None, typer.Option(help="A tag of the event, material or conditions.")] = None,
    ranges: Annotated[
        list[str] | None,
        typer.Option("--range", help='Such as "800..1000 degC" or "2.. h". All must hold.'),
    ] = None,
    atmosphere: Annotated[str | None, typer.Option(help='Such as vacuum or "inert gas".')] = None,
    paper: Annotated[str | None, typer.Option(help="Part of a paper's name.")] = None,
    kind: Annotated[
        str | None, typer.Option(help="process (the default), measurement, cited, mention or all.")
    ] = None,
    output: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default a table, or what --out ends with."),
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "--output", "-o", help="Write to this file.")] = None,
    db: options.Db = None,
) -> None:
    """One row for each process step of the stored papers: material, event, temperature, time and atmosphere.

    Example: kanrengo papers steps --material steel --event annealing --range "800..1000 degC"
    """
    output = _format(output, out)
    with options.opened(db) as kb:
        found = kb.papers.steps(
            material=material,
            event=event,
            tag=tag,
            range=ranges or (),
            atmosphere=atmosphere,
            paper=paper,
            kind=kind,
        )
    if out:
        write_private(out, _content(found, output))
        say(f"Steps written to {out}: {len(found):,}")
    elif output == Format.xlsx:
        sys.stdout.buffer.write(_content(found, output))
    else:
        _print(found, output)
    _say_what_is_unread(found)


def _format(output: Format | None, out: Path | None) -> Format:
    by_suffix = SUFFIXES.get(out.suffix.lower()) if out else Format.table
    chosen = Format.xlsx if output == Format.excel else output or by_suffix
    if chosen is None:
        raise UsageError(f"End the name {out} with {', '.join(SUFFIXES)}, or give --format.")
    if out and by_suffix and chosen != by_suffix:
        raise UsageError(f"--format {output} does not fit the name {out}.")
    if chosen == Format.xlsx and not out and sys.stdout.isatty():
        raise UsageError("A workbook needs a file: add --out steps.xlsx")
    return chosen


def _content(found: Steps, output: Format) -> bytes:
    if output == Format.xlsx:
        found.to_excel(book := io.BytesIO())
        return book.getvalue()
    with redirect_stdout(io.StringIO()) as text:
        _print(found, output)
    # Without the mark, Excel reads the °C of a CSV file in the local code page.
    return text.getvalue().encode("utf-8-sig" if output == Format.csv else "utf-8")


def _print(found: Steps, output: Format) -> None:
    from kanrengo.service.steps import Step

    columns = [field.name for field in fields(Step)]
    if output == Format.table:
        print_rows(map(_brief, found), output)
    else:
        print_rows(({name: getattr(step, name) for name in columns} for step in found), output, columns)


def _brief(step: Step) -> dict[str, object]:
    temperature = _span(step.temperature_min_c, step.temperature_max_c) + "*" * step.temperature_inferred
    section = (step.section or "").rpartition(" > ")[2]
    return {
        "paper": "\n".join(filter(None, (step.paper, step.doi))),
        "where": ", ".join(filter(None, (section, f"p. {step.page}" if step.page else ""))),
        "material": (step.material or "") + "*" * step.material_inferred,
        "event": step.event if step.kind == "process" else f"{step.event} ({step.kind})",
        "°C": f"{step.doubtful}?" if step.doubtful else temperature,
        "h": _span(step.time_min_h, step.time_max_h),
        "atmosphere": step.atmosphere,
        "sentence": " ".join(step.sentence.split()),
    }


def _span(low: float | None, high: float | None) -> str:
    if low is None:
        return "" if high is None else f"<{_number(high)}"
    if high is None:
        return f">{_number(low)}"
    return _number(low) if low == high else f"{_number(low)} to {_number(high)}"


def _number(value: float) -> str:
    return f"{value:.4g}" if value < 1000 else f"{value:.0f}"


def _say_what_is_unread(found: Steps) -> None:
    if doubtful := [step for step in found if step.doubtful]:
        say(
            f"Rows without a temperature because it is doubtful, such as {doubtful[0].doubtful!r} in "
            f"{doubtful[0].paper}: {len(doubtful):,}"
        )
    if having := sorted((each for each in found.papers if each.tables), key=lambda each: not each.steps):
        named = ", ".join(f"{each.paper} has {each.tables}" for each in having[:PAPERS_NAMED])
        more = len(having) - PAPERS_NAMED
        rest = f", and {more:,} more papers have some (see the workbook's sheet Papers)" if more > 0 else ""
        say(f"Tables in the papers are not read: {named}{rest}.")
