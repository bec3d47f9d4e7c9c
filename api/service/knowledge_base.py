"""What `kanrengo.open` returns."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Self

from kanrengo.engine.settings import Settings
from kanrengo.service.analysis import Analysing
from kanrengo.service.database import Database
from kanrengo.service.facets import Segmenting
from kanrengo.service.loading import Loading
from kanrengo.service.querying import Querying

if TYPE_CHECKING:
    from kanrengo.service.documents import Documents
    from kanrengo.service.evaluate import Evaluate
    from kanrengo.service.papers import Papers
    from kanrengo.service.tags import Tags
    from kanrengo.service.terms import Terms


class KnowledgeBase(Analysing, Querying, Segmenting, Loading):
    """The graph at `db`: a path, a Neo4j address, or "neo4j" for the server of `neo4j up`.

    Without one it is that of KANRENGO_DB, or else the default database, which holds the starter knowledge.
    `settings` changes constants of the papers. An open knowledge base holds no lock between calls,
    and may be used after a fork, or pickled.
    """

    def __init__(
        self, db: str | os.PathLike[str] | None = None, *, settings: Mapping[str, object] | None = None
    ) -> None:
        location = os.fspath(db) if db else os.environ.get("KANRENGO_DB") or None
        super().__init__(Database(location, Settings().changed(settings or {})))

    # Each group is imported when it is first used, so that a short command starts quickly.
    @cached_property
    def documents(self) -> Documents:
        from kanrengo.service.documents import Documents

        return Documents(self._db)

    @cached_property
    def terms(self) -> Terms:
        from kanrengo.service.terms import Terms

        return Terms(self._db)

    @cached_property
    def evaluate(self) -> Evaluate:
        from kanrengo.service.evaluate import Evaluate

        return Evaluate(self._db)

    @cached_property
    def papers(self) -> Papers:
        from kanrengo.service.papers import Papers

        return Papers(self._db)

    @cached_property
    def tags(self) -> Tags:
        from kanrengo.service.tags import Tags

        return Tags(self._db)

    def close(self) -> None:
        self._db.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()
