"""Write the links that were kept out of the knowledge, for the experiment of section 5."""

from collections.abc import Iterator, Sequence

import fsspec
import numpy as np
import orjson

from kanrengo.engine.text.tokens import offsets
from kanrengo.loaders.build.reading import load_tokens
from kanrengo.loaders.build.vocabulary import ReadPiece
from kanrengo.loaders.build.work import Folder, numbers

SENTENCES_EACH_SIDE = 5


def write_holdout(pack: str, words: Folder, pieces: Sequence[tuple[int, ReadPiece]], lang: str) -> str:
    """Returns the path of the file: JSON Lines with `text`, `start`, `end` and `sense`."""
    url = f"{pack}/holdout.jsonl"
    system, path = fsspec.url_to_fs(url)
    with system.open(path, "wb") as file:
        file.writelines(_lines(words, pieces, lang))
    return url


def _lines(words: Folder, pieces: Sequence[tuple[int, ReadPiece]], lang: str) -> Iterator[bytes]:
    senses = words.table("senses")["name"]
    for number, piece in pieces:
        examples = words.table("examples", number)
        examples = examples.filter(examples["held"])
        if not len(examples):
            continue
        tokens, texts = load_tokens(piece.folder, lang), piece.folder.table("texts")["text"].to_pylist()
        sentence = tokens.sentence_tokens.searchsorted(numbers(examples, "first"), side="right") - 1
        text = tokens.text_sentences.searchsorted(sentence, side="right") - 1
        first = np.maximum(sentence - SENTENCES_EACH_SIDE, tokens.text_sentences[text])
        last = np.minimum(sentence + SENTENCES_EACH_SIDE, tokens.text_sentences[text + 1] - 1)
        spans = np.transpose(offsets(tokens, tokens.sentence_begin[first], tokens.sentence_end[last]))
        for (at, begin, finish), example in zip(spans.tolist(), examples.to_pylist(), strict=True):
            begin, finish = min(begin, example["start"]), max(finish, example["end"])
            row = {
                "text": texts[at][begin:finish],
                "start": example["start"] - begin,
                "end": example["end"] - begin,
                "sense": senses[example["sense"]].as_py(),
            }
            yield orjson.dumps(row) + b"\n"
