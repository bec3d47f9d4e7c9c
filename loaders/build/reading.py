"""The first stage: tokenize one piece, and note its names, nouns and links."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from kanrengo.engine.kernels import expect
from kanrengo.engine.text.kinds import LAST_NOUN
from kanrengo.engine.text.tokens import Tokens, tokenize
from kanrengo.loaders.build.addresses import without_addresses
from kanrengo.loaders.build.names import candidates, keys_of, normal_forms, plain_text, predicates, slices
from kanrengo.loaders.build.sources import Record, page_records
from kanrengo.loaders.build.work import Folder, Note
from kanrengo.loaders.wikipedia.model import Piece
from kanrengo.loaders.wikipedia.titles import split_qualifier

LONGEST_SENTENCE = 256  # terms; the pairs of a longer one are counted in stretches, to keep the time linear

_TITLED = ("article", "list", "redirect", "listed")
_SPELT_AS_GIVEN = ("defined", "base", "base alias", "base sense")
_RISING = ("start", "stop", "begin", "end", "sentence_begin", "sentence_end", "sentence_tokens")


def read_piece(folder: Folder, piece: Piece | list[Record], lang: str, keep_texts: bool) -> Note:
    records = list(page_records(piece)) if isinstance(piece, Piece) else piece
    written = [record for record in records if record.text]
    tokens = tokenize([without_addresses(record.text) for record in written], lang)
    glosses = tokenize(list(map(without_addresses, _glosses(records))), lang)
    folder.save_table("entries", entries(records, lang))
    folder.save_table("candidates", pa.concat_tables([candidates(tokens, lang), candidates(glosses, lang)]))
    folder.save_table("predicates", predicates(tokens))
    folder.save_table("links", _links(written, tokens, lang))
    _save_tokens(folder, tokens)
    if keep_texts:
        folder.save_table(
            "texts", pa.table({"text": pa.array([record.text for record in written], pa.string())})
        )
    nouns = np.diff(np.append(0, np.cumsum(tokens.kind <= LAST_NOUN))[tokens.sentence_tokens])
    return {
        "sentences": len(tokens.sentence_begin),
        "pairs": int(nouns @ np.minimum(nouns, LONGEST_SENTENCE)),
    }


def _glosses(records: Sequence[Record]) -> list[str]:
    """Text that defines something and is no running text. The name of a sense is part of its definition."""
    senses = {record.target for record in records if record.role in ("listed", "example")}
    return [
        *sorted(senses),
        *(record.definition for record in records if record.definition and not record.text),
    ]


def entries(records: Sequence[Record], lang: str) -> pa.Table:
    """A row for each record that names something. A title's name lacks its qualifier."""
    named = [record for record in records if record.name]
    names = [split_qualifier(record.name)[0] if record.role in _TITLED else record.name for record in named]
    targets = [
        split_qualifier(record.target)[0] if record.role in _TITLED else record.target for record in named
    ]
    forms, target_forms = normal_forms(names), normal_forms(targets)
    columns = {
        "role": [record.role for record in named],
        "origin": [record.origin for record in named],
        "title": [record.name for record in named],
        "name": [
            record.name if record.role in _SPELT_AS_GIVEN else form
            for record, form in zip(named, forms, strict=True)
        ],
        "key": keys_of(forms, lang),
        "target": [record.target for record in named],
        "target_name": target_forms,
        "target_key": keys_of(target_forms, lang),
        "definition": [record.definition.strip() for record in named],
    }
    table = pa.table({name: pa.array(column, pa.string()) for name, column in columns.items()})
    qualified = [name != record.name for name, record in zip(names, named, strict=True)]
    return table.append_column("qualified", pa.array(qualified, pa.bool_()))


def _links(records: Sequence[Record], tokens: Tokens, lang: str) -> pa.Table:
    """Each link's anchor as a key, as the tokens that cover it, and as offsets into its text."""
    links = [link for record in records for link in record.links]
    text = np.repeat(np.arange(len(records)), [len(record.links) for record in records])
    start, end = np.array([link[:2] for link in links], np.int32).reshape(-1, 2).T
    begin = tokens.start.searchsorted(tokens.text_start[text] + start).astype(np.int32)
    finish = tokens.start.searchsorted(tokens.text_start[text] + end).astype(np.int32)
    first, after = tokens.end.searchsorted(begin, side="right"), tokens.begin.searchsorted(finish)
    given = bool(records) and records[0].role == "example"
    if given:
        forms = normal_forms([record.name for record in records])
    else:
        forms = [" ".join(anchor.split()) for anchor in slices(plain_text(tokens), begin, finish)]
    table = {
        "key": pa.array(keys_of(forms, lang), pa.string()),
        "target": pa.array([link[2] for link in links], pa.string()),
        "given": np.full(len(links), given),
        "first": first.astype(np.int32),
        "after": after.astype(np.int32),
        "start": np.ascontiguousarray(start),
        "end": np.ascontiguousarray(end),
    }
    return pa.table(table).filter(first < after)


def _save_tokens(folder: Folder, tokens: Tokens) -> None:
    """Rising numbers are kept as their differences, which compress to almost nothing."""
    arrays = {name: value for name, value in tokens._asdict().items() if name != "english"}
    folder.save_arrays(
        "tokens", arrays | {name: np.diff(arrays[name], prepend=np.int32(0)) for name in _RISING}
    )


def load_tokens(folder: Folder, lang: str) -> Tokens:
    arrays = folder.arrays("tokens")
    for name in _RISING:
        np.cumsum(arrays[name], out=arrays[name])
    expect(len(arrays["chars"]))
    return Tokens(lang == "en", **arrays)
