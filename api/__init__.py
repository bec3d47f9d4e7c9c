"""Related-word knowledge on a graph database.

with kanrengo.open() as kb:
    kb.analyze(text)
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kanrengo import progress
    from kanrengo.errors import KanrengoError
    from kanrengo.results import Analysis
    from kanrengo.results.analysis import to_pandas
    from kanrengo.service import server as neo4j
    from kanrengo.service.building import build
    from kanrengo.service.knowledge_base import KnowledgeBase
    from kanrengo.service.knowledge_base import KnowledgeBase as open

__version__ = "0.2.0"
__all__ = ["Analysis", "KanrengoError", "KnowledgeBase", "build", "neo4j", "open", "progress", "to_pandas"]

_EXPORTS = {
    "Analysis": "results:Analysis",
    "KanrengoError": "errors:KanrengoError",
    "KnowledgeBase": "service.knowledge_base:KnowledgeBase",
    "build": "service.building:build",
    "neo4j": "service.server:",
    "progress": "progress:",
    "to_pandas": "results.analysis:to_pandas",
    "open": "service.knowledge_base:KnowledgeBase",
}


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'kanrengo' has no attribute {name!r}")
    path, attribute = _EXPORTS[name].split(":")
    module = importlib.import_module(f"kanrengo.{path}")
    return getattr(module, attribute) if attribute else module
