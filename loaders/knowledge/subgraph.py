"""The edges that a few documents need of a large graph, fetched by key and without importing Arrow."""

import numpy as np

from kanrengo.cypher.store import Reader, Store
from kanrengo.engine.kernels import Ints
from kanrengo.engine.knowledge import Knowledge, senses_of
from kanrengo.engine.topics.profiles import profiles_of
from kanrengo.loaders.knowledge.edges import Piece, edges_of
from kanrengo.loaders.knowledge.stored import Terms

Edge = tuple[int, int, float | None]  # between two of the database's ids


class Subgraph:
    """At first it holds some terms' edges, and all that the profiles of their senses are made of."""

    def __init__(self, store: Store, lang: str, terms: Terms, named: Ints) -> None:
        self._store, self._lang, self._known, self._index = store, lang, terms.vocabulary, terms.nodes
        self._pieces: list[Piece] = []
        self._fetched = np.zeros(len(self._known.idf), bool)
        known, senses = self._known, senses_of(self._known, np.unique(named))
        in_names = [known.name_words[slice(*known.sense_name_words[sense : sense + 2])] for sense in senses]
        self._fetch(np.concatenate([named, *in_names]), senses)
        self._edges = edges_of(self._pieces, known)
        self._profiles = profiles_of(known, self._edges, senses)

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge(self._lang, self._known, self._edges, self._profiles, "")

    def with_edges_of(self, terms: Ints) -> Knowledge:
        if not self._fetched[terms].all():
            self._fetch(terms, terms[:0])
            self._edges = edges_of(self._pieces, self._known)
        return self.knowledge

    def widened(self) -> Knowledge:
        """With the edges of every related word so far."""
        return self.with_edges_of(self._edges.target)

    def _fetch(self, terms: Ints, senses: Ints) -> None:
        keys, sense_keys = self._new_keys(terms), self._keys(senses + len(self._known.idf))
        with self._store.reading() as reader:
            if self._store.dialect == "neo4j":
                self._add(_in_one_query(reader, keys, sense_keys))
            else:
                related = self._add(_key_by_key(reader, "engine/sense_subgraph", sense_keys))
                keys += self._new_keys(related[(related >= 0) & (related < len(self._fetched))])
                self._add(_key_by_key(reader, "engine/subgraph", keys))

    def _new_keys(self, terms: Ints) -> list[str]:
        new = terms[~self._fetched[terms]]
        self._fetched[new] = True
        return self._keys(new)

    def _keys(self, rows: Ints) -> list[str]:
        """Of the nodes behind some rows. A term's aliases are among them."""
        wanted = np.zeros(len(self._known.idf) + len(self._known.probability), bool)
        wanted[rows] = True
        return self._index.keys.at(np.flatnonzero(wanted[self._index.row])) if len(rows) else []

    def _add(self, edges: list[Edge]) -> Ints:
        """Gives the rows of their targets."""
        index, ends = self._index, np.array([edge[:2] for edge in edges], np.int64).reshape(-1, 2).T
        places = index.id.searchsorted(ends).clip(max=len(index.id) - 1)
        sources, targets = np.where(index.id[places] == ends, index.row[places], -1)
        self._pieces.append((sources, targets, np.array([edge[2] for edge in edges], float)))
        return self._pieces[-1][1]


def _in_one_query(reader: Reader, keys: list[str], senses: list[str]) -> list[Edge]:
    rows = reader.rows("engine/subgraph", keys=keys, senses=senses)
    return [(row["source"], *edge) for row in rows for edge in zip(row["target"], row["weight"], strict=True)]


def _key_by_key(reader: Reader, query: str, keys: list[str]) -> list[Edge]:
    return [
        (row["source"], row["target"], row["weight"]) for key in keys for row in reader.rows(query, key=key)
    ]
