"""The fitted functions that weigh the default method's signals. `recipes/rankers.py` fits them."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from kanrengo.engine.kernels import Floats, inner, kernel
from kanrengo.errors import SetupError

WEIGHTS = Path(__file__).with_name("rankers.json")

Signals = TypeVar("Signals", bound=tuple[int, ...])


class Ranker(NamedTuple):
    """Log odds, as a linear function of some signals."""

    weights: Floats
    usual: Floats  # the value that stands in for a signal that is NaN
    bias: float


def columns(signals: type[Signals]) -> Signals:
    """From a named tuple that lists some signals, the column of each by its name."""
    return signals(*range(len(signals.__annotations__)))


@cache
def ranker(name: str, signals: type) -> Ranker:
    return ranker_of(json.loads(WEIGHTS.read_bytes())[name], signals, name)


def ranker_of(stored: dict[str, Any], signals: type, name: str) -> Ranker:
    names, fitted = list(signals.__annotations__), stored["signals"]
    if odd := sorted(fitted.keys() ^ set(names)):
        raise SetupError(f"The ranker {name} and its weights differ in {', '.join(odd)}. Fit it again.")
    weights, usual = (
        np.array([fitted[signal][part] for signal in names], float) for part in ("weight", "usual")
    )
    return Ranker(weights, usual, float(stored["bias"]))


@kernel
def log_odds(ranker: Ranker, signals: Floats) -> Floats:
    """Of each row."""
    odds = np.empty(len(signals))
    for row in range(len(signals)):
        total = ranker.bias
        for signal in range(signals.shape[1]):
            value = signals[row, signal]
            total += ranker.weights[signal] * (ranker.usual[signal] if math.isnan(value) else value)
        odds[row] = total
    return odds


@inner
def logistic(value: float) -> float:
    return 1 / (1 + math.exp(min(-value, 50.0)))
