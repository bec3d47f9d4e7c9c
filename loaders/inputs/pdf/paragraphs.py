"""Lines as paragraphs, which run on across columns, pages, figures and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from kanrengo.loaders.inputs.articles import is_known_heading
from kanrengo.loaders.inputs.blocks import LOWER, RAISE, RAISED
from kanrengo.loaders.inputs.pdf.lines import WIDE_CHARACTER, Line

SENTENCE_END = re.compile(rf"[.!?:。．！？][\"”’)）」』]?({RAISE}[^{LOWER}]*{LOWER}|\s?\[[\d,–\s-]+\])?$")
ABBREVIATION_END = re.compile(r"\b(Figs?|Eqs?|[Rr]efs?|al|e\.g|i\.e|vs|ca|wt|at|approx|No)\.$")
BULLET = re.compile(r"[•●○■□◆▪・※①-⑳]|[-–*] ")
ITEM_NUMBER = re.compile(r"\(?\d{1,3}[.)] |\[\d{1,3}\] |\([a-z]\) ")
CAPTION = re.compile(
    r"(?:(?:Fig\.?|Figure|Table|Scheme|FIG\.?|FIGURE|TABLE) ?[A-Z]?(?:\d+|[IVX]+)(?:[.:|](?!\d)| [|A-Z(]|$)"
    r"|[図表] ?[\d０-９]+[\s.:．：])"
)
EQUATION_NUMBER = re.compile(r"\( ?\d{1,2}[a-z]? ?\)$")
NOTE = re.compile(rf"{RAISE}[^{LOWER}]{{1,4}}{LOWER} ?[A-Z][a-z. ]{{2}}|[*†‡§] ?[A-Z]")
SAME_SIZE = 0.06  # as a share

Kind = Literal["text", "heading", "caption", "table", "equation", "note"]


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    pages: list[int]  # of each line
    opens_column: bool
    kind: Kind = "text"

    @property
    def size(self) -> float:
        return self.lines[len(self.lines) // 2].size

    @property
    def plain(self) -> str:
        return RAISED.sub("", " ".join(line.text for line in self.lines)).strip()


Page = list[list[Line]]


def _body_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for column in page for line in column):
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= SAME_SIZE * max(one, other)


def ends_sentence(line: Line) -> bool:
    return bool(SENTENCE_END.search(line.text[-80:])) and not ABBREVIATION_END.search(line.text[-10:])


def paragraphs_of(pages: list[Page]) -> list[Paragraph]:
    body, spacing = _body_size(pages), _line_spacing(pages)
    pieces = [
        Paragraph(lines, [number] * len(lines), opens_column=lines[0] is column[0])
        for number, page in enumerate(pages)
        for column in page
        for lines in _split_column(column, spacing)
    ]
    for piece in pieces:
        piece.kind = _kind(piece, body)
    return _rejoin(pieces)


def _line_spacing(pages: list[Page]) -> dict[float, float]:
    """The usual distance between the lines of a paragraph, for each font size."""
    steps = Counter(
        (above.size, round(below.base - above.base))
        for page in pages
        for column in page
        for above, below in pairwise(column)
        if above.size == below.size
        and not ends_sentence(above)
        and below.base - above.base < 2.9 * above.size
    )
    return {size: step for (size, step), _ in reversed(steps.most_common())}


def _split_column(column: list[Line], spacing: dict[float, float]) -> Iterator[list[Line]]:
    start = 0
    for index, (above, below) in enumerate(pairwise(column), 1):
        around = column[max(index - 4, 0) : index + 3]
        margin = max(line.right for line in around if same_size(line.size, above.size))
        step = spacing.get(above.size, 1.5 * above.size)
        if _is_break(column[start], above, below, margin, step):
            yield column[start:index]
            start = index
    yield column[start:]


def _is_break(first: Line, above: Line, below: Line, margin: float, step: float) -> bool:
    em = above.size
    if not same_size(em, below.size) or below.base - above.base > step + 0.4 * em:
        return True
    if BULLET.match(below.text) and not below.text[2:3].islower():
        return True
    if (above is first and _is_named_heading(above)) or (_is_named_heading(below) and ends_sentence(above)):
        return True
    room = (margin - above.right) / em
    if _is_formula(above.text) != _is_formula(below.text) and (room > 4 or above.cells + below.cells > 2):
        return True
    if above.bold != below.bold:
        runs_in = below.lead and above.bold and room < 4  # a bold opening that takes more than a line
        return not (runs_in or CAPTION.match(first.text) or below.text[0].islower())
    if ends_sentence(above):
        indented = below.left - above.left > 0.7 * em and above is not first
        opens = ITEM_NUMBER.match(below.text) or CAPTION.match(below.text) or NOTE.match(below.text)
        return (
            bool(room > 2 + len(below.text.split()[0][:12]) / 3 or indented or opens)
            and not below.text[0].islower()
        )
    is_short = room > 4 and above.right - above.left < 0.65 * (margin - above.left)
    return (is_short and not below.text[0].islower() and not above.bold) or min(above.cells, below.cells) > 1


def _is_named_heading(line: Line) -> bool:
    return not line.text[0].islower() and is_known_heading(line.text)


def _is_formula(text: str, lines: int = 1) -> bool:
    if not (re.search("[=→⇄⇌↔]", text) or EQUATION_NUMBER.search(text)) or re.search(r"[a-z]{3}\.$", text):
        return False
    return len(re.findall(r"\b[a-z]{3,}\b", text)) + len(WIDE_CHARACTER.findall(text)) / 3 < 3 * lines


def _kind(piece: Paragraph, body: float) -> Kind:
    text, lines = piece.plain, piece.lines
    if CAPTION.match(text):
        return "caption"
    if NOTE.match(lines[0].text):
        return "note"
    if _is_formula(text, len(lines)):
        return "equation"
    if 2 * sum(line.cells > 1 for line in lines) > len(lines):
        return "table"
    if is_known_heading(text) and not text[0].islower():
        return "heading"
    larger = piece.size > body and not same_size(piece.size, body)
    numbered = re.match(r"(\d{1,2}\.)+\d{0,2} +[A-Z]|[A-Z]{1,4}\. [A-Z]", text)
    set_apart = larger or (piece.size > 0.85 * body and all(line.bold for line in lines))
    set_apart |= bool(numbered and (lines[0].italic or text.isupper() or re.match(r"\d+\.\d", text)))
    is_brief = len(lines) <= 3 and len(text) < 200 and (not ends_sentence(lines[-1]) or len(text) < 60)
    return "heading" if set_apart and is_brief and re.search(r"[^\W\d]{2}", text) else "text"


def _rejoin(pieces: list[Paragraph]) -> list[Paragraph]:
    """An unfinished paragraph goes on in the next text of its size. What stood between comes after it."""
    paragraphs: list[Paragraph] = []
    unfinished: list[Paragraph] = []
    for piece in pieces:
        if piece.kind in ("heading", "equation"):
            unfinished = [open_ for open_ in unfinished if piece.size < 0.9 * open_.size]
        if piece.kind != "text":
            paragraphs.append(piece)
            continue
        earlier = next((open_ for open_ in unfinished if same_size(open_.size, piece.size)), None)
        if earlier and _goes_on(earlier, piece, interrupted=paragraphs[-1] is not earlier):
            earlier.lines += piece.lines
            earlier.pages += piece.pages
            piece = earlier
        else:
            paragraphs.append(piece)
        if not earlier or piece is earlier or _is_running_text(piece):
            unfinished = [open_ for open_ in unfinished if open_ is not earlier]
            if not ends_sentence(piece.lines[-1]) and _is_running_text(piece):
                unfinished.append(piece)
    return paragraphs


def _is_running_text(piece: Paragraph) -> bool:
    """Unlike the labels of a figure or the cells of a table."""
    return any(line.right - line.left > 12 * line.size for line in piece.lines[-2:])


def _goes_on(earlier: Paragraph, piece: Paragraph, *, interrupted: bool) -> bool:
    first, last = piece.lines[0], earlier.lines[-1]
    if piece.pages[0] - earlier.pages[-1] > 3 or first.bold != last.bold or BULLET.match(first.text):
        return False
    if not _is_running_text(piece) and not ends_sentence(piece.lines[-1]):
        return False
    if first.text[0].islower():
        return True
    widest = max(line.right - line.left for line in (*earlier.lines[-3:], *piece.lines[:3]))
    was_full = last.right - last.left > 0.8 * widest
    return was_full and (piece.opens_column or interrupted) and not first.text.startswith(RAISE)
