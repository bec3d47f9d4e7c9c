"""Paths, URLs and standard input, compressed or not, as bytes and as text."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO

from kanrengo.errors import InputError
from kanrengo.files.urls import file_system
from kanrengo.loaders.inputs import limits
from kanrengo.loaders.inputs.encodings import decode, encoding_of, refuse_binary

Location = str | os.PathLike[str]
OnError = Callable[[InputError], object] | None

STDIN = "-"
CHUNK = 1 << 18
URL = re.compile(r"[A-Za-z][\w+.-]+(://|::)")
COMPRESSED = (".gz", ".bz2", ".xz", ".zip")
DECOMPRESSORS: tuple[tuple[re.Pattern[bytes], Callable[[Any], Any]], ...] = (
    (re.compile(b"\x1f\x8b"), gzip.open),
    (re.compile(b"BZh[1-9](1AY&SY|\x17rE8P)"), bz2.open),
    (re.compile(b"\xfd7zXZ\x00"), lzma.open),
)
DAMAGE = (lzma.LZMAError, zlib.error, zipfile.BadZipFile)
LEFT_BY_PROGRAMS = re.compile(r"(^|/)(\.|~\$|__MACOSX/|__pycache__/|Thumbs\.db$|desktop\.ini$)")


class CutOffError(InputError, EOFError):
    """A compressed file that ends early. What was read before it is sound."""


@dataclass(frozen=True, slots=True)
class File:
    path: str
    name: str


def report(error: InputError, on_error: OnError) -> None:
    """Hand an error to the caller's handler, or raise it if there is none."""
    if on_error is None:
        raise error
    on_error(error)


def shown(path: Location) -> str:
    """The path as messages give it."""
    return "stdin" if path == STDIN else _printable(os.fspath(path))


def identity_of(path: Location) -> str:
    path = os.fspath(path)
    return path if URL.match(path) else _printable(os.path.realpath(path))


def suffix_of(path: Location) -> str:
    """The ending that tells the format: `.csv` for `Terms.CSV.gz`."""
    name = PurePosixPath(os.fspath(path).lower())
    return name.with_suffix("").suffix if name.suffix in COMPRESSED else name.suffix


def list_files(paths: Iterable[Location], on_error: OnError = None) -> list[File]:
    """The given files and all below the given folders, each under a short name that no other has."""
    files: list[File] = []
    for path in paths:
        try:
            files += _files_at(os.fspath(path))
        except InputError as error:
            report(error, on_error)
    uses = Counter(file.name for file in set(files))
    return [file if uses[file.name] == 1 else File(file.path, shown(file.path)) for file in files]


def open_bytes(path: Location) -> BinaryIO:
    """A stream of the decompressed bytes. Opening and reading it raise only `InputError`."""
    with ExitStack() as stack:
        try:
            stream = _open(os.fspath(path), stack)
            if os.fspath(path).lower().endswith(".zip"):
                stream = stack.enter_context(_only_member(stack.enter_context(zipfile.ZipFile(stream)), path))
            head = stream.peek(10)
        except (OSError, ValueError, ImportError, RuntimeError, EOFError, *DAMAGE) as error:
            raise _unreadable(path, error) from None
        for magic, decompressor in DECOMPRESSORS:  # the first bytes tell, whatever the name says
            if magic.match(head):
                stream = stack.enter_context(decompressor(stream))
        return io.BufferedReader(_Guarded(stream, shown(path), stack.pop_all()), CHUNK)


def read_bytes(path: Location) -> bytes:
    with open_bytes(path) as stream:
        return read_whole(stream, shown(path))


def read_whole(stream: BinaryIO, where: str) -> bytes:
    whole = io.BytesIO()
    while chunk := stream.read(CHUNK):
        whole.write(chunk)
        if whole.tell() > limits.FILE_BYTES:
            raise limits.too_large(where, limits.FILE_BYTES, "bytes after decompression")
    return whole.getvalue()


def read_text(path: Location, encoding: str | None = None) -> str:
    return decode(read_bytes(path), shown(path), encoding)


