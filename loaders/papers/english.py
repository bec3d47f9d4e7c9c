"""Refuse a paper in another language, which the parser would tag without a complaint."""

import re

from kanrengo.engine.text.language import detect_language
from kanrengo.errors import InputError

SAMPLE = 50_000  # characters that decide the language

_ENGLISH = frozenset("the of and to is are was were with for by at from that this it be then as".split())  # noqa: SIM905
_FOREIGN = frozenset(
    """der das und ist wurde wurden mit von bei für den eine im le les et est été une des dans pour à la de el
    los las fue se con por una del y que il di è stato della che em foi para uma het een van werd och att är w
    się z na jest ve bir ile dan yang""".split()  # noqa: SIM905
)


def check_english(text: str, where: str) -> None:
    if not text.strip():
        raise InputError(f"{where} holds no text.")
    words = re.findall(r"[^\W\d_]+", text[:SAMPLE])
    english, foreign = (sum(word in common for word in words) for common in (_ENGLISH, _FOREIGN))
    latin = sum(len(word) for word in words if max(word) < "\u0400")
    is_other_script = latin < sum(map(len, words)) / 2
    if detect_language(text) != "en" or is_other_script or foreign > english or english < len(words) // 40:
        raise InputError(f"{where} is not in English, and only English papers can be tagged.")
