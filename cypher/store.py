"""The narrow interface behind which both databases stand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, runtime_checkable

from kanrengo.errors import DatabaseError

if TYPE_CHECKING:
    import pyarrow as pa

    from kanrengo.cypher.own import OwnData
    from kanrengo.cypher.schema.model import Edge, Node

Dialect = Literal["ladybug", "neo4j"]
NEEDS_WRITE = "This query would write. Add --write to allow it."
ATTEMPTS = 5

T = TypeVar("T")


class OvertakenError(DatabaseError):
    """Another writer has changed what some work read before it took the lock."""

    def __init__(self) -> None:
        super().__init__("Other writers kept changing the database meanwhile. Run this again.")


def undisturbed(work: Callable[[], T]) -> T:
    """Do work that reads and then writes, again if it was overtaken."""
    for _ in range(ATTEMPTS - 1):
        with suppress(OvertakenError):
            return work()
    return work()


class Reader(Protocol):
    """Runs our own queries, named by their path under `queries/` without the suffix."""

    def rows(self, query: str, /, **params: Any) -> list[dict[str, Any]]: ...

    def tables(self, query: str, /, **params: Any) -> Iterator[pa.Table]:
        """A large result in pieces."""

    def nodes(self, node: Node) -> Iterator[pa.Table]:
        """All our nodes of one label, in the form that `put_nodes` takes."""

    def edges(self, edge: Edge) -> Iterator[pa.Table]:
        """All our edges of one kind, in the form that `add_edges` takes."""

    def own(self) -> OwnData:
        """What the user has added to the graph."""


class Writer(Reader, Protocol):
    change: tuple[str, str] | None
    """After the commit: the tokens before and after it, if nobody else wrote in between."""

    unfinished: list[str]
    """The `large` commands that were cut off earlier. Remove those that this change makes whole."""

    def put_nodes(self, node: Node, table: pa.Table) -> None:
        """Create nodes by `key`. One that exists keeps its edges, and takes the columns given."""

    def add_edges(self, edge: Edge, table: pa.Table) -> None:
        """Create edges between the existing nodes whose keys are in `source` and `target`."""


@runtime_checkable
class Rewriter(Protocol):
    """A writer for which writing a table anew is quicker than deleting most of it."""

    def rewrite_without(self, edge: Edge, sources: pa.Array, *, packed_only: bool) -> bool:
        """Drop the edges that leave the nodes with these keys, if they are many. Says whether it did."""


class Store(Protocol):
    dialect: Dialect
    location: str
    """The path or address, without any password."""

    def token(self) -> str:
        """A value that every write changes, whoever makes it. It is checked on each call, so it is cheap."""

    def reading(self) -> AbstractContextManager[Reader]: ...

    def writing(self, *, large: str | None = None) -> AbstractContextManager[Writer]:
        """One change, all or nothing.

        `large` is for a load that no transaction could hold, and is the command that completes it.
        Neo4j then commits in batches, and refuses readers with that command until the block has ended
        well. The embedded database always writes a copy and renames it.
        """

    def cypher(self, text: str, params: dict[str, Any], *, write: bool) -> list[dict[str, Any]]:
        """Run a user's query and give plain values. Without `write`, nothing is written anywhere."""

    def close(self) -> None: ...
