"""What users add to our graph: nodes and edges of their own, and labels and properties on ours."""

from __future__ import annotations

import base64
import datetime
import json
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from kanrengo.cypher.schema.model import Edge, Node

Values = dict[str, Any]
"""Properties that are not null, each as `portable` gives it."""


class Ref(NamedTuple):
    """One of our nodes by its label and key, or without a label one of the user's."""

    label: str
    key: Hashable


@dataclass(frozen=True)
class OwnNode:
    """For one of our nodes, only the labels and properties that were added."""

    ref: Ref
    labels: list[str]
    values: Values


@dataclass(frozen=True)
class OwnEdge:
    source: Ref
    type: str
    target: Ref
    values: Values
    which: Values | None = None
    """For properties added to one of our edges: those of ours that tell it from its parallel ones."""


@dataclass
class OwnGraph:
    nodes: list[OwnNode] = field(default_factory=list)
    edges: list[OwnEdge] = field(default_factory=list)
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What the embedded database declares: each table's own `columns`, and its `key` or its `ends`."""


class OwnData(Protocol):
    """One database's way to them."""

    def on_nodes(self, node: Node, keys: Sequence[str] | None = None) -> list[OwnNode]:
        """What was added to our nodes of one label, or to some of them."""

    def on_edges(self, edge: Edge, prefix: str = "") -> list[OwnEdge]:
        """What was added to our edges of one kind whose source's key begins so."""

    def graph(self, our_edges: int) -> OwnGraph:
        """The user's nodes and edges. `our_edges` is how many we have, which may spare a search."""

    def add(self, graph: OwnGraph) -> list[str]:
        """Add what is not there yet, and change nothing that is. Gives what had to take another form."""


def telling_apart(edge: Edge) -> list[str]:
    return [name for name in ("begin", "counts", "preposition") if name in edge.properties]


def text_of(value: object) -> str:
    """The same for equal values."""
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def portable(value: Any) -> Any:
    """A value of either database as JSON. One of a type that JSON lacks is `{type: content}`."""
    kind = type(value).__name__.lower()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if hasattr(value, "srid"):
        return {"point": [value.srid, *value]}
    if kind == "duration":
        return {kind: [value.months, value.days, value.seconds, value.nanoseconds]}
    if isinstance(value, datetime.timedelta):
        return {"duration": [0, value.days, value.seconds, value.microseconds * 1000]}
    if kind in ("date", "time", "datetime"):
        written = value.iso_format() if hasattr(value, "iso_format") else value.isoformat()
        zone = getattr(getattr(value, "tzinfo", None), "zone", None)
        return {kind: f"{written}[{zone}]" if zone and zone != "UTC" else written}
    if isinstance(value, bytes | bytearray):
        return {"bytes": base64.b64encode(value).decode()}
    if isinstance(value, dict):
        return {"map": [[portable(key), portable(item)] for key, item in value.items()]}
    return list(map(portable, value)) if isinstance(value, list) else str(value)


def native(value: Any, makers: dict[str, Callable[[Any], Any]]) -> Any:
    """The reverse of `portable`, with a database's own way to make each type."""
    if isinstance(value, dict):
        ((kind, content),) = value.items()
        return base64.b64decode(content) if kind == "bytes" else makers[kind](content)
    return [native(item, makers) for item in value] if isinstance(value, list) else value


def as_text(value: Any) -> str:
    """For a value that a database has no type for."""

    def plain(each: Any) -> Any:
        if isinstance(each, dict):
            ((kind, content),) = each.items()
            return {str(plain(key)): plain(item) for key, item in content} if kind == "map" else content
        return list(map(plain, each)) if isinstance(each, list) else each

    return shown if isinstance(shown := plain(value), str) else text_of(shown)
