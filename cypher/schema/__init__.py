"""The graph, described once. Both databases' DDL, the pack tables and the reference page come from it."""

import importlib
import pkgutil

from kanrengo.cypher.schema.model import Edge, Node

_MODULES = [importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
NODES: tuple[Node, ...] = tuple(node for module in _MODULES for node in getattr(module, "NODES", ()))
EDGES: tuple[Edge, ...] = tuple(edge for module in _MODULES for edge in getattr(module, "EDGES", ()))
KINDS: tuple[Node | Edge, ...] = (*NODES, *EDGES)
