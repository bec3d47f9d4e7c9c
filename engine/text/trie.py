"""A trie kept as one hash table, so that a step reads one place in memory, and most dead ends none."""

import numpy as np

from kanrengo.engine.kernels import Ints, inner, kernel, one_off, prefetch
from kanrengo.engine.text.characters import LINE_FEED

MAX_LINE = 255  # characters; a longer line is left out
ROOT = 0
# A node is the place of its row. FOLLOWERS has a bit for each child's character.
# LINE is the first line that ends at the node, or -1.
PARENT, CHAR, FOLLOWERS, LINE, WIDTH = range(5)
FREE = -1
STEPS_EXPECTED = 3


def trie_of(chars: Ints) -> tuple[Ints, Ints]:
    """The trie of some lines, and for each line the next one that is the same, or -1."""
    same, rows = np.empty(np.count_nonzero(chars == LINE_FEED), np.int32), len(chars) // 2 + 2
    with one_off(len(chars) // 10):
        while not _fill(trie := np.full(rows * WIDTH, FREE, np.int32), chars, same):
            rows += rows // 2
    return trie, same


@inner
def _bit(char: int) -> int:
    return 1 << (int(char) * 37 >> 2) % 31


@inner
def _first_try(trie: Ints, node: int, char: int) -> int:
    mixed = (int(node) * 0x3779B1 + int(char) * 0x9E3779B1) & 0xFFFFFFFF
    return (mixed * len(trie) >> 32) & -WIDTH


@inner
def _row_for(trie: Ints, node: int, char: int) -> int:
    """Where a node's child is, or would go."""
    row = _first_try(trie, node, char)
    while trie[row + PARENT] != FREE and (trie[row + PARENT] != node or trie[row + CHAR] != char):
        row = row + WIDTH if row + WIDTH < len(trie) else 0
    return row


@inner
def step(trie: Ints, node: int, char: int) -> int:
    """The child of a node by a character, or -1."""
    if not trie[node + FOLLOWERS] & _bit(char):
        return -1
    row = _row_for(trie, node, char)
    return -1 if trie[row + PARENT] == FREE else row


@inner
def expect_walk(trie: Ints, chars: Ints, begin: int) -> None:
    """Start to fetch the rows that the first steps of a walk are likely to read."""
    row = ROOT
    for at in range(begin, begin + STEPS_EXPECTED):
        row = _first_try(trie, row, chars[min(at, len(chars) - 1)])
        prefetch(trie, row)


@kernel
def _fill(trie: Ints, chars: Ints, same: Ints) -> bool:
    """False if the table gets over half full, which would make it slow."""
    trie[ROOT + PARENT], trie[ROOT + FOLLOWERS] = ROOT, 0
    nodes, begin, line = 1, 0, 0
    for end in range(len(chars)):
        if chars[end] != LINE_FEED:
            continue
        node = ROOT
        for char in chars[begin : end if end - begin <= MAX_LINE else begin]:
            row = _row_for(trie, node, char)
            if trie[row + PARENT] == FREE:
                nodes += 1
                if 2 * nodes * WIDTH > len(trie):
                    return False
                trie[row + PARENT], trie[row + CHAR], trie[row + FOLLOWERS] = node, char, 0
                trie[node + FOLLOWERS] |= _bit(char)
            node = row
        same[line] = -1
        if node != ROOT:
            _append(trie, same, node, line)
        begin, line = end + 1, line + 1
    return True


@inner
def _append(trie: Ints, same: Ints, node: int, line: int) -> None:
    last = trie[node + LINE]
    if last < 0:
        trie[node + LINE] = line
        return
    while same[last] >= 0:
        last = same[last]
    same[last] = line
