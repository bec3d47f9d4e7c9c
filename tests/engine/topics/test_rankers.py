import json
import math
from typing import NamedTuple

import numpy as np
import pytest

from kanrengo.engine.topics.rankers import log_odds, ranker_of
from kanrengo.errors import SetupError
from recipes.fitting import Group, fit_chances, fit_choice


class Signals(NamedTuple):
    useful: int
    idle: int


def sample(rows=2000):
    signals = np.random.default_rng(0).normal(3, 2, (rows, 2))
    return signals, 1 / (1 + np.exp(4 - signals[:, 0]))


def test_weights_go_by_name_whatever_their_order(either_way):
    signals = {"idle": {"usual": 0, "weight": 0.5}, "useful": {"usual": 7, "weight": 2}}
    ranker = ranker_of({"bias": 1, "signals": signals}, Signals, "test")
    assert log_odds(ranker, np.array([[3.0, 4.0], [math.nan, 0.0]])).tolist() == [9, 15]


def test_a_missing_or_unknown_signal_is_refused():
    signals = {name: {"usual": 0, "weight": 1} for name in ("useful", "retired")}
    with pytest.raises(SetupError, match="idle, retired"):
        ranker_of({"bias": 0, "signals": signals}, Signals, "test")


def test_a_fit_gives_the_kernel_calibrated_chances():
    signals, chances = sample()
    fitted = json.loads(json.dumps(fit_chances([Group(signals, chances)], Signals._fields)))
    odds = log_odds(ranker_of(fitted, Signals, "test"), signals)
    assert 1 / (1 + np.exp(-odds)) == pytest.approx(chances, abs=0.03)


def test_a_fitted_choice_finds_the_right_candidate():
    questions = sample(600)[0].reshape(200, 3, 2)
    groups = [Group(own, 1.0 * (own[:, 0] == own[:, 0].max())) for own in questions]
    ranker = ranker_of(fit_choice(groups, Signals._fields), Signals, "test")
    assert np.mean([group.labels[log_odds(ranker, group.signals).argmax()] for group in groups]) > 0.97
