"""What `load` needs of a pack, whoever wrote it."""

from collections.abc import Iterator
from typing import Protocol

import pyarrow as pa
import pyarrow.compute as pc

from kanrengo.cypher.by_key import key_column
from kanrengo.cypher.parts import DOCUMENT_NODES, OWN, OWNING, PACK_KINDS, SHARED_NODES
from kanrengo.cypher.schema import knowledge
from kanrengo.cypher.schema.documents import DOCUMENT
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.loaders.packs.manifest import Manifest

MAX_IDF = 1e6


class Pack(Protocol):
    path: str
    manifest: Manifest

    def keys(self, node: Node) -> pa.Array: ...

    def pieces(self, kind: Node | Edge) -> Iterator[pa.Table]:
        """A table with all the schema's columns. An edge's ends are keys."""


class OneLanguage:
    """The knowledge and documents of one language in a pack. Tags and their networks count as English."""

    def __init__(self, pack: Pack, lang: str) -> None:
        self.path, self._pack, self._lang = pack.path, pack, lang
        own = (piece.filter(pc.field("lang") == lang) for piece in pack.pieces(DOCUMENT))
        self._owned = {DOCUMENT: key_column(own)}
        for edge in OWNING:
            self._owned[edge.target] = key_column(self.pieces(edge), "target")
        rows = {kind.table: sum(map(len, self.pieces(kind))) for kind in (*PACK_KINDS, OWN)}
        tables = {name: table | {"rows": rows[name]} for name, table in pack.manifest.tables.items()}
        self.manifest = Manifest([lang], tables, pack.manifest.about)

    def keys(self, node: Node) -> pa.Array:
        keys = self._pack.keys(node)
        return keys.filter(self._is_chosen(node, keys))

    def pieces(self, kind: Node | Edge) -> Iterator[pa.Table]:
        for piece in self._pack.pieces(kind):
            if isinstance(kind, Node):
                yield piece.filter(self._is_chosen(kind, piece["key"]))
                continue
            piece = piece.filter(self._is_chosen(kind.source, piece["source"]))
            yield piece if kind in OWNING else piece.filter(self._is_chosen(kind.target, piece["target"]))

    def _is_chosen(self, node: Node, keys: pa.Array) -> pa.Array:
        if node is OWN:
            return pa.repeat(True, len(keys))
        if node in SHARED_NODES:
            return pa.repeat(self._lang == "en", len(keys))
        if node in DOCUMENT_NODES:
            return pc.is_in(keys, self._owned[node])
        return pc.starts_with(keys, knowledge.term_key(self._lang, ""))
