"""A sense's profile: its related words and the words of its name, each widened by its own related words.

A context seldom names a sense's related words, but the two meet one step further out.
"""

import math

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, Longs, inner, kernel, one_off
from kanrengo.engine.knowledge import Edges, Graph, Vocabulary, graph_of
from kanrengo.engine.text.characters import KANJI, LATIN, LINE_FEED, script
from kanrengo.engine.text.lexicon import Lexicon, fold
from kanrengo.engine.text.normalize import normalized
from kanrengo.engine.text.trie import LINE, ROOT, step
from kanrengo.engine.topics.neighbourhood import (
    Neighbourhood,
    Vector,
    add,
    neighbourhood,
    rarity,
    vector_over,
)
from kanrengo.engine.topics.ranking import UNITS, close, offer, ranking

PROFILE_WORDS = 160
OWN_WEIGHT = 1.5  # of a word itself, beside its related words
NAME_WEIGHT = 0.5  # of the words of a sense's name together, beside its related words together


def words_of_names(names: list[str], lexicon: Lexicon, meaning: Ints, lang: str) -> tuple[Ints, Ints]:
    """The terms in each name, by longest match, and where each name's start: 浄土寺 (小野市) holds 小野市."""
    chars = normalized([" ".join(name.split()) for name in names]).chars
    with one_off(len(chars) // 10):
        return _words_of_names(chars, len(names), lexicon, meaning, lang == "en")


def profiles_of(known: Vocabulary, edges: Edges, senses: Ints) -> Edges:
    """A row for every sense, which is empty unless the sense is among those given in order."""
    graph = graph_of(known, edges, edges)
    with one_off(40 * len(senses)):
        start, target, weight = _profiles(graph, known.name_words, known.sense_name_words, senses)
    return Edges(start[senses.searchsorted(np.arange(len(known.probability) + 1))], target, weight)


@inner
def widen(around: Neighbourhood, vector: Vector, size: int, node: int, amount: float) -> int:
    """Add a named node and its related words to a vector. Rarity is applied when that is read."""
    size = add(vector, size, node, amount * OWN_WEIGHT)
    for edge in range(around.start[node], around.start[node + 1]):
        size = add(vector, size, around.target[edge], amount * around.root[edge])
    return size


@kernel
def _words_of_names(
    chars: Ints, names: int, lexicon: Lexicon, meaning: Ints, english: bool
) -> tuple[Ints, Ints]:
    words, starts = np.empty(len(chars), np.int32), np.zeros(names + 1, np.int32)
    count = name = begin = 0
    while begin < len(chars):
        node, term, end = ROOT, -1, begin + 1
        if chars[begin] == LINE_FEED:
            name += 1
            starts[name] = count
        for at in range(begin, len(chars) if script(chars[begin - 1]) != LATIN else begin):
            node = step(lexicon.trie, node, fold(chars[at]) if english else chars[at])
            if node < 0:
                break
            whole = script(chars[at + 1]) != LATIN and (
                at > begin or script(chars[at]) == KANJI != script(chars[begin - 1])
            )
            if lexicon.trie[node + LINE] >= 0 and whole:
                term, end = meaning[lexicon.name[lexicon.trie[node + LINE]]], at + 1
        words[count] = term
        count, begin = count + int(term >= 0), end
    return words[:count], starts


@kernel
def _own_words(graph: Graph, sense: int, owner: int, name: Ints) -> tuple[Ints, Floats]:
    """A sense's related words and the words of its name, but not its term, and what each counts for."""
    edges = range(graph.start[len(graph.idf) + sense], graph.start[len(graph.idf) + sense + 1])
    words, amounts = np.empty(len(edges) + len(name), np.int32), np.empty(len(edges) + len(name))
    count, squares = 0, 1e-12
    for edge in edges:
        squares += graph.weight[edge] * rarity(graph, graph.target[edge]) ** 2
    for edge in edges:
        words[count] = graph.target[edge]
        amounts[count] = math.sqrt(graph.weight[edge] / squares) * rarity(graph, words[count])
        count += int(words[count] != owner)
    related = count
    for word in name:
        words[count] = word
        count += int(word != owner)
    for place in range(related, count):
        amounts[place] = NAME_WEIGHT / math.sqrt(count - related)
    return words[:count], amounts[:count]


@kernel
def _profiles(
    graph: Graph, name_words: Ints, sense_name_words: Ints, senses: Ints
) -> tuple[Longs, Ints, Floats]:
    best, owner = ranking(len(senses), PROFILE_WORDS, len(senses) * PROFILE_WORDS), 0
    for sense in senses:
        while graph.term_senses[owner + 1] <= sense:
            owner += 1
        name = name_words[sense_name_words[sense] : sense_name_words[sense + 1]]
        words, amounts = _own_words(graph, sense, owner, name)
        around = neighbourhood(graph, words)
        vector, size = vector_over(around), 0
        for place in range(len(words)):
            size = widen(around, vector, size, around.node[place], amounts[place])
        for node in vector.members[:size]:
            if around.term[node] != owner:
                offer(best, around.term[node], vector.value[node] * around.rarity[node])
        close(best)
    weight = np.empty(best.start[-1])
    for group in range(len(senses)):
        squares = 1e-12
        for place in range(best.start[group], best.start[group + 1]):
            squares += (best.score[place] / UNITS) ** 2
        for place in range(best.start[group], best.start[group + 1]):
            # The context's own factor of rarity is folded in, to spare it a pass.
            weight[place] = best.score[place] / UNITS / math.sqrt(squares) * rarity(graph, best.item[place])
    return best.start, best.item[: len(weight)], weight
