"""Whether ratings show a taste at all, and for what: an average over models that each heed few features.

Levels' traits go together, so one model of them all spreads a plain taste over several. The odds are the
Bayes factor against answers at random, which reach 20 to 1 at most once in 20, however often one looks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from python_agent.jobs.ratings.preferences import NAMES, Preferences, Row, chance, comparisons, unfitted

MOST_FEATURES = 3
# Of a weight, in a model of few features and in the one of all.
PRIOR_SPREADS = (2.0, 0.7)
NEWTON_STEPS = 12
MOST_NUMBERS = 1 << 22


@dataclass(frozen=True)
class Evidence:
    model: Preferences
    log_odds: float
    # For each feature, the chance that the raters heed it.
    chances: np.ndarray


def weigh(rows: Sequence[Row]) -> Evidence:
    scales = unfitted(rows)
    gaps, outcomes, counts = comparisons(rows, scales)
    varied = np.flatnonzero(gaps.any(0))
    if not len(varied):
        return Evidence(scales, 0.0, np.zeros(len(NAMES)))
    fits = []
    for models, log_prior, spread in _families(varied, len(gaps)):
        weights, variances, log_likelihoods = _laplace(gaps.T[models], outcomes, counts, spread)
        table = np.zeros((3, len(models), len(NAMES)))
        # The model of all features says of none that it is heeded, unless its weight is clear.
        heeded = np.ones_like(weights) if models.shape[1] <= MOST_FEATURES else weights**2 > 4 * variances
        table[:, np.arange(len(models))[:, None], models] = weights, variances, heeded
        fits.append((table, log_prior + log_likelihoods))
    weights, variances, heeded = np.concatenate([table for table, _ in fits], 1)
    logs = np.concatenate([one for _, one in fits])
    total = np.logaddexp.reduce(logs)
    shares = np.exp(logs - total)
    mean = shares @ weights
    model = replace(
        scales, weights=mean, covariance=np.diag(shares @ (variances + (weights - mean) ** 2) + 1e-12)
    )
    return Evidence(model, float(total - counts.sum() * np.log(0.5)), shares @ heeded)


def _families(features: np.ndarray, pairs: int) -> Iterator[tuple[np.ndarray, float, float]]:
    """Models as rows of features, in lots that fit in memory. A size is half as likely as the last."""
    for size in range(1, MOST_FEATURES + 1):
        models = np.array(list(combinations(features, size)))
        lot = max(MOST_NUMBERS // (size * pairs), 1)
        for at in range(0, len(models), lot):
            yield models[at : at + lot], np.log(0.5**size / len(models)), PRIOR_SPREADS[0]
    if len(features) > MOST_FEATURES:
        yield features[None], np.log(0.5**MOST_FEATURES), PRIOR_SPREADS[1]


def _laplace(
    gaps: np.ndarray, outcomes: np.ndarray, counts: np.ndarray, spread: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For `gaps` [model, feature, pair]: the weights, their variances, and the log marginal likelihoods."""
    weights, prior = np.zeros(gaps.shape[:2]), np.eye(gaps.shape[1]) / spread**2
    for _ in range(NEWTON_STEPS):
        chances = chance((weights[:, None] @ gaps)[:, 0])
        precision = prior + (gaps * (counts * chances * (1 - chances))[:, None]) @ gaps.swapaxes(1, 2)
        slope = gaps @ (counts * (outcomes - chances))[..., None] - (weights / spread**2)[..., None]
        step = np.linalg.solve(precision, slope)[..., 0]
        weights = weights + step / np.linalg.norm(step, axis=1, keepdims=True).clip(1)
    leads = (weights[:, None] @ gaps)[:, 0]
    fit = (outcomes * leads - np.logaddexp(0, leads)) @ counts - (weights**2).sum(1) / spread**2 / 2
    occam = np.linalg.slogdet(precision * spread**2)[1] / 2
    return weights, np.linalg.inv(precision).diagonal(axis1=1, axis2=2), fit - occam
