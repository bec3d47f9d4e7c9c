"""`neo4j up`, `down`, `status` and `browse`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

import kanrengo
from kanrengo.cli import options
from kanrengo.cli.options import Format
from kanrengo.cli.output import print_rows, say

if TYPE_CHECKING:
    from kanrengo.service.server import Status

app = typer.Typer(name="neo4j", no_args_is_help=True, help="Run a local Neo4j, which `--db neo4j` names.")
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="0 is any free port. By default, the last or usual one.")
]
NEXT_STEPS = """
Next:
  kanrengo neo4j browse 野球
  kanrengo analyze FILE --save --db neo4j    (or set KANRENGO_DB=neo4j)
  kanrengo neo4j down"""


@app.command()
def up(
    docker: Annotated[bool | None, typer.Option(help="Run it with Docker Compose rather than Java.")] = None,
    bolt_port: Port = None,
    http_port: Port = None,
    empty: Annotated[bool, typer.Option("--empty", help="Do not copy the default database in.")] = False,
    output: options.Output = Format.table,
) -> None:
    """Start Neo4j on this machine. The first time, fetch it and copy the default database into it.

    Example: kanrengo neo4j up
    """
    _print(kanrengo.neo4j.up(docker=docker, bolt_port=bolt_port, http_port=http_port, empty=empty), output)
    say(NEXT_STEPS)


@app.command()
def down() -> None:
    """Stop it. Its data stays.

    Example: kanrengo neo4j down
    """
    say("Neo4j has stopped." if kanrengo.neo4j.down() else "Neo4j was not running.")


@app.command()
def status(output: options.Output = Format.table) -> None:
    """Show whether it runs, and its addresses.

    Example: kanrengo neo4j status --format json
    """
    _print(kanrengo.neo4j.status(), output)


@app.command()
def browse(
    word: Annotated[str | None, typer.Argument(help="Start from this word's neighbourhood.")] = None,
    lang: options.Lang = None,
    open: Annotated[bool, typer.Option(help="With --no-open, only print the address.")] = True,
) -> None:
    """Open Neo4j Browser.

    Example: kanrengo neo4j browse 野球
    """
    print(kanrengo.neo4j.browse(word, lang=lang, open=open))
    server = kanrengo.neo4j.status()
    say(f"Log in as {server.username}, with the password in {server.password_file}")
    if word:
        say("Then run the query in the editor with Ctrl+Enter.")


def _print(server: Status, output: Format) -> None:
    if output != Format.table:
        print_rows([server], output)
    elif not server.running:
        print("Neo4j is not running. Start it with `kanrengo neo4j up`.")
    else:
        print(f"Neo4j is running{' in Docker' if server.docker else ''}.")
        print(f"  Bolt      {server.bolt}\n  Browser   {server.browser}")
        print(f"  User      {server.username}\n  Password  in {server.password_file}")
