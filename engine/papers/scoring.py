"""Our phrases against a corpus's gold mentions, in four groups that both sets of types can express."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from kanrengo.engine.evaluation.scores import Score, bootstrap
from kanrengo.engine.kernels import Floats
from kanrengo.engine.papers.structure import Phrase

# For each group: the types of mspt and MuLMS, and our tags.
GROUPS = {
    "material": ("Material Nonrecipe-Material MAT", "MAT ALY ATO PART SOU PRD"),
    "operation": ("Operation TECHNIQUE", "ACT EVE MAN TRAN TRANS MES MET"),
    "device": ("Synthesis-Apparatus Characterization-Apparatus INSTRUMENT", "APA TOL CON"),
    "quantity": ("Condition-Unit Amount-Unit VALUE", "CDT QAN COMP"),
}
GROUP_OF_TYPE = {name: group for group, (types, _) in enumerate(GROUPS.values()) for name in types.split()}
GROUP_OF_TAG = {name: group for group, (_, tags) in enumerate(GROUPS.values()) for name in tags.split()}
RIGHT, GOLD, EXTRA, OURS = range(4)


def tally(phrases: Sequence[Phrase], mentions: Iterable[tuple[str, int, int]], length: int) -> Floats:
    """For one text, a row for each group with those four counts.

    A mention is right when the shortest phrase over its last character has a tag of its group.
    A phrase of ours is extra when it overlaps no mention of its group.
    """
    shortest = np.full(length, -1)
    for phrase in sorted(phrases, key=lambda phrase: phrase.start - phrase.end):
        shortest[phrase.start : phrase.end] = GROUP_OF_TAG.get(phrase.tag, -1)
    counts = np.zeros((len(GROUPS), 4))
    is_gold = np.zeros((len(GROUPS), length), bool)
    for kind, start, end in mentions:
        if (group := GROUP_OF_TYPE.get(kind)) is not None:
            is_gold[group, start:end] = True
            counts[group, GOLD] += 1
            counts[group, RIGHT] += 0 < end <= length and shortest[end - 1] == group
    for phrase in phrases:
        if (group := GROUP_OF_TAG.get(phrase.tag)) is not None:
            counts[group, OURS] += 1
            counts[group, EXTRA] += not is_gold[group, phrase.start : phrase.end].any()
    return counts


def scores(tallies: Sequence[Floats], method: str) -> list[Score]:
    """The tag score, each group's share of right mentions, and its share of extra phrases.

    Intervals resample whole texts. `n` counts mentions, or for the extras, our phrases.
    """
    rows = np.array(tallies)

    def score(measure: str, groups: Sequence[int], part: int, whole: int) -> Score:
        def mean_share(sample: Floats) -> float:
            sums = sample.sum(axis=0)[list(groups)]
            present = sums[sums[:, whole] > 0]
            return float((present[:, part] / present[:, whole]).mean()) if len(present) else 0.0

        found = bootstrap(measure, method, rows, mean_share)
        return replace(found, n=int(rows[:, groups, whole].sum()))

    return [
        score("tag_score", range(len(GROUPS)), RIGHT, GOLD),
        *(score(name, [group], RIGHT, GOLD) for group, name in enumerate(GROUPS)),
        *(score(f"{name}_not_in_gold", [group], EXTRA, OURS) for group, name in enumerate(GROUPS)),
    ]
