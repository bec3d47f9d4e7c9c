"""Parsing XML safely, and walking a tree into blocks. HTML, Word and JATS differ only in their rules."""

from __future__ import annotations

from collections.abc import Callable
from html.entities import html5
from typing import Any

from lxml import etree

from kanrengo.errors import InputError
from kanrengo.loaders.inputs import limits
from kanrengo.loaders.inputs.encodings import decode

Element = Any  # lxml's classes are private, and its stubs cover little of them
BREAK = "\ufdd5"
LONGEST_ENTITY = 200

# What to write before and after an element's content, or a text that stands for all of it.
Rendering = tuple[str, str] | str
INLINE: Rendering = ("", "")
BLOCK: Rendering = (BREAK, BREAK)


def parse_xml(data: bytes, where: str, encoding: str | None = None) -> Element:
    """No DTD and no entity is ever fetched, from the disk or the network."""
    check_markup_size(data, where)
    if encoding:
        data = decode(data, where, encoding).encode()
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        encoding="utf-8" if encoding else None,
    )
    try:
        root: Element = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise too_deep(where, limits.XML_NESTING) from None
        raise InputError(f"{where} is broken XML: {' '.join(error.msg.split())}.") from None
    _spell_out_entities(root)
    return root


def check_markup_size(data: bytes, where: str) -> None:
    if len(data) > limits.MARKUP_BYTES:
        raise limits.too_large(where, limits.MARKUP_BYTES, "bytes of markup")
    if data.count(b"<") > limits.TAGS:
        raise limits.too_large(where, limits.TAGS, "tags")


def too_deep(where: str, limit: int) -> InputError:
    return InputError(f"{where} is nested too deeply: the limit is {limit:,} levels.")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def render(root: Element, rule: Callable[[Element], Rendering]) -> list[str]:
    """The texts of the blocks under `root`, not yet tidied."""
    pieces: list[str] = []
    closings: list[str] = []
    walk: Any = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            pieces += closings.pop(), (element is not root and element.tail) or ""
        elif isinstance(rendering := rule(element), str):
            closings.append(rendering)
            walk.skip_subtree()
        else:
            pieces += rendering[0], element.text or ""
            closings.append(rendering[1])
    return [text for text in "".join(pieces).split(BREAK) if text.strip()]


def _spell_out_entities(root: Element) -> None:
    """Names such as &deg; come from a DTD that we do not read. Short ones declared in the file count too."""
    declared = root.getroottree().docinfo.internalDTD
    own = {entity.name: entity.content or "" for entity in declared.iterentities()} if declared else {}
    entities = list(root.iter(etree.Entity))
    for entity in entities:
        text = own.get(entity.name, html5.get(f"{entity.name};", ""))
        is_plain = (text.isprintable() or text.isspace()) and "&" not in text and "<" not in text
        if is_plain and len(text) <= LONGEST_ENTITY:
            entity.tail = text + (entity.tail or "")
    if entities:
        etree.strip_elements(root, etree.Entity, with_tail=False)
