"""A page's glyphs as lines, grouped in columns, in reading order. Distances are in ems: font sizes."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from kanrengo.loaders.inputs.blocks import LOWER, RAISE, WIDE
from kanrengo.loaders.inputs.pdf.glyphs import Font, Glyph

WORD_GAP = 0.17
UNIT_GAP = 0.09  # the thin space of "20 mm"
CELL_GAP = 1.4  # wider than a justified space, narrower than the gutter between columns
SAME_LINE = 0.62  # how far a superscript or subscript may stand from the base
FORMULA_REACH = 0.9
COLUMN_WIDTH = 7
MOST_SPLITS = 3
WIDE_CHARACTER = re.compile(f"[{WIDE}]")
KANA = re.compile("[ぁ-ヿ]")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    left: float
    right: float
    base: float
    size: float
    bold: bool
    italic: bool
    lead: int  # how much of the text is a bold or italic opening, which may be a run-in heading
    cells: int


@dataclass(frozen=True, slots=True)
class _Run:
    """Glyphs drawn one after another along a line."""

    glyphs: list[Glyph]
    left: float
    right: float
    base: float
    size: float


def columns_of(glyphs: list[Glyph]) -> list[list[Line]]:
    runs = [_run(part) for part in _split_runs(glyphs)]
    usual = _usual_font(glyphs).size if glyphs else 0
    runs = _without_line_numbers([run for run in runs if not _is_ruby(run, usual)])
    return [_lines(column) for column in _columns(runs, MOST_SPLITS) if column]


def _usual_font(glyphs: list[Glyph]) -> Font:
    return Counter(glyph.font for glyph in glyphs).most_common(1)[0][0]


def _main_glyph(glyphs: list[Glyph]) -> Glyph:
    """One that stands on the base, even in a line that is mostly subscripts."""
    sizes = Counter(glyph.font.size for glyph in glyphs)
    size = max(sizes, key=lambda size: (sizes[size] >= 0.3 * len(glyphs)) * size + sizes[size] / 1e6)
    sized = sorted((glyph for glyph in glyphs if glyph.font.size == size), key=lambda glyph: glyph.base)
    return sized[len(sized) // 2]


def _is_ruby(run: _Run, usual_size: float) -> bool:
    return run.size < 0.62 * usual_size and all(KANA.match(glyph.character) for glyph in run.glyphs)


def _without_line_numbers(runs: list[_Run]) -> list[_Run]:
    """A manuscript counts its lines in the left margin."""
    margin = min((run.left for run in runs if _is_wide(run)), default=0)
    texts = {id(run): "".join(glyph.character for glyph in run.glyphs) for run in runs if run.right < margin}
    numbers = {key: int(text) for key, text in texts.items() if text.isdecimal() and len(text) < 5}
    counts_up = len(numbers) >= 10 and max(numbers.values()) - min(numbers.values()) < 1.2 * len(numbers)
    return [run for run in runs if id(run) not in numbers] if counts_up else runs


def _split_runs(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    part: list[Glyph] = []
    for glyph in glyphs:
        if part:
            last = part[-1]
            em = max(last.font.size, glyph.font.size)
            gap = (glyph.left - last.right) / em
            if abs(glyph.base - last.base) > SAME_LINE * em or not -2 < gap < CELL_GAP:
                yield part
                part = []
        part.append(glyph)
    if part:
        yield part


def _run(glyphs: list[Glyph]) -> _Run:
    main = _main_glyph(glyphs)
    return _Run(glyphs, glyphs[0].left, glyphs[-1].right, main.base, main.font.size)


def _columns(runs: list[_Run], splits: int) -> Iterator[list[_Run]]:
    """Text that spans the gutter cuts the page into bands. Each is read left column first."""
    gutter = _gutter(runs) if splits else None
    if gutter is None:
        yield runs
        return
    # The edge may be that of an indent, so the gutter begins where the left column's lines end.
    ends = sorted(run.right for run in runs if run.right < gutter and _is_wide(run))
    margin = ends[3 * len(ends) // 4]
    spanning = sorted(run.base for run in runs if run.left < margin and run.right > gutter + 2 * run.size)
    on_right = sorted(run.base for run in runs if run.left >= margin)
    parts: dict[tuple[int, int], list[_Run]] = {}
    band, last_spanned = 0, False
    for run in sorted(runs, key=lambda run: run.base):
        is_last_line = _is_near(spanning, run.base - run.size, 0.7 * run.size)  # short, of spanning text
        spans = _is_near(spanning, run.base, 0.5 * run.size) or (
            is_last_line and not _is_near(on_right, run.base, 0.7 * run.size)
        )
        band, last_spanned = band + (spans != last_spanned), spans
        parts.setdefault((band, -1 if spans else run.left >= margin and run.right > gutter), []).append(run)
    for (_, side), part in sorted(parts.items()):
        yield from _columns(part, 0 if side < 0 else splits - 1)


def _gutter(runs: list[_Run]) -> float | None:
    """The left edge at which most lines start that have another line to their left."""
    wide = [run for run in runs if _is_wide(run)]

    def side_by_side(edge: float) -> int:
        left = sorted(run.base for run in wide if run.right < edge)
        starting = (run for run in wide if abs(run.left - edge - 1) < 1)
        return sum(_is_near(left, run.base, run.size) for run in starting)

    edges = [edge - 1 for edge, _ in Counter(round(run.left) for run in wide).most_common(12)]
    best = max(edges, key=side_by_side, default=None)
    return best if best is not None and side_by_side(best) >= 2 else None


def _is_wide(run: _Run) -> bool:
    return run.right - run.left > COLUMN_WIDTH * run.size


def _is_near(ordered: list[float], value: float, distance: float) -> bool:
    place = bisect_left(ordered, value - distance)
    return place < len(ordered) and ordered[place] <= value + distance


def _lines(runs: list[_Run]) -> list[Line]:
    """Long runs fix the lines. Short ones, such as parts of a formula, join the nearest."""
    bases: list[float] = []
    rows: dict[float, list[_Run]] = {}
    for run in sorted(runs, key=lambda run: -len(run.glyphs)):
        place = bisect_left(bases, run.base)
        base = min(bases[max(place - 1, 0) : place + 1], key=lambda base: abs(base - run.base), default=None)
        if base is not None:
            line = rows[base][0]
            reach = FORMULA_REACH if 8 * len(run.glyphs) < len(line.glyphs) else SAME_LINE
            if abs(base - run.base) <= reach * max(line.size, run.size):
                rows[base].append(run)
                continue
        bases.insert(place, run.base)
        rows[run.base] = [run]
    return [_line(rows[base]) for base in bases]


def _line(runs: list[_Run]) -> Line:
    # Bold is sometimes faked by printing the same text twice.
    runs = list(
        {(round(run.left / 2), "".join(g.character for g in run.glyphs)): run for run in runs}.values()
    )
    glyphs = [glyph for run in runs for glyph in run.glyphs]
    if len(runs) > 1:
        glyphs.sort(key=lambda glyph: glyph.left)
    first = glyphs[0].font
    lead = len(list(takewhile(lambda glyph: glyph.font.bold if first.bold else glyph.font.italic, glyphs)))
    # A run-in heading may be larger than the text that follows it.
    main = _main_glyph(glyphs[lead:] if len(glyphs) - lead > 8 else glyphs)
    pieces, cells = _written(glyphs, main)
    letters = [glyph.font for glyph in glyphs if glyph.character.isalpha()] or [first]
    return Line(
        "".join(pieces),
        glyphs[0].left,
        max(glyph.right for glyph in glyphs),
        main.base,
        main.font.size,
        sum(font.bold for font in letters) > 0.9 * len(letters),
        sum(font.italic for font in letters) > 0.9 * len(letters),
        sum(map(len, pieces[:lead])),
        cells,
    )


def _written(glyphs: list[Glyph], main: Glyph) -> tuple[list[str], int]:
    """Each glyph after its space and its mark of a superscript, and the number of cells in the line."""
    em = main.font.size
    pieces, cells, was_raised = [], 1, False
    for index, glyph in enumerate(glyphs):
        last = glyphs[index - 1] if index else glyph
        gap = (glyph.left - last.right) / em
        raised = glyph.font.size < 0.9 * em and main.base - glyph.base > 0.2 * em
        both_wide = WIDE_CHARACTER.match(glyph.character) and WIDE_CHARACTER.match(last.character)
        is_unit = last.character.isdigit() and glyph.character.isalpha() and glyph.font == last.font
        least = UNIT_GAP if is_unit else WORD_GAP
        spaced = index and (gap > 0.8 if both_wide else gap > least or glyph.spaced)
        cells += gap > 2 and index > 6  # not the gap after a bullet or a section's number
        opening = (
            LOWER * (was_raised and not raised) + " " * bool(spaced) + RAISE * (raised and not was_raised)
        )
        pieces.append(opening + glyph.character)
        was_raised = raised
    return [*pieces, LOWER * was_raised], cells
