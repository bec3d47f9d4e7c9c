"""Fit a ranker with scikit-learn, and store it by the names of its signals."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

Stored = dict[str, Any]
DECIMALS = 4


class Group(NamedTuple):
    """The candidates of one question."""

    signals: np.ndarray
    labels: np.ndarray  # from 0 to 1
    weight: float = 1.0


def fit_chances(groups: Sequence[Group], names: Sequence[str]) -> Stored:
    """Logistic regression."""
    signals, labels = (
        np.concatenate([getattr(group, part) for group in groups]) for part in ("signals", "labels")
    )
    weights = np.repeat([group.weight for group in groups], [len(group.labels) for group in groups])
    usual, spread = np.nanmean(signals, axis=0), np.nanstd(signals, axis=0) + 0.05
    inputs = np.nan_to_num((signals - usual) / spread)
    # A label between 0 and 1 counts as a yes and a no that share its weight.
    yes, no = np.flatnonzero(labels > 0), np.flatnonzero(labels < 1)
    rows, answers = np.append(yes, no), np.arange(len(yes) + len(no)) < len(yes)
    weights = weights[rows] * np.where(answers, labels[rows], 1 - labels[rows]) / weights.mean()
    model = LogisticRegression(C=0.1, max_iter=500).fit(inputs[rows], answers, sample_weight=weights)
    slopes = model.coef_[0] / spread
    return stored(names, slopes, usual, model.intercept_[0] - usual @ slopes)


def fit_choice(groups: Sequence[Group], names: Sequence[str]) -> Stored:
    """Where one candidate is right: logistic regression on how it differs from each of the others."""
    leads = [group.signals[group.labels > 0][0] - group.signals[group.labels == 0] for group in groups]
    weights = np.concatenate(
        [
            np.full(len(own), group.weight / np.sqrt(max(len(own), 1)))
            for own, group in zip(leads, groups, strict=True)
        ]
    )
    lead = np.concatenate(leads)
    model = LogisticRegression(C=5, fit_intercept=False, max_iter=500)
    model.fit(
        np.vstack([lead, -lead]), np.arange(2 * len(lead)) < len(lead), sample_weight=np.tile(weights, 2)
    )
    return stored(names, model.coef_[0], np.zeros(len(names)), 0.0)


def stored(names: Sequence[str], weights: np.ndarray, usual: np.ndarray, bias: float) -> Stored:
    def rounded(value: float) -> float:
        return round(float(value), DECIMALS) + 0.0  # never -0.0

    signals = {
        name: {"usual": rounded(mean), "weight": rounded(weight)}
        for name, mean, weight in zip(names, usual, weights, strict=True)
    }
    return {"bias": rounded(bias), "signals": signals}
