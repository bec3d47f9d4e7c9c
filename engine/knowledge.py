"""One language's knowledge as arrays, which can be mapped from a file as they are."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Bytes, Floats, Ints, Longs
from kanrengo.engine.senses.classifier import Classifiers
from kanrengo.engine.text.lexicon import Lexicon, look_up
from kanrengo.engine.text.predicates import Predicates
from kanrengo.engine.topics.nodes import Nodes, nodes_for
from kanrengo.engine.vectors import Vectors, for_kernels, from_letters

USUAL_TOP_IDF = 12.0
# What is usual for a word, and so stands in where a build learnt nothing of it
UNKNOWN_TOPICAL, UNKNOWN_BREADTH, UNKNOWN_AGREEMENT = 0.25, 0.5, 0.3


class Names(NamedTuple):
    utf8: Bytes
    start: Longs

    def at(self, places: Ints | Longs) -> list[str]:
        return list(map(self.reader(), places.tolist()))

    def reader(self) -> Callable[[int], str]:
        """From a place to its name. For a few names, views are quicker than numpy."""
        utf8, start = self.utf8.data, self.start.data
        return lambda place: str(utf8[start[place] : start[place + 1]], "utf-8")


def names_of(names: Sequence[str]) -> Names:
    encoded = [name.encode() for name in names]
    start = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return Names(np.frombuffer(bytearray().join(encoded), np.uint8), start)


class Traits(NamedTuple):
    """What a build learnt of each term. They are NaN where it was counted or written."""

    topical: Floats
    breadth: Floats
    vectors: Vectors
    is_learnt: Bytes  # of one element: whether any term has traits


def traits_of(topical: Floats, breadth: Floats, letters: Sequence[str | None]) -> Traits:
    is_learnt = np.array([not np.isnan(topical).all()], np.uint8)
    return Traits(topical.clip(0, 1), breadth.clip(0, 1), for_kernels(from_letters(letters)), is_learnt)


class Vocabulary(NamedTuple):
    """Terms are numbered in code-point order, so that a tie goes to the lower number.

    A term's senses are numbered from the likeliest on. A term with one meaning has none.
    """

    names: Names
    idf: Floats
    idf_scale: Floats  # of one element; it brings the idf of a small corpus up to that of a usual one
    lexicon: Lexicon
    meaning: Ints  # the term that each of the lexicon's names stands for, or -1 if it is ignored
    has_listed: Bytes  # of one element
    sense_names: Names
    name_words: Ints  # the terms in the senses' names
    sense_name_words: Ints
    probability: Floats
    classifiers: Classifiers  # its words are the terms
    predicates: Predicates
    traits: Traits


class Edges(NamedTuple):
    """The related words of each term and then of each sense, by their numbers."""

    start: Longs
    target: Ints
    weight: Floats


class Graph(NamedTuple):
    """What the methods read."""

    idf: Floats
    idf_scale: float
    term_senses: Ints
    probability: Floats
    start: Longs
    target: Ints
    weight: Floats
    profiles: Edges  # of the senses
    nodes: Nodes  # room to work in, kept between calls because fresh pages cost more than a short text does


def graph_of(known: Vocabulary, edges: Edges, profiles: Edges) -> Graph:
    scale, term_senses = float(known.idf_scale[0]), known.classifiers.word_senses
    return Graph(
        known.idf, scale, term_senses, known.probability, *edges, profiles, nodes_for(len(known.idf))
    )


@dataclass(frozen=True)
class Knowledge:
    lang: str
    vocabulary: Vocabulary
    edges: Edges
    profiles: Edges
    version: str
    """A digest of the content. It is empty where only some documents' edges were fetched."""
    _of_thread: threading.local = field(default_factory=threading.local, compare=False, repr=False)

    @property
    def graph(self) -> Graph:
        own = vars(self._of_thread)
        if not own:
            own["graph"] = graph_of(self.vocabulary, self.edges, self.profiles)
        graph: Graph = own["graph"]
        return graph

    @cached_property
    def name_of(self) -> Callable[[int], str]:
        return self.vocabulary.names.reader()

    def edges_among(self, terms: Ints) -> tuple[Ints, Ints, Floats]:
        """The sources, targets and weights of the edges between some terms, which are in order."""
        firsts, sizes = self.edges.start[terms], self.edges.start[terms + 1] - self.edges.start[terms]
        edges = np.arange(sizes.sum()) + np.repeat(firsts + sizes - sizes.cumsum(), sizes)
        targets = self.edges.target[edges]
        among = terms[terms.searchsorted(targets).clip(max=len(terms) - 1)] == targets
        return np.repeat(terms, sizes)[among], targets[among], self.edges.weight[edges[among]]

    def related(self, row: int) -> dict[int, float]:
        """A term's related words; a sense's, for the number of terms plus that of the sense."""
        span = slice(*self.edges.start[row : row + 2])
        return dict(zip(self.edges.target[span].tolist(), self.edges.weight[span].tolist(), strict=True))


def senses_of(known: Vocabulary, terms: Ints) -> Ints:
    bounds = known.classifiers.word_senses
    return np.array([sense for term in terms.tolist() for sense in range(*bounds[term : term + 2])], np.int32)


def term_of(vocabulary: Vocabulary, word: str, lang: str) -> int:
    """The term that a word stands for as a whole, or -1."""
    name = look_up(vocabulary.lexicon, word, lang)
    return int(vocabulary.meaning[name]) if name >= 0 else -1


def any_term_of(vocabulary: Vocabulary, word: str, lang: str) -> int:
    """Likewise, but it may be a verb or an adjective."""
    term = term_of(vocabulary, word, lang)
    return term if term >= 0 else vocabulary.predicates.term_of(word)
