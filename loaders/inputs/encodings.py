"""Bytes to text."""

import codecs
import math
import re

from kanrengo.errors import InputError, UsageError

# Bytes are hardly ever valid in one of these by chance, so the first that fits wins over any statistics.
SELF_EVIDENT = ("utf_32", "utf_16", "iso2022_jp", "utf_8")
GUESSED = ("cp932", "euc_jp", "cp1252")
# A few bytes are too few for statistics, but a wrong reading leaves these: ‚Ì, 800 ｰC, ﾅ邵ｩ, Young痴.
GARBLED = (
    r"[\x80-\u024f‘-›]{2}|(?<![｡-ﾟ])[｡-ﾟ](?![｡-ﾟ])|[､｡]|[ｦ-ﾟ][一-鿿]|[\ue000-\uf8ff]"
    r"|(?<=[a-z])[一-鿿](?![、-鿿])|(?<![、-鿿])[一-鿿](?=[a-z])"
)
CONTROL = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f]")
SAMPLE = 8192


def encoding_of(data: bytes, given: str | None) -> str:
    """The given codec, else the likeliest of those that our languages use.

    Where none fits it is UTF-8, whose decoder then says where the damage is.
    """
    if given:
        return _codec(given)
    from charset_normalizer import from_bytes

    # Python's ISO-2022-JP lets any bytes through after a terminal's colour code.
    excluded = [] if data.isascii() else ["iso2022_jp"]
    matches = from_bytes(
        data,
        cp_isolation=[*SELF_EVIDENT, *GUESSED],
        cp_exclusion=excluded,
        threshold=math.inf,  # every encoding that can decode the bytes is a candidate
        steps=1,
        chunk_size=128,
        preemptive_behaviour=False,
    )
    if not matches:
        return "utf_8"
    for name in SELF_EVIDENT:
        if any(name in match.could_be_from_charset for match in matches):
            return name
    return min(matches, key=lambda match: len(re.findall(GARBLED, str(match)))).encoding


def decode(data: bytes, where: str, given: str | None = None) -> str:
    """The text of a whole file, with its line ends as they are and without a byte order mark."""
    codec = encoding_of(data, given)
    try:
        text = data.decode(codec).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        refuse_binary(data[:SAMPLE].decode("latin-1"), where)
        problem = f"is not {given} text" if given else "is binary, damaged or in an unusual encoding"
        raise InputError(f"{where} {problem}, from byte {error.start:,}. Check --encoding.") from None
    refuse_binary(text, where)
    return text


def refuse_binary(text: str, where: str) -> None:
    """A stray NUL or control character is still text. A file full of them is not."""
    sample = text[:SAMPLE]
    nuls, others = sample.count("\0"), len(CONTROL.findall(sample))
    if nuls > 0.4 * len(sample) or (others and nuls + others >= max(3, 0.05 * len(sample))):
        raise InputError(f"{where} is binary, not text. If it is text after all, name its --encoding.")


def _codec(name: str) -> str:
    try:
        b"\0\0\0\0".decode(name)
    except (LookupError, ValueError):
        raise UsageError(f"Unknown encoding {name!r}. Try utf-8, cp932, euc-jp, utf-16 or cp1252.") from None
    codec = codecs.lookup(name).name
    return "cp932" if codec == "shift_jis" else codec  # what Windows calls Shift JIS also has ① and 髙
