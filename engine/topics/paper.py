"""Sections 4 and 5 of Shin and Kurohashi, to the letter."""

from typing import NamedTuple

import numpy as np

from kanrengo.engine.kernels import Floats, Ints, inner, kernel
from kanrengo.engine.knowledge import Graph, Names
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.topics.mentions import Mentions
from kanrengo.engine.topics.nodes import (
    REASONS,
    Nodes,
    add_reason,
    clear,
    find,
    node_of,
    node_or_blank,
)
from kanrengo.engine.topics.ranking import close, offer
from kanrengo.engine.topics.topics import Findings, Topics, findings_of, room_for_topics

# The columns of a node. A node that is dropped keeps its row, with IN_GRAPH at 0.
# EXPLICIT is 0, or 1 more than the place of the term's first edge in the ledger.
IN_GRAPH, EXPLICIT, IMPORTANCE, RECEIVED, NEIGHBOURS, SCORE, RANKED, WAITING = range(8)


class Constants(NamedTuple):
    mention_importance: float
    min_neighbours: int
    max_importance: float
    min_importance: float
    theta: float


def constants_of(settings: Settings) -> Constants:
    return Constants(*(getattr(settings, name) for name in Constants._fields))


@kernel
def by_the_paper(
    tokens: Tokens, mentions: Mentions, graph: Graph, constants: Constants, top: int, room: int
) -> Findings:
    topics, edges = room_for_topics(mentions, graph.term_senses, top, room), 0
    for term in mentions.term:
        edges += int(graph.start[term + 1] - graph.start[term])
    _follow(graph, mentions, constants, graph.nodes, np.empty(min(edges, len(graph.target))), topics)
    no_phrases = Names(np.empty(0, np.uint8), np.zeros(1, np.int64))
    return findings_of(tokens, mentions, topics, mentions.term, mentions.sentence_mentions, no_phrases)


@kernel
def _follow(
    graph: Graph, mentions: Mentions, constants: Constants, nodes: Nodes, ledger: Floats, topics: Topics
) -> None:
    """`ledger` holds what each edge of an explicit term has passed on so far."""
    members = np.empty(len(graph.idf) + 1, np.int32)
    undecided = np.empty(len(mentions.term), np.int32)
    earlier = np.empty(len(mentions.term), np.int32)
    passed = np.empty(topics.because.shape)
    for text in range(len(mentions.text_sentences) - 1):
        clear(nodes)
        size = booked = waiting = 0
        for sentence in range(mentions.text_sentences[text], mentions.text_sentences[text + 1]):
            first, stop = mentions.sentence_mentions[sentence], mentions.sentence_mentions[sentence + 1]
            for mention in range(first, stop):
                term = mentions.term[mention]
                size = _add_nodes(graph, nodes, members, size, term, constants.mention_importance)
                booked = _make_explicit(graph, nodes, ledger, booked, term)
                if graph.term_senses[term] < graph.term_senses[term + 1]:
                    node = find(nodes, term)
                    earlier[mention], nodes.values[node, WAITING] = (
                        nodes.values[node, WAITING] - 1,
                        mention + 1,
                    )
                    if earlier[mention] < 0:
                        undecided[waiting] = node
                        waiting += 1
            size = _prune(graph, nodes, members, size, constants.min_neighbours)
            _propagate(graph, nodes, members, size, ledger)
            size = _normalize(nodes, members, size, constants)
            for member in range(size):
                row = nodes.values[members[member]]
                row[SCORE] += row[IMPORTANCE]
                row[RANKED] = 1
                offer(topics.importance, nodes.term[members[member]], row[IMPORTANCE])
            close(topics.importance)
            theta = constants.theta if sentence + 1 < mentions.text_sentences[text + 1] else 0.0
            waiting = _decide_senses(graph, nodes, undecided, waiting, earlier, theta, topics)
        _rank(graph, nodes, ledger, passed, text, topics)


@inner
def _enter(nodes: Nodes, members: Ints, size: int, term: int) -> int:
    node = node_of(nodes, term)
    is_new = 1 - int(nodes.values[node, IN_GRAPH])
    nodes.values[node, IN_GRAPH], members[size] = 1, node
    return size + is_new


@inner
def _add_nodes(graph: Graph, nodes: Nodes, members: Ints, size: int, term: int, importance: float) -> int:
    """Step 1: a term of the sentence, and its related words."""
    size = _enter(nodes, members, size, term)
    nodes.values[find(nodes, term), IMPORTANCE] = importance
    for edge in range(graph.start[term], graph.start[term + 1]):
        size = _enter(nodes, members, size, graph.target[edge])
    return size


@inner
def _make_explicit(graph: Graph, nodes: Nodes, ledger: Floats, booked: int, term: int) -> int:
    node = find(nodes, term)
    if nodes.values[node, EXPLICIT]:
        return booked
    nodes.values[node, EXPLICIT] = booked + 1
    stop = booked + int(graph.start[term + 1] - graph.start[term])
    for entry in range(booked, stop):
        ledger[entry] = 0.0
    return stop


@inner
def _linked(graph: Graph, nodes: Nodes, edge: int, from_explicit: bool) -> int:
    """The node at the end of an edge, if the edge is a link of the graph; otherwise -1."""
    node = node_or_blank(nodes, graph.target[edge])
    return node if nodes.values[node, IN_GRAPH] * (nodes.values[node, EXPLICIT] + from_explicit) else -1


@inner
def _relates(graph: Graph, source: int, target: int) -> bool:
    found = False
    for edge in range(graph.start[source], graph.start[source + 1]):
        found |= graph.target[edge] == target
    return found


