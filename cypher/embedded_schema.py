"""Ladybug's tables, derived from the schema."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from kanrengo.cypher.schema import EDGES, KINDS, NODES
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.upgrading import later_properties, table_name

TABLE_NAMES = {node.label for node in NODES} | {edge.type for edge in EDGES}


@dataclass
class Table:
    columns: set[str]
    ends: set[tuple[str, str]] = field(default_factory=set)
    """The pairs of labels that a table of edges joins."""


def missing_statements(present: Mapping[str, Table]) -> list[str]:
    """What would add the tables and properties that a file lacks."""
    tables, statements = dict(present), []
    for node in NODES:
        if node.label not in tables:
            columns = _declared(node, ["name", *node.properties])
            statements.append(f"CREATE NODE TABLE `{node.label}`(key STRING PRIMARY KEY, {columns})")
        else:
            statements += _added(node.label, node, tables[node.label].columns | {"key"})
    for edge in EDGES:
        ends = edge.source.label, edge.target.label
        table = tables.get(edge.type)
        if table is None:
            parts = filter(None, (between(edge), _declared(edge, edge.properties)))
            statements.append(f"CREATE REL TABLE `{edge.type}`({', '.join(parts)})")
            table = Table(set())
        else:
            statements += [] if ends in table.ends else [f"ALTER TABLE `{edge.type}` ADD {between(edge)}"]
            statements += _added(edge.type, edge, table.columns | {"source", "target"})
        tables[edge.type] = Table(table.columns | set(edge.properties), table.ends | {ends})
    return statements


def users_columns(present: Mapping[str, Table]) -> list[tuple[str, str]]:
    """Of a file of format 1, the tables and columns whose names we have since taken."""
    later = {(table_name(kind), name) for kind in KINDS for name in later_properties(kind)}
    return sorted(
        (table, column)
        for table in present
        for column in present[table].columns
        if (table, column.lower()) in later
    )


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def between(edge: Edge) -> str:
    return f"FROM `{edge.source.label}` TO `{edge.target.label}`"


def _declared(kind: Node | Edge, columns: Iterable[str]) -> str:
    return ", ".join(f"`{name}` {kind.columns[name]}" for name in columns)


def _added(table: str, kind: Node | Edge, present: set[str]) -> list[str]:
    missing = {name: type_name for name, type_name in kind.columns.items() if name not in present}
    return [f"ALTER TABLE `{table}` ADD `{name}` {type_name}" for name, type_name in missing.items()]
