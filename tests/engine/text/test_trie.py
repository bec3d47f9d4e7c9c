from hypothesis import given
from hypothesis import strategies as st

from kanrengo.engine.text.characters import code_points
from kanrengo.engine.text.trie import LINE, MAX_LINE, ROOT, step, trie_of

words = st.text("ab野球𠮷", max_size=6)


def lines_spelling(trie, same, word):
    node = ROOT
    for char in word:
        if (node := step(trie, node, ord(char))) < 0:
            return []
    found = [int(trie[node + LINE])]
    while found[-1] >= 0:
        found.append(int(same[found[-1]]))
    return found[:-1]


@given(st.lists(words), st.lists(words))
def test_a_walk_finds_just_the_lines_that_spell_it(either_way, lines, others):
    trie, same = trie_of(code_points("".join(f"{line}\n" for line in lines)))
    for word in filter(None, lines + others):
        assert lines_spelling(trie, same, word) == [at for at, line in enumerate(lines) if line == word]


def test_an_overlong_line_is_left_out():
    trie, same = trie_of(code_points(f"{'a' * (MAX_LINE + 1)}\n{'a' * MAX_LINE}\n"))
    assert [lines_spelling(trie, same, "a" * size) for size in (MAX_LINE, MAX_LINE + 1)] == [[1], []]
