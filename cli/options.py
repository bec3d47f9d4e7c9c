"""Options that several commands share, and the knowledge base that they open."""

from __future__ import annotations

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from kanrengo.errors import UsageError

if TYPE_CHECKING:
    from kanrengo.service.knowledge_base import KnowledgeBase


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


class Method(StrEnum):
    default = "default"
    paper = "paper"


class Language(StrEnum):
    ja = "ja"
    en = "en"


Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        envvar="KANRENGO_DB",
        metavar="PATH|URL|neo4j",
        help="An embedded database, a Neo4j address, or the server of `neo4j up`.",
    ),
]
Output = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="JSON is one object per line.")
]
Top = Annotated[int, typer.Option("--top", min=0, help="How many to give; 0 for all.")]
Lang = Annotated[Language | None, typer.Option("--lang", case_sensitive=False, help="The language.")]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, help="Cores to use; all by default.")]
Encoding = Annotated[
    str | None, typer.Option("--encoding", help="The files' encoding, if the guess is wrong.")
]
Set = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a constant of the papers.")
]
Columns = Annotated[list[str] | None, typer.Option("--column", help="A column that holds the text of a row.")]
IdColumn = Annotated[str | None, typer.Option("--id-column", help="The column that identifies a row.")]
Collection = Annotated[
    str | None, typer.Option("--collection", metavar="NAME", help="A set of documents that is kept apart.")
]


def pairs(option: str, values: list[str] | None) -> dict[str, str]:
    """The values of a repeatable KEY=VALUE option."""
    for value in values or ():
        if "=" not in value:
            raise UsageError(f"{option} takes KEY=VALUE, not {value!r}.")
    return dict(value.split("=", 1) for value in values or ())


def opened(db: str | None, settings: list[str] | None = None) -> KnowledgeBase:
    from kanrengo.service.knowledge_base import KnowledgeBase

    if db and (db == "neo4j" or "://" in db):
        _import_driver()
    return KnowledgeBase(db, settings=pairs("--set", settings))


def _import_driver() -> None:
    """It would import these only to accept their types, which no command sends, and start slowly."""
    unused = [name for name in ("pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in unused:
            del sys.modules[name]
