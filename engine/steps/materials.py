"""A phrase as a material: whether it names one, and under which concepts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from kanrengo.engine.papers.structure import Phrase, Sentence
from kanrengo.engine.papers.tags import ENTITY, EVENT
from kanrengo.engine.papers.words import FORMULA, MEASURE, NUMERAL, WORD, Word
from kanrengo.engine.steps.hierarchy import Hierarchy
from kanrengo.engine.steps.step import FAMILY, GENERIC, NAMED, NO_THING, OBJECT, Material
from kanrengo.engine.steps.vocabulary import FAMILIES, GENERIC_CONCEPTS, GENERIC_FAMILIES, OBJECTS

_CODE = re.compile(r"(?=.*[A-Z].*[A-Z\d]|\d+[A-Z]|[a-z]+[A-Z]{2})[\w.,/@·:–‐-]{2,}$")
_OPENING = re.compile(
    r"(?i)^(?:(?:as[-‐](?:prepared|obtained|synthesi[sz]ed|received)|obtained|resulting|resultant|investigated|studied"
    r"|above|final|prepared|following|test(?:ed)?|experimental|analy[sz]ed|given|starting|current|other)\s)+"
)


def material_of(
    phrase: Phrase, sentence: Sentence, hierarchy: Hierarchy, long_forms: dict[str, str]
) -> Material:
    place = sentence.phrases.index(phrase)
    inner = [each for each in sentence.phrases if each.within == place]
    entities = [each for each in (phrase, *inner) if each.category == ENTITY]
    named = [each for each in entities if _is_named(each, sentence.words[each.head], hierarchy)]
    words = [word for word in sentence.words if phrase.start <= sentence.start + word.start < phrase.end]
    if not named:
        words += _label_after(words[-1], sentence)
    # The SEM of "SEM samples" is no name.
    explained = {sentence.words[each.head] for each in (phrase, *inner) if _is_no_material(each)}
    codes = [word for word in words if _is_code(word) and word not in explained]
    start = words[1].start if words[0].kind == MEASURE and len(words) > 1 else words[0].start
    text = " ".join(sentence.text[start : words[-1].end].split())
    tags = [each.tag for each in named]
    # A term before the head, as in "aluminum alloy 6061", is no phrase of its own.
    pairs = (" ".join(pair).lower() for pair in pairwise(text.split()))
    concepts = [*(each.concept for each in entities if each.concept), *filter(hierarchy.has, pairs)]
    return Material(
        _OPENING.sub("", text),
        tuple(dict.fromkeys(concepts)),
        "ALY" if "ALY" in tags else next(iter(tags), phrase.tag if phrase.category == ENTITY else "MAT"),
        _precision(phrase, named, codes, hierarchy),
        " ".join(long_forms[word.text] for word in words if word.text in long_forms),
    )


def together(materials: Sequence[Material]) -> Material:
    """What is mixed is one material."""
    *first, last = dict.fromkeys(each.text for each in materials)
    return replace(
        materials[0],
        text=f"{', '.join(first)} and {last}" if first else last,
        concepts=tuple(dict.fromkeys(concept for each in materials for concept in each.concepts)),
        long_form=" ".join(each.long_form for each in materials if each.long_form),
    )


def _precision(phrase: Phrase, named: Sequence[Phrase], codes: Sequence[Word], hierarchy: Hierarchy) -> str:
    names = [*phrase.text.split(), phrase.concept or ""]
    is_object = OBJECTS.intersection(re.sub("ies$", "y", name).removesuffix("s") for name in names)
    if phrase.category != ENTITY and (_is_no_material(phrase) or phrase.source == "general"):
        return OBJECT if is_object and phrase.category != EVENT else NO_THING
    beyond_family = (hierarchy.preferred(each.concept or "") not in FAMILIES for each in named)
    if codes or any(beyond_family) or any(each.source == "rule" for each in named):
        return NAMED
    if named:
        return FAMILY
    return OBJECT if is_object else GENERIC


def _is_no_material(phrase: Phrase) -> bool:
    is_guessed = (phrase.inferred and not phrase.concept) or phrase.source in ("none", "general")
    return phrase.category != ENTITY and (not is_guessed or phrase.category == EVENT)


def _label_after(last: Word, sentence: Sentence) -> list[Word]:
    """The brackets of "the product (PI-2)"."""
    if not sentence.text.startswith(" (", last.end):
        return []
    aside = [word for word in sentence.words if word.start >= last.end][:3]
    is_one_word = len(aside) == 3 and aside[1].kind in (WORD, FORMULA) and aside[2].text == ")"
    return aside if is_one_word and _is_code(aside[1]) else []


def _is_code(word: Word) -> bool:
    is_grade = word.kind == NUMERAL and re.fullmatch(r"[1-9]\d{2,3}", word.text)
    return bool(is_grade or (word.kind != MEASURE and _CODE.match(word.text)))


def _is_named(phrase: Phrase, head: Word, hierarchy: Hierarchy) -> bool:
    if head.kind == FORMULA or phrase.source in ("rule", "abbreviation"):
        return True
    concept = hierarchy.preferred(phrase.concept or "")
    if not concept:
        return phrase.source == "user" or (phrase.tag in ("MAT", "ALY") and phrase.confidence > 0.5)
    return concept not in GENERIC_CONCEPTS and not hierarchy.above(concept) & GENERIC_FAMILIES
