"""The text of a Word document, with tracked changes accepted."""

from kanrengo.loaders.inputs import limits, office
from kanrengo.loaders.inputs.blocks import LOWER, NEW_LINE, RAISE, join_blocks
from kanrengo.loaders.inputs.markup import BLOCK, INLINE, Element, Rendering, local_name, parse_xml, render

RENDERINGS: dict[str, Rendering] = {
    "p": BLOCK,
    "tab": " ",
    "br": NEW_LINE,
    "cr": NEW_LINE,
    "noBreakHyphen": "-",
    # Formatting, deleted text, ruby's readings and a text box's second copy.
    **dict.fromkeys(("pPr", "rPr", "del", "moveFrom", "rt", "Fallback"), ""),
}


def word_text(data: bytes, where: str) -> str:
    archive = office.open_archive(data, where, "Word", ".docx")
    try:
        names = [name for name in archive.namelist() if name.startswith("word/document")]
        part = archive.getinfo(min(names, default="word/document.xml"))
        office.check_size(part, where, limits.MARKUP_BYTES)
        xml = archive.read(part)
    except office.ZIP_ERRORS as error:
        raise office.damaged(where, "Word", error) from None
    root = parse_xml(xml, where)
    for element in root.iter():  # only <t> holds text; the rest is indentation
        element.tail = None
        if local_name(element) != "t":
            element.text = None
    return join_blocks(render(root, _rule))


def _rule(element: Element) -> Rendering:
    name = local_name(element)
    if name == "r":
        hidden = element.find("{*}rPr/{*}vanish")
        if hidden is not None and {"0", "false"}.isdisjoint(hidden.values()):
            return ""
        height = element.find("{*}rPr/{*}vertAlign")
        if height is not None and "superscript" in height.values():
            return RAISE, LOWER
    return RENDERINGS.get(name, INLINE)
