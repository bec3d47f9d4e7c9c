"""What tagging reads from a database, cached until it changes, and the starter that a database gets."""

import hashlib
import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from weakref import WeakKeyDictionary

from kanrengo import progress
from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.schema.meta import META
from kanrengo.cypher.store import Reader, Writer
from kanrengo.engine.papers.corrections import Correction, Corrections
from kanrengo.engine.papers.counts import Example, Link, count_links
from kanrengo.engine.papers.network import DefaultNetwork
from kanrengo.engine.papers.published import FormulaNetwork, NaiveBayes
from kanrengo.engine.papers.spelling import form_of
from kanrengo.engine.papers.tagging import Network, Tagger
from kanrengo.engine.papers.thesaurus import Concept, Thesaurus
from kanrengo.engine.settings import Settings
from kanrengo.engine.steps.hierarchy import Hierarchy
from kanrengo.errors import UsageError
from kanrengo.loaders.papers import concept_graph, correction_graph, count_graph
from kanrengo.loaders.papers.starter import COUNTS, TRAINED, starter_concepts, starter_links, starter_version
from kanrengo.service.database import Database

DEFAULT, PAPER, NAIVE_BAYES = METHODS = ("default", "paper", "naive-bayes")
RECORD_KEY = "kanrengo:tags"


@dataclass(frozen=True)
class TagData:
    concepts: list[Concept]
    links: dict[str, list[Link]]
    corrections: list[Correction] = field(default_factory=list)
    concept_keys: dict[str, str] = field(default_factory=dict)
    is_stored: bool = False  # false for the starter, read from the package for a database that has none
    token: str = field(default="", compare=False)  # of the database, just before it was read

    @cached_property
    def thesaurus(self) -> Thesaurus:
        return Thesaurus(self.concepts)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.concepts)

    def network(self, method: str, counts: str, settings: Settings) -> Network:
        checked_choice("method", method, METHODS)
        links = self.links[checked_choice("counts", counts, COUNTS)]
        if method == DEFAULT:
            return self._default_network if counts == TRAINED else DefaultNetwork(links)
        return FormulaNetwork(links, settings) if method == PAPER else NaiveBayes(links)

    def tagger(
        self,
        settings: Settings,
        method: str = DEFAULT,
        counts: str = TRAINED,
        *,
        corrections: Sequence[Correction] = (),
    ) -> Tagger:
        """`corrections` are new ones, which replace those that are stored."""
        network = self.network(method, counts, settings)
        return Tagger(self.thesaurus, network, Corrections([*self.corrections, *corrections]))

    @cached_property
    def _default_network(self) -> DefaultNetwork:
        return DefaultNetwork(self.links[TRAINED])


