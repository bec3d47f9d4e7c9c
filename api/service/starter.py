"""Keeping the default database's starter up to date."""

import dataclasses
import logging
import re
from functools import cache
from pathlib import Path

from kanrengo import __version__
from kanrengo.cypher.store import Reader, Writer
from kanrengo.loaders.packs import origin
from kanrengo.loaders.packs.manifest import FILE_NAME, Manifest, parse_manifest
from kanrengo.loaders.packs.starters import starter_path
from kanrengo.service.database import Database
from kanrengo.service.loading import STARTER, Load, open_pack


def ensure_starter(database: Database, lang: str) -> None:
    """Load a language's starter where it has no knowledge yet, or in the place of an older one."""
    with database.reading() as reader:
        if not _wants_starter(reader, lang):
            return
    load = Load(database, STARTER, lang, replace=True, add=False, packs=[open_pack(starter_path(lang), None)])
    with database.writing() as writer:
        if not _wants_starter(writer, lang):  # another process was quicker
            return
        earlier = origin.read_origin(writer, lang)
        notes = _upgrade(writer, lang, earlier, load) if earlier else load.write(writer)
    for note in notes:
        logging.getLogger("kanrengo").warning(note)


def _upgrade(writer: Writer, lang: str, earlier: origin.Origin, load: Load) -> list[str]:
    from kanrengo.loaders.packs.fingerprints import claim_changes, record_path

    (starter,) = load.packs
    edited = origin.edited_parts(writer, lang, earlier)
    if (edited or earlier.has_added_pack) and not record_path(earlier.digest).exists():
        origin.write_origin(writer, lang, dataclasses.replace(earlier, digest=starter.manifest.digest))
        return [
            "There is a newer starter, but your changes to this one cannot be told from the rest. "
            f"To take it without them, run: kanrengo load starter --replace --lang {lang}"
        ]
    claim_changes(writer, lang, earlier.digest, starter, edited)
    origin.write_origin(
        writer, lang, dataclasses.replace(earlier, tallies=origin.tally(writer, lang, origin.TALLIES))
    )
    notes = [f"The default database has taken the newer starter ({lang}), and kept your own changes."]
    if edited:
        notes.append("Terms or edges of the earlier starter that you deleted with Cypher may be back.")
    return notes + load.write(writer)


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
