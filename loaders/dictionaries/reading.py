"""Tell which dictionary a file, archive or folder holds, and read it."""

import io
import os
import tarfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from kanrengo.errors import InputError
from kanrengo.loaders.dictionaries import juman, synonyms, wordnet
from kanrengo.loaders.dictionaries.entry import Entry
from kanrengo.loaders.inputs import files
from kanrengo.loaders.inputs.encodings import decode

_DATA, _INDEX = "data.noun", "index.noun"
_TAR_MAGIC, _TAR_MAGIC_OFFSET = b"ustar", 257


def read_dictionary(path: files.Location, lang: str) -> Iterator[Entry]:
    """The nouns of the JUMAN lexicon, either WordNet or Sudachi's synonyms, told apart by their content."""
    where = files.shown(path)
    found_lang, entries = _recognize(_texts(path), where)
    if found_lang != lang:
        raise InputError(f"{where} is a dictionary of the language '{found_lang}', but --lang is '{lang}'.")
    return entries


def _recognize(texts: dict[str, str], where: str) -> tuple[str, Iterator[Entry]]:
    by_name = {PurePosixPath(name).name: text for name, text in texts.items()}
    if _DATA in by_name and _INDEX in by_name:
        return "en", wordnet.read_english_wordnet(by_name[_DATA], by_name[_INDEX], where)
    if lexicons := [text for text in texts.values() if juman.NOUN.search(text)]:
        return "ja", juman.read_juman(lexicons)
    if tables := [text for text in texts.values() if wordnet.JAPANESE_ROW.search(text)]:
        return "ja", wordnet.read_japanese_wordnet("\n".join(tables))
    if lists := [text for text in texts.values() if synonyms.ROW.search(text)]:
        return "ja", synonyms.read_synonyms("\n".join(lists))
    raise InputError(
        f"{where} is no dictionary that kanrengo knows: the JUMAN lexicon (.dic files), Japanese WordNet "
        f"(wn-data-jpn.tab), Sudachi's synonyms.txt, or WordNet (the folder that holds {_DATA} and "
        f"{_INDEX}). For a table of your own, use --definitions."
    )


def _texts(path: files.Location) -> dict[str, str]:
    """The files that may be part of a dictionary, in the order of their names."""
    listed = files.list_files([path])
    if listed[0].path != os.fspath(path):
        contents = {file.name: files.read_bytes(file.path) for file in listed if _is_part(file.name)}
    elif (content := files.read_bytes(path)).startswith(_TAR_MAGIC, _TAR_MAGIC_OFFSET):
        contents = _unpacked(content, files.shown(path))
    else:
        contents = {files.shown(path): content}
    return {name: decode(contents[name], name).replace("\r", "\n") for name in sorted(contents)}


def _is_part(name: str) -> bool:
    if files.LEFT_BY_PROGRAMS.search(name):
        return False
    return files.suffix_of(name) in (".dic", ".tab") or PurePosixPath(name).name in (_DATA, _INDEX)


def _unpacked(content: bytes, where: str) -> dict[str, bytes]:
    contents = {}
    try:
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for member in archive:
                name = PurePosixPath(member.name).as_posix()
                # A sparse member could unpack to any size; the others are no larger than the archive.
                is_plain = member.isfile() and not member.issparse()
                if is_plain and _is_part(name) and (stream := archive.extractfile(member)):
                    contents[name] = stream.read()
    except tarfile.TarError as error:
        raise InputError(f"{where} is a damaged archive: {error}.") from None
    return contents
