"""Decide the senses of labelled uses by each method and baseline, as in the experiment of section 5."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kanrengo.engine.kernels import Ints
from kanrengo.engine.knowledge import Knowledge, term_of
from kanrengo.engine.senses.classifier import label
from kanrengo.engine.settings import Settings
from kanrengo.engine.text.kinds import NOUN
from kanrengo.engine.text.recut import recut
from kanrengo.engine.text.tokens import Tokens, offsets, tokenize
from kanrengo.engine.topics.mentions import Mentions
from kanrengo.engine.topics.methods import METHODS, analyse, follow_the_paper, mentions_in, tokens_of


@dataclass(frozen=True)
class Use:
    """`text[start:end]`, which stands for `term`, has the sense with the number `sense`."""

    text: str
    start: int
    end: int
    term: int
    sense: int


def use_of(knowledge: Knowledge, text: str, start: int, end: int, sense: str) -> Use | None:
    """None if the graph does not know the word as ambiguous, or lacks that sense of it."""
    known = knowledge.vocabulary
    term = term_of(known, text[start:end], knowledge.lang)
    senses = np.arange(*known.classifiers.word_senses[term : term + 2]) if term >= 0 else np.arange(0)
    names = known.sense_names.at(senses)
    return Use(text, start, end, term, int(senses[names.index(sense)])) if sense in names else None


def has_classifier(knowledge: Knowledge, term: int) -> bool:
    bounds = knowledge.vocabulary.classifiers.word_features
    return bool(bounds[term] < bounds[term + 1])


def with_context(uses: Sequence[Use], lang: str, sentences: int) -> list[Use]:
    """Cut each text to the use's sentence and so many on each side."""
    tokens = tokenize([use.text for use in uses], lang)
    _, starts, ends = offsets(tokens, tokens.sentence_begin, tokens.sentence_end)
    cut = []
    for use, first, stop in zip(uses, tokens.text_sentences, tokens.text_sentences[1:], strict=False):
        low = first + max(ends[first:stop].searchsorted(use.start, "right") - sentences, 0)
        high = min(first + starts[first:stop].searchsorted(use.end) + sentences, stop)
        begin, end = min(int(starts[low]), use.start), max(int(ends[high - 1]), use.end)
        cut.append(Use(use.text[begin:end], use.start - begin, use.end - begin, use.term, use.sense))
    return cut


def decide(uses: Sequence[Use], knowledge: Knowledge, settings: Settings) -> dict[str, Ints]:
    """The sense that each method shows at each use, or -1. The rest are told where the word stands."""
    known = knowledge.vocabulary
    tokens = tokens_of([use.text for use in uses], known, knowledge.lang)
    chosen = {}
    for method in METHODS:
        findings = analyse(tokens, knowledge, method, settings, 1)
        chosen[method] = np.append(findings.topics.sense, -1)[
            places_of(uses, findings.mentions, findings.mention_spans)
        ]
    tokens, mentions, places = _with_uses_as_mentions(uses, tokens, mentions_in(tokens, known))
    chosen["paper, given the word"] = follow_the_paper(tokens, mentions, knowledge, settings, 1).topics.sense[
        places
    ]
    terms = mentions.term[places]
    likeliest = known.classifiers.word_senses[terms]
    labels = label(
        tokens, known.classifiers, terms, mentions.first[places], mentions.after[places], settings.svm_window
    )
    return chosen | {"svm+mfs": np.where(labels >= 0, labels, likeliest), "mfs": likeliest}


def places_of(uses: Sequence[Use], mentions: Mentions, spans: Ints) -> Ints:
    """The mention or part that stands for each use, whose text is one of a batch; -1 where there is none."""
    bounds, places = mentions.sentence_mentions[mentions.text_sentences].tolist(), []
    for use, low, high in zip(uses, bounds, bounds[1:], strict=False):
        start, end = spans[:, low:high]
        found = np.flatnonzero((mentions.term[low:high] == use.term) & (start < use.end) & (end > use.start))
        places.append(low + found[0] if len(found) else -1)
    return np.array(places, np.int32)


def _with_uses_as_mentions(
    uses: Sequence[Use], before: Tokens, found: Mentions
) -> tuple[Tokens, Mentions, Ints]:
    """Whatever longest match says. Also gives the places of those mentions."""
    spans = np.array([(use.start, use.end) for use in uses], np.int32).T + before.text_start[:-1]
    begins, ends = before.start.searchsorted(spans).astype(np.int32)
    tokens = recut(before, begins, ends, NOUN)

    old_begins, old_ends = before.begin[found.first], before.end[found.after - 1]
    kept = ends.searchsorted(old_begins, "right") == begins.searchsorted(old_ends)
    first = tokens.begin.searchsorted(np.append(begins, old_begins[kept])).astype(np.int32)
    after = np.append(first[: len(uses)] + 1, tokens.end.searchsorted(old_ends[kept]) + 1).astype(np.int32)
    terms = np.append([use.term for use in uses], found.term[kept]).astype(np.int32)
    order, is_part = first.argsort(), np.zeros(len(first), np.uint8)
    sentence_mentions = first[order].searchsorted(tokens.sentence_tokens).astype(np.int32)
    mentions = Mentions(
        terms[order], first[order], after[order], is_part, sentence_mentions, tokens.text_sentences
    )
    return tokens, mentions, order.argsort()[: len(uses)].astype(np.int32)
