"""Levels whose return lies far from the rest of their round: a reward's loopholes show here first."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from python_agent.files import write_atomically, write_json
from python_agent.levels.export import Played
from python_agent.levels.verdict import Judged

LEAST_SPREAD = 0.05
# The standard deviation of a normal distribution, in median absolute deviations.
DEVIATIONS = 1.4826

log = logging.getLogger(__name__)


def save_outliers(levels: Sequence[Judged], returns: Sequence[float], spreads: float, base: Path) -> int:
    """Saves the highest and the lowest outlier as `base`_high and _low, and returns how many there are."""
    if not spreads or not levels:
        return 0
    median = float(np.median(returns))
    gaps = np.array(returns) - median
    is_far = np.abs(gaps) > spreads * max(DEVIATIONS * float(np.median(np.abs(gaps))), LEAST_SPREAD)
    for side, index in (("high", gaps.argmax()), ("low", gaps.argmin())):
        if is_far[index]:
            level, path = levels[index], base.with_name(f"{base.name}_{side}.level")
            facts = {"return": returns[index], "median": median, "flaws": level.flaws}
            played = Played.of(level.program, level.level, level.playtest).level
            write_json(path.with_suffix(".json"), {**played, "brief": level.brief.to_message(), **facts})
            write_atomically(path, level.program)
            if side == "high":
                log.info("%s earned %.2f, where its round's median is %.2f", path, returns[index], median)
    return int(is_far.sum())
