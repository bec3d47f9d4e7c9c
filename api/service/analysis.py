"""`analyze`: what texts and files are about."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from kanrengo.errors import InputError, UsageError
from kanrengo.loaders.inputs import limits
from kanrengo.service.database import Service

if TYPE_CHECKING:
    from kanrengo.results import Analyses, Analysis, Source


class Analysing(Service):
    def analyze(
        self,
        text: str,
        *,
        lang: str | None = None,
        method: str = "default",
        top: int = 10,
        min_score: float | None = None,
        name: str | None = None,
        save: bool = False,
        collection: str | None = None,
        replace: bool = False,
    ) -> Analysis:
        """What a text is about. Saving a text under a `name` again replaces it."""
        (batch,) = self.analyze_documents(
            [text_document(text, name)],
            lang=lang,
            method=method,
            top=top,
            min_score=min_score,
            versioned=save,
        )
        if save:
            from kanrengo.service.documents import Documents

            Documents(self._db).save([batch], collection=collection, replace=replace)
        return next(iter(batch))

    def analyze_texts(
        self,
        texts: Iterable[str],
        *,
        lang: str | None = None,
        method: str = "default",
        top: int = 10,
        min_score: float | None = None,
        jobs: int = 1,
    ) -> Iterator[Analysis]:
        """Many texts, in order, and faster than one by one."""
        batches = self.analyze_documents(
            map(text_document, texts), lang=lang, method=method, top=top, min_score=min_score, jobs=jobs
        )
        return chain.from_iterable(batches)

    def analyze_files(
        self,
        paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        *,
        lang: str | None = None,
        method: str = "default",
        top: int = 10,
        min_score: float | None = None,
        jobs: int = 1,
        columns: Sequence[str] = (),
        id_column: str | None = None,
        keep: Sequence[str] = (),
        encoding: str | None = None,
        on_error: Callable[[InputError], None] | None = None,
    ) -> Iterator[Analysis]:
        """Files, folders and the rows of tables, in order. With `on_error`, a bad one is skipped."""
        from kanrengo.loaders.inputs.documents import read_documents

        documents = read_documents(
            [paths] if isinstance(paths, str | os.PathLike) else paths,
            columns=columns,
            id_column=id_column,
            keep=keep,
            encoding=encoding,
            on_error=on_error,
        )
        return chain.from_iterable(
            self.analyze_documents(
                documents,
                lang=lang,
                method=method,
                top=top,
                min_score=min_score,
                jobs=jobs,
                on_error=on_error,
            )
        )

    def analyze_documents(
        self,
        documents: Iterable[Source],
        *,
        lang: str | None = None,
        method: str = "default",
        top: int = 10,
        min_score: float | None = None,
        jobs: int | None = 1,
        versioned: bool = False,
        on_error: Callable[[InputError], None] | None = None,
    ) -> Iterator[Analyses]:
        """Batches of results. `kb.documents.save` takes `versioned` ones. `jobs=None` uses every core."""
        from kanrengo.service.batches import analyse

        return analyse(
            self._db,
            documents,
            lang=lang,
            method=method,
            top=top,
            min_score=min_score,
            jobs=jobs,
            versioned=versioned,
            on_error=on_error,
        )


@dataclass(slots=True)
class _Text:
    """A text that is given as such. Without a name, only the same text is the same document."""

    text: str
    own_name: str | None
    kept: dict[str, str]
    id: None = None
    extracted: bool = False

    @property
    def name(self) -> str:
        return self.own_name or "text"

    @property
    def identity(self) -> str:
        return self.own_name or f"text:{hashlib.sha256(self.text.encode(errors='replace')).hexdigest()[:16]}"


def text_document(text: str, name: str | None = None) -> Source:
    if not isinstance(text, str):
        raise UsageError(
            f"The text has to be a str, not {type(text).__name__}. For files, use analyze_files."
        )
    limits.check_length("The text", len(text))
    return _Text(text, name, {})
