"""The first step of learning: cut a piece into passages, and note how it uses each term."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from scipy import sparse

from kanrengo.engine.kernels import Ints, kernel
from kanrengo.engine.text.kinds import ACTION, PERSON, VERB
from kanrengo.engine.text.lexicon import Lexicon
from kanrengo.engine.text.phrases import noun_phrases
from kanrengo.engine.text.predicates import Predicates, predicate_at
from kanrengo.engine.text.tokens import Tokens
from kanrengo.loaders.build.compounds import Flags
from kanrengo.loaders.build.counting import (
    Counting,
    Matrix,
    Uses,
    save_frequencies,
    sentences_of,
    texts_of,
    uses_in_definitions,
    uses_in_text,
)
from kanrengo.loaders.build.reading import load_tokens
from kanrengo.loaders.build.work import Folder, Note, numbers

# Chosen by how well hidden words were found in genres that the build had not seen
PASSAGE_TERMS = 40
SAYS_POWER, IS_ABOUT_POWER = 0.3, 0.5  # of a term's count in a passage
INNER_SHARE = 0.6  # what a use inside a longer term counts for, as a thing to predict

Singles = npt.NDArray[np.float32]


class Passages(NamedTuple):
    """Each has some rows: terms, or senses where those are known."""

    start: Ints
    row: Ints
    says: Singles  # how much the row counts as evidence
    is_about: Singles  # how much its term is to be predicted; 0 for a verb
    document: Ints  # of each passage
    defined: Ints  # the row that each passage defines, or -1


def load_passages(folder: Folder) -> Passages:
    return Passages(**folder.arrays("passages"))


def cut_text(folder: Folder, counting: Counting, number: int, piece: Folder) -> Note:
    tokens = load_tokens(piece, counting.recipe.lang)
    nouns, _, unseen = uses_in_text(counting, number, tokens)
    uses = _with_predicates(counting, tokens, nouns)
    sentence = sentences_of(tokens, uses.first)
    kept = ~np.isin(sentence, unseen)
    uses, sentence, sentences = uses.only(kept), sentence[kept], len(tokens.sentence_begin)
    save_frequencies(folder, *counting.matrices(sentences, sentence, uses.term, uses.sense))

    uses = uses.only(_is_first_time(sentence, uses.term))
    text = texts_of(tokens, uses.first)
    size = np.bincount(text, minlength=len(tokens.text_sentences) - 1)
    parts = np.maximum((size / PASSAGE_TERMS).round(), size > 0).astype(np.int64)
    place = np.arange(len(text)) - (size.cumsum() - size)[text]
    passage = (parts.cumsum() - parts)[text] + place * parts[text] // size[text]
    document = np.repeat(np.arange(len(parts), dtype=np.int32), parts)
    is_noun = uses.after > uses.first
    about = _save(folder, counting, uses, is_noun, passage, document, np.full_like(document, -1))
    _save_habits(folder, tokens, uses, is_noun, about, document)
    return {"sentences": sentences - len(unseen), "documents": int((size > 0).sum()), "uses": len(text)}


def cut_definitions(folder: Folder, counting: Counting, number: int) -> Note:
    """A definition is a passage, with its headword in it."""
    table = counting.words.table(f"definitions-{number}")
    tokens, nouns = uses_in_definitions(counting, table)
    words, document = _with_predicates(counting, tokens, nouns), np.arange(len(table), dtype=np.int32)
    head, sense = numbers(table, "term"), numbers(table, "sense")
    heads = Uses(head, sense, document, document, np.zeros(len(table), bool))
    uses = words.followed_by(heads)
    passage = np.append(texts_of(tokens, words.first), document)
    save_frequencies(folder, *counting.matrices(len(table), passage, uses.term, uses.sense))
    is_noun = np.append(words.after > words.first, np.ones(len(table), bool))
    _save(folder, counting, uses, is_noun, passage, document, counting.vocabulary.rows(head, sense))
    return {"sentences": len(table), "documents": 0, "uses": len(passage)}


def _with_predicates(counting: Counting, tokens: Tokens, nouns: Uses) -> Uses:
    """And without what is ignored. A predicate has no length, which tells it from a noun."""
    vocabulary = counting.vocabulary
    term = _predicates(
        tokens, vocabulary.predicates, vocabulary.lexicon, vocabulary.term_of_name, nouns.first, nouns.after
    )
    first = np.flatnonzero(term >= 0).astype(np.int32)
    first = first[np.diff(vocabulary.term_senses)[term[first]] == 0]
    verbs = Uses(term[first], np.full_like(first, -1), first, first, np.zeros(len(first), bool))
    uses = nouns.followed_by(verbs).in_order()
    return uses.only(~np.isin(uses.term, counting.ignored))


@kernel
def _predicates(
    tokens: Tokens, predicates: Predicates, lexicon: Lexicon, meaning: Ints, first: Ints, after: Ints
) -> Ints:
    """The term of each token that is a verb or adjective and stands in no noun; else -1."""
    terms = np.empty(len(tokens.kind), np.int32)
    for token in range(len(terms)):
        terms[token] = predicate_at(tokens, token, predicates, lexicon, meaning)
    for use in range(len(first)):
        for token in range(first[use], after[use]):
            terms[token] = -1
    return terms


def _is_first_time(sentence: Ints, term: Ints) -> Flags:
    """A sentence with the terms of an earlier one is a greeting, a credit or a copy, and says nothing new."""
    starts = np.flatnonzero(np.diff(sentence, prepend=-1))
    mixed = (term.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    digests = np.add.reduceat((mixed ^ mixed >> np.uint64(29)) * mixed, starts)
    sizes = np.diff(starts, append=len(term))
    is_new = sizes == 1
    is_new[np.unique(digests, return_index=True)[1]] = True
    return np.repeat(is_new, sizes)


def _save(
    folder: Folder,
    counting: Counting,
    uses: Uses,
    is_noun: Flags,
    passage: Ints,
    document: Ints,
    defined: Ints,
) -> Matrix:
    """Gives which terms each passage has as nouns."""
    vocabulary = counting.vocabulary
    rows = len(vocabulary.row_terms)
    entries, entry = np.unique(
        passage.astype(np.int64) * rows + vocabulary.rows(uses.term, uses.sense), return_inverse=True
    )
    start, row = (
        entries.searchsorted(np.arange(len(document) + 1) * rows).astype(np.int32),
        (entries % rows).astype(np.int32),
    )
    says = np.bincount(entry, minlength=len(row)) ** SAYS_POWER
    is_about = (
        np.bincount(entry, is_noun * np.where(uses.is_inner, INNER_SHARE**2, 1), len(row)) ** IS_ABOUT_POWER
    )
    passages = Passages(start, row, says.astype(np.float32), is_about.astype(np.float32), document, defined)
    folder.save_arrays("passages", passages._asdict())
    found = sparse.csr_array(
        (np.ones(is_noun.sum()), (passage[is_noun], uses.term[is_noun])), (len(document), vocabulary.terms)
    )
    return found.sign()


def _save_habits(
    folder: Folder, tokens: Tokens, uses: Uses, is_noun: Flags, about: Matrix, document: Ints
) -> None:
    """Counts for each term, which `traits.py` adds up."""
    terms = about.shape[1]
    phrase_end = np.zeros(len(tokens.kind), np.int32)
    firsts, afters = noun_phrases(tokens)
    phrase_end[firsts] = afters
    opens = phrase_end[uses.first]
    # A term that crosses a particle, as a title may, is whole too.
    is_alone = (
        is_noun & ~uses.is_inner & (((opens > 0) & (opens <= uses.after)) | (uses.after > uses.first + 2))
    )
    is_person = (tokens.kind[uses.first] == PERSON) & (uses.after == uses.first + 1)
    following = uses.after.clip(max=len(tokens.kind) - 1)
    is_verbal = (tokens.kind[uses.after - 1] == ACTION) & (tokens.kind[following] == VERB)  # 参照する
    followed = np.flatnonzero(document[:-1] == document[1:])
    passages, chances = about.sum(axis=0), about[followed].sum(axis=0)
    in_documents = sparse.csr_array(
        (np.ones(len(document)), (document, np.arange(len(document)))),
        (document.max(initial=0) + 1, len(document)),
    )
    habits = {
        "uses": np.bincount(uses.term, minlength=terms),
        "as noun": np.bincount(uses.term, is_noun, terms),
        "alone": np.bincount(uses.term, is_alone, terms),
        "as verb": np.bincount(uses.term, ~is_noun | is_verbal, terms),
        "as person": np.bincount(uses.term, is_person, terms),
        "documents": (in_documents @ about).sign().sum(axis=0),
        "passages": passages,
        "followed": chances,
        # How much more often the next passage has it too than any passage does
        "recurs": about[followed].multiply(about[followed + 1]).sum(axis=0)
        - chances * passages / max(len(document), 1),
    }
    folder.save_arrays("habits", {name: counts.astype(np.float32) for name, counts in habits.items()})