@inner
def _prune(graph: Graph, nodes: Nodes, members: Ints, size: int, min_neighbours: int) -> int:
    """Step 2: drop the implicit nodes with too few neighbours. Those are explicit, so order is free."""
    values = nodes.values
    for member in range(size):
        values[members[member], NEIGHBOURS] = 0
    for member in range(size):
        term = nodes.term[members[member]]
        if values[members[member], EXPLICIT]:
            for edge in range(graph.start[term], graph.start[term + 1]):
                node = _linked(graph, nodes, edge, True)
                if node >= 0:
                    values[node, NEIGHBOURS] += 1
    kept = 0
    for member in range(size):
        node = members[member]
        term = nodes.term[node]
        missing = 0 if values[node, EXPLICIT] else min_neighbours - int(values[node, NEIGHBOURS])
        edge = graph.start[term]
        while missing > 0 and edge < graph.start[term + 1]:
            if _linked(graph, nodes, edge, False) >= 0 and not _relates(graph, graph.target[edge], term):
                missing -= 1
            edge += 1
        if missing > 0:
            values[node, IN_GRAPH] = values[node, IMPORTANCE] = 0
        else:
            members[kept] = node
            kept += 1
    return kept


@inner
def _propagate(graph: Graph, nodes: Nodes, members: Ints, size: int, ledger: Floats) -> None:
    """Step 3: pass importance along every link at once, and multiply by idf."""
    values = nodes.values
    for member in range(size):
        source = members[member]
        term, explicit = nodes.term[source], values[source, EXPLICIT] > 0
        if values[source, IMPORTANCE] > 0:
            for edge in range(graph.start[term], graph.start[term + 1]):
                node = _linked(graph, nodes, edge, explicit)
                if node >= 0:
                    amount = values[source, IMPORTANCE] * graph.weight[edge]
                    values[node, RECEIVED] += amount
                    if explicit:
                        ledger[int(values[source, EXPLICIT]) - 1 + edge - graph.start[term]] += amount
    for member in range(size):
        node = members[member]
        values[node, IMPORTANCE] += values[node, RECEIVED]
        values[node, IMPORTANCE] *= graph.idf[nodes.term[node]]
        values[node, RECEIVED] = 0


@inner
def _normalize(nodes: Nodes, members: Ints, size: int, constants: Constants) -> int:
    """Step 4: scale the largest to `max_importance`, and drop what is below `min_importance`."""
    values, largest, kept = nodes.values, 0.0, 0
    for member in range(size):
        largest = max(largest, values[members[member], IMPORTANCE])
    for member in range(size):
        node = members[member]
        importance = values[node, IMPORTANCE] / largest * constants.max_importance if largest > 0 else -1.0
        if importance < constants.min_importance:
            values[node, IN_GRAPH] = values[node, IMPORTANCE] = 0
        else:
            values[node, IMPORTANCE], members[kept] = importance, node
            kept += 1
    return kept


@inner
def _sense_score(graph: Graph, nodes: Nodes, node: int, sense: int) -> float:
    total, row = nodes.values[node, IMPORTANCE], len(graph.idf) + sense
    for edge in range(graph.start[row], graph.start[row + 1]):
        related = find(nodes, graph.target[edge])
        if related >= 0:
            total += nodes.values[related, IMPORTANCE]
    return float(total * graph.probability[sense])


@inner
def _decide_senses(
    graph: Graph, nodes: Nodes, undecided: Ints, waiting: int, earlier: Ints, theta: float, topics: Topics
) -> int:
    """Section 5. A term's waiting mentions are chained by `earlier`, and all get the same scores."""
    still_waiting = 0
    for place in range(waiting):
        node = undecided[place]
        term, latest = nodes.term[node], int(nodes.values[node, WAITING]) - 1
        first, count = graph.term_senses[term], graph.term_senses[term + 1] - graph.term_senses[term]
        scores = topics.score_start[latest]
        winner, best, second = first, -1.0, -1.0
        for sense in range(count):
            score = topics.sense_score[scores + sense] = _sense_score(graph, nodes, node, first + sense)
            if score > best + 1e-12:
                winner, best, second = first + sense, score, best
            else:
                second = max(second, score)
        if best - second < theta - 1e-9:
            undecided[still_waiting] = node
            still_waiting += 1
            continue
        nodes.values[node, WAITING] = 0
        while latest >= 0:
            topics.sense[latest] = winner
            for sense in range(count):
                topics.sense_score[topics.score_start[latest] + sense] = topics.sense_score[scores + sense]
            latest = int(earlier[latest])
    return still_waiting


@inner
def _rank(graph: Graph, nodes: Nodes, ledger: Floats, passed: Floats, text: int, topics: Topics) -> None:
    values = nodes.values
    for node in range(nodes.size[0]):
        if values[node, EXPLICIT]:
            offer(topics.keywords, nodes.term[node], values[node, SCORE])
        elif values[node, RANKED]:
            offer(topics.implied, nodes.term[node], values[node, SCORE])
        values[node, RANKED] = -1
    close(topics.keywords)
    close(topics.implied)
    for row in range(topics.implied.start[text], topics.implied.start[text + 1]):
        values[find(nodes, topics.implied.item[row]), RANKED] = row
        for place in range(REASONS):
            topics.because[row, place], passed[row, place] = -1, 0.0
    for node in range(nodes.size[0]):
        term = nodes.term[node]
        if values[node, EXPLICIT]:
            for edge in range(graph.start[term], graph.start[term + 1]):
                row = int(values[find(nodes, graph.target[edge]), RANKED])
                if row >= 0:
                    amount = ledger[int(values[node, EXPLICIT]) - 1 + edge - graph.start[term]]
                    add_reason(topics.because, passed, row, term, amount)
