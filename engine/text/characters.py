"""Text as an array of code points, and what kernels ask of a character."""

import numpy as np

from kanrengo.engine.kernels import Bytes, Ints, inner

LINE_FEED, SPACE, HYPHEN, FULL_STOP = map(ord, "\n -.")
OTHER, LATIN, HIRAGANA, KATAKANA, KANJI = range(5)
_PARTICLES = tuple(map(ord, "とのはがをにでもや、"))


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


def text_of(chars: Ints) -> str:
    return chars.tobytes().decode("utf-32-le", "surrogatepass")


@inner
def script(char: int) -> int:
    """LATIN covers digits and the other alphabets too."""
    if char < 0x2000:
        letter = 97 <= char <= 122 or 65 <= char <= 90 or (char >= 0xC0 and char != 0xD7 and char != 0xF7)
        return LATIN if letter or 48 <= char <= 57 else OTHER
    if 0x3041 <= char <= 0x309F:
        return HIRAGANA
    if 0x30A1 <= char <= 0x30FF and char != 0x30FB:
        return KATAKANA
    if 0x3400 <= char <= 0x9FFF or 0xF900 <= char <= 0xFAFF or char >= 0x20000 or char == 0x3005:
        return KANJI
    return OTHER


@inner
def lower(char: int) -> int:
    """Lower case for the letters of ASCII and Latin-1."""
    return char + 32 if 65 <= char <= 90 or (0xC0 <= char <= 0xDE and char != 0xD7) else char


@inner
def is_dotted_name(chars: Ints, at: int) -> bool:
    """Whether a full stop begins a name in capitals: .NET."""
    opens = chars[at - 1] <= SPACE or chars[at - 1] in _PARTICLES
    return bool(opens and 65 <= chars[at + 1] <= 90 and 65 <= chars[at + 2] <= 90)


@inner
def span_hash(chars: Ints, begin: int, end: int) -> int:
    """A 48-bit hash that ignores case. It never overflows, so plain Python gives the same."""
    value = 0
    for at in range(begin, end):
        value = (value * 30011 + int(lower(chars[at]))) & 0xFFFFFFFFFFFF
    return value


@inner
def write_utf8(out: Bytes, at: int, char: int) -> int:
    following = int(char >= 0x80) + int(char >= 0x800) + int(char >= 0x10000)
    out[at] = (0xFF80 >> following) & 0xFF | char >> 6 * following if following else char
    for place in range(1, following + 1):
        out[at + place] = 0x80 | (char >> 6 * (following - place)) & 0x3F
    return at + following + 1
