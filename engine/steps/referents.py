"""What "the samples" or "the steel" stands for: the nearest material that the paper named before."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kanrengo.engine.papers.spelling import verb_form
from kanrengo.engine.papers.structure import ParsedPaper, Phrase, Sentence
from kanrengo.engine.papers.tags import ENTITY
from kanrengo.engine.steps.hierarchy import Hierarchy
from kanrengo.engine.steps.materials import material_of, together
from kanrengo.engine.steps.patients import outside_brackets
from kanrengo.engine.steps.step import FAMILY, GENERIC, NAMED, NO_THING, OBJECT, Material
from kanrengo.engine.steps.vocabulary import BLENDS, FAMILIES, MAKING_VERBS

LONGEST_LIST = 8
SHORT_TEXT = 30  # sentences; in a longer one, a material that is named once is only mentioned in passing

_MAKING = frozenset(map(verb_form, MAKING_VERBS))
_INTO_IT = re.compile(r"\b(?:in)?to the (?:\w+ )?(?:mixture|solution|suspension|dispersion|melt)\b(?! of)")
_LABELS = re.compile(
    r"([Ss]ample|[Ss]pecimen|[Ss]teel|[Aa]lloy)s ([A-Z\d]\d?(?:, [A-Z\d]\d?){0,7},? and [A-Z\d]\d?)\b"
)
_MAY_MAKE = re.compile("(?i)" + "|".join(verb[:5] for verb in sorted(MAKING_VERBS) if verb != "form"))
_PHASE = re.compile(r"(?:[A-Z][a-z]?\d{0,2}){2}")  # Mg2Si, which forms in an alloy


class Referents:
    """Reads a paper's sentences in order."""

    def __init__(self, paper: ParsedPaper, hierarchy: Hierarchy) -> None:
        self._paper, self._hierarchy = paper, hierarchy
        self._uses = Counter(word.text for sentence in paper.sentences for word in sentence.words)
        in_title = self._stated_in(paper.sentences[0]) if paper.title and paper.sentences else []
        alloys = [material for material in in_title if material.tag == "ALY"]
        self._is_about_alloy = bool(alloys)
        self._subject = next(iter(alloys or in_title), None)
        self._current: list[Material] = [self._subject] if self._subject else []
        self._is_product = False  # of the paragraph, which an ingredient does not displace
        self._is_mixture = False
        self._alloys = alloys[:1]
        self._previous: Sentence | None = None
        self._is_blend: dict[Phrase, bool] = {}  # for each subject that was resolved

    def enter(self, sentence: Sentence, first_step: int | None, *, is_own: bool) -> None:
        """Call for each sentence, before `resolve`. `first_step` is the word where its first step begins."""
        previous, self._previous = self._previous, sentence
        if previous and re.search(r"\n\s*\n", self._paper.text[previous.end : sentence.start]):
            is_after_heading = not previous.text.endswith(".") and previous.section == sentence.section
            self._is_product &= is_after_heading
            self._is_mixture = False
        if previous and previous.section != sentence.section and self._subject and not self._is_about_alloy:
            self._current = [self._subject]
        if is_own:
            self._note(sentence, range(len(sentence.words) if first_step is None else first_step))

    def leave(self, sentence: Sentence, last_step: int) -> None:
        """Take note of a product that is named after the steps, as in "to obtain the cubic garnet"."""
        self._note(sentence, range(last_step, len(sentence.words)), products_only=True)

    def resolve(
        self, phrases: Sequence[Phrase] | None, sentence: Sentence, *, is_ingredient: bool
    ) -> list[Material]:
        """One material for each item of a list. What is stated becomes the referent of what follows."""
        own = [self._material(phrase, sentence) for phrase in phrases or ()]
        if phrases and (labels := _LABELS.match(self._paper.text, phrases[0].start)):
            return self._labelled(own[0], labels[1], re.findall(r"[A-Z\d]+", labels[2]))
        stated = [each for each in own if each.precision == NAMED][:LONGEST_LIST]
        if phrases and stated:
            subject, head = phrases[0], sentence.words[phrases[0].head].text
            if subject not in self._is_blend:  # "was added and stirred" has one subject
                self._is_blend[subject] = is_ingredient or head.lower() in BLENDS
                joins = len(own) > len(stated) or bool(_INTO_IT.search(sentence.text))
                self._take(stated, is_ingredient=is_ingredient, joins_current=joins and head not in BLENDS)
                self._is_mixture |= self._is_blend[subject] and self._current == stated
            is_one = self._is_blend[subject] and "respectively" not in sentence.text
            return [together(stated)] if is_one else stated
        for material in own:
            if material.precision == FAMILY:
                known = self._of_family(material, sentence)
                self._current = [known or material]
                return [replace(known, inferred=True) if known else material]
            if material.precision == OBJECT:
                return [material]
        if self._current:
            is_one = bool(phrases) and not any(each.text.endswith("s") for each in own)
            meant = [together(self._current)] if self._is_mixture or is_one else self._current
            return [replace(each, inferred=True) for each in meant]
        return [each for each in own if each.precision == GENERIC][:1]

    def is_thing(self, phrase: Phrase, sentence: Sentence) -> bool:
        return phrase.tag == "CON" or self._material(phrase, sentence).precision != NO_THING

    def _stated_in(self, title: Sentence) -> list[Material]:
        sure = [each for each in title.phrases if each.category == ENTITY and not each.inferred]
        return [material for _, material in self._named(title, sure)]

    def _labelled(self, material: Material, noun: str, labels: Sequence[str]) -> list[Material]:
        """As in "samples A, B and C", which are of the current material and no boron or carbon."""
        concepts = material.concepts[:1] + tuple(name for each in self._current[:1] for name in each.concepts)
        return [replace(material, text=f"{noun} {label}", concepts=concepts) for label in labels]

    def _take(
        self, stated: list[Material], *, is_ingredient: bool = False, joins_current: bool = False
    ) -> None:
        """Make these the current materials, or as ingredients a part of them."""
        alloys = [each for each in stated if each.tag == "ALY"]
        self._alloys = [*alloys, *(each for each in self._alloys if each not in alloys)][:LONGEST_LIST]
        is_auxiliary = self._current and all(each.tag == "SOU" for each in stated)
        if is_auxiliary or (self._is_about_alloy and not alloys):
            return
        if not is_ingredient:
            self._current, self._is_mixture = stated, False
        elif not self._is_product:
            earlier = self._current if self._is_mixture or joins_current else []
            self._current, self._is_mixture = [*earlier, *stated][:LONGEST_LIST], True

    def _of_family(self, material: Material, sentence: Sentence) -> Material | None:
        """Which steel "the steel" is."""
        definite = rf"(?i)\b(?:the|this|these) (?:\S+ )?{re.escape(material.text)}"
        if not self._is_about_alloy and not re.search(definite, sentence.text):
            return None
        families = {self._hierarchy.preferred(concept) for concept in material.concepts} & FAMILIES
        for known in self._alloys:
            above = frozenset({"alloy"}).union(*map(self._hierarchy.above, known.concepts))
            if families <= above and known.text.lower() != material.text.lower():
                return known
        return None

    def _note(self, sentence: Sentence, places: range, *, products_only: bool = False) -> None:
        """Follow a product or a new topic that is named among these words."""
        is_short = len(self._paper.sentences) <= SHORT_TEXT
        phrases = [p for p in sentence.phrases if p.head in places and _may_count(p, sentence, is_short)]
        named = self._named(sentence, phrases)
        if self._alloys:
            named = [(phrase, each) for phrase, each in named if each.precision == NAMED]
        if self._is_about_alloy:
            named = [
                (phrase, each) for phrase, each in named if each.tag == "ALY" and not _PHASE.match(each.text)
            ]
        products = [each for phrase, each in named if _is_product(phrase, sentence)]
        topics = [
            each
            for phrase, each in named
            if (is_short or self._is_recurrent(each)) and _is_topic(phrase, each, sentence, is_short)
        ]
        if products:
            self._take(products[:1])
            self._is_product = True
        elif topics and not products_only and not self._is_product and not self._is_mixture:
            self._take([next((each for each in topics if each.tag == "ALY"), topics[0])])

    def _is_recurrent(self, material: Material) -> bool:
        return all(self._uses[word] != 1 for word in material.text.split() if not word.islower())

    def _named(self, sentence: Sentence, phrases: Sequence[Phrase]) -> list[tuple[Phrase, Material]]:
        """Those of the phrases that name a material or its family, outside brackets."""
        nouns = [each for each in phrases if each.within is None and each.kind == "noun"]
        nouns = [each for each in nouns if (each.category == ENTITY and each.tag != "SOU") or each.inferred]
        free = set(outside_brackets(sentence.words, 0, len(sentence.words))) if nouns else set()
        pairs = ((each, self._material(each, sentence)) for each in nouns if each.head in free)
        return [(phrase, material) for phrase, material in pairs if material.precision in (NAMED, FAMILY)]

    def _material(self, phrase: Phrase, sentence: Sentence) -> Material:
        return material_of(phrase, sentence, self._hierarchy, self._paper.abbreviations)


