"""One analysis for a person to read in a terminal."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import typer
from rich.cells import cell_len, set_cell_size

from kanrengo.cli.output import printable

if TYPE_CHECKING:
    from kanrengo.results import Analysis, Sentence

MARGIN = 11
SENTENCES_SHOWN = 40
TERMS_A_SENTENCE = 5
EXCERPT_WIDTH = 34


def print_analysis(analysis: Analysis) -> None:
    """Plain padded lines: a rich table would take fifty times as long as the analysis."""
    width = shutil.get_terminal_size((110, 0)).columns - MARGIN
    keywords = [_plain(keyword.term) for keyword in analysis.keywords]
    lines = [_bold(f"{_plain(analysis.name)} ({analysis.lang})")]
    lines += _section("Keywords", _filled(keywords, width) if keywords else ["none"])
    implied = [(_plain(topic.term), _plain(", ".join(topic.because))) for topic in analysis.implied]
    lines += _section("Implied", _aligned(implied, "from") or ["none"])
    wholes = (mention for sentence in analysis.sentences for mention in sentence.mentions)
    mentions = (mention for whole in wholes for mention in (whole, *whole.parts))
    senses = dict.fromkeys(
        (_plain(mention.term), _plain(mention.sense)) for mention in mentions if mention.sense
    )
    lines += _section("Senses", _aligned(list(senses), "="))
    lines += _section("Sentences", _sentences(analysis))
    sys.stdout.write("\n".join([*lines, "\n"]))


def _sentences(analysis: Analysis) -> Iterator[str]:
    shown = analysis.sentences[:SENTENCES_SHOWN]
    for sentence in shown:
        text = _plain(analysis.text[sentence.start : min(sentence.end, sentence.start + 2 * EXCERPT_WIDTH)])
        excerpt = set_cell_size(text, EXCERPT_WIDTH - 1) + ("…" if cell_len(text) >= EXCERPT_WIDTH else " ")
        yield f"{excerpt}  {_leading_terms(sentence)}"
    if len(analysis.sentences) > len(shown):
        yield f"and {len(analysis.sentences) - len(shown):,} more: see --format html or json"


def _leading_terms(sentence: Sentence) -> str:
    terms = list(sentence.importance)[:TERMS_A_SENTENCE]
    return _plain(", ".join(f"({term})" if term in sentence.implied else term for term in terms))


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return [
        (" " * MARGIN if number else _bold(title.ljust(MARGIN))) + line for number, line in enumerate(lines)
    ]


def _aligned(pairs: list[tuple[str, str]], word: str) -> list[str]:
    width = max((cell_len(left) for left, _ in pairs), default=0)
    return [f"{set_cell_size(left, width)}  {word} {right}" for left, right in pairs]


def _filled(words: list[str], width: int) -> list[str]:
    lines = [words[0]]
    for word in words[1:]:
        if cell_len(lines[-1]) + cell_len(word) + 3 > width:
            lines[-1] += ","
            lines.append(word)
        else:
            lines[-1] += f", {word}"
    return lines


def _plain(text: str) -> str:
    return " ".join(printable(text).split())


def _bold(text: str) -> str:
    return typer.style(text, bold=True) if sys.stdout.isatty() else text
