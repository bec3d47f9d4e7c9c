"""The report of `analyze`: the text, its graph after each sentence, and its topics over time."""

from __future__ import annotations

import html
from collections import defaultdict
from collections.abc import Iterable
from itertools import count, islice
from typing import TYPE_CHECKING, Any

from kanrengo.report.page import render, script_data

if TYPE_CHECKING:
    from kanrengo.results import Analysis, Mention, Sentence

MOST_NODES = 24  # more cannot be read in one picture
MOST_TOPICS = 20
MOST_SENSES = 6
MOST_CUES = 5
NOTEBOOK_HEIGHT = 800


def analysis_page(analyses: Iterable[Analysis]) -> str:
    """The report of one document, or of several behind an index."""
    return render("analysis.html", documents=list(map(_entry, analyses)))


def notebook_html(analysis: Analysis) -> str:
    """The report in a frame, so that its styles and keys leave the notebook alone."""
    page = html.escape(analysis_page([analysis]))
    style = f"width:100%;height:{NOTEBOOK_HEIGHT}px;border:0"
    return (
        f'<iframe title="kanrengo report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
    )


def _entry(analysis: Analysis) -> dict[str, Any]:
    """A document in the index. The rest is written out at once, as its objects would fill the memory."""
    return {
        "name": analysis.name,
        "lang": analysis.lang,
        "kept": analysis.kept,
        "keywords": analysis.keywords,
        "implied": analysis.implied,
        "data": script_data(_document(analysis)),
    }


def _document(analysis: Analysis) -> dict[str, Any]:
    """What the scripts draw. A term is spelled once, in `terms`, and is a number everywhere else."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    sentences, end = [], 0
    for sentence in analysis.sentences:
        nodes = islice(sentence.importance.items(), MOST_NODES)
        sentences.append(
            {
                "before": analysis.text[end : sentence.start],
                "pieces": _pieces(analysis, sentence, numbers),
                "nodes": [
                    [numbers[term], round(value, 3), int(term in sentence.implied)] for term, value in nodes
                ],
            }
        )
        end = sentence.end
    return {
        "name": analysis.name,
        "lang": analysis.lang,
        "method": analysis.method,
        "kept": analysis.kept,
        "keywords": [[numbers[topic.term], topic.score] for topic in analysis.keywords[:MOST_TOPICS]],
        "implied": [
            [numbers[topic.term], topic.score, topic.because] for topic in analysis.implied[:MOST_TOPICS]
        ],
        "sentences": sentences,
        "after": analysis.text[end:],
        "links": _links(analysis, numbers, [[node[0] for node in each["nodes"]] for each in sentences]),
        "terms": list(numbers),
    }


def _pieces(analysis: Analysis, sentence: Sentence, numbers: defaultdict[str, int]) -> list[Any]:
    """The sentence cut at its mentions here, because JavaScript counts offsets in another unit."""
    pieces: list[Any] = []
    end = sentence.start
    for mention in sentence.mentions:
        if mention.start >= end:
            marked = [analysis.text[mention.start : mention.end], numbers[mention.term]]
            senses = [_senses(analysis, word) for word in (mention, *mention.parts) if word.sense][:1]
            pieces += [analysis.text[end : mention.start], [*marked, *senses]]
            end = mention.end
    return [piece for piece in (*pieces, analysis.text[end : sentence.end]) if piece]


def _senses(analysis: Analysis, mention: Mention) -> list[tuple[str, float, list[str]]]:
    """The winner first, each with its score and those of its related words that the text has."""
    cues = analysis.cues.get(mention.term, {})
    ranked = sorted(mention.scores.items(), key=lambda sense: (sense[0] != mention.sense, -sense[1]))
    return [
        (name, round(score, 3), [cue for cue in cues.get(name, ()) if cue != mention.term][:MOST_CUES])
        for name, score in ranked[:MOST_SENSES]
    ]


def _links(
    analysis: Analysis, numbers: dict[str, int], frames: list[list[int]]
) -> list[tuple[int, int, float]]:
    """One line for each related pair that some sentence shows together, with the greater of its weights."""
    shown_in: defaultdict[int, set[int]] = defaultdict(set)
    for place, frame in enumerate(frames):
        for term in frame:
            shown_in[term].add(place)
    weights: dict[tuple[int, int], float] = {}
    for link in analysis.links:
        one, other = numbers.get(link.source, -1), numbers.get(link.target, -1)
        if not shown_in[one].isdisjoint(shown_in[other]):
            pair = (one, other) if one < other else (other, one)
            weights[pair] = max(weights.get(pair, 0), link.weight)
    return [(*pair, round(weight, 2)) for pair, weight in weights.items()]
