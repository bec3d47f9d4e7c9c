"""Make each term of the user's word list one token, however the tokenizer cut it."""

import numpy as np

from kanrengo.engine.kernels import Ints, inner, kernel
from kanrengo.engine.text.characters import HIRAGANA, LATIN, OTHER, script
from kanrengo.engine.text.kinds import PROPER
from kanrengo.engine.text.lexicon import LISTED, Lexicon, fold
from kanrengo.engine.text.recut import recut
from kanrengo.engine.text.tokens import Tokens
from kanrengo.engine.text.trie import LINE, ROOT, step

DISTINCTIVE = 4  # characters; a shorter term is too often a piece of another word, as 京都 is of 東京都


def with_listed_terms(tokens: Tokens, lexicon: Lexicon) -> Tokens:
    return recut(tokens, *_listed_spans(tokens, lexicon), PROPER)


@inner
def _can_cut(chars: Ints, token_at: Ints, at: int, length: int) -> bool:
    left, right = script(chars[at - 1]), script(chars[at])
    if left == right == LATIN:
        return False
    inside = token_at[at - 1] == token_at[at]
    return not inside or left != right or left in (OTHER, HIRAGANA) or length >= DISTINCTIVE


@inner
def _listed_end(tokens: Tokens, lexicon: Lexicon, token_at: Ints, begin: int, stop: int) -> int:
    end, node = begin, ROOT
    for at in range(begin, stop):
        node = step(lexicon.trie, node, fold(tokens.chars[at]) if tokens.english else tokens.chars[at])
        if node < 0:
            break
        spelling, length = lexicon.trie[node + LINE], at + 1 - begin
        while spelling >= 0 and lexicon.trust[lexicon.name[spelling]] != LISTED:
            spelling = lexicon.alternative[spelling]
        if (
            spelling >= 0
            and _can_cut(tokens.chars, token_at, begin, length)
            and _can_cut(tokens.chars, token_at, at + 1, length)
        ):
            end = at + 1
    return end


@kernel
def _listed_spans(tokens: Tokens, lexicon: Lexicon) -> tuple[Ints, Ints]:
    token_at = np.full(len(tokens.chars), -1, np.int32)
    for token in range(len(tokens.kind)):
        token_at[tokens.begin[token] : tokens.end[token]] = token
    begins, ends = np.empty(len(tokens.chars), np.int32), np.empty(len(tokens.chars), np.int32)
    count = 0
    for sentence in range(len(tokens.sentence_begin)):
        at, stop = int(tokens.sentence_begin[sentence]), int(tokens.sentence_end[sentence])
        while at < stop:
            end = _listed_end(tokens, lexicon, token_at, at, stop)
            if end > at:
                begins[count], ends[count] = at, end
                count += 1
            at = max(end, at + 1)
    return begins[:count], ends[:count]
