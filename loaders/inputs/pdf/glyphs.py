"""The characters of each page, with their places and fonts. This alone talks to PDFium."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from kanrengo.errors import InputError
from kanrengo.loaders.inputs import limits

BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|cmbx|sfbx|[.+-]BI?\b|-Bd", re.IGNORECASE)
ITALIC = re.compile(r"italic|oblique|ital\b|cmti|sfti|[.+-]B?It?\b", re.IGNORECASE)
LINE_END_HYPHENS = (0x2, 0xAD, 0xFFFE)
# Word's Symbol font puts its glyphs in the private use area, at 0xF000 plus their code.
SYMBOL_FONT = dict(
    zip(
        (
            0xF000 + code
            for code in b"abcdefghklmnpqrstwxyzDFSW\xb0\xb1\xb4\xa3\xb3\xbb\xae\xb7-+=<>~/()%\xa2"
        ),
        "αβχδεφγηκλμνπθρστωξψζΔΦΣΩ°±×≤≥≈→•−+=<>∼/()%′",
        strict=True,
    )
)
RADICALS = range(0x2E80, 0x2FE0)  # fonts share one glyph between a kanji and its radical
_one_at_a_time = threading.RLock()  # PDFium is not thread-safe


class Font(NamedTuple):
    size: float
    bold: bool
    italic: bool
    turns: int  # quarter turns from upright; -1 for a slanted watermark


class Glyph(NamedTuple):
    """Placed as the page is read: `left` and `right` grow along a line, and `base` from line to line."""

    character: str
    left: float
    right: float
    base: float
    font: Font
    spaced: bool  # a space comes before it


class _Drawn(NamedTuple):
    """A glyph in the page's own coordinates."""

    character: str
    box: tuple[float, float, float, float]  # left, bottom, right, top
    x: float
    y: float
    font: Font
    spaced: bool


@contextmanager
def open_pdf(data: bytes, where: str) -> Iterator[Any]:
    with _one_at_a_time:
        try:
            with pypdfium2.PdfDocument(data) as document:
                if len(document) > limits.PDF_PAGES:
                    raise limits.too_large(where, limits.PDF_PAGES, "pages")
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise InputError(f"{where} is an encrypted PDF. Save a copy without its password.") from None
            raise InputError(f"{where} is damaged, or no PDF.") from None


def page_glyphs(page: Any, where: str) -> list[Glyph]:
    """The glyphs that run the way most of the page does, in the order in which they are drawn."""
    text = page.get_textpage()
    if text.count_chars() > limits.PAGE_CHARACTERS:
        raise limits.too_large(f"A page of {where}", limits.PAGE_CHARACTERS, "characters")
    drawn = list(_drawn(text.raw, text.count_chars()))
    text.close()
    if not drawn:
        return []
    turns = Counter(glyph.font.turns for glyph in drawn).most_common(1)[0][0]
    drawn = [glyph for glyph in drawn if glyph.font.turns == turns]
    downward = sum(abs(a.x - b.x) < 1 < a.y - b.y for a, b in pairwise(drawn))
    if turns == 0 and downward > 0.6 * len(drawn):  # vertical Japanese
        return [Glyph(c, -y, font.size - y, -x, font, spaced) for c, _, x, y, font, spaced in drawn]
    glyphs = []
    for character, (left, bottom, right, top), x, y, font, spaced in drawn:
        place = ((left, right, -y), (bottom, top, x), (-right, -left, y), (-top, -bottom, -x))[max(turns, 0)]
        glyphs.append(Glyph(character, *place, font, spaced))
    return glyphs


def _drawn(text: Any, count: int) -> Iterator[_Drawn]:
    box, x, y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    fonts: dict[int, Font] = {}
    spaced, high = False, 0
    for index in range(count):
        code = pdfium.FPDFText_GetUnicode(text, index)
        if 0xD800 <= code < 0xDC00:
            high = code
            continue
        if 0xDC00 <= code < 0xE000:
            code = 0x10000 + ((high & 0x3FF) << 10) + (code & 0x3FF)
        character = _character(code)
        owner = pdfium.FPDFText_GetTextObject(text, index) if character.strip() else None
        if not owner:
            spaced |= character.isspace() and character not in "\r\n"
            continue
        address = ctypes.addressof(owner.contents)
        if address not in fonts:
            fonts[address] = _font(text, index)
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        edges = box.left, box.bottom, box.right, box.top
        yield _Drawn(character, edges, x.value, y.value, fonts[address], spaced)
        spaced = False


def _character(code: int) -> str:
    if code in LINE_END_HYPHENS:
        return "-"
    if code in RADICALS:
        return unicodedata.normalize("NFKC", chr(code))
    character = SYMBOL_FONT.get(code) or chr(min(code, 0x10FFFF))
    return character if character.isprintable() or character.isspace() else "\ufffd"


def _font(text: Any, index: int) -> Font:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * scale
    turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    family = name.value.decode("latin-1")
    return Font(
        max(round(size, 1), 0.1),
        bool(BOLD.search(family)),
        bool(ITALIC.search(family)),
        round(turns) % 4 if abs(turns - round(turns)) < 0.1 else -1,
    )
