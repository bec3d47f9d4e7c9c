"""The atmospheres and quenching media that a sentence states."""

import re
from collections.abc import Iterator, Sequence

from kanrengo.engine.papers.structure import Sentence
from kanrengo.engine.papers.words import MEASURE, Word
from kanrengo.engine.steps.conditions import ATMOSPHERE, MEDIUM, Condition, Value
from kanrengo.engine.steps.vocabulary import AFTER_GAS

_GAS = (
    r"(?:[Aa]rgon|[Nn]itrogen|[Hh]ydrogen|[Oo]xygen|[Hh]elium|[Aa]ir|[Ss]team|[Aa]mmonia|[Mm]ethane|[Vv]acuum"
    r"|vacuo|Ar|[NHO][2₂]|He|CO[2₂]?|NH[3₃]|CH[4₄]|C2H[24]|H2S|SF6|carbon (?:di|mon)oxide|forming gas)"
)
_SUBSCRIPTS = str.maketrans("₂₃₄", "234")
_SHARE = r"(?:\d[\d.]*\s?(?:vol|wt|mol)?\.?\s?%\s?)?"
_MIXTURE = rf"{_SHARE}{_GAS}(?:\s?(?:[/+:–-]|and|or|in)\s?{_SHARE}{_GAS}){{0,3}}"
_ATMOSPHERE = re.compile(
    rf"(?<![\w/-])(?:{_MIXTURE}(?![\w/])(?![‐–-](?!filled|purged))"
    r"|(?:inert|reducing|oxidi[sz]ing|protective|ambient) (?:atmosphere|gas|environment)\b|reduced pressure)"
)
_LEADS_TO_GAS = re.compile(
    r"\b(?:[Ii]n|[Uu]nder|with|inside)\s(?:(?:an?|the|of|by|flow(?:ing)?|stream|atmosphere|protection|presence"
    r"|pure|dry|high(?:ly)?|ultra|purity|static|dynamic|open|still|ambient|gas(?:eous)?|mix(?:ed|ture)"
    r"|continuous|constant|inert|protective|reducing|[\w-]+ed|[a-z]+(?:ic|ive|nt)|\d\S*(?:\s\S+)?)[\s-]){0,6}$"
)
_MEDIUM = re.compile(
    r"\b(?:in|into|with|by)\s(?:an?\s|the\s)?((?:(?:cold|hot|iced?|warm|boiling|molten)[\s-])?"
    r"(?:water|oil|brine|salt bath|ice bath|liquid nitrogen))\b"
)


def surroundings(sentence: Sentence) -> Iterator[Condition]:
    text, words = sentence.text, sentence.words
    alternatives = " or | and " if "respectively" in text else " or "
    for match in _ATMOSPHERE.finditer(text):
        first, last = _places(words, *match.span())
        lead = _LEADS_TO_GAS.search(text[max(match.start() - 80, 0) : match.start()])
        if lead and "liquid" not in lead[0] and (words[last].end > match.end() or not _modifies(words, last)):
            names = re.split(alternatives, match[0].replace("vacuo", "vacuum"))
            yield Condition(ATMOSPHERE, first, last, tuple(Value(name, *match.span()) for name in names))
    for match in _MEDIUM.finditer(text):
        yield Condition(MEDIUM, *_places(words, *match.span(1)), (Value(match[1], *match.span(1)),))


def gases_of(atmosphere: str) -> list[str]:
    """The names in an atmosphere, as the thesaurus spells them."""
    names = re.findall(_GAS, atmosphere) or [" ".join(atmosphere.split())]
    return [
        name.lower() if len(name) > 2 and name.istitle() else name.translate(_SUBSCRIPTS) for name in names
    ]


def _modifies(words: Sequence[Word], gas: int) -> bool:
    """As in "hydrogen peroxide", and not in "hydrogen flow"."""
    if gas + 1 == len(words):
        return False
    after = words[gas + 1]
    return after.pos.startswith("NN") and after.kind != MEASURE and after.text not in AFTER_GAS


def _places(words: Sequence[Word], start: int, end: int) -> tuple[int, int]:
    inside = [place for place, word in enumerate(words) if word.end > start and word.start < end] or [0]
    return inside[0], inside[-1]
