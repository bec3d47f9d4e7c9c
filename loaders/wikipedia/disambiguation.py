"""The senses that a disambiguation page lists."""

import re
from itertools import zip_longest

from kanrengo.loaders.wikipedia.blocks import Block
from kanrengo.loaders.wikipedia.inline import BRACKET, plain_text
from kanrengo.loaders.wikipedia.model import Link, ListedSense
from kanrengo.loaders.wikipedia.titles import names_disambiguation, names_list, split_qualifier

LONGEST_LINE = 1000
LONGEST_MADE_UP_QUALIFIER = 40

_OPENING = re.compile(r"(?:The |An? )?[\"“「『]?")
_RUNS_ON = re.compile(rf"[ぁ-ヿ一-鿿]|['’]s| ?(?:{BRACKET} ?)?[のでにはがをと]")
_SEPARATOR = re.compile(r"\s[-–—－―‐]+\s?|[–—－―：]\s|[,:]\s|：|\s?…+")
_UP_TO_GLOSS = re.compile(rf"[\"”」』]?\s*+(?:{BRACKET}\s*+)?(?:[-–—－―‐,:：、…]++\s*+|$)")
_OTHER_NAME = re.compile(r"略|別名|別称|旧称|通称|愛称|異称|記号|コード")
_NAMED_JUST_BEFORE = re.compile(r"の(?:略|こと|別名|別称|旧称|通称|愛称|異称)|を参照")
_QUOTES = '"“”「」『』 '


def listed_senses(title: str, blocks: list[Block]) -> tuple[ListedSense, ...]:
    """One sense for each list item, and for an opening sentence that links to the main meaning."""
    term = split_qualifier(title)[0]
    senses: dict[str, ListedSense] = {}
    for block, following in zip_longest(blocks, blocks[1:]):
        line, links = plain_text([block.markup[:LONGEST_LINE]])
        link = _link_to_sense(term, line, links)
        if not block.bullet.endswith(("*", "#")):
            is_main_meaning = block.in_lead and not block.bullet and link and _opens(line, link)
            sense = _linked(line, link) if link and is_main_meaning else None
        elif link:
            sense = _linked(line, link)
        else:
            heads_a_group = following is not None and len(following.bullet) > len(block.bullet)
            sense = None if heads_a_group else _unlinked(term, line)
        if sense and sense.name != title and not (names_disambiguation(sense.name) or names_list(sense.name)):
            senses.setdefault(sense.name, sense)
    return tuple(senses.values())


def _opens(line: str, link: Link) -> bool:
    return _OPENING.fullmatch(line, 0, link[0]) is not None


def _link_to_sense(term: str, line: str, links: list[Link]) -> Link | None:
    """Other links only explain the sense, as the singer does in `a song by [[...]]`."""
    opening = links[0] if links and _opens(line, links[0]) else None
    if opening and not _RUNS_ON.match(line, opening[1]):
        return opening
    for link in links:
        start, end, target = link
        if split_qualifier(target)[0].casefold() == term.casefold():
            return link
        if _NAMED_JUST_BEFORE.match(line, end) or line[:start].rstrip().endswith(("→", "⇒")):
            return link
    return opening if _OTHER_NAME.search(line) else None


def _linked(line: str, link: Link) -> ListedSense:
    before_gloss = _UP_TO_GLOSS.match(line, link[1]) if _opens(line, link) else None
    return ListedSense(link[2], line[before_gloss.end() :] if before_gloss else line)


def _unlinked(term: str, line: str) -> ListedSense | None:
    name, *rest = _SEPARATOR.split(line, maxsplit=1)
    name, gloss = name.strip(_QUOTES), rest[0].strip() if rest else line
    if not any(map(str.isalpha, gloss)) or gloss.casefold() == term.casefold():
        return None
    if not rest or not name or name.casefold() == term.casefold():
        name = f"{term} ({_shortened(gloss)})"
    return ListedSense(name, gloss)


def _shortened(gloss: str) -> str:
    first = re.split(r"[。(（]", gloss, maxsplit=1)[0] or gloss
    if len(first) > LONGEST_MADE_UP_QUALIFIER:
        first = first[: LONGEST_MADE_UP_QUALIFIER + 1].rsplit(" ", 1)[0]
    return first.strip(" .,")
