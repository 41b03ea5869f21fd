"""A Bradley-Terry model: the odds that one level is preferred follow from how its features differ."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, get_args

import numpy as np

from python_agent.config.schema import PartWeight, Reward, Trait
from python_agent.jobs.ratings.store import Features

PARTS = dict(zip(("gameplay", "visual", "code", "performance"), get_args(PartWeight), strict=True))
# Briefs decide these, so they help to explain ratings but are never rewarded.
ASKED = ("difficulty", "desert", "snow")
NAMES = (*get_args(Trait), *PARTS, *ASKED)
PRIOR_PRECISION = 1.0
NEWTON_STEPS = 20
FOLDS = 5
# A rater's scale drifts, so scores are compared within runs of this many.
NEARBY_SCORES = 30
# Over the rated levels, the taste that a fit adds to the reward has this spread.
TASTE_SPREAD = 0.15
# A fit at most halves or doubles a part's weight.
MOST_FACTOR = 2.0
LEAST_SPREAD = 0.03

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Preferences:
    # For each feature, in units of its `spread`, with the uncertainty as a covariance.
    weights: np.ndarray
    covariance: np.ndarray
    spread: np.ndarray
    centre: np.ndarray

    def vectors(self, levels: Sequence[Features]) -> np.ndarray:
        """A feature that a level lacks counts as usual."""
        return np.nan_to_num((_table(levels) - self.centre) / self.spread)

    def appeal(self, levels: Sequence[Features]) -> np.ndarray:
        return self.vectors(levels) @ self.weights


def unfitted(rows: Sequence[Row], unrated: Sequence[Features] = ()) -> Preferences:
    """No taste, on the scales of these levels' features."""
    table = np.ma.masked_invalid(_table([*_levels(rows), *unrated]))
    scales = np.maximum(table.std(0).filled(0), LEAST_SPREAD), table.mean(0).filled(0)
    return Preferences(np.zeros(len(NAMES)), np.eye(len(NAMES)) / PRIOR_PRECISION, *scales)


def fit(rows: Sequence[Row], unrated: Sequence[Features] = ()) -> Preferences:
    """One model of all features. `unrated` levels only help to set their scales."""
    start = unfitted(rows, unrated)
    weights, prior = start.weights, PRIOR_PRECISION * np.eye(len(NAMES))
    gaps, outcomes, counts = comparisons(rows, start)
    for _ in range(NEWTON_STEPS):
        chances = chance(gaps @ weights)
        precision = prior + gaps.T * (counts * chances * (1 - chances)) @ gaps
        step = np.linalg.solve(precision, gaps.T @ (counts * (outcomes - chances)) - prior @ weights)
        weights = weights + step / max(1.0, float(np.linalg.norm(step)))
    return Preferences(weights, np.linalg.inv(precision), start.spread, start.centre)


def chance(lead: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(lead / 2)


def held_out_agreement(
    rows: Sequence[Row], fit: Callable[[Sequence[Row]], Preferences] = fit
) -> float | None:
    """The share of preferences that models which never saw them get right. None if all are ties."""
    right = total = 0.0
    for fold in range(FOLDS):
        model = fit([row for at, row in enumerate(rows) if at % FOLDS != fold])
        gaps, outcomes, counts = comparisons(rows[fold::FOLDS], model)
        right += float(
            counts @ ((outcomes != 0.5) * (0.5 + np.sign(gaps @ model.weights) * (outcomes - 0.5)))
        )
        total += float(counts @ (outcomes != 0.5))
    return right / total if total else None


def recalibrated(model: Preferences, rows: Sequence[Row], reward: Reward) -> dict[str, Any]:
    """Settings of the `reward` section: the parts' weights, with their sum kept, and the taste."""
    # What the ratings leave in doubt is drawn towards nothing.
    sure = model.weights**3 / (model.weights**2 + np.diag(model.covariance))
    by_name, traits = dict(zip(NAMES, sure, strict=True)), len(get_args(Trait))
    before = np.array([getattr(reward, name) for name in PARTS.values()])
    after = before * np.exp([by_name[part] / 2 for part in PARTS]).clip(1 / MOST_FACTOR, MOST_FACTOR)
    weights = dict(zip(PARTS.values(), (after * before.sum() / after.sum()).round(4).tolist(), strict=True))
    spread = (model.vectors(_levels(rows))[:, :traits] @ sure[:traits]).std()
    taste = (sure / model.spread * TASTE_SPREAD / max(spread, 1.0)).round(4).tolist()
    return weights | {"taste": dict(zip(get_args(Trait), taste, strict=False))}


def _table(levels: Sequence[Features]) -> np.ndarray:
    return np.array([[level.get(name, np.nan) for name in NAMES] for level in levels]).reshape(-1, len(NAMES))


def _levels(rows: Sequence[Row]) -> list[Features]:
    return [row[name] for row in rows for name in ("level_features", "other_features") if row[name]]


def comparisons(rows: Sequence[Row], model: Preferences) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Differences of features, whether the first level won, and how much each counts.

    Raters use the scale differently, so scores are compared only with the same rater's. However many pairs
    that makes, they count as one comparison for each score.
    """
    outcomes = {"level": 1.0, "other": 0.0, "neither": 0.5}
    pairs = [
        (row["level_features"], row["other_features"], outcomes[row["better"]], 1.0)
        for row in rows
        if row["better"]
    ]
    scored = defaultdict(list)
    for row in rows:
        if row["score"] is not None:
            scored[row["rater"]].append(row)
    for own in (
        found[at : at + NEARBY_SCORES]
        for found in scored.values()
        for at in range(0, len(found), NEARBY_SCORES)
    ):
        for one, two in combinations(own, 2):
            won = 0.5 + np.sign(one["score"] - two["score"]) / 2
            pairs.append((one["level_features"], two["level_features"], won, 2 / len(own)))
    first, second, won, counts = zip(*pairs, strict=True) if pairs else ((), (), (), ())
    return model.vectors(first) - model.vectors(second), np.array(won), np.array(counts)
