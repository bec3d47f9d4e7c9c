"""Find the terms of greetings and signatures, which recur in most documents and say nothing of any."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from kanrengo.engine.text.characters import text_of
from kanrengo.engine.text.kinds import NUMBER, PERSON
from kanrengo.engine.text.tokens import Tokens
from kanrengo.loaders.build.names import slices
from kanrengo.loaders.build.reading import load_tokens
from kanrengo.loaders.build.vocabulary import ReadPiece, Vocabulary

SAMPLED_PIECES = 4
FEWEST_DOCUMENTS = 5
STOCK_SHARE = 0.05  # of the documents, that repeat a stock sentence
MOST_DOCUMENTS = 0.5  # as a share, that have one and the same sentence
MOST_IN_VARIANTS = 0.7  # that have a term in any stock sentence
OWN_SHARE = 0.1  # of the documents: a term that so many use in sentences of their own is a topic


def boilerplate_terms(pieces: Sequence[ReadPiece], vocabulary: Vocabulary, lang: str) -> list[int]:
    """Judged on an even sample. Frequency alone never decides: a product may be in every ticket."""
    sample = pieces[:: max(1, math.ceil(len(pieces) / SAMPLED_PIECES))]
    documents = [
        one for piece in sample for one in _documents(load_tokens(piece.folder, lang), vocabulary) if one
    ]
    if len(documents) < FEWEST_DOCUMENTS:
        return []
    repeats = Counter(sentence for document in documents for sentence in document)
    stock = max(3, STOCK_SHARE * len(documents))
    in_stock, in_own, in_most = Counter[int](), Counter[int](), set[int]()
    for document in documents:
        in_stock.update(
            {term for text, terms in document.items() if repeats[text] >= stock for term in terms}
        )
        in_own.update({term for text, terms in document.items() if repeats[text] < stock for term in terms})
        in_most.update(
            *(terms for text, terms in document.items() if repeats[text] > MOST_DOCUMENTS * len(documents))
        )
    suspects = in_most | {
        term for term, count in in_stock.items() if count > MOST_IN_VARIANTS * len(documents)
    }
    return sorted(term for term in suspects if in_own[term] <= OWN_SHARE * len(documents))


def _documents(tokens: Tokens, vocabulary: Vocabulary) -> Iterator[dict[str, list[int]]]:
    """The terms of each sentence. Sentences that differ only in names and numbers are one."""
    varying = np.isin(tokens.kind, (PERSON, NUMBER))
    depth = np.zeros(len(tokens.chars) + 1, np.int8)
    depth[tokens.begin[varying]] += 1
    depth[tokens.end[varying]] -= 1
    blanked = text_of(np.where(np.cumsum(depth[:-1]) > 0, np.int32(0), tokens.chars))
    sentences = slices(blanked, tokens.sentence_begin, tokens.sentence_end)
    matches = vocabulary.find(tokens)
    terms, starts = matches.name.tolist(), matches.sentence_matches.tolist()
    for first, after in pairwise(tokens.text_sentences.tolist()):
        document = defaultdict[str, list[int]](list)
        for sentence in range(first, after):
            document[sentences[sentence].replace("\0", "")] += terms[starts[sentence] : starts[sentence + 1]]
        yield document