def _may_count(phrase: Phrase, sentence: Sentence, is_short: bool) -> bool:
    """A quick test that spares most phrases of a long paper the others."""
    if is_short or phrase.tag == "ALY" or not sentence.text.endswith("."):
        return True
    is_past = " was " in sentence.text or " were " in sentence.text
    return (is_past and phrase.preposition in (None, "of", "from")) or bool(_MAY_MAKE.search(sentence.text))


def _is_product(phrase: Phrase, sentence: Sentence) -> bool:
    """As in "synthesis of X", "to obtain X" and "X was prepared"."""
    before = sentence.text[: phrase.start - sentence.start].split()[-3:]
    while before and before[-1].lower() in ("the", "a", "an", "of"):
        before.pop()
    if before and verb_form(before[-1]) in _MAKING and not before[-1].endswith("ed"):
        return True
    made = re.match(
        r"\s(?:\(.{1,40}?\)\s)?(?:was|were)\s(?:\w+ly\s)?(\w+ed)\b",
        sentence.text[phrase.end - sentence.start :],
    )
    return bool(made and verb_form(made[1]) in _MAKING and made[1] != "obtained")


def _is_topic(phrase: Phrase, material: Material, sentence: Sentence, is_short: bool) -> bool:
    """A means, a medium and an element of a composition are not what the text goes on about."""
    if material.tag == "ALY":
        return is_short or phrase.preposition in (None, "of", "from")
    if material.tag == "ATO" or phrase.category != ENTITY:
        return phrase.role == "subject" and is_short
    if is_short or not sentence.text.endswith("."):  # or a heading
        return phrase.preposition in (None, "of", "from")
    return phrase.role == "subject" and bool(re.search(r"\b(?:was|were)\b", sentence.text))
