"""`documents`"""

from collections.abc import Sequence
from typing import Annotated

import typer

from kanrengo.cli import options
from kanrengo.cli.options import Format, opened
from kanrengo.cli.output import print_rows, say

app = typer.Typer(
    name="documents",
    no_args_is_help=True,
    help="The documents that `analyze --save` stored.\n\nExample: kanrengo documents list",
)


@app.command("list")
def list_documents(
    collection: options.Collection = None, output: options.Output = Format.table, db: options.Db = None
) -> None:
    """Show the saved documents. A stale one was analysed with other knowledge.

    Example: kanrengo documents list
    """
    with opened(db) as kb:
        documents = kb.documents.list(collection=collection)
    columns = ["name", "id", "lang", "kept", "has_text", "stale", "collection", "file"]
    if output == Format.table:  # which has little room
        columns = [
            name for name in columns if name not in ("collection", "file") or _tells_apart(documents, name)
        ]
    print_rows(documents, output, columns)


@app.command()
def remove(
    documents: Annotated[list[str] | None, typer.Argument(metavar="[NAME|ID|PATH]...")] = None,
    every: Annotated[bool, typer.Option("--all", help="Remove every document and paper.")] = False,
    collection: options.Collection = None,
    db: options.Db = None,
) -> None:
    """Remove documents, with their sentences and topics. A table's path stands for its rows.

    Example: kanrengo documents remove news.txt
    """
    with opened(db) as kb:
        count = kb.documents.remove(*documents or (), all=every, collection=collection)
    say(f"Removed {count:,} document{'s' * (count != 1)}.")


@app.command()
def refresh(
    every: Annotated[bool, typer.Option("--all", help="Also those that are not stale.")] = False,
    collection: options.Collection = None,
    jobs: options.Jobs = None,
    settings: options.Set = None,
    db: options.Db = None,
) -> None:
    """Analyse the stale documents again, from their stored text and with their first options.

    Example: kanrengo documents refresh
    """
    with opened(db, settings) as kb:
        done = kb.documents.refresh(
            all=every, collection=collection, settings=options.pairs("--set", settings), jobs=jobs
        )
    say(f"Refreshed: {done.refreshed:,}. Already current: {done.current:,}.")
    if done.left:
        say(
            f"Still stale: {done.left:,}, with no stored text or no knowledge in their language. "
            "Analyse and save their files again."
        )


def _tells_apart(documents: Sequence[object], column: str) -> bool:
    return len({getattr(document, column) for document in documents} - {None}) > 1
