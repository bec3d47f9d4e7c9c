"""`analyze`: what texts and files are about."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING

from kanrengo.engine.text.language import LANGUAGES, checked_language, detect_language, has_english_grammar
from kanrengo.errors import InputError, UsageError
from kanrengo.loaders.inputs import limits
from kanrengo.service.database import Database, Service

if TYPE_CHECKING:
    from kanrengo.loaders.knowledge.cache import View
    from kanrengo.results import Analyses, Analysis, Source

BATCH_CHARACTERS = 100_000
DOCUMENT_COST = 50  # characters that a document counts for besides its own
FEW_CHARACTERS = 10_000  # for which a large graph's edges are fetched by key rather than scanned


class Analysing(Service):
    def analyze(
        self,
        text: str,
        *,
        lang: str | None = None,
        method: str = "default",
        top: int = 10,
        name: str | None = None,
        save: bool = False,
    ) -> Analysis:
        """What a text is about. Saving a text under a `name` again replaces it."""
        (batch,) = analyse(
            self._db, [text_document(text, name)], lang=lang, method=method, top=top, versioned=save
        )
        if save:
            from kanrengo.service.documents import Documents

            Documents(self._db).save([batch])
        return next(iter(batch))

    def analyze_texts(
        self,
        texts: Iterable[str],
        *,
        lang: str | None = None,
        method: str = "default",
        top: int = 10,
        jobs: int = 1,
    ) -> Iterator[Analysis]:
        """Many texts, in order, and faster than one by one."""
        batches = self.analyze_documents(
            map(text_document, texts), lang=lang, method=method, top=top, jobs=jobs
        )
        return chain.from_iterable(batches)

    def analyze_files(
        self,
        paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        *,
        lang: str | None = None,
        method: str = "default",
        top: int = 10,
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
            self.analyze_documents(documents, lang=lang, method=method, top=top, jobs=jobs, on_error=on_error)
        )

    def analyze_documents(
        self,
        documents: Iterable[Source],
        *,
        lang: str | None = None,
        method: str = "default",
        top: int = 10,
        jobs: int | None = 1,
        versioned: bool = False,
        on_error: Callable[[InputError], None] | None = None,
    ) -> Iterator[Analyses]:
        """Batches of results. `kb.documents.save` takes `versioned` ones. `jobs=None` uses every core."""
        return analyse(
            self._db,
            documents,
            lang=lang,
            method=method,
            top=top,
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


def analyse(
    database: Database,
    documents: Iterable[Source],
    *,
    lang: str | None = None,
    method: str = "default",
    top: int = 10,
    jobs: int | None = 1,
    versioned: bool = True,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Analyses]:
    """All documents of a language are analysed with the knowledge that the first of them met."""
    from kanrengo.engine.topics import methods
    from kanrengo.results import Analyses

    if method not in methods.METHODS:
        raise UsageError(f"The method is {' or '.join(methods.METHODS)}, not {method!r}.")
    if top < 0:
        raise UsageError(f"top is a count, or 0 for all; not {top}.")
    batches = _batches(database, documents, lang and checked_language(lang), on_error)
    firsts = list(islice(batches, 2))
    if len(firsts) == 1 and not versioned and sum(len(one.text) for one in firsts[0][0]) <= FEW_CHARACTERS:
        batch, view = firsts[0]
        tokens = methods.tokens_of([document.text for document in batch], view.vocabulary, view.lang)
        subgraph = view.subgraph(lambda: methods.terms_in(tokens, view.vocabulary))
        # Only the paper's method passes importance on from words that the text does not name.
        knowledge = (
            view.whole() if not subgraph else subgraph.widened() if method == "paper" else subgraph.knowledge
        )
        findings = methods.analyse(tokens, knowledge, method, database.settings, top)
        if subgraph:
            knowledge = subgraph.with_edges_of(findings.topics.importance.item)  # for `links`
        yield Analyses(batch, knowledge, method, top, findings)
    else:
        from kanrengo.service.workers import analyse_batches

        work = ((batch, view.whole()) for batch, view in chain(firsts, batches))
        yield from analyse_batches(work, method, database.settings, top, jobs)


def _batches(
    database: Database,
    documents: Iterable[Source],
    lang: str | None,
    on_error: Callable[[InputError], None] | None,
) -> Iterator[tuple[list[Source], View]]:
    """Runs of documents in one language."""
    views: dict[str, View] = {}
    batch: list[Source] = []
    batch_lang, size = "", 0

    def has_knowledge(language: str) -> bool:
        if language not in views:
            views[language] = database.view(language)
        return len(views[language].vocabulary.idf) > 0

    for document in documents:
        own = lang or detect_language(document.text)
        if not has_knowledge(own) and document.text.strip():
            # A few Latin words, such as a product's name, may as well be Japanese.
            if (
                lang is None
                and own == "en"
                and not has_english_grammar(document.text)
                and has_knowledge("ja")
            ):
                own = "ja"
            elif on_error and not lang and any(map(has_knowledge, LANGUAGES)):
                on_error(InputError(f"{document.name}: {database.lacks_knowledge(own)}"))
                continue
            else:
                raise database.lacks_knowledge(own)
        if batch and (own != batch_lang or size + len(document.text) > BATCH_CHARACTERS):
            yield batch, views[batch_lang]
            batch, size = [], 0
        batch.append(document)
        batch_lang, size = own, size + len(document.text) + DOCUMENT_COST
    if batch:
        yield batch, views[batch_lang]
