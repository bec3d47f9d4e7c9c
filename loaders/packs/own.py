"""The user's additions to the graph in a pack: one table, with a JSON object in each row."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kanrengo.cypher.arrow import records, table_of
from kanrengo.cypher.by_key import keys_of
from kanrengo.cypher.own import OwnEdge, OwnGraph, OwnNode, Ref, text_of
from kanrengo.cypher.parts import OWN, PACK_NODES
from kanrengo.cypher.schema import EDGES, knowledge
from kanrengo.cypher.store import Reader, Writer
from kanrengo.errors import InputError
from kanrengo.loaders.packs.pack import OneLanguage, Pack

EXAMPLES = 5


def own_table(reader: Reader, our_edges: int) -> pa.Table:
    """The user's nodes are numbered in the order of their content, so that equal graphs give equal rows."""
    own = reader.own()
    graph, neighbours = own.graph(our_edges), defaultdict(list)
    for edge in graph.edges:
        for end, other in ((edge.source, edge.target), (edge.target, edge.source)):
            neighbours[end].append([edge.type, str(other.key) if other.label else ""])
    graph.nodes.sort(key=lambda node: text_of([node.labels, node.values, sorted(neighbours[node.ref])]))
    numbered = {node.ref: Ref("", number) for number, node in enumerate(graph.nodes)}
    nodes = [replace(node, ref=numbered[node.ref]) for node in graph.nodes]
    nodes += [added for node in PACK_NODES for added in own.on_nodes(node)]
    edges = [
        replace(
            edge, source=numbered.get(edge.source, edge.source), target=numbered.get(edge.target, edge.target)
        )
        for edge in graph.edges
    ]
    edges += [added for edge in EDGES for added in own.on_edges(edge)]
    rows = sorted(
        [("table", text_of({"name": name} | table)) for name, table in graph.tables.items()]
        + [("node", text_of(vars(node))) for node in nodes]
        + [("edge", text_of(vars(edge))) for edge in edges]
    )
    keys = list(map(str, range(len(rows))))
    return table_of(OWN, key=keys, name=[row[0] for row in rows], value=[row[1] for row in rows])


def read_own(pack: Pack) -> OwnGraph:
    graph = OwnGraph()
    for number, row in enumerate(records(pack.pieces(OWN)), 1):
        try:
            _add(graph, row["name"], json.loads(row["value"]))
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(
                f"{pack.path}/{OWN.table}.parquet, row {number} is damaged ({error!r})."
            ) from error
    return _hanging_on(graph, pack) if isinstance(pack, OneLanguage) else graph


def add_own(writer: Writer, graph: OwnGraph) -> list[str]:
    """Gives what the user should know."""
    changes = writer.own().add(graph) if graph != OwnGraph() else []
    return [f"This database holds your own additions in another form: {'; '.join(changes)}."] * bool(changes)


@contextmanager
def keeping_edge_properties(writer: Writer, languages: list[str], notes: list[str]) -> Iterator[None]:
    """While the knowledge's edges are swapped, those that come again keep the properties that were added."""

    def added() -> list[OwnEdge]:
        own, prefixes = writer.own(), [knowledge.term_key(lang, "") for lang in languages]
        return [
            each for edge in knowledge.EDGES for prefix in prefixes for each in own.on_edges(edge, prefix)
        ]

    before = added() if languages else []
    yield
    if not before:
        return
    add_own(writer, OwnGraph(edges=before))
    kept = {astuple(edge)[:3] for edge in added()}
    if lost := [edge for edge in before if astuple(edge)[:3] not in kept]:
        ends = ((knowledge.without_language(str(end.key)) for end in (e.source, e.target)) for e in lost)
        some = ", ".join(sorted(map(" -> ".join, ends))[:EXAMPLES])
        notes.append(
            f"Edges that the pack lacks are gone, with your properties on them ({len(lost):,}): {some}."
        )


def _add(graph: OwnGraph, kind: str, value: dict[str, Any]) -> None:
    if kind == "table":
        graph.tables[value["name"]] = {name: value[name] for name in ("columns", "key", "ends")}
    elif kind == "node":
        graph.nodes.append(OwnNode(Ref(*value["ref"]), value["labels"], value["values"]))
    else:
        source, target = Ref(*value["source"]), Ref(*value["target"])
        graph.edges.append(OwnEdge(source, value["type"], target, value["values"], value["which"]))


def _hanging_on(graph: OwnGraph, pack: Pack) -> OwnGraph:
    """The part that can be reached from the nodes of a pack."""
    neighbours: dict[Ref, list[Ref]] = {node.ref: [] for node in graph.nodes}
    for edge in graph.edges:
        for end, other in ((edge.source, edge.target), (edge.target, edge.source)):
            neighbours.setdefault(end, []).extend([] if other.label else [other])
    reached: set[Ref] = set()
    for node in PACK_NODES:
        if len(keys := keys_of([str(ref.key) for ref in neighbours if ref.label == node.label])):
            reached |= {
                Ref(node.label, key) for key in keys.filter(pc.is_in(keys, pack.keys(node))).to_pylist()
            }
    waiting = list(reached)
    while waiting:
        new = set(neighbours[waiting.pop()]) - reached
        reached |= new
        waiting += new
    nodes = [node for node in graph.nodes if node.ref in reached]
    return OwnGraph(
        nodes, [edge for edge in graph.edges if {edge.source, edge.target} <= reached], graph.tables
    )
