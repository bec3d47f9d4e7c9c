"""A pack into a database."""

from collections.abc import Iterator
from contextlib import ExitStack

import pyarrow as pa

from kanrengo import __version__, progress
from kanrengo.cypher import by_key
from kanrengo.cypher.parts import DOCUMENT_NODES, PACK_KINDS, SHARED_EDGES, SHARED_NODES
from kanrengo.cypher.schema import knowledge
from kanrengo.cypher.schema.documents import DOCUMENT
from kanrengo.cypher.schema.knowledge import LANGUAGES
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.schema.papers import CUE
from kanrengo.cypher.store import Writer
from kanrengo.loaders.packs import origin
from kanrengo.loaders.packs.merging import Merge, Mode, in_language
from kanrengo.loaders.packs.own import add_own, keeping_edge_properties, read_own
from kanrengo.loaders.packs.pack import Pack
from kanrengo.loaders.packs.saving import clear_documents, delete_unused_labels
from kanrengo.loaders.packs.spellings import adopt_normal_forms


def first_clash(writer: Writer, pack: Pack) -> str | None:
    """Something in the database that the pack would change."""
    for lang in pack.manifest.languages:
        if origin.has_knowledge(writer, lang):
            return f"knowledge in the language {lang!r}"
    for node in (DOCUMENT, *SHARED_NODES):
        if len(keys := by_key.present(writer, node, pack.keys(node))):
            return f"the {node.label} {keys[0].as_py().removeprefix(node.prefixes[0])!r} of this pack"
    return None


def load_pack(writer: Writer, pack: Pack, mode: Mode, *, name: str) -> list[str]:
    """Gives what could not be kept. All queries come before or after the rows, for Neo4j's bulk importer."""
    languages, own = pack.manifest.languages, read_own(pack)
    origins = {lang: origin.read_origin(writer, lang) for lang in languages}
    notes = [
        note
        for lang, earlier in origins.items()
        if mode is Mode.REPLACE and earlier and not writer.unfinished
        for note in _lost_edits(writer, lang, earlier)
    ]
    # In a language without knowledge, a pack may still have the terms that label its documents.
    merges = {
        lang: Merge(writer, pack, lang, mode if lang in languages else Mode.FILL)
        for lang in LANGUAGES
        if lang in languages or len(in_language(pa.table({"key": pack.keys(knowledge.TERM)}), lang))
    }
    with progress.task(f"Loading {name}", pack.manifest.rows) as advance, ExitStack() as stack:
        for lang in languages if mode is not Mode.REPLACE else ():
            stack.enter_context(origin.extending(writer, lang, adds_pack=mode is Mode.FILL))
        swapped = [lang for lang in languages if mode is Mode.REPLACE and merges[lang].meets_terms]
        stack.enter_context(keeping_edge_properties(writer, swapped, notes))
        for merge in merges.values():
            merge.prepare()
        replaced = clear_documents(writer, {node: pack.keys(node) for node in DOCUMENT_NODES})
        _clear_shared(writer, pack)
        for kind in PACK_KINDS:
            for piece in pack.pieces(kind):
                for part in _fitted(kind, piece, merges):
                    writer.put_nodes(kind, part) if isinstance(kind, Node) else writer.add_edges(kind, part)
                advance(len(piece))
        notes += [note for merge in merges.values() for note in merge.finish()]
    notes += add_own(writer, own)
    if replaced:
        delete_unused_labels(writer)
        notes.append(f"Saved documents that the pack's own replaced: {replaced:,}.")
    for lang in languages:
        adopt_normal_forms(writer, lang)
        if mode is Mode.REPLACE or (mode is Mode.FILL and not origins[lang]):
            _record_origin(writer, pack, lang, name, merges[lang].tallies())
    return notes


def _lost_edits(writer: Writer, lang: str, earlier: origin.Origin) -> Iterator[str]:
    if parts := origin.edited_parts(writer, lang, earlier):
        yield (
            f"Edits that were made with Cypher to the earlier pack's {', '.join(parts)} ({lang}) "
            "are not kept, but for those that also set packed = false."
        )
    # Format 1 has no tally of the edges of a very large pack.
    if parts := [part for part in origin.TALLIES if part not in earlier.tallies]:
        yield f"If you edited the earlier pack's {', '.join(parts)} ({lang}) with Cypher, that is not kept."


def _fitted(kind: Node | Edge, piece: pa.Table, merges: dict[str, Merge]) -> Iterator[pa.Table]:
    parts = [piece]
    if kind in knowledge.NODES or kind in knowledge.EDGES:
        parts = [
            part for lang, merge in merges.items() for part in merge.fitted(kind, in_language(piece, lang))
        ]
    return (part for part in parts if part.num_rows)


def _clear_shared(writer: Writer, pack: Pack) -> None:
    """A tag, concept or cue takes the pack's edges for its own."""
    for edge in SHARED_EDGES:
        by_key.delete_edges(writer, edge, by_key.present(writer, edge.source, pack.keys(edge.source)))
    if len(pack.keys(CUE)):
        # Counts from two networks would not add up.
        by_key.delete_nodes(writer, CUE, by_key.without(by_key.key_column(writer.nodes(CUE)), pack.keys(CUE)))


def _record_origin(writer: Writer, pack: Pack, lang: str, name: str, known: dict[str, str]) -> None:
    about = pack.manifest.about
    about = about["knowledge"].get(lang, {}).get("about", {}) if "knowledge" in about else about
    tallies = origin.tally(writer, lang, [part for part in origin.TALLIES if part not in known]) | known
    origin.write_origin(writer, lang, origin.Origin(name, pack.manifest.digest, __version__, about, tallies))
