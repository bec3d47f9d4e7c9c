"""`load` and `export`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from kanrengo.cli import options
from kanrengo.cli.options import opened
from kanrengo.cli.output import say

if TYPE_CHECKING:
    from kanrengo.service.loading import Moved

app = typer.Typer()


@app.command()
def load(
    pack: Annotated[
        str, typer.Argument(metavar="PACK|starter", help="A pack's folder, or the word starter.")
    ],
    lang: options.Lang = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Swap the knowledge. Your words, documents and edges stay.")
    ] = False,
    add: Annotated[bool, typer.Option("--add", help="Add to the knowledge that is there.")] = False,
    encoding: options.Encoding = None,
    db: options.Db = None,
) -> None:
    """Load a pack into the database, all or nothing.

    Example: kanrengo load starter --lang ja --db my.lbug
    """
    with opened(db) as kb:
        moved = kb.load(pack, lang=lang, replace=replace, add=add, encoding=encoding)
    say(f"Loaded {_contents(moved)} into {moved.location}")
    for note in moved.notes:
        say(note)


@app.command()
def export(
    pack: Annotated[str, typer.Argument(metavar="PACK", help="A new or empty folder.")], db: options.Db = None
) -> None:
    """Write the knowledge, documents, papers, tag networks and your own additions to a pack.

    Example: kanrengo export backup
    """
    with opened(db) as kb:
        moved = kb.export(pack)
    say(f"Exported {_contents(moved)} to {moved.location}")


def _contents(moved: Moved) -> str:
    counts = {"term": moved.terms, "edge": moved.related, "sense": moved.senses, "document": moved.documents}
    parts = [f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items() if count]
    return (", ".join(parts) or "the pack") + (f" ({', '.join(moved.languages)})" if moved.languages else "")
