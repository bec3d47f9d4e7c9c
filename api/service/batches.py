"""From documents to batches of results: tell their languages, group them, and analyse them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from kanrengo.engine.settings import Settings
from kanrengo.engine.text.language import LANGUAGES, checked_language, detect_language, has_english_grammar
from kanrengo.engine.topics import methods
from kanrengo.errors import InputError, UsageError
from kanrengo.loaders.knowledge.cache import View
from kanrengo.results import Analyses, Source
from kanrengo.service.database import Database

BATCH_CHARACTERS = 100_000
DOCUMENT_COST = 50  # characters that a document counts for besides its own
FEW_CHARACTERS = 10_000  # for which a large graph's edges are fetched by key rather than scanned


def analyse(
    database: Database,
    documents: Iterable[Source],
    *,
    lang: str | None = None,
    method: str = "default",
    top: int = 10,
    min_score: float | None = None,
    settings: Settings | None = None,
    jobs: int | None = 1,
    versioned: bool = True,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Analyses]:
    """All documents of a language are analysed with the knowledge that the first of them met."""
    if method not in methods.METHODS:
        raise UsageError(f"The method is {' or '.join(methods.METHODS)}, not {method!r}.")
    if top < 0:
        raise UsageError(f"top is a count, or 0 for all; not {top}.")
    settings = settings or database.settings
    if min_score is not None:
        if not 0 <= min_score <= 1:
            raise UsageError(f"The least score is a chance from 0 to 1, not {min_score}.")
        settings = replace(settings, min_score=min_score)
    batches = _batches(database, documents, lang and checked_language(lang), on_error)
    firsts = list(islice(batches, 2))
    if len(firsts) == 1 and not versioned and sum(len(one.text) for one in firsts[0][0]) <= FEW_CHARACTERS:
        yield _analyse_few(*firsts[0], method, settings, top)
    else:
        from kanrengo.service.workers import analyse_batches

        work = ((batch, view.whole()) for batch, view in chain(firsts, batches))
        yield from analyse_batches(work, method, settings, top, jobs)


def _analyse_few(batch: list[Source], view: View, method: str, settings: Settings, top: int) -> Analyses:
    tokens = methods.tokens_of([document.text for document in batch], view.vocabulary, view.lang)
    subgraph = view.subgraph(lambda: methods.terms_in(tokens, view.vocabulary))
    if subgraph is None:
        knowledge = view.whole()
    else:  # only the paper's method passes importance on from words that the text does not name
        knowledge = subgraph.widened() if method == "paper" else subgraph.knowledge
    findings = methods.analyse(tokens, knowledge, method, settings, top)
    if subgraph:
        knowledge = subgraph.with_edges_of(findings.topics.importance.item)  # for `links`
    return Analyses(batch, knowledge, method, settings, top, findings)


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