def checked_choice(name: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise UsageError(f"{name} is one of {', '.join(choices)}; not {value!r}.")
    return value


_cached: WeakKeyDictionary[Database, tuple[str, TagData]] = WeakKeyDictionary()


def tag_data(database: Database, *, stored: bool = False) -> TagData:
    """The data as it is now.

    A user's own database gets the starter only with `stored`, for a call that writes what refers to it.
    """
    token = database.store.token()
    cached_token, data = _cached.get(database, (None, None))
    if data and cached_token == token and (data.is_stored or not stored):
        return data
    with database.reading() as reader:
        data = _read(reader, token)
        is_outdated = database.is_default and data is not None and _is_an_older_starter(reader, data)
    if is_outdated or (data is None and (stored or database.is_default)):
        load_starter(database)
        if not database.is_default:
            logging.getLogger("kanrengo").warning(
                "Added the starter's term data to %s.", database.store.location
            )
        return tag_data(database)
    data = data or TagData(starter_concepts(), {counts: starter_links(counts) for counts in COUNTS})
    _cached[database] = token, data
    return data


def is_still_stored(
    database: Database, writer: Writer, data: TagData, corrections: Sequence[Correction] = ()
) -> bool:
    """Whether the data is what the database holds under the lock, leaving aside some new corrections."""

    def comparable(each: TagData) -> tuple[TagData, set[str]]:
        table = correction_graph.corrections_table([*each.corrections, *corrections])
        return replace(each, corrections=[]), set(map(repr, table.to_pylist()))

    if database.store.token() == data.token:
        return True
    now = _read(writer)
    return now is not None and comparable(now) == comparable(data)


def load_starter(database: Database, *, restore: bool = False) -> bool:
    """Store the term data, thesaurus and networks where there are none, or an unchanged older edition.

    With `restore`, what is missing of them is put back beside the user's own. Says whether anything was.
    """

    def wants_all(reader: Reader) -> bool:
        if not (restore or database.is_default):
            return not concept_graph.has_tags(reader)
        data = _read(reader)
        return data is None or _is_an_older_starter(reader, data)

    if not restore:
        with database.reading() as reader:
            if not wants_all(reader):
                return False
    with (
        progress.task("Loading the term data and tag networks"),
        database.writing(keeps_knowledge=True) as writer,
    ):
        if wants_all(writer):
            write_starter(writer, database.settings)
            return False
        return restore and _restore_starter(writer, database.settings)


def write_starter(writer: Writer, settings: Settings) -> None:
    concept_graph.put_tags(writer)
    concept_graph.write_concepts(writer, starter_concepts(), "starter", replace=True)
    count_graph.write_links(writer, {counts: starter_links(counts) for counts in COUNTS}, settings)
    _record_starter(writer)


def with_shipped_counts(examples: Iterable[Example], thesaurus: Thesaurus) -> list[Link]:
    """The shipped counts already hold the cues of the starter's own terms."""
    return count_links(examples, thesaurus, starter_links(TRAINED), Thesaurus(starter_concepts()))


def _restore_starter(writer: Writer, settings: Settings) -> bool:
    """A term keeps the tags that the user gave it, and counts that only add to the shipped ones stay."""
    before = _read(writer)
    assert before is not None
    tagged = {form_of(each.name) for each in before.concepts if each.tags}
    concepts = [
        replace(each, tags=()) if form_of(each.name) in tagged else each for each in starter_concepts()
    ]
    concept_graph.put_tags(writer)
    concept_graph.write_concepts(writer, concepts, "starter", replace=False)
    links = {
        counts: held if _covers(held, starter_links(counts)) else starter_links(counts)
        for counts, held in before.links.items()
    }
    if links != before.links:
        count_graph.write_links(writer, links, settings)
    _record_starter(writer)
    return links != before.links or concept_graph.read_graph_concepts(writer) != before.concepts


def _covers(held: Sequence[Link], shipped: Sequence[Link]) -> bool:
    frequencies = {link[:4]: link.frequency for link in held}
    return all(frequencies.get(link[:4], -1) >= link.frequency for link in shipped)


def _record_starter(writer: Writer) -> None:
    shipped = TagData(starter_concepts(), {counts: starter_links(counts) for counts in COUNTS})
    record = {"version": starter_version(), "digest": _digest(shipped)}
    writer.put_nodes(META, table_of(META, key=RECORD_KEY, name="tags", value=json.dumps(record)))


def _read(reader: Reader, token: str = "") -> TagData | None:
    if not concept_graph.has_tags(reader):
        return None
    return TagData(
        concept_graph.read_graph_concepts(reader),
        count_graph.read_links(reader),
        correction_graph.read_corrections(reader),
        concept_graph.concept_keys(reader),
        is_stored=True,
        token=token,
    )


def _is_an_older_starter(reader: Reader, data: TagData) -> bool:
    """Whether the package has a newer one, and the user has not changed theirs."""
    records = [json.loads(row["value"]) for row in reader.rows("papers/record", key=RECORD_KEY)]
    return any(each["version"] != starter_version() and each["digest"] == _digest(data) for each in records)


def _digest(data: TagData) -> str:
    concepts = sorted(
        (each.name, *map(sorted, (each.tags, each.broader, each.synonyms))) for each in data.concepts
    )
    links = [sorted(map(tuple, data.links[counts])) for counts in COUNTS]
    return hashlib.sha256(json.dumps([concepts, links]).encode()).hexdigest()[:16]
