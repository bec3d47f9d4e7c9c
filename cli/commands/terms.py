"""`terms`"""

from typing import Annotated

import typer

from kanrengo.cli import options
from kanrengo.cli.options import Format, opened
from kanrengo.cli.output import print_rows, say

app = typer.Typer(
    name="terms", no_args_is_help=True, help="Your own word list.\n\nExample: kanrengo terms add words.csv"
)


@app.command()
def add(
    file: Annotated[str, typer.Argument(help="One word a line, or a table of term, alias_of and ignore.")],
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    db: options.Db = None,
) -> None:
    """Add terms that match whole, their aliases, and words to ignore.

    Example: kanrengo terms add words.csv --lang ja
    """
    with opened(db) as kb:
        done = kb.terms.add(file, lang=lang, encoding=encoding)
    say(
        f"Listed in {done.location} ({done.lang}): terms {done.terms:,}, aliases {done.aliases:,}, "
        f"ignored {done.ignored:,}. New to the knowledge: {done.new:,}."
    )


@app.command("list")
def list_terms(
    lang: options.Lang = None, output: options.Output = Format.table, db: options.Db = None
) -> None:
    """Show the word list.

    Example: kanrengo terms list --format csv
    """
    with opened(db) as kb:
        print_rows(kb.terms.list(lang=lang), output, ("term", "alias_of", "ignore", "lang"))
