"""Tell Japanese from English."""

import re

from kanrengo.errors import UsageError

LANGUAGES = ("ja", "en")
SAMPLE = 4000  # characters from each end
LETTERS_PER_JAPANESE = 5  # Japanese text often holds Latin names, addresses and code

_JAPANESE_LETTER = re.compile("[ぁ-ヿ㐀-鿿ｦ-ﾟ]")
_JAPANESE = re.compile(f"{_JAPANESE_LETTER.pattern}+")
_LATIN = re.compile("[A-Za-z]+")
_PARTICLE = re.compile("[がのをにはでと]")
_ENGLISH_WORD = re.compile(r"\b(?:the|of|and|an?|in|is|are|was|to|for|with)\b(?= )")


def detect_language(text: str) -> str:
    """Grammar words decide where there are any, and otherwise the script."""
    if not has_japanese(text):
        return "en" if _LATIN.search(text) else "ja"
    sample = text if len(text) <= 2 * SAMPLE else text[:SAMPLE] + text[-SAMPLE:]
    if "の" in sample and sample.count("の") > sample.count(" "):
        return "ja"
    lead = len(_PARTICLE.findall(sample)) - len(_ENGLISH_WORD.findall(sample))
    if not lead:
        japanese, latin = (len("".join(letters.findall(sample))) for letters in (_JAPANESE, _LATIN))
        lead = japanese * LETTERS_PER_JAPANESE - latin
    return "ja" if lead >= 0 else "en"


def has_japanese(text: str) -> bool:
    return not text.isascii() and bool(_JAPANESE_LETTER.search(text))


def has_english_grammar(text: str) -> bool:
    return bool(_ENGLISH_WORD.search(text))


def checked_language(lang: str) -> str:
    if lang not in LANGUAGES:
        raise UsageError(f"The language is {' or '.join(LANGUAGES)}, not {lang!r}.")
    return str(lang)
