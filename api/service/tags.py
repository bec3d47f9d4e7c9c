"""`tags`: the term data and thesaurus, and the networks over the tags."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from kanrengo import progress
from kanrengo.cypher.store import undisturbed
from kanrengo.engine.papers.counts import Example, Link
from kanrengo.engine.papers.cues import Observation, form_cues, verb_cue
from kanrengo.engine.papers.network import DefaultNetwork, ProbabilityRow
from kanrengo.engine.papers.published import FormulaNetwork, FormulaRow, NaiveBayesRow
from kanrengo.engine.papers.spelling import form_of, parts_of
from kanrengo.engine.papers.tags import CATEGORIES, ENTITY, EVENT, MEMBERS, PROPERTY, TAGS, checked_tag
from kanrengo.engine.papers.thesaurus import Concept, Thesaurus, merged
from kanrengo.errors import UsageError
from kanrengo.files.access import write_private
from kanrengo.loaders.inputs.files import Location
from kanrengo.loaders.papers import concept_graph, count_graph, network_files
from kanrengo.loaders.papers.starter import COUNTS, TRAINED
from kanrengo.loaders.papers.stored import stored_papers
from kanrengo.loaders.papers.term_files import read_concepts
from kanrengo.service.database import Service
from kanrengo.service.tag_store import DEFAULT, checked_choice, tag_data, with_shipped_counts, write_starter


@dataclass(frozen=True)
class LoadedTerms:
    concepts: int
    tagged: int  # of these, how many have a tag, their own or through the thesaurus


@dataclass(frozen=True)
class Trained:
    papers: int
    phrases: int
    links: int


class Tags(Service):
    def load(
        self,
        paths: Location | Iterable[Location],
        *,
        tags: Mapping[str, str] | None = None,
        replace: bool = False,
        encoding: str | None = None,
    ) -> LoadedTerms:
        """Add term data and thesauri. `tags` tags terms of theirs, and so all below those."""
        paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        given = [_tagged(term, tag) for term, tag in (tags or {}).items()]
        concepts = merged([*(each for path in paths for each in read_concepts(path, encoding)), *given])
        source = ", ".join(Path(path).name for path in paths) or "user"
        with self._db.writing(keeps_knowledge=True) as writer:
            if not concept_graph.has_tags(writer):
                write_starter(writer, self._db.settings)
            concept_graph.write_concepts(writer, concepts, source, replace=replace)
        thesaurus = tag_data(self._db).thesaurus
        reached = {form_of(name) for name in thesaurus.concepts if thesaurus.tags_of(name)}
        return LoadedTerms(len(concepts), sum(form_of(each.name) in reached for each in concepts))

    def train(self) -> Trained:
        """Add the counts of the stored papers to the shipped ones, in the place of an earlier training."""
        return undisturbed(self._train)

    def _train(self) -> Trained:
        from kanrengo.service.paper_store import Reading

        reading = Reading(self._db)
        tagger, phrases = reading.data.tagger(self._db.settings), 0

        def examples() -> Iterator[Example]:
            nonlocal phrases
            with progress.task("Counting tags", len(reading.papers)) as advance:
                for stored in stored_papers(self._db.store, reading.papers):
                    own = list(tagger.examples(stored.syntax, stored.paper.identity))
                    phrases += len(own)
                    yield from own
                    advance(1)

        links = with_shipped_counts(examples(), tagger.thesaurus)
        with self._db.writing(keeps_knowledge=True) as writer:
            reading.require_current(writer)
            count_graph.write_links(writer, reading.data.links | {TRAINED: links}, self._db.settings)
        return Trained(len(reading.papers), phrases, len(links))

    def infer(
        self,
        entity: str = "MAT",
        event: str = "EVE",
        preposition: str = "",
        *,
        verb: str | None = None,
        word: str | None = None,
        method: str = DEFAULT,
        counts: str = TRAINED,
        category: str | None = PROPERTY,
        top: int = 10,
    ) -> list[ProbabilityRow] | list[FormulaRow] | list[NaiveBayesRow]:
        """The tags of a category for a phrase in this context, best first. `category=None` ranks all 25."""
        entity, event, preposition = _context(entity, event, preposition)
        if category and category.upper() not in CATEGORIES:
            raise UsageError(f"The category is one of {', '.join(CATEGORIES)}; not {category!r}.")
        if (verb or word) and method != DEFAULT:
            raise UsageError("Only the default network sees a verb or a word.")
        tags = sorted(MEMBERS[category.upper()] if category else TAGS)
        data = tag_data(self._db)
        network = data.network(method, counts, self._db.settings)
        cut = slice(top or None)
        if isinstance(network, DefaultNetwork):
            seen = Observation(event, preposition, _cues(verb, word, preposition, data.thesaurus))
            weights = dict(zip(TAGS, network.weights([seen])[0].tolist(), strict=True))
            total = sum(weights[tag] for tag in tags)
            shares = (ProbabilityRow(tag, weights[tag] / total) for tag in tags)
            return sorted(shares, key=lambda row: -row.score)[cut]
        if not network.has_seen(event, preposition):
            logging.getLogger("kanrengo").warning(
                "These counts never saw %s with %r, so only the default method can rank its tags.",
                event,
                preposition,
            )
        if isinstance(network, FormulaNetwork):
            table_2 = (network.row(entity, event, preposition, tag) for tag in tags)
            return sorted(table_2, key=lambda row: -row.score)[cut]
        table_3 = (network.row(event, preposition, tag) for tag in tags)
        return sorted(table_3, key=lambda row: (row.barred, -row.score))[cut]

    def links(self, counts: str = TRAINED) -> list[Link]:
        """The counts that the networks are made from."""
        return list(tag_data(self._db).links[checked_choice("counts", counts, COUNTS)])

    def export(
        self,
        path: Location,
        entity: str = "MAT",
        event: str = "EVE",
        preposition: str = "under",
        *,
        method: str = DEFAULT,
        counts: str = TRAINED,
        top: int = 25,
    ) -> None:
        """Write a network as BIF (`.bif`) or Hugin NET (`.net`). The paper's two are for one context."""
        file_format = Path(path).suffix.lower().removeprefix(".")
        if file_format not in network_files.FORMATS:
            raise UsageError(
                f"The file's name has to end in .bif (BIF) or .net (Hugin); {Path(path).name!r} does not."
            )
        network = tag_data(self._db).network(method, counts, self._db.settings)
        model = network_files.pgmpy_model(network, *_context(entity, event, preposition), top=top)
        write_private(path, network_files.network_text(model, file_format).encode())


def _tagged(term: str, tag: str) -> Concept:
    if not parts_of(term):
        raise UsageError(f"The tag {tag} needs a term, as in spectroscopy={tag}; not {term!r}.")
    return Concept(term.strip(), (checked_tag(tag),))


def _context(entity: str, event: str, preposition: str) -> tuple[str, str, str]:
    return checked_tag(entity, ENTITY), checked_tag(event, EVENT), preposition.strip().lower()


def _cues(verb: str | None, word: str | None, preposition: str, thesaurus: Thesaurus) -> dict[str, str]:
    cues = form_cues(word.split()[-1], thesaurus) if word and word.strip() else {}
    return cues | ({"verb": verb_cue(verb, preposition or "object")} if verb and verb.strip() else {})
