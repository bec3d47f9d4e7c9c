"""The public text that the recipes read, by genre."""

from dataclasses import dataclass
from pathlib import Path

from kanrengo.loaders.inputs.rows import read_rows


@dataclass(frozen=True)
class Inputs:
    data: Path  # the folder that holds ja/, en/ and materials/
    wordnet: Path
    vectors: Path  # the folder that holds spaCy's two models with vectors, unless they are installed
    work: Path  # what is read is kept here, for the next run


@dataclass(frozen=True)
class Genre:
    file: str
    kind: str  # the option of `build` that takes it
    damping: float = 1.0  # for text that is formulaic or on one narrow subject; chosen
    is_held_out: bool = False  # of the knowledge that the rankers are fitted with, to stand for unseen genres
    is_sampled: bool = False  # only some of its documents are held out

    @property
    def name(self) -> str:
        return Path(self.file).name.partition(".")[0]


def _texts(lang: str, names: str, damping: float = 1.0, *, held_out: bool = False) -> list[Genre]:
    return [Genre(f"{lang}/text/{name}.jsonl.xz", "text", damping, held_out) for name in names.split()]


GENRES = {
    "ja": [
        Genre("ja/articles/jawiki-2019.jsonl.xz", "articles", is_sampled=True),
        Genre("ja/articles/jaquad.jsonl.xz", "articles"),
        Genre("ja/articles/kyoto.jsonl.xz", "articles", 0.4),
        Genre("ja/dumps/jawiki-20250801-head.xml.bz2", "wikipedia"),
        Genre("ja/dumps/jawiki-countries-repacked.xml.bz2", "wikipedia", 0.6),
        *(
            Genre(f"ja/text/{name}.jsonl.xz", "text", is_sampled=True)
            for name in ("chat", "exam-questions", "it-helpdesk")
        ),
        Genre("ja/text/laws.jsonl.xz", "text", 0.5, is_sampled=True),
        Genre("ja/text/travel-reviews.jsonl.xz", "text", 0.5, is_sampled=True),
        *_texts("ja", "commonsense-captions everyday-sentences it-docs"),
        *_texts("ja", "model-contracts wikipedia-extra wikipedia-prefectures"),
        *_texts("ja", "court-rulings tax-circulars", 0.5),
        *_texts("ja", "wikinews blog business-operations advice medical-cases", held_out=True),
        *_texts("ja", "annual-reports cooking-steps film-chat work-rules", held_out=True),
    ],
    "en": [
        Genre("en/articles/wikipedia-major.jsonl.xz", "articles", 1.5, is_sampled=True),
        Genre("en/articles/wikipedia-minor.jsonl.xz", "articles", is_sampled=True),
        Genre("en/articles/schools-2007.jsonl.xz", "articles"),
        Genre("en/dumps/enwiki-repacked.xml.bz2", "wikipedia"),
        Genre("en/dumps/enwiki-gensim-shortened.xml.bz2", "wikipedia", 0.5),
        Genre("en/dumps/enwiki-wp2txt-a.xml.bz2", "wikipedia", 0.5),
        Genre("en/text/everyday-sentences.jsonl.xz", "text", is_sampled=True),
        Genre("en/text/contracts.jsonl.xz", "text", 0.7, is_sampled=True),
        *_texts("en", "medquad economics-textbook service-dialogues terms-of-service", held_out=True),
    ],
}
VECTORS = {"ja": "ja_core_news_md", "en": "en_core_web_lg"}


def is_held_out(genre: Genre, row: int) -> bool:
    return genre.is_held_out or (genre.is_sampled and row % 12 == 0)


def documents_of(path: Path) -> list[dict[str, str]]:
    """The title, which may be empty, and the text of each."""
    return [
        {"title": row.text("title"), "text": row.text("text")} for row in read_rows(path, ["text"], ["title"])
    ]
