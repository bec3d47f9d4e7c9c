"""`info`, `related`, `senses` and `cypher`"""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from kanrengo.cli import options
from kanrengo.cli.options import Format, opened, pairs
from kanrengo.cli.output import print_rows, say

if TYPE_CHECKING:
    from kanrengo.cypher.library import LibraryQuery

app = typer.Typer()
COUNTS = ("aliases", "ambiguous", "senses", "related", "documents", "papers", "pack")


@app.command()
def info(output: options.Output = Format.table, db: options.Db = None) -> None:
    """Show what the database holds, and where its terms came from.

    Example: kanrengo info
    """
    with opened(db) as kb:
        infos = kb.info()
    if not infos:
        say("The database is empty. `kanrengo load starter`, with the same --db, gives it knowledge.")
    elif output == Format.table:
        print(infos[0].database)
        sources = sorted({source for each in infos for source in each.sources})
        rows = {
            "terms": [each.terms for each in infos],
            **{f"  from {source}": [each.sources.get(source, 0) for each in infos] for source in sources},
            **{name: [getattr(each, name) for each in infos] for name in COUNTS},
        }
        languages = [each.lang for each in infos]
        print_rows(
            ({"": name, **dict(zip(languages, row, strict=True))} for name, row in rows.items()), output
        )
    else:
        print_rows(infos, output)


@app.command()
def related(
    word: str,
    context: Annotated[
        str | None, typer.Option(help="Rank by the side of the word that this text is about.")
    ] = None,
    lang: options.Lang = None,
    top: options.Top = 10,
    output: options.Output = Format.table,
    settings: options.Set = None,
    db: options.Db = None,
) -> None:
    """Show the related words of a word.

    Example: kanrengo related 野球
    """
    with opened(db, settings) as kb:
        print_rows(kb.related(word, context=context, lang=lang, top=top), output, ("term", "weight"))


@app.command()
def senses(
    word: str,
    lang: options.Lang = None,
    top: Annotated[int, typer.Option(min=0, help="Related words for each sense; 0 for all.")] = 10,
    output: options.Output = Format.table,
    db: options.Db = None,
) -> None:
    """Show the senses of an ambiguous word.

    Example: kanrengo senses WBC
    """
    with opened(db) as kb:
        found = kb.senses(word, lang=lang, top=top)
    if not found:
        say(f"{word} has one meaning.")
    if found or output != Format.table:
        print_rows(found, output, ("name", "probability", "gloss", "related"))


@app.command()
def cypher(
    query: Annotated[str | None, typer.Argument(metavar="[QUERY|FILE|NAME]")] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE", help="A parameter. A value that is JSON, such as 5, is read as JSON."
        ),
    ] = None,
    collection: options.Collection = None,
    write: Annotated[bool, typer.Option("--write", help="Let the query change the database.")] = False,
    output: options.Output = Format.table,
    db: options.Db = None,
) -> None:
    """Run Cypher, a file of it, or a query of the library. Alone, list the library.

    Example: kanrengo cypher "MATCH (t:Term {key: 'ja:野球'}) RETURN t.idf"
    """
    with opened(db) as kb:
        if query is None:
            _print_library(kb.queries(), output)
            return
        chosen = kb.query(query)
        params = {name: chosen.typed(name, text) for name, text in pairs("--param", param).items()}
        rows = kb.cypher(query, params, collection=collection, write=write)
    if write and not rows:
        say("Done.")
    elif chosen.no_rows and not rows:
        say(chosen.no_rows)
    else:
        print_rows(rows, output)


def _print_library(queries: Iterable[LibraryQuery], output: Format) -> None:
    def shown(query: LibraryQuery) -> list[str]:
        defaults = {name: json.dumps(value, ensure_ascii=False) for name, value in query.defaults.items()}
        return [f"{name}={defaults.get(name, '?')}" for name in query.parameters]

    rows = (dataclasses.asdict(query) | {"parameters": shown(query)} for query in queries)
    print_rows(rows, output, ("name", "description", "parameters"))
