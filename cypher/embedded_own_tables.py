"""Ladybug declares every label and property. These are the declarations of the user's, and how a pack's
additions find room among them: as the pack declares them, or, coming from Neo4j, as their values suggest.
"""

from __future__ import annotations

import datetime
import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from kanrengo.cypher.embedded_schema import literal, quoted
from kanrengo.cypher.own import OwnGraph, OwnNode, Ref, Values, as_text, native, text_of
from kanrengo.cypher.schema import EDGES, NODES
from kanrengo.errors import InputError

if TYPE_CHECKING:
    from kanrengo.cypher.embedded_session import Session

OUR_COLUMNS = {node.label: set(node.columns) for node in NODES} | {
    edge.type: {name for other in EDGES if other.type == edge.type for name in other.properties}
    for edge in EDGES
}
MADE_KEY, MORE_LABELS = "own_id", "own_labels"
_RESERVED = ("_id", "_label", "_src", "_dst", "_length", "_nodes", "_rels", "_place_holder", "_row_offset")
_TYPE = re.compile(r"[\w ,()\[\]]+")
_SIMPLE_TYPES = {bool: "BOOL", int: "INT64", float: "DOUBLE", str: "STRING"}
_MAKERS: dict[str, Callable[[Any], Any]] = {
    "date": datetime.date.fromisoformat,
    "datetime": lambda text: datetime.datetime.fromisoformat(text.partition("[")[0]),
    "duration": lambda parts: datetime.timedelta(parts[1], parts[2], parts[3] // 1000),
}


@dataclass
class Table:
    columns: dict[str, str] = field(default_factory=dict)
    key: str | None = None
    """None for a table of edges."""
    ends: list[tuple[str, str]] = field(default_factory=list)


class Catalogue:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.tables: dict[str, Table] = {}
        for name, kind in self.run("CALL show_tables() RETURN name, type"):
            text = literal(name)
            info = self.run(f"CALL table_info({text}) RETURN *")
            table = self.tables[name] = Table({row[1]: row[2] for row in info})
            if kind == "NODE":
                table.key = next(row[1] for row in info if row[4])
            else:
                table.ends = [(row[0], row[1]) for row in self.run(f"CALL show_connection({text}) RETURN *")]

    def run(self, text: str, params: dict[str, Any] | None = None) -> list[Any]:
        return self._session.all_rows(text, params)

    def own_columns(self, table: str) -> list[str]:
        return [name for name in self.tables[table].columns if name not in OUR_COLUMNS.get(table, ())]

    def declarations(self) -> dict[str, dict[str, Any]]:
        return {
            name: {
                "columns": [[each, table.columns[each]] for each in own],
                "key": table.key,
                "ends": table.ends,
            }
            for name, table in self.tables.items()
            if (own := self.own_columns(name)) or name not in OUR_COLUMNS
        }

    def declare_nodes(self, name: str, key: str, type_name: str, last: int) -> None:
        """A serial number would start from 0 again, so it gets a sequence that goes on after `last`."""
        default = ""
        if type_name == "SERIAL":
            sequence = f"kanrengo_{hashlib.sha256(name.encode()).hexdigest()[:16]}"
            self.run(f"CREATE SEQUENCE IF NOT EXISTS {sequence} START {last + 1} MINVALUE 0")
            default = f" DEFAULT nextval('{sequence}')"
        self.run(f"CREATE NODE TABLE {quoted(name)}({quoted(key)} {_stored(type_name)}{default} PRIMARY KEY)")
        self.tables[name] = Table({key: _stored(type_name)}, key)

    def declare_ends(self, name: str, source: str, target: str) -> None:
        between = f"FROM {quoted(source)} TO {quoted(target)}"
        if name not in self.tables:
            self.run(f"CREATE REL TABLE {quoted(name)}({between})")
            self.tables[name] = Table(ends=[(source, target)])
        elif (source, target) not in self.tables[name].ends:
            self.run(f"ALTER TABLE {quoted(name)} ADD {between}")
            self.tables[name].ends.append((source, target))

    def declare_column(self, table: str, name: str, type_name: str) -> None:
        if name not in self.tables[table].columns:
            self.run(f"ALTER TABLE {quoted(table)} ADD {quoted(name)} {_stored(type_name)}")
            self.tables[table].columns[name] = _stored(type_name)


class Statement:
    """Collects the parameters of one statement, each cast to its column's type."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._params: dict[str, Any] = {}

    def run(self, text: str) -> list[Any]:
        return self._catalogue.run(text, self._params)

    def node(self, variable: str, ref: Ref) -> tuple[str, str]:
        """Its table, and a pattern that finds it."""
        table = _table_of(ref)
        key = ref.key if ref.label else json.loads(ref.key[1])  # type: ignore[index]
        values = self.properties(table, {str(self._catalogue.tables[table].key): key})
        return table, f"({variable}:{quoted(table)} {values})"

    def properties(self, table: str, values: Values, *, whole: bool = False) -> str:
        """With `whole`, the other columns are null rather than their defaults."""
        types = self._catalogue.tables[table].columns
        given = (dict.fromkeys(types) if whole else {}) | values
        pairs = (f"{quoted(name)}: {self._value(value, types[name])}" for name, value in given.items())
        return "{" + ", ".join(pairs) + "}"

    def filling(self, variable: str, table: str, values: Values) -> str:
        types = self._catalogue.tables[table].columns
        held = {
            f"{variable}.{quoted(name)}": self._value(value, types[name]) for name, value in values.items()
        }
        return "SET " + ", ".join(f"{name} = coalesce({name}, {value})" for name, value in held.items())

    def _value(self, value: Any, type_name: str) -> str:
        inner = _arguments(type_name)
        if value is None:
            written = "NULL"
        elif type_name.endswith("]") and any(isinstance(item, list | dict) or item is None for item in value):
            written = self._list(value, type_name[: type_name.rindex("[")])
        elif type_name.startswith("MAP") and isinstance(value, dict):
            lists = (self._list([pair[at] for pair in value["map"]], inner[at]) for at in (0, 1))
            written = f"map({', '.join(lists)})"
        elif type_name.startswith("STRUCT") and isinstance(value, dict):
            fields = zip(value["map"], inner, strict=True)
            pairs = (
                f"{quoted(name)}: {self._value(item, each.partition(' ')[2])}"
                for (name, item), each in fields
            )
            written = "{" + ", ".join(pairs) + "}"
        else:
            is_huge = isinstance(value, int) and abs(value) >= 2**63
            self._params[name := f"p{len(self._params)}"] = str(value) if is_huge else native(value, _MAKERS)
            written = f"${name}"
        return f"CAST({written} AS {_stored(type_name)})"

    def _list(self, items: list[Any], type_name: str) -> str:
        return f"CAST([{', '.join(self._value(item, type_name) for item in items)}] AS {type_name}[])"


def fitted(graph: OwnGraph, catalogue: Catalogue) -> tuple[OwnGraph, list[str]]:
    """Declare what a graph needs. Gives it in the database's names and types, and how those differ."""
    fitting = _Fitting(catalogue, graph.tables)
    nodes = {node.ref: fitting.labelled(node) for node in graph.nodes if node.ref.label}
    by_label: dict[str, list[OwnNode]] = {name: [] for name, table in graph.tables.items() if table["key"]}
    for node in (node for node in graph.nodes if not node.ref.label):
        by_label.setdefault(node.labels[0] if node.labels else "Node", []).append(node)
    for label, own in by_label.items():
        nodes |= fitting.keyed(label, own)
    for name, table in graph.tables.items():
        for source, target in table["ends"]:
            fitting.edge_table(name, fitting.names.get(source, source), fitting.names.get(target, target))
    edges = []
    for edge in graph.edges:
        source, target = (nodes[end].ref if end in nodes else end for end in (edge.source, edge.target))
        name = fitting.edge_table(edge.type, _table_of(source), _table_of(target))
        edges.append(replace(edge, source=source, type=name, target=target, values=dict(edge.values)))
    rows = defaultdict(list)
    for node in nodes.values():
        rows[_table_of(node.ref)].append(node.values)
    for edge in edges:
        rows[edge.type].append(edge.values)
    fitting.columns(rows)
    return OwnGraph(list(nodes.values()), edges), sorted(fitting.notes)


class _Fitting:
    """Ladybug's names ignore case, and labels share them with the types of edges."""

    def __init__(self, catalogue: Catalogue, declared: dict[str, dict[str, Any]]) -> None:
        self._catalogue, self._tables, self._declared = catalogue, catalogue.tables, declared
        self._types: dict[str, dict[str, str]] = defaultdict(dict)
        self.names: dict[str, str] = {}
        self.notes: set[str] = set()

    def labelled(self, node: OwnNode, skipped: int = 0) -> OwnNode:
        more = {MORE_LABELS: node.labels[skipped:]} if node.labels[skipped:] else {}
        self.notes |= {f"further labels are in the property {MORE_LABELS}"} if more else set()
        return replace(node, values=node.values | more)

    def keyed(self, label: str, nodes: list[OwnNode]) -> dict[Ref, OwnNode]:
        declared = self._declared.get(label, {})

        def has_room(name: str) -> bool:
            key = self._tables[name].key
            if key is None or (name in OUR_COLUMNS and not _are_strangers(name, nodes)):
                return False
            keys = [node.values.get(key) for node in nodes]
            coming = dict(declared.get("columns", ())).get(key) or _inferred(keys)
            is_typed = not keys or _stored(coming or "") == _stored(self._tables[name].columns[key])
            return key == MADE_KEY or (
                None not in keys and is_typed and len(set(map(text_of, keys))) == len(keys)
            )

        name = self.names[label] = self._name(label, self._tables, has_room, "Own")
        if name not in self._tables:
            key = declared.get("key") or MADE_KEY
            type_name = dict(declared.get("columns", ())).get(key, "STRING")
            numbers = [node.values[key] for node in nodes] if type_name == "SERIAL" else []
            self._catalogue.declare_nodes(name, key, _checked(type_name), max(numbers, default=-1))
        self._types[name] |= dict(declared.get("columns", ()))
        key, alike, keyed = str(self._tables[name].key), Counter[str](), {}
        for node in nodes:
            alike[content := text_of([node.labels, node.values])] += 1
            made = {key: hashlib.sha256(f"{alike[content]} {content}".encode()).hexdigest()[:16]}
            values = made | self.labelled(node, 1).values
            keyed[node.ref] = OwnNode(Ref("", (name, text_of(values[key]))), [name], values)
        return keyed

    def edge_table(self, edge_type: str, source: str, target: str) -> str:
        name = self._name(edge_type, self._tables, lambda held: self._tables[held].key is None, "OWN_")
        self._catalogue.declare_ends(name, source, target)
        self._types[name] |= dict(self._declared.get(edge_type, {}).get("columns", ()))
        return name

    def columns(self, rows: dict[str, list[Values]]) -> None:
        """Changes the rows in place."""
        for table in sorted({*self._types, *rows}):
            given = dict.fromkeys(name for row in rows[table] for name in row)
            for name in dict.fromkeys([*self._types[table], *given]):
                self._column(table, name, [row for row in rows[table] if name in row])

    def _column(self, table: str, name: str, rows: list[Values]) -> None:
        held = self._tables[table].columns
        declared = self._types[table].get(name)
        type_name = _checked(declared) if declared else _inferred([row[name] for row in rows])
        if type_name is None:
            self.notes.add(f"the property {name} is text")
        if type_name == "INT64" and not declared and held.get(name) == "DOUBLE":
            type_name = "DOUBLE"
        wanted = _stored(type_name or "STRING")
        taken = held | dict.fromkeys(_RESERVED, "")
        column = self._name(name, taken, lambda each: _stored(taken[each]) == wanted, "own_")
        self._catalogue.declare_column(table, column, wanted)
        for row in rows:
            value = row.pop(name)
            row[column] = (
                as_text(value) if type_name is None else float(value) if wanted == "DOUBLE" else value
            )

    def _name(self, wanted: str, taken: Iterable[str], has_room: Callable[[str], bool], prefix: str) -> str:
        name, by_case = wanted, {each.lower(): each for each in taken}
        while (held := by_case.get(name.lower())) and not (held == name and has_room(name)):
            name = prefix + name
        self.notes |= {f"{wanted} is called {name}"} if name != wanted else set()
        return name


def _table_of(ref: Ref) -> str:
    return ref.label or str(ref.key[0])  # type: ignore[index]


def _are_strangers(table: str, nodes: list[OwnNode]) -> bool:
    """Whether none of their keys would make it one of our nodes."""
    (prefixes,) = (node.prefixes for node in NODES if node.label == table)
    return not any(str(node.values.get("key")).startswith(prefixes) for node in nodes)


def _inferred(values: list[Any]) -> str | None:
    """None where Ladybug has no type that holds them all exactly."""
    kinds = set(map(type, values))
    if kinds == {list}:
        items = [item for value in values for item in value] or [""]
        is_flat = len(set(map(type, items))) == 1 and type(items[0]) in _SIMPLE_TYPES
        return f"{_SIMPLE_TYPES[type(items[0])]}[]" if is_flat else None
    if kinds == {dict}:
        return "DATE" if all("date" in value for value in values) else None
    return "DOUBLE" if kinds == {int, float} else _SIMPLE_TYPES.get(kinds.pop()) if len(kinds) == 1 else None


def _checked(type_name: str) -> str:
    if not _TYPE.fullmatch(type_name):
        raise InputError(f"The pack declares a property of the type {type_name[:60]!r}, which is no type.")
    return type_name


def _stored(type_name: str) -> str:
    return "INT64" if type_name == "SERIAL" else type_name


def _arguments(type_name: str) -> list[str]:
    """`MAP(STRING, DECIMAL(5, 2))` has two."""
    parts, depth = [""], 0
    for character in type_name.partition("(")[2].removesuffix(")"):
        depth += (character == "(") - (character == ")")
        parts = [*parts, ""] if character == "," and not depth else [*parts[:-1], parts[-1] + character]
    return [part.strip() for part in parts]
