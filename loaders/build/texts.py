"""The documents of --text. Unlike those of `analyze`, they may be of any length and number."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence

from kanrengo.errors import InputError
from kanrengo.loaders.build.recipe import Recipe
from kanrengo.loaders.inputs import files
from kanrengo.loaders.inputs.documents import read_documents
from kanrengo.loaders.inputs.rows import TABLE_SUFFIXES, Columns, read_table

PASSAGE_CHARACTERS = 100_000  # a longer plain file is taken in passages of this size
ERRORS_SHOWN = 20
PARAGRAPH_END = re.compile(r"(?<=[。．.!?！？」）)\"”])[ \t\r]*\n|\n[ \t\r]*\n")


class _Skipped:
    """Reports the bad rows and files that are left out."""

    def __init__(self) -> None:
        self.count = 0
        self.last: InputError | None = None

    def __call__(self, error: InputError) -> None:
        self.count += 1
        self.last = error
        if self.count <= ERRORS_SHOWN:
            logging.getLogger("kanrengo").warning(f"Skipped: {error}")


def read_texts(paths: Sequence[str], recipe: Recipe) -> Iterator[str]:
    """A bad row is skipped, and so is a bad file in a folder. A bad file that was named stops the build."""
    skip, ids = _Skipped(), set[str]()
    for file in files.list_files(paths):
        try:
            if files.suffix_of(file.path) in TABLE_SUFFIXES or (recipe.columns and file.path == files.STDIN):
                texts = _row_texts(file.path, recipe, ids, skip)
            elif files.suffix_of(file.path) == ".txt":
                texts = _passages(files.read_lines(file.path, recipe.encoding))
            else:
                texts = (document.text for document in read_documents([file.path], encoding=recipe.encoding))
            for text in texts:
                yield from _passages(text.splitlines(True)) if len(text) > 2 * PASSAGE_CHARACTERS else [text]
        except InputError as error:
            if file.path in paths:
                raise
            skip(error)
    if skip.count > ERRORS_SHOWN:
        logging.getLogger("kanrengo").warning(f"Skipped {skip.count:,} rows or files in all.")


def _row_texts(path: str, recipe: Recipe, ids: set[str], skip: _Skipped) -> Iterator[str]:
    """Only --id-column makes this remember anything, so a table may be of any length."""
    texts = recipe.columns or ("text",)
    columns = Columns([*texts, *filter(None, [recipe.id_column])], verbatim=texts)
    before, found = skip.count, False
    for row in read_table(path, columns, recipe.encoding, skip):
        found = True
        if recipe.id_column:
            if row.text(recipe.id_column) in ids:
                skip(row.error(recipe.id_column, "is repeated"))
                continue
            ids.update(filter(None, [row.text(recipe.id_column)]))
        yield "\n\n".join(filter(None, map(row.text, texts)))
    if skip.last and skip.count > before and not found:
        raise skip.last


def _passages(lines: Iterable[str]) -> Iterator[str]:
    """Cut after a line that ends a sentence or a paragraph, if one comes soon enough."""
    passage: list[str] = []
    size = 0
    for line in lines:
        passage.append(line)
        size += len(line)
        if size > PASSAGE_CHARACTERS and (
            line.isspace() or PARAGRAPH_END.search(line[-4:]) or size > 2 * PASSAGE_CHARACTERS
        ):
            yield "".join(passage)
            passage, size = [], 0
    if passage:
        yield "".join(passage)
