"""The Cypher that the schema implies on Neo4j, where our nodes may stand among the user's own.

A term or sense is ours by its key, so that one made with plain Cypher counts. Any other node of ours
carries the label `Kanrengo` too.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from kanrengo.cypher.catalog import query_text
from kanrengo.cypher.schema import NODES
from kanrengo.cypher.schema.knowledge import SENSE, TERM
from kanrengo.cypher.schema.model import Edge, Node

MARK = "Kanrengo"
STATE = "KanrengoState"
UNFINISHED = "KanrengoUnfinished"
NODES_A_BUNDLE = 500

_KNOWN_BY_KEY = (TERM, SENSE)
_MARKED_LABELS = "|".join(node.label for node in NODES if node not in _KNOWN_BY_KEY)
_MARKED_PATTERN = re.compile(rf"\(\s*\w*\s*:(?:{_MARKED_LABELS})\b")
# Without a hint, a plan made while a label had few nodes may scan them all for each key of a long list.
_LOOK_UP = re.compile(rf"MATCH \((\w+):(\w+):{MARK} \{{key: \w+\}}\)[^\s,]*(?=\s+[A-Z]{{3}})")


@cache
def own_query(name: str) -> str:
    """One of our query files, confined to our nodes."""
    confined = _MARKED_PATTERN.sub(rf"\g<0>:{MARK}", query_text(name, "neo4j"))
    return _LOOK_UP.sub(r"\g<0> USING INDEX SEEK \1:\2(key)", confined)


def labels(node: Node) -> str:
    return node.label if node in _KNOWN_BY_KEY else f"{node.label}:{MARK}"


def indexes() -> Iterator[tuple[str, str, str]]:
    """Each label and property that we look up by, with the statement that indexes it."""
    rule = f"FOR (n:{STATE}) REQUIRE n.key IS UNIQUE"
    yield STATE, "key", f"CREATE CONSTRAINT kanrengo_{STATE}_key IF NOT EXISTS {rule}"
    # A constraint on a label as common as Term or Document would bind the user's nodes too.
    for label, name in [*((node.label, "key") for node in NODES), (TERM.label, "name")]:
        yield label, name, f"CREATE INDEX kanrengo_{label}_{name} IF NOT EXISTS FOR (n:{label}) ON (n.{name})"


def all_nodes(node: Node) -> str:
    values = ", ".join(f"n.`{name}`" for name in node.columns)
    return _bundles(node, list(node.columns), f"[{values}]")


def all_edges(edge: Edge) -> str:
    """A row for each source, with a list in each other column."""
    ends = f"(n)-[e:{edge.type}]->(t:{labels(edge.target)}) WHERE {_is_ours('t', edge.target)}"
    values = "".join(f", [e IN edges | e.`{name}`]" for name in edge.properties)
    return _bundles(
        edge.source,
        list(edge.columns),
        f"[n.key, [e IN edges | endNode(e).key]{values}]",
        f"WITH n, [{ends} | e] AS edges WHERE edges <> []",
    )


def put_nodes(node: Node, columns: Iterable[str]) -> str:
    """Takes each column as a list, and no key twice. MERGE would be shorter, but takes no index hint."""
    values = "{" + ", ".join(f"`{name}`: $`{name}`[i]" for name in columns) + "}"
    return (
        "UNWIND range(0, size($key) - 1) AS i "
        f"OPTIONAL MATCH (n:{labels(node)} {{key: $key[i]}}) USING INDEX SEEK n:{node.label}(key) "
        f"FOREACH (old IN CASE WHEN n IS NULL THEN [] ELSE [n] END | SET old += {values}) "
        f"FOREACH (new IN CASE WHEN n IS NULL THEN [1] ELSE [] END | CREATE (:{labels(node)} {values}))"
    )


def add_edges(edge: Edge, columns: Iterable[str]) -> str:
    """Takes runs of edges with one source, and each target's place in `_targets`, to seek each node once."""
    values = ", ".join(f"`{name}`: $`{name}`[i]" for name in columns)
    return (
        f"UNWIND $_targets AS key MATCH (t:{labels(edge.target)} {{key: key}}) "
        f"USING INDEX SEEK t:{edge.target.label}(key) "
        "WITH collect(t) AS targets WHERE size(targets) = size($_targets) "
        "UNWIND range(0, size($_sources) - 1) AS run "
        f"MATCH (s:{labels(edge.source)} {{key: $_sources[run]}}) "
        f"USING INDEX SEEK s:{edge.source.label}(key) "
        "UNWIND range($_starts[run], $_starts[run + 1] - 1) AS i "
        "WITH s, i, targets[$_places[i]] AS t "
        f"CREATE (s)-[:{edge.type} {{{values}}}]->(t)"
    )


def having(kind: Node | Edge, name: str) -> str:
    """Finds our nodes or edges `x` of one kind that have a property."""
    if isinstance(kind, Node):
        return f"MATCH (x:{labels(kind)}) WHERE {_is_ours('x', kind)} AND x.`{name}` IS NOT NULL"
    return (
        f"MATCH (n:{labels(kind.source)})-[x:{kind.type}]->(:{labels(kind.target)}) "
        f"WHERE {_is_ours('n', kind.source)} AND x.`{name}` IS NOT NULL"
    )


def _bundles(node: Node, columns: list[str], row: str, step: str = "") -> str:
    """A scan of our nodes `n`, many rows at a time."""
    return (
        f"MATCH (n:{labels(node)}) WHERE {_is_ours('n', node)} WITH collect(n) AS nodes "
        f"UNWIND range(0, size(nodes) - 1, {NODES_A_BUNDLE}) AS at "
        f"CALL (nodes, at) {{ UNWIND nodes[at..at + {NODES_A_BUNDLE}] AS n {step} "
        f"RETURN collect({row}) AS rows }} "
        f"RETURN {columns} AS columns, rows"
    )


def _is_ours(variable: str, node: Node) -> str:
    return "(" + " OR ".join(f"{variable}.key STARTS WITH '{prefix}'" for prefix in node.prefixes) + ")"
