"""Stream an export file in pieces of whole pages. No XML is parsed here, so one process can feed many."""

import logging
import re
from collections.abc import Iterator
from typing import BinaryIO

from kanrengo.errors import InputError
from kanrengo.loaders.inputs import files
from kanrengo.loaders.wikipedia.model import PAGE_END, PAGE_START, Piece

PIECE_BYTES = 4_000_000
LONGEST_HEADER = 1 << 20
LONGEST_PAGE = 100_000_000
"""Wikipedia allows 2 MB a revision, so only a dump of whole histories comes near this."""

_ROOT = re.compile(r"\ufeff?\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<mediawiki\b([^>]*+)>", re.DOTALL)
_ROOT_END = b"</mediawiki>"
_LANGUAGE = re.compile(r"""xml:lang=["']([a-zA-Z]+)""")
_DATABASE = re.compile(r"<dbname>([a-z]{2,3})wiki</dbname>")
_NAMESPACE = re.compile(r"<namespace [^<>]*+>([^<>]++)</namespace>")


def check_dump(path: files.Location, lang: str) -> None:
    """Refuse a file that is no dump, or a dump of another language. Only its start is read."""
    with files.open_bytes(path) as stream:
        _read_header(_chunks(stream), bytearray(), files.shown(path), lang)


def read_pieces(path: files.Location, lang: str, size: int = PIECE_BYTES) -> Iterator[Piece]:
    """Every whole page. A piece ends with the page that takes it past `size` bytes, however it is stored."""
    where = files.shown(path)
    with files.open_bytes(path) as stream:
        chunks, buffer = _chunks(stream), bytearray()
        namespaces = _read_header(chunks, buffer, where, lang)
        pages = 0
        last = b""
        for last in _runs_of_pages(chunks, buffer, size, where):
            pages += last.count(PAGE_END)
            yield Piece(last, namespaces)
    if _ROOT_END not in buffer or PAGE_START in buffer:
        if not pages:
            raise InputError(f"{where} is cut off before the end of its first page. Download it again.")
        title = last.rpartition(b"<title>")[2].partition(b"<")[0].decode(errors="replace")
        logging.getLogger("kanrengo").warning(
            f"{where} is cut off after {pages:,} pages, the last of them '{title}'. Those pages are used."
        )


def _chunks(stream: BinaryIO) -> Iterator[bytes]:
    """All that is sound in a cut-off archive. The missing end tag then tells of the cut."""
    chunk = b""
    try:
        while chunk := stream.read1(files.CHUNK):  # type: ignore[attr-defined]
            yield chunk
    except files.CutOffError:
        if not chunk:
            raise


def _read_header(chunks: Iterator[bytes], buffer: bytearray, where: str, lang: str) -> frozenset[str]:
    """Check what precedes the first page and take it off the buffer. Returns the names of namespaces."""
    for chunk in chunks:
        buffer += chunk
        if PAGE_START in buffer or len(buffer) > LONGEST_HEADER:
            break
    header = buffer.partition(PAGE_START)[0]
    text = header.decode(errors="replace")
    root = _ROOT.match(text)
    if root is None:
        raise InputError(
            f"{where} is not a Wikipedia dump: it does not start with <mediawiki>. A dump is export XML in "
            f"UTF-8, plain or as .bz2, .gz or .xz, such as {lang}wiki-latest-pages-articles.xml.bz2."
        )
    stated = _LANGUAGE.search(root[1]) or _DATABASE.search(text)
    if stated and stated[1].lower() != lang:
        raise InputError(
            f"{where} is a dump in the language '{stated[1]}', but --lang is '{lang}'. "
            f"Change --lang, or give a dump of {lang}wiki."
        )
    if _ROOT_END in header and PAGE_START not in buffer:
        raise InputError(f"{where} holds no pages.")
    del buffer[: len(header)]
    return frozenset(name.lower() for name in _NAMESPACE.findall(text))


def _runs_of_pages(chunks: Iterator[bytes], buffer: bytearray, size: int, where: str) -> Iterator[bytes]:
    """What follows the last whole page stays in the buffer."""
    searched = size
    while True:
        if (end := buffer.find(PAGE_END, searched)) >= 0:
            yield _take(buffer, end + len(PAGE_END))
            searched = size
        elif len(buffer) > size + LONGEST_PAGE:
            raise InputError(
                f"{where} has a page of over {LONGEST_PAGE:,} bytes. "
                "Use the pages-articles dump, which has no old revisions."
            )
        elif chunk := next(chunks, b""):
            searched = max(size, len(buffer) - len(PAGE_END))
            buffer += chunk
        else:
            break
    if (end := buffer.rfind(PAGE_END)) >= 0:
        yield _take(buffer, end + len(PAGE_END))


def _take(buffer: bytearray, length: int) -> bytes:
    taken = bytes(buffer[:length])
    del buffer[:length]
    return taken
