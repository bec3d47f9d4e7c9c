"""Keeping the default database's starter up to date."""

import dataclasses
import logging
import re
from functools import cache
from pathlib import Path

from kanrengo import __version__
from kanrengo.cypher.store import Reader
from kanrengo.loaders.packs import origin
from kanrengo.loaders.packs.manifest import FILE_NAME, Manifest, parse_manifest
from kanrengo.loaders.packs.starters import starter_path
from kanrengo.service.database import Database
from kanrengo.service.loading import STARTER, Load, open_pack


def ensure_starter(database: Database, lang: str) -> None:
    """Load a language's starter where it has no knowledge yet, or over an older one that is unchanged."""
    with database.reading() as reader:
        if not _wants_starter(reader, lang):
            return
    load = Load(database, STARTER, lang, replace=True, add=False, packs=[open_pack(starter_path(lang), None)])
    with database.writing() as writer:
        if not _wants_starter(writer, lang):  # another process was quicker
            return
        earlier = origin.read_origin(writer, lang)
        if earlier and (earlier.is_extended or origin.edited_parts(writer, lang, earlier)):
            origin.write_origin(
                writer, lang, dataclasses.replace(earlier, digest=load.packs[0].manifest.digest)
            )
            notes = [
                "There is a newer starter, but you have changed this one. "
                f"To take it, run: kanrengo load starter --replace --lang {lang}"
            ]
        else:
            notes = load.write(writer)
    for note in notes:
        logging.getLogger("kanrengo").warning(note)


def _wants_starter(reader: Reader, lang: str) -> bool:
    earlier = origin.read_origin(reader, lang)
    if earlier is None:
        return not origin.has_knowledge(reader, lang)
    return (
        earlier.pack == STARTER
        and earlier.digest != _manifest(starter_path(lang)).digest
        and _release(earlier.release) <= _release(__version__)
    )


@cache
def _manifest(starter: Path) -> Manifest:
    return parse_manifest((starter / FILE_NAME).read_bytes(), str(starter))


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
