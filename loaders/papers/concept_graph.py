"""The term data and thesaurus, to and from the graph."""

from collections import defaultdict
from collections.abc import Sequence

from kanrengo.cypher import by_key
from kanrengo.cypher.arrow import records, table_of
from kanrengo.cypher.schema.model import Edge
from kanrengo.cypher.schema.papers import BROADER, CONCEPT, CONCEPT_TAGGED, SYNONYM, TAG
from kanrengo.cypher.store import Reader, Writer
from kanrengo.engine.papers.spelling import form_of
from kanrengo.engine.papers.tags import TABLE, TAGS
from kanrengo.engine.papers.thesaurus import Concept


def has_tags(reader: Reader) -> bool:
    return any(table.num_rows for table in reader.nodes(TAG))


def concept_keys(reader: Reader) -> dict[str, str]:
    """The key of each concept, by its name."""
    return {row["name"] or row["key"]: row["key"] for row in records(reader.nodes(CONCEPT))}


def read_graph_concepts(reader: Reader) -> list[Concept]:
    links: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in records(reader.tables("papers/concept_links")):
        concept, link, other = row["concept"], row["link"], row["other"]
        if link != "tags":
            links.setdefault(other, defaultdict(set))  # a concept that is only pointed at is one too
        if link != "tags" or other in TAGS:
            links[concept][link].add(other)
    return [
        Concept(name, *(tuple(sorted(own[link])) for link in ("tags", "broader", "synonyms")))
        for name, own in sorted(links.items())
    ]


def put_tags(writer: Writer) -> None:
    categories, meanings = zip(*TABLE.values(), strict=True)
    writer.put_nodes(TAG, table_of(TAG, key=TAGS, name=TAGS, category=categories, meaning=meanings))


def write_concepts(writer: Writer, concepts: Sequence[Concept], source: str, *, replace: bool) -> None:
    """Without `replace`, a term's tags take the place of those it had, and its links are added to its own."""
    known = concept_keys(writer)
    by_form = {form_of(name): key for name, key in known.items()}
    keys = {concept.name: by_form.get(form := form_of(concept.name), form) for concept in concepts}
    if replace:
        old = by_key.keys_of(list(known.values()))
        for edge in (CONCEPT_TAGGED, BROADER, SYNONYM):
            by_key.delete_edges(writer, edge, old)
        by_key.delete_nodes(writer, CONCEPT, by_key.without(old, by_key.keys_of(list(keys.values()))))
    else:
        retagged = [keys[each.name] for each in concepts if each.tags]
        by_key.delete_edges(writer, CONCEPT_TAGGED, by_key.keys_of(retagged))
    present = set() if replace else set(known.values())
    if new := {key: name for name, key in keys.items() if key not in present}:
        writer.put_nodes(CONCEPT, table_of(CONCEPT, key=list(new), name=list(new.values()), source=source))
    _link(writer, CONCEPT_TAGGED, {(keys[each.name], tag) for each in concepts for tag in each.tags})
    _link(writer, BROADER, {(keys[each.name], keys[other]) for each in concepts for other in each.broader})
    _link(writer, SYNONYM, {(keys[other], keys[each.name]) for each in concepts for other in each.synonyms})


def _link(writer: Writer, edge: Edge, pairs: set[tuple[str, str]]) -> None:
    if new := sorted(pairs - {(row["source"], row["target"]) for row in records(writer.edges(edge))}):
        sources, targets = zip(*new, strict=True)
        writer.add_edges(edge, table_of(edge, source=sources, target=targets))
