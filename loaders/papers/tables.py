"""A tagged paper as the graph's nodes and edges."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import pyarrow as pa

from kanrengo.cypher.arrow import arrow_schema, table_of
from kanrengo.cypher.schema import EDGES, NODES
from kanrengo.cypher.schema.documents import HAS_SENTENCE, SENTENCE, document_key, sentence_key
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.schema.papers import GOVERNS, HAS_PHRASE, NAMES, PHRASE, PHRASE_TAGGED
from kanrengo.engine.papers.spelling import form_of
from kanrengo.engine.papers.structure import ParsedPaper
from kanrengo.engine.papers.syntax import packed
from kanrengo.engine.papers.tags import UNKNOWN
from kanrengo.engine.steps.hierarchy import Hierarchy
from kanrengo.engine.steps.quantities import in_si
from kanrengo.loaders.papers.step_tables import step_tables

SENTENCE_NAME = 40  # characters of its text

Tables = dict[Node | Edge, pa.Table]


@dataclass(frozen=True)
class PaperTables:
    paper: ParsedPaper  # without its sentences, which are in the tables
    fingerprint: str
    by_name: dict[str, pa.Table]  # a copy of a Node or Edge from another process would equal no other

    @property
    def tables(self) -> Tables:
        kinds: tuple[Node | Edge, ...] = (*NODES, *EDGES)
        return {kind: self.by_name[kind.table] for kind in kinds if kind.table in self.by_name}


def paper_tables(paper: ParsedPaper, concept_keys: Mapping[str, str], hierarchy: Hierarchy) -> PaperTables:
    tables = _sentence_tables(paper) | _phrase_tables(paper, concept_keys) | step_tables(paper, hierarchy)
    letters = re.sub(r"[\W_]+", "", paper.text.lower())
    fingerprint = hashlib.sha256(letters.encode()).hexdigest()[:16]
    return PaperTables(
        replace(paper, sentences=()), fingerprint, {kind.table: table for kind, table in tables.items()}
    )


def _sentence_tables(paper: ParsedPaper) -> Tables:
    document, sentences = document_key(paper.identity), paper.sentences
    keys = [sentence_key(document, position) for position in range(len(sentences))]
    nodes = table_of(
        SENTENCE,
        key=keys,
        name=[sentence.text[:SENTENCE_NAME] for sentence in sentences],
        position=list(range(len(sentences))),
        text=[sentence.text for sentence in sentences],
        begin=[sentence.start for sentence in sentences],
        finish=[sentence.end for sentence in sentences],
        section=[sentence.section for sentence in sentences],
        page=[sentence.page for sentence in sentences],
        syntax=[packed(sentence.words) for sentence in sentences],
    )
    return {SENTENCE: nodes, HAS_SENTENCE: table_of(HAS_SENTENCE, source=document, target=keys)}


def _phrase_tables(paper: ParsedPaper, concept_keys: Mapping[str, str]) -> Tables:
    rows: dict[Node | Edge, list[tuple[object, ...]]] = defaultdict(list)
    for number, sentence in enumerate(paper.sentences):
        owner = sentence_key(document_key(paper.identity), number)
        for position, phrase in enumerate(sentence.phrases):
            key = f"{owner}#{position}"
            about = phrase.kind, form_of(phrase.text), phrase.source
            value = in_si(phrase.text) if phrase.kind == "quantity" or phrase.tag == "CDT" else (None,) * 3
            rows[PHRASE].append((key, phrase.text, position, phrase.start, phrase.end, *about, *value))
            rows[HAS_PHRASE].append((owner, key))
            if phrase.tag != UNKNOWN:
                rows[PHRASE_TAGGED].append((key, phrase.tag, phrase.inferred, phrase.confidence))
            if phrase.governor_index is not None:
                rows[GOVERNS].append((f"{owner}#{phrase.governor_index}", key, phrase.preposition))
            if phrase.concept and phrase.concept in concept_keys:
                rows[NAMES].append((key, concept_keys[phrase.concept]))
    return {
        kind: pa.table(list(zip(*values, strict=True)), schema=arrow_schema(kind))
        for kind, values in rows.items()
    }
