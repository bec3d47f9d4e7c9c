"""Tell line breaks that only wrap a paragraph from those that end a heading or a list item."""

import re

MIN_COLUMNS = 30
JAPANESE_SLACK = 4  # columns by which line-breaking rules and Latin words move the margin
ENGLISH_FULL = 0.7  # of the width: proportional type and hand wrapping leave a ragged margin

_LONE_BREAK = re.compile(r"\n(?<=[^\n]\n)[^\n]")  # a pattern that starts with a literal is found fastest
_STOPS = tuple("。．！？")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_ITEM = re.compile(
    r"\s*(?:[-*+>|#]+\s|[•・●○◆◇■□▼▶※【①-⑳]|[(（]?[0-9０-９]{1,2}(?:[.)]\s|[．）](?![0-9０-９])))"
)
_HEADING = re.compile(r"\s*(?:#+\s|[■□◆◇▼])")


def japanese_wraps(text: str) -> list[tuple[int, int]]:
    """A line was wrapped if it reaches the margin, in characters or in columns, as most others do."""
    if not _has_lone_break(text):
        return []
    lines = list(_LINE.finditer(text))
    breaks = [at for at in _open_breaks(lines) if not lines[at][1].rstrip().endswith(_STOPS)]
    full = _reaching_the_margin([line[1] for line in lines], breaks)
    # Lines without any full stop are a list, however even they are; so are a few long ones among short.
    prose = any(stop in text for stop in "。．") and 2 * len(full) >= len(breaks) - 2
    wrapped = [at for at in full if prose and not lines[at + 1][1].startswith("\u3000")]
    after_comma = [at for at in breaks if lines[at][1].rstrip().endswith(("、", "，"))]
    return _spans(lines, sorted({*wrapped, *after_comma}))


def _reaching_the_margin(lines: list[str], breaks: list[int]) -> list[int]:
    full: list[int] = []
    longest = max(map(len, lines))
    # Counting columns is slow, and a character has two at most.
    if long := [at for at in breaks if 2 * len(lines[at]) >= longest - JAPANESE_SLACK]:
        for width_of, slack in ((_columns, JAPANESE_SLACK), (len, JAPANESE_SLACK // 2)):
            margin = max(map(width_of, lines)) - slack
            reaching = [at for at in long if width_of(lines[at]) >= margin]
            full = max(full, [at for at in reaching if _columns(lines[at]) >= MIN_COLUMNS], key=len)
    return full


def english_wraps(text: str) -> list[tuple[int, int]]:
    """A line was wrapped if the next word would hardly have fitted, or goes on with the sentence."""
    if not _has_lone_break(text):
        return []
    lines = list(_LINE.finditer(text))
    lengths = sorted(len(line[1]) for line in lines if line[1])
    margin = max(ENGLISH_FULL * lengths[len(lengths) * 9 // 10], MIN_COLUMNS)

    def wrapped(line: str, following: str) -> bool:
        word = following.split(None, 1)[0]
        return len(line) + len(word) >= margin or (word[0].islower() and " " in line.strip())

    return _spans(lines, [at for at in _open_breaks(lines) if wrapped(lines[at][1], lines[at + 1][1])])


def _has_lone_break(text: str) -> bool:
    return bool(_LONE_BREAK.search(text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text))


def _open_breaks(lines: list[re.Match[str]]) -> list[int]:
    return [
        at
        for at in range(len(lines) - 1)
        if lines[at][1].strip()
        and lines[at + 1][1].strip()
        and not _HEADING.match(lines[at][1])
        and not _ITEM.match(lines[at + 1][1])
    ]


def _spans(lines: list[re.Match[str]], breaks: list[int]) -> list[tuple[int, int]]:
    return [(lines[at].end(1), lines[at + 1].end(1) - len(lines[at + 1][1].lstrip(" \t"))) for at in breaks]


def _columns(line: str) -> int:
    return len(line.encode("cp932", "replace"))
