"""The networks as pgmpy models, and those as BIF and Hugin NET files."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from kanrengo.engine.kernels import Floats
from kanrengo.engine.papers.cues import Observation
from kanrengo.engine.papers.network import DefaultNetwork
from kanrengo.engine.papers.published import FALSE_PARENT, FormulaNetwork, NaiveBayes
from kanrengo.engine.papers.tagging import Network
from kanrengo.engine.papers.tags import DEFAULT_EVENT, ENTITY, EVENT, MEMBERS, PROPERTY, TAGS
from kanrengo.errors import require_extra

FORMATS = ("bif", "net")
OTHER = "_other"
TRUTH = ("true", "false")

# pgmpy's readers take these words for the formats' own, wherever they stand.
_KEYWORD = re.compile(
    r"(?i)(?=table|default|variable|probability|property|node|potential|network|states|data)\w"
)

States = dict[str, Sequence[str]]
# A variable, its parents, and a row for each of its states.
Table = tuple[str, tuple[str, ...], npt.ArrayLike]


def state_name(value: str) -> str:
    """Both formats take only letters, digits and `_` in a name. Any other character becomes its code."""
    coded = re.sub(r"[^A-Za-z0-9]", lambda match: f"_{ord(match[0]):x}_", value)
    coded = _KEYWORD.sub(r"\g<0>_", coded)
    if not coded:
        return "_none"
    return coded if coded[:1].isalpha() else f"_{coded}"


def pgmpy_model(network: Network, entity: str, event: str, preposition: str, top: int = 0) -> Any:
    """The default network whole, and the paper's two for one context, as in its figure 3.

    With `top`, only that many values of each cue have a state of their own.
    """
    require_extra("papers", "pgmpy")
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    if isinstance(network, DefaultNetwork):
        states, tables = _default(network, top)
    elif isinstance(network, FormulaNetwork):
        states, tables = _chain(network, entity, event, preposition)
    else:
        states, tables = _naive_bayes(network, event, preposition)
    model = DiscreteBayesianNetwork([(parent, name) for name, parents, _ in tables for parent in parents])
    for name, parents, values in tables:
        rows = np.reshape(values, (len(states[name]), -1))
        names = {each: list(states[each]) for each in (name, *parents)}
        sizes = [len(states[parent]) for parent in parents]
        model.add_cpds(TabularCPD(name, len(rows), rows, list(parents) or None, sizes or None, names))
    return model


def pgmpy_evidence(network: DefaultNetwork, seen: Observation) -> dict[str, str]:
    """What the default network knows of a phrase, in the states of its pgmpy model."""
    preposition = state_name(seen.preposition) if seen.preposition in network.prepositions else OTHER
    cues = {
        kind: state_name(value)
        for kind, value in seen.cues.items()
        if value in network.cue_values.get(kind, ())
    }
    return {"event": seen.event or DEFAULT_EVENT, "preposition": preposition, **cues}


def network_text(model: Any, file_format: str) -> str:
    from pgmpy.readwrite import BIFWriter, NETWriter

    model.name = "tags"
    # The NET writer prints arrays through numpy, which would leave out the middle of a long one.
    with np.printoptions(threshold=2**62, precision=17, suppress=True):
        return str(BIFWriter(model) if file_format == "bif" else NETWriter(model))


def _default(network: DefaultNetwork, top: int) -> tuple[States, list[Table]]:
    states: States = {"entity": MEMBERS[ENTITY], "event": MEMBERS[EVENT], "tag": TAGS}
    names, rows = _commonest(network.prepositions, network.preposition_table, top)
    states["preposition"], shares = [*names, OTHER], network.preposition_table[rows]
    tables: list[Table] = [
        ("entity", (), network.entity_table),
        ("event", ("entity",), network.event_table.T),
        ("preposition", (), np.append(shares, 1 - shares.sum())),
        ("tag", ("event", "preposition"), np.moveaxis(network.tag_table[:, [*rows, -1]], -1, 0)),
    ]
    for kind, table in network.cue_tables.items():
        names, rows = _commonest(network.cue_values[kind], table.sum(axis=1), top)
        states[kind] = [*names, OTHER]
        tables.append((kind, ("tag",), np.vstack([table[rows], np.delete(table[:-1], rows, 0).sum(axis=0)])))
    return states, tables


def _commonest(rows: Mapping[str, int], weights: Floats, top: int) -> tuple[list[str], list[int]]:
    values = sorted(rows, key=lambda value: -weights[rows[value]])[: top or None]
    return list(map(state_name, values)), [rows[value] for value in values]


def _chain(network: FormulaNetwork, entity: str, event: str, preposition: str) -> tuple[States, list[Table]]:
    def child(name: str, parent: str, p: float) -> Table:
        return name, (parent,), [[p, FALSE_PARENT], [1 - p, 1 - FALSE_PARENT]]

    p_entity, p_event = network.chain(entity, event)
    tables: list[Table] = [(entity, (), [p_entity, 1 - p_entity]), child(event, entity, p_event)]
    tables += [
        child(tag, event, network.row(entity, event, preposition, tag).probability)
        for tag in MEMBERS[PROPERTY]
    ]
    return {name: TRUTH for name, _, _ in tables}, tables


def _naive_bayes(network: NaiveBayes, event: str, preposition: str) -> tuple[States, list[Table]]:
    tags = MEMBERS[PROPERTY]
    rows = [network.row(event, preposition, tag) for tag in tags]
    counts = np.array([[row.frequency, row.with_event, row.with_preposition] for row in rows], float).T
    prior = counts[0] / counts[0].sum() if counts[0].any() else np.full(len(tags), 1 / len(tags))
    tables: list[Table] = [("tag", (), prior)]
    for name, together in (("event", counts[1]), ("preposition", counts[2])):
        p = together / np.maximum(counts[0], 1)
        tables.append((name, ("tag",), [p, 1 - p]))
    return {"tag": tags, "event": (event, OTHER), "preposition": (state_name(preposition), OTHER)}, tables