def read_lines(path: Location, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file of any size, with their ends. A byte that cannot be decoded is a lone surrogate."""
    with open_bytes(path) as stream:
        yield from _lines(stream, shown(path), encoding)


def _lines(stream: BinaryIO, where: str, encoding: str | None) -> Iterator[str]:
    unfinished = ""
    for piece in _decoded(stream, where, encoding):
        lines = io.StringIO(unfinished + piece, newline="").readlines()
        unfinished = lines.pop() if lines and not lines[-1].endswith("\n") else ""
        if len(unfinished) > limits.DOCUMENT_CHARACTERS:
            raise limits.too_large(f"A line of {where}", limits.DOCUMENT_CHARACTERS, "characters")
        yield from lines
    if unfinished:
        yield unfinished


def _decoded(stream: BinaryIO, where: str, encoding: str | None) -> Iterator[str]:
    """Pieces of text. An export may be ASCII for megabytes, so the first other bytes decide the encoding."""
    decoder = None
    first = True
    try:
        while chunk := stream.read(CHUNK):
            if decoder is None:
                chunk += stream.readline(4 * limits.DOCUMENT_CHARACTERS)
                if chunk.startswith(codecs.BOM_UTF16_LE):  # there a line's end has more bytes
                    chunk += stream.read(-len(chunk) % 4)
                if encoding or not chunk.isascii() or b"\x1b" in chunk:
                    codec = encoding_of(chunk, encoding)
                    decoder = codecs.getincrementaldecoder(codec)("surrogateescape")
            piece = decoder.decode(chunk) if decoder else chunk.decode("ascii")
            if first:
                piece, first = piece.removeprefix("\ufeff"), False
                refuse_binary(piece, where)
            yield piece
        if decoder:
            yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        raise InputError(f"{where} is damaged text: {error}. Check --encoding.") from None


class _Guarded(io.RawIOBase):
    """Names the file in the errors of reading it, and leaves the caller's other errors alone."""

    def __init__(self, stream: Any, name: str, resources: ExitStack) -> None:
        self._stream, self.name, self._resources = stream, name, resources

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read1(len(buffer))
        except EOFError:
            raise CutOffError(f"{self.name} is cut off: its compressed data ends early.") from None
        except (OSError, *DAMAGE) as error:
            raise InputError(f"{self.name} is damaged: {error}.") from None
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._resources.close()
        super().close()


def _open(path: str, stack: ExitStack) -> Any:
    if path == STDIN:
        return io.BufferedReader(_Guarded(sys.stdin.buffer, "stdin", ExitStack()))
    if URL.match(path):
        import fsspec

        return io.BufferedReader(stack.enter_context(fsspec.open(path, "rb")))
    return stack.enter_context(Path(path).open("rb"))


def _only_member(archive: zipfile.ZipFile, path: Location) -> IO[bytes]:
    """`terms.csv.zip` is a compressed file. The name has to tell the format, as with other compressions."""
    names = [
        name for name in archive.namelist() if not name.endswith("/") and not LEFT_BY_PROGRAMS.search(name)
    ]
    if len(names) != 1 or suffix_of(names[0]) not in (suffix_of(path), "" if suffix_of(path) else ".txt"):
        raise InputError(f"{shown(path)} is an archive. Unpack it, and give its files or their folder.")
    return archive.open(names[0])


def _files_at(path: str) -> list[File]:
    if path == STDIN:
        return [File(path, "stdin")]
    try:
        below = _below_url(path) if URL.match(path) else _below_folder(path)
    except (OSError, ValueError, ImportError) as error:
        raise _unreadable(path, error) from None
    if below is None:
        return [File(path, _printable(Path(path).name))]
    names = sorted(name for name in below if not LEFT_BY_PROGRAMS.search(name))
    if not names:
        raise InputError(f"The folder {shown(path)} holds no files.")
    return [File(f"{path.rstrip('/')}/{name}", _printable(name)) for name in names]


def _below_folder(path: str) -> list[str] | None:
    if not path or not Path(path).is_dir():
        return None
    found = []
    for parent, folders, names in os.walk(path, onerror=_raise):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name).relative_to(path).as_posix() for name in names]
    return found


def _below_url(url: str) -> list[str] | None:
    system, root = file_system(url)
    if url.startswith("http") or not system.isdir(root):  # to fsspec every web page is a folder of links
        return None
    return [name.removeprefix(root).lstrip("/") for name in system.find(root)]


def _raise(error: OSError) -> None:
    raise error


def _unreadable(path: Location, error: Exception) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"{shown(path)} does not exist.")
    return InputError(f"{shown(path)} cannot be read: {getattr(error, 'strerror', None) or error}.")


def _printable(name: str) -> str:
    """A file name in a foreign encoding holds surrogates, which no output accepts."""
    return name.encode(errors="backslashreplace").decode()
