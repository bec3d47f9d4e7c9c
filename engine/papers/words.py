"""Cut a sentence into words, keeping quantities, formulas and alloy names whole."""

import re
from typing import NamedTuple

from kanrengo.engine.papers.formulas import ALLOY_NAME, DASHES, ENGLISH_WORDS, formula_tag
from kanrengo.engine.papers.measures import NUMBER, QUANTITY

WORD, NUMERAL, MEASURE, FORMULA = "word", "number", "quantity", "formula"
REFERENCE, IDIOM, MARK = "reference", "idiom", "mark"


class Word(NamedTuple):
    """Offsets and `head` count within the sentence. The last three fields come from the parser."""

    text: str
    start: int
    end: int
    kind: str
    pos: str = ""  # a Penn Treebank tag
    dep: str = ""
    head: int = 0


_CITATION = rf"\[\s?\d{{1,3}}(?:\s?[,{DASHES}]\s?\d{{1,3}}){{0,30}}\s?\]"
_REFERENCE = (
    r"(?:Fig(?:ure)?|FIG(?:URE)?|Table|TABLE|Eq(?:uation|n)?|[Rr]ef|[Ss]ection|Scheme)s?\.?\s{0,2}"
    r"(?:\(\d{1,3}\)|S?\d{1,3}(?:\.\d{1,2})?(?:[a-hA-H]\b|\s?\([a-h]\))?|[IV]{1,4}\b)"
    r"|[A-Z][^\W\d]{1,25}\set\.?\sal\b\.?|10\.\d{4,5}/\S+|https?://\S+"
)
# Processes that English writes as two words, which a general parser takes for a noun and a verb.
_COMPOUND_VERB = (
    r"(?:(?:solution|heat|stress)\s(?:heat\s)?(?:treated|annealed|relieved)|"
    r"(?:hot|cold|warm)\s(?:isostatically\s)?(?:rolled|forged|pressed|drawn|worked|extruded|swaged)"
    r"|(?:water|oil|air|furnace|gas)\s(?:quenched|cooled|atomi[sz]ed)"
    r"|(?:vacuum|air|oven|freeze|spray)\s(?:dried|filtered)"
    r"|(?:arc|induction|vacuum)\s(?:re)?(?:melted|annealed)"
    r"|(?:spin|dip|spray|sputter)\scoated|(?:drop|die|tape|suction)\scast"
    r"|ball\smilled|shot\speened|screen\sprinted)\b"
)
_IDIOM = (
    r"(?:[Ii]n\s(?:addition|general|particular|fact|contrast|summary|conclusion|turn|principle)"
    r"|[Aa]s\sa\s(?:result|consequence)|[Oo]n\sthe\s(?:other|one)\shand|[Aa]t\sthe\ssame\stime"
    r"|[Ff]or\s(?:example|instance))\b(?!\s(?:to|of|with)\b)"
)
_BROKEN_AT_LINE_END = r"(?<=[a-z]{2})-\s(?!(?:and|or|to|as)\b)(?=[a-z]{2})"
_BRACKETS = r"\([^\s()]{1,40}\)|\[[^\s\[\]]{1,40}\]"
_LETTERS = r"[\w\u0300-\u036f\u00ad]+"
_INSIDE = (
    rf"[{DASHES}·•∙⋅*@/:+′'’]{{1,2}}(?<!—)(?<![a-z]{{3}}[/:])(?<!pH:)(?=[\w(\[])(?!s\b)"
    r"|(?<=\d)[.,](?=\d)|(?<=[A-Z][a-z])\.(?=\d)|(?<=\bN),(?=N)"
)
_ATTACHED = rf"(?<![a-z]{{4}})(?!{_CITATION})(?:{_BRACKETS})"
_CHARGE = r"[+−′](?![\w(])|(?:(?<=[A-Z\d])|(?<=[A-Z][a-z]))-(?=[\s,.)])"
_PLAIN = (
    rf"(?:(?:{_BRACKETS})(?=[\dA-Z]))?{_LETTERS}"
    rf"(?:(?:{_INSIDE}|{_BROKEN_AT_LINE_END}|{_ATTACHED})\w*){{0,40}}(?:{_CHARGE})?"
)
_WHOLE = (
    rf"(?<!\b[Tt]he\s){_COMPOUND_VERB}|[Pp]oly\s?\([^()]{{2,60}}\)|and/or|e\.g\.|i\.e\.|vs\.|ca\.|['’]s\b"
)
_TOKEN = re.compile(
    rf"(?=\S)(?:(?P<{IDIOM}>{_IDIOM})|(?P<citation>{_CITATION}|[®™])|(?P<{REFERENCE}>{_REFERENCE})"
    rf"|(?P<alloy>(?:{ALLOY_NAME})\b)|(?P<{MEASURE}>{QUANTITY})|(?P<{NUMERAL}>{NUMBER})"
    rf"|(?P<other>{_WHOLE}|{_PLAIN})|(?P<{MARK}>\S))"
)


def split_words(sentence: str) -> list[Word]:
    """Citations such as `[3,4]` and trade marks are left out."""
    words = []
    for match in _TOKEN.finditer(sentence):
        kind, text = match.lastgroup or MARK, match[0]
        if kind == "other":
            kind = FORMULA if formula_tag(text) and not _is_english(match) else WORD
        if kind != "citation":
            words.append(Word(text, match.start(), match.end(), FORMULA if kind == "alloy" else kind))
    return words


def _is_english(match: re.Match[str]) -> bool:
    """Whether `In` or `As` is a function word here: it is unless it follows a small letter or a comma."""
    before = match.string[max(match.start() - 2, 0) : match.start()]
    return match[0] in ENGLISH_WORDS and (match[0] == "I" or not re.fullmatch(r"[a-z,%] ", before))
