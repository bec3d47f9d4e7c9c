"""Algorithm 2: a parsed paper's phrases, tagged and sorted into entities, events and properties."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from kanrengo.engine.kernels import Floats
from kanrengo.engine.papers.asides import absorb_asides
from kanrengo.engine.papers.corrections import Corrections
from kanrengo.engine.papers.counts import Example
from kanrengo.engine.papers.cues import Observation, Surroundings
from kanrengo.engine.papers.governors import link_governors
from kanrengo.engine.papers.measures import quantity_tag
from kanrengo.engine.papers.network import DefaultNetwork
from kanrengo.engine.papers.published import FormulaNetwork, NaiveBayes
from kanrengo.engine.papers.spans import Span, find_spans
from kanrengo.engine.papers.spelling import form_of
from kanrengo.engine.papers.structure import Phrase, Sentence
from kanrengo.engine.papers.syntax import Syntax
from kanrengo.engine.papers.tags import CATEGORY, ENTITY, TAGS, UNKNOWN
from kanrengo.engine.papers.thesaurus import Thesaurus
from kanrengo.engine.papers.word_classes import NOUN, QUANTITY

Network = DefaultNetwork | FormulaNetwork | NaiveBayes
INDEPENDENCE = 0.25  # n uses of a word by one author count as n ** 0.25 independent ones


@dataclass(frozen=True)
class Tagger:
    thesaurus: Thesaurus
    network: Network | None = None
    corrections: Corrections = field(default_factory=lambda: Corrections(()))

    def tag(self, sentences: Sequence[Syntax], paper: str = "") -> tuple[list[Sentence], dict[str, str]]:
        """The sentences with their phrases, and the abbreviations that they define."""
        spans, abbreviations = self._look_up(sentences, paper)
        if self.network:
            self._infer(self.network, sentences, spans)
        return [_finished(*pair) for pair in zip(sentences, spans, strict=True)], abbreviations

    def examples(self, sentences: Sequence[Syntax], paper: str = "") -> Iterator[Example]:
        """What training counts: the phrases that have one tag without the network's help."""
        for sentence, spans in zip(sentences, self._look_up(sentences, paper)[0], strict=True):
            surroundings = Surroundings(spans, sentence.words, self.thesaurus)
            for span in spans:
                if span.tag == UNKNOWN:
                    continue
                governed = {
                    each.tag for each in spans if each.governor is span and CATEGORY[each.tag] == ENTITY
                }
                seen = surroundings.observe(span) if span.kind in (NOUN, QUANTITY) else None
                word = form_of(span.parts[-1]) if span.kind == NOUN else None
                if seen and not word:
                    seen = seen._replace(cues={})
                yield Example(span.tag, word, seen, tuple(sorted(governed)))

    def _look_up(self, sentences: Sequence[Syntax], paper: str) -> tuple[list[list[Span]], dict[str, str]]:
        found = [find_spans(sentence, self.thesaurus) for sentence in sentences]
        abbreviations, long_forms = _definitions(sentences, found)
        if self.corrections:
            self._correct(sentences, found, paper)
        for sentence, spans in zip(sentences, found, strict=True):
            for span in spans:
                if span.kind == NOUN and span.source != "user":
                    _expand(span, long_forms.get(form_of(sentence.words[span.head].text)))
            link_governors(spans, sentence.words)
            for span in spans:
                if span.kind == QUANTITY and not span.tags:
                    span.tags = (quantity_tag(sentence.words[span.head].text, span.preposition),)
        return found, abbreviations

    def _correct(self, sentences: Sequence[Syntax], found: Sequence[list[Span]], paper: str) -> None:
        repeats: Counter[str] = Counter()
        for sentence, spans in zip(sentences, found, strict=True):
            for span in spans:
                if tag := self.corrections.tag_of(span, paper, sentence.text, repeats[sentence.text]):
                    span.tags, span.source = (tag,), "user"
            repeats[sentence.text] += 1

    def _infer(self, network: Network, sentences: Sequence[Syntax], found: Sequence[list[Span]]) -> None:
        open_spans: list[Span] = []
        observations: list[Observation] = []
        for sentence, spans in zip(sentences, found, strict=True):
            if undecided := [span for span in spans if len(span.tags) != 1]:
                open_spans += undecided
                observations += map(Surroundings(spans, sentence.words, self.thesaurus).observe, undecided)
        weights = network.weights(observations)
        if isinstance(network, DefaultNetwork):
            _pool(network, open_spans, observations, weights)
        for span, row in zip(open_spans, weights.tolist(), strict=True):
            weight = dict(zip(TAGS, row, strict=True))
            choices = span.tags or network.unknown_tags
            best, total = max(choices, key=weight.__getitem__), sum(map(weight.__getitem__, choices))
            if total or span.tags:
                span.confidence = weight[best] / total if total else 1 / len(choices)
                span.tags, span.source = (best,), "network"


def _definitions(
    sentences: Sequence[Syntax], found: Sequence[list[Span]]
) -> tuple[dict[str, str], dict[str, Span]]:
    """Each abbreviation's long form: as text by its spelling, and as a phrase by its look-up form."""
    texts: dict[str, str] = {}
    phrases: dict[str, Span] = {}
    for (text, _, words), spans in zip(sentences, found, strict=True):
        for short, long in absorb_asides(spans, words):
            name, before_bracket = words[short.head].text, words[short.first - 2]
            texts.setdefault(name, text[long.start : before_bracket.end])
            phrases.setdefault(form_of(name), long)
    return texts, phrases


def _expand(span: Span, long: Span | None) -> None:
    """An abbreviation that the term data knows gives way only to a long form that it knows whole."""
    if long is None or long.tag == UNKNOWN or long.tag in span.tags:
        return
    is_known_whole = long.match and long.match.length >= min(len(long.parts), 2)
    if span.match and (span.match.length > 1 or not is_known_whole):
        return
    span.tags, span.source, span.match = long.tags, "abbreviation", long.match


def _pool(
    network: DefaultNetwork, spans: Sequence[Span], observations: Sequence[Observation], weights: Floats
) -> None:
    """An unknown word keeps one meaning within a paper, so all its uses share their contexts' evidence."""
    rows = defaultdict(list)
    for row, span in enumerate(spans):
        if not span.tags:
            rows[form_of(span.parts[-1])].append(row)
    by_form = np.log(network.weights([seen.without_context() for seen in observations]))
    by_context = np.log(weights) - by_form
    for uses in rows.values():
        if len(uses) > 1:
            pooled = by_form[uses].mean(axis=0) + by_context[uses].mean(axis=0) * len(uses) ** INDEPENDENCE
            weights[uses] = np.exp(pooled - pooled.max())


def _finished(sentence: Syntax, spans: Sequence[Span]) -> Sentence:
    text, start, words = sentence
    places = {id(span): place for place, span in enumerate(spans)}
    phrases = tuple(
        Phrase(
            text=text[span.start : span.end],
            start=start + span.start,
            end=start + span.end,
            tag=(tag := span.tag),
            category=CATEGORY[tag],
            governor=text[span.governor.start : span.governor.end] if span.governor else None,
            preposition=span.preposition,
            inferred=span.source == "network",
            confidence=0.0 if tag == UNKNOWN and span.source != "user" else round(span.confidence, 4),
            source=span.source,
            concept=span.match.concept if span.match else None,
            kind=span.kind,
            role=span.role,
            governor_index=places.get(id(span.governor)),
            within=places.get(id(span.within)),
            head=span.head,
        )
        for span in spans
    )
    return Sentence(start, start + len(text), text, phrases, words)
