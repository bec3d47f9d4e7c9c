"""The user's additions in the embedded database. There that is all that is not ours."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from kanrengo.cypher.embedded_own_tables import OUR_COLUMNS, Catalogue, Statement, fitted
from kanrengo.cypher.embedded_schema import quoted
from kanrengo.cypher.own import OwnEdge, OwnGraph, OwnNode, Ref, Values, portable, telling_apart, text_of
from kanrengo.cypher.parts import PACK_NODES
from kanrengo.cypher.schema import EDGES
from kanrengo.cypher.schema.model import Edge, Node

if TYPE_CHECKING:
    from kanrengo.cypher.embedded_session import Session

_PREFIXES = {node.label: node.prefixes for node in PACK_NODES}
_OUR_EDGES = {(edge.source.label, edge.type, edge.target.label) for edge in EDGES}


class EmbeddedOwnData:
    """The key in the `Ref` of a user's node is its table and its primary key."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._catalogue = Catalogue(session)

    def on_nodes(self, node: Node, keys: Sequence[str] | None = None) -> list[OwnNode]:
        if not (own := self._catalogue.own_columns(node.label)):
            return []
        wanted = None if keys is None else set(keys)
        rows = self._rows(f"(n:{quoted(node.label)}) WHERE {_any_of('n', own)}", ["n.key"], "n", own)
        return [
            OwnNode(Ref(node.label, key), [], values)
            for (key,), values in rows
            if key.startswith(node.prefixes) and (wanted is None or key in wanted)
        ]

    def on_edges(self, edge: Edge, prefix: str = "") -> list[OwnEdge]:
        if not (own := self._catalogue.own_columns(edge.type)):
            return []
        labels, telling = (edge.source.label, edge.target.label), telling_apart(edge)
        pattern = f"{_pattern(labels[0], edge.type, labels[1])} WHERE {_any_of('r', own)}"
        return [
            OwnEdge(
                Ref(labels[0], source),
                edge.type,
                Ref(labels[1], target),
                {name: value for name, value in values.items() if name in own},
                {name: value for name, value in values.items() if name in telling},
            )
            for (source, target), values in self._rows(pattern, ["n.key", "m.key"], "r", [*own, *telling])
            if source.startswith(prefix) and _ref(labels[0], source).label and _ref(labels[1], target).label
        ]

    def graph(self, our_edges: int) -> OwnGraph:
        nodes = list(self._own_nodes())
        return OwnGraph(nodes, list(self._own_edges(nodes)), self._catalogue.declarations())

    def add(self, graph: OwnGraph) -> list[str]:
        graph, notes = fitted(graph, self._catalogue)
        for node in graph.nodes:
            self._put_node(node)
        held = Counter(map(_likeness, self._own_edges(list(self._own_nodes()))))
        for edge in graph.edges:
            held[_likeness(edge)] -= edge.which is None
            if edge.which is not None or held[_likeness(edge)] < 0:
                self._put_edge(edge)
        return notes

    def _own_nodes(self) -> Iterator[OwnNode]:
        for name, table in self._catalogue.tables.items():
            if table.key is None or (name in OUR_COLUMNS and name not in _PREFIXES):
                continue
            pattern = f"(n:{quoted(name)}) WHERE NOT {_is_ours('n', name)}"
            for (key,), values in self._rows(pattern, [f"n.{quoted(table.key)}"], "n", list(table.columns)):
                yield OwnNode(_ref(name, key), [name], values)

    def _own_edges(self, nodes: list[OwnNode]) -> Iterator[OwnEdge]:
        mixed, tables = {node.labels[0] for node in nodes}, self._catalogue.tables
        for name, table in tables.items():
            for source, target in table.ends:
                pattern = _pattern(source, name, target)
                if (source, name, target) in _OUR_EDGES:
                    if not mixed & {source, target}:
                        continue
                    pattern += f" WHERE NOT ({_is_ours('n', source)} AND {_is_ours('m', target)})"
                keys = [f"n.{quoted(str(tables[source].key))}", f"m.{quoted(str(tables[target].key))}"]
                for (first, second), values in self._rows(pattern, keys, "r", list(table.columns)):
                    yield OwnEdge(_ref(source, first), name, _ref(target, second), values)

    def _put_node(self, node: OwnNode) -> None:
        statement = Statement(self._catalogue)
        table, pattern = statement.node("n", node.ref)
        values = {
            name: value for name, value in node.values.items() if name != self._catalogue.tables[table].key
        }
        if node.ref.label:
            statement.run(f"MATCH {pattern} {statement.filling('n', table, values)}")
        elif not statement.run(f"MATCH {pattern} RETURN 1"):
            statement = Statement(self._catalogue)
            statement.run(
                f"CREATE (n:{quoted(table)} {statement.properties(table, node.values, whole=True)})"
            )

    def _put_edge(self, edge: OwnEdge) -> None:
        statement = Statement(self._catalogue)
        (_, source), (_, target) = statement.node("n", edge.source), statement.node("m", edge.target)
        if edge.which is None:
            values = statement.properties(edge.type, edge.values, whole=True)
            statement.run(f"MATCH {source}, {target} CREATE (n)-[:{quoted(edge.type)} {values}]->(m)")
        else:
            ours = f"[r:{quoted(edge.type)} {statement.properties(edge.type, edge.which)}]"
            statement.run(f"MATCH {source}-{ours}->{target} {statement.filling('r', edge.type, edge.values)}")

    def _rows(
        self, pattern: str, keys: list[str], of: str, columns: list[str]
    ) -> Iterator[tuple[list[Any], Values]]:
        returned = [*keys, *(f"{of}.{quoted(name)}" for name in columns)]
        numbered = ", ".join(f"{each} AS c{place}" for place, each in enumerate(returned))
        with self._session.execute(f"MATCH {pattern} RETURN {numbered}") as result:
            rows: list[Any] = result.get_all()
        for row in rows:
            values = zip(columns, row[len(keys) :], strict=True)
            yield row[: len(keys)], {name: portable(value) for name, value in values if value is not None}


def _ref(table: str, key: Any) -> Ref:
    is_ours = table in _PREFIXES and key.startswith(_PREFIXES[table])
    return Ref(table, key) if is_ours else Ref("", (table, text_of(portable(key))))


def _is_ours(variable: str, table: str) -> str:
    tests = [
        f"{variable}.key STARTS WITH '{prefix}'" if prefix else "true" for prefix in _PREFIXES.get(table, ())
    ]
    return f"({' OR '.join(tests) or 'false'})"


def _any_of(variable: str, columns: list[str]) -> str:
    return " OR ".join(f"{variable}.{quoted(name)} IS NOT NULL" for name in columns)


def _pattern(source: str, name: str, target: str) -> str:
    return f"(n:{quoted(source)})-[r:{quoted(name)}]->(m:{quoted(target)})"


def _likeness(edge: OwnEdge) -> tuple[object, ...]:
    return edge.source, edge.type, edge.target, text_of(edge.values)
