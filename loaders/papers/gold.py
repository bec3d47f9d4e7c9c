"""The annotated corpora mspt (brat) and MuLMS (UIMA XMI), as a folder or a tar archive."""

import csv
import html
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kanrengo.errors import InputError, UsageError
from kanrengo.loaders.inputs.files import Location, open_bytes, read_whole, shown

SPLITS = ("train", "dev", "test", "all")
_WANTED = (".txt", ".ann", ".xmi", ".csv")
_ENTITY = re.compile(r"<custom:MatSci_Entity [^>]*>")
_ATTRIBUTE = re.compile(r'([\w:]+)="([^"]*)"')


class Mention(NamedTuple):
    type: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class GoldText:
    name: str
    text: str
    mentions: list[Mention]
    annotations: str = ""  # brat's file, for its relations


def read_gold(path: Location, split: str = "test") -> list[GoldText]:
    """The texts of an official split. A folder of brat files with no lists of splits is taken whole."""
    if split not in SPLITS:
        raise UsageError(f"The split is one of {', '.join(SPLITS)}; not {split!r}.")
    files = dict(_files(path))
    read = _mulms if any(name.endswith(".xmi") for name in files) else _brat
    try:
        texts = list(read(files, split))
    except (KeyError, ValueError, IndexError) as error:
        raise InputError(f"{shown(path)} is not a whole mspt or MuLMS corpus: {error!r}.") from None
    if not texts:
        raise InputError(
            f"{shown(path)} has no {split} texts. Give mspt or MuLMS, as a folder or a tar archive."
        )
    return texts


def _files(path: Location) -> Iterator[tuple[str, bytes]]:
    if Path(path).is_dir():
        wanted = (file for file in Path(path).rglob("*") if file.suffix in _WANTED)
        yield from ((file.name, file.read_bytes()) for file in wanted)
        return
    try:
        with open_bytes(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                if member.name.endswith(_WANTED) and (file := archive.extractfile(member)):
                    yield PurePosixPath(member.name).name, read_whole(file, shown(path))  # type: ignore[arg-type]
    except tarfile.TarError:
        raise InputError(f"{shown(path)} is neither a folder nor a tar archive of mspt or MuLMS.") from None


def _brat(files: dict[str, bytes], split: str) -> Iterator[GoldText]:
    listed = files.get(f"ner-{split}-fnames.txt")
    annotated = sorted(name.removesuffix(".ann") for name in files if name.endswith(".ann"))
    for name in listed.decode().split() if listed else annotated:
        annotations = files[f"{name}.ann"].decode()
        fields = (line.split("\t")[1].split() for line in annotations.splitlines() if line.startswith("T"))
        mentions = [Mention(each[0], int(each[1]), int(each[-1])) for each in fields]
        yield GoldText(name, files[f"{name}.txt"].decode(), mentions, annotations)


def _mulms(files: dict[str, bytes], split: str) -> Iterator[GoldText]:
    # The files are XML 1.1 with control characters, which XML parsers refuse.
    for row in csv.DictReader(files["MuLMS_Corpus_Metadata.csv"].decode().splitlines()):
        if split == "all" or row["set"].startswith(split):
            markup = files[f"{row['name']}.xmi"].decode()
            text = html.unescape(re.findall(r'sofaString="([^"]*)"', markup)[0])
            entities = (dict(_ATTRIBUTE.findall(element)) for element in _ENTITY.findall(markup))
            mentions = [Mention(e.get("value", ""), int(e["begin"]), int(e["end"])) for e in entities]
            yield GoldText(row["name"], text, mentions)
