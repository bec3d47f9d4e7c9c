"""The user's additions on Neo4j. Of a graph that we share, that is what can be reached from our nodes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from neo4j import graph as bolt
from neo4j import spatial, time

from kanrengo.cypher.catalog import query_for
from kanrengo.cypher.own import (
    OwnEdge,
    OwnGraph,
    OwnNode,
    Ref,
    Values,
    as_text,
    native,
    portable,
    telling_apart,
    text_of,
)
from kanrengo.cypher.parts import PACK_NODES
from kanrengo.cypher.schema import EDGES
from kanrengo.cypher.schema.knowledge import TERM
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.server_statements import MARK, labels
from kanrengo.cypher.store import Reader

ROWS_A_QUERY = 2000
_BY_LABEL = {node.label: node for node in PACK_NODES}


class ServerOwnData:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._made_text: set[str] = set()

    def on_nodes(self, node: Node, keys: Sequence[str] | None = None) -> list[OwnNode]:
        ours = {"labels": labels(node).split(":"), "known": list(node.columns)}
        if keys is None:
            rows = self._reader.rows(query_for("own/on-nodes", node), prefixes=list(node.prefixes), **ours)
        else:
            rows = self._for_each(query_for("own/on-some-nodes", node), keys, "keys", **ours)
        return [
            OwnNode(Ref(node.label, row["key"]), sorted(row["labels"]), _values(dict(row["own"])))
            for row in rows
        ]

    def on_edges(self, edge: Edge, prefix: str = "") -> list[OwnEdge]:
        ours = {"prefixes": list(edge.source.prefixes), "targets": list(edge.target.prefixes)}
        rows = self._reader.rows(
            query_for("own/on-edges", edge), prefix=prefix, known=list(edge.properties), **ours
        )
        return [
            OwnEdge(
                Ref(edge.source.label, row["source"]),
                edge.type,
                Ref(edge.target.label, row["target"]),
                _values(
                    {name: value for name, value in row["values"].items() if name not in edge.properties}
                ),
                {name: row["values"][name] for name in telling_apart(edge) if name in row["values"]},
            )
            for row in rows
        ]

    def graph(self, our_edges: int) -> OwnGraph:
        nodes: dict[Ref, OwnNode] = {}
        edges: dict[str, OwnEdge] = {}
        if self._reader.rows("own/count-edges")[0]["edges"] == our_edges:
            return OwnGraph()
        rows = [row for node in PACK_NODES for row in self._edges_at_ours(node)]
        while rows:
            reached = []
            for row in rows:
                source, target = ends = _ref(row["source"]), _ref(row["target"])
                edges[row["id"]] = OwnEdge(source, row["type"], target, _values(row["values"]))
                for ref, found in zip(ends, (row["source"], row["target"]), strict=True):
                    if not ref.label and ref not in nodes:
                        nodes[ref] = OwnNode(ref, sorted(found.labels), _values(found))
                        reached.append(ref.key)
            rows = self._for_each("own/edges-at", reached, "ids")
        return OwnGraph(list(nodes.values()), list(edges.values()))

    def add(self, graph: OwnGraph) -> list[str]:
        ids = self._ids_of_ours(graph) | self._put_own_nodes(graph)
        additions = [
            {"id": ids[node.ref], "labels": node.labels, "values": self._stored(node.values)}
            for node in graph.nodes
            if node.ref.label and node.ref in ids
        ]
        self._for_each("own/fill-nodes", additions)
        rows = [
            {"source": ids[edge.source], "type": edge.type, "target": ids[edge.target]}
            | {"values": self._stored(edge.values), "which": edge.which}
            for edge in graph.edges
            if edge.source in ids and edge.target in ids
        ]
        self._for_each("own/fill-edges", [row for row in rows if row["which"] is not None])
        self._create_edges([row for row in rows if row["which"] is None])
        return [f"the property {name} is text" for name in sorted(self._made_text)]

    def _edges_at_ours(self, node: Node) -> list[dict[str, Any]]:
        return self._reader.rows(
            query_for("own/edges-at-ours", node),
            prefixes=list(node.prefixes),
            languages=list(TERM.prefixes),
            kinds=[[edge.type, edge.target.label] for edge in EDGES if edge.source is node],
        )

    def _ids_of_ours(self, graph: OwnGraph) -> dict[Ref, str]:
        refs = {node.ref for node in graph.nodes} | {
            end for edge in graph.edges for end in (edge.source, edge.target)
        }
        return {
            Ref(label, row["key"]): row["id"]
            for label, node in _BY_LABEL.items()
            for row in self._for_each(
                query_for("own/ids", node), [ref.key for ref in refs if ref.label == label]
            )
        }

    def _put_own_nodes(self, graph: OwnGraph) -> dict[Ref, str]:
        nodes = [node for node in graph.nodes if not node.ref.label]
        values = [self._stored(node.values) for node in nodes]
        ids = self._held_already(graph, nodes, values) if nodes else {}
        new = [
            {"place": place, "labels": node.labels, "values": values[place]}
            for place, node in enumerate(nodes)
            if node.ref not in ids
        ]
        return ids | {nodes[row["place"]].ref: row["id"] for row in self._for_each("own/create-nodes", new)}

    def _held_already(self, graph: OwnGraph, nodes: list[OwnNode], values: list[Values]) -> dict[Ref, str]:
        """These nodes have no key. One is there if another is just like it, or if a constraint says so."""
        touching: dict[Ref, set[object]] = defaultdict(set)
        for edge in graph.edges:
            for end, other in ((edge.source, edge.target), (edge.target, edge.source)):
                touching[end] |= {other.key} if other.label else set()
        coming = [
            (node.ref, sorted(node.labels), _values(own), sorted(map(str, touching[node.ref])))
            for node, own in zip(nodes, values, strict=True)
        ]
        rows = self._reader.rows(
            "own/labelled",
            labels=sorted({label for node in nodes for label in node.labels}),
            unlabelled=not all(node.labels for node in nodes),
            languages=list(TERM.prefixes),
        )
        held = [
            (
                row["node"].element_id,
                sorted(row["node"].labels),
                _values(row["node"]),
                sorted(row["touching"]),
            )
            for row in rows
        ]
        marks: list[Callable[..., object]] = [lambda *alike: alike, lambda *alike: alike[:2]]
        marks += [_constrained(rule["label"], rule["properties"]) for rule in self._reader.rows("own/unique")]
        ids: dict[Ref, str] = {}
        for mark in marks:
            taken, free = set(ids.values()), defaultdict(list)
            for held_id, *traits in held:
                if held_id not in taken and (found := mark(*traits)):
                    free[text_of(found)].append(held_id)
            for ref, *traits in coming:
                if ref not in ids and (alike := free[text_of(mark(*traits))]):
                    ids[ref] = alike.pop()
        return ids

    def _create_edges(self, rows: list[dict[str, Any]]) -> None:
        def ends(row: Mapping[str, Any]) -> tuple[str, ...]:
            return row["source"], row["type"], row["target"]

        between = self._for_each("own/edges-between", list(map(list, set(map(ends, rows)))))
        held = Counter((*row["ends"], text_of(_values(row["values"]))) for row in between)
        new = []
        for row in rows:
            held[alike := (*ends(row), text_of(_values(row["values"])))] -= 1
            new += [row] * (held[alike] < 0)
        self._for_each("own/create-edges", new)

    def _stored(self, values: Values) -> Values:
        self._made_text |= (unfit := {name for name, value in values.items() if not _fits(value)})
        return {
            name: as_text(value) if name in unfit else native(value, _MAKERS)
            for name, value in values.items()
        }

    def _for_each(
        self, query: str, rows: Sequence[Any], name: str = "rows", **params: Any
    ) -> list[dict[str, Any]]:
        chunks = (list(rows[start : start + ROWS_A_QUERY]) for start in range(0, len(rows), ROWS_A_QUERY))
        return [row for chunk in chunks for row in self._reader.rows(query, **{name: chunk}, **params)]


def _ref(node: bolt.Node) -> Ref:
    key = node.get("key")
    for label in sorted(node.labels & _BY_LABEL.keys()):
        kind = _BY_LABEL[label]
        is_marked = MARK in node.labels or MARK not in labels(kind)
        if is_marked and isinstance(key, str) and key.startswith(kind.prefixes):
            return Ref(label, key)
    return Ref("", node.element_id)


def _values(properties: Mapping[str, Any] | bolt.Node) -> Values:
    return {name: portable(value) for name, value in properties.items()}


def _constrained(label: str, names: Iterable[str]) -> Callable[..., object]:
    def mark(own_labels: list[str], values: Values, _touching: object) -> object:
        return (
            label in own_labels and all(name in values for name in names) and [values[name] for name in names]
        )

    return mark


def _fits(value: Any) -> bool:
    """Neo4j stores no maps, and only flat lists of one type."""
    if isinstance(value, list):
        kinds = {next(iter(item)) if isinstance(item, dict) else type(item) for item in value}
        return len(kinds) <= 1 and not kinds & {list, "bytes"} and all(map(_fits, value))
    if isinstance(value, dict):
        return "map" not in value
    return value is not None and (not isinstance(value, int) or -(2**63) <= value < 2**63)


def _date_time(text: str) -> time.DateTime:
    import pytz  # type: ignore[import-untyped]  # the driver depends on it, and takes no other zones

    moment, _, zone = text.removesuffix("]").partition("[")
    found = time.DateTime.from_iso_format(moment)
    return found.as_timezone(pytz.timezone(zone)) if zone else found


def _point(content: list[Any]) -> spatial.Point:
    srid, *place = content
    return (spatial.WGS84Point if srid in (4326, 4979) else spatial.CartesianPoint)(place)


_MAKERS: dict[str, Callable[[Any], Any]] = {
    "date": time.Date.from_iso_format,
    "time": time.Time.from_iso_format,
    "datetime": _date_time,
    "duration": lambda parts: time.Duration(
        **dict(zip(("months", "days", "seconds", "nanoseconds"), parts, strict=True))
    ),
    "point": _point,
}
