"""What the writing of a level's waves earns, and in hindsight what their sizes should have been."""

import numpy as np

from python_agent.config.schema import Waves
from python_agent.learning.wave_records import Step, WaveRecord
from python_agent.levels.verdict import CONFIRMED_TOLERANCE, Judged

# These pass or fail outright. The others are paid by their margins, which tells a learner more.
PLAIN_FLAWS = ("winnable", "real_game", "cheap_win", "repeats")
FLAW_COST, RANK_WEIGHT, EARLY_LOSS_WEIGHT = 0.15, 1.5, 2.0
# A wave of the first quarter may take about this share of the lives lost.
EARLY_SHARE = 0.02
# Below these pressures, at the foot of the curve and at its top, a wave is dull however well it is ranked.
DULL, DULL_WEIGHT = (0.17, 0.6), 1.0
MOST_CORRECTION, EARLY_CORRECTION = 0.5, 0.25


def wave_rewards(record: WaveRecord, level: Judged, settings: Waves) -> np.ndarray:
    """By step. What one wave does to the pacing is paid as it is accepted, and search as it is played."""
    assert level.design is not None and level.brief.difficulty is not None
    design, waves = level.design, len(level.level["waves"])
    played = np.diff(record.played, append=design["search_waves"])
    rewards = -settings.search_cost * played / (design["cohort"] * waves)
    last_steps = [
        np.flatnonzero((record.waves == wave) & (record.kinds >= Step.SIZE))[-1] for wave in range(waves)
    ]
    dullness = np.log(_least_pressures(level) / _pressures(level).clip(0.03, 4)).clip(0)
    rewards[last_steps] -= DULL_WEIGHT * dullness / waves
    found = (level.playtest["difficulty"] + design["record"]["difficulty"]) / 2
    chances = [_chance(0.8 * CONFIRMED_TOLERANCE - abs(found - level.brief.difficulty), 0.012)]
    chances += [float(name not in design["flaws"]) for name in PLAIN_FLAWS]
    if "curve" not in design["waived"]:
        misplaced = _ranks(_pressures(level)) - _ranks(np.array(design["record"]["heights"]))
        lost_correlation = 6 * misplaced**2 / (waves * (waves**2 - 1))
        rewards[last_steps] -= RANK_WEIGHT * lost_correlation
        chances.append(_chance(0.2 - lost_correlation.sum(), 0.03))
    if "losses" not in design["waived"]:
        shares, place = _shares_of_losses(level), np.arange(waves) / waves
        rewards[last_steps] -= EARLY_LOSS_WEIGHT * np.clip(shares - EARLY_SHARE, 0, 0.1) * (place < 0.25)
        chances.append(_chance(0.1 - shares[place < 0.25].sum(), 0.015))
        chances.append(_chance(0.35 - shares[place < 0.5].sum(), 0.03))
    rewards[-1] += (
        np.prod(chances) - FLAW_COST * (len(chances) - sum(chances)) + design.get("own_reward", 0.0)
    )
    return rewards.astype(np.float32)


def better_amounts(record: WaveRecord, level: Judged) -> np.ndarray:
    """By step, and NaN where none was chosen. The confirming games say how far each size was off.

    A wave should have had the pressure that is its due when those found are put in the curve's order.
    """
    assert level.design is not None and level.brief.difficulty is not None
    kept = level.design["record"]
    found, heights = np.log(_pressures(level).clip(0.03, 4)), np.array(kept["heights"])
    in_order = np.sort(found)[heights.argsort(kind="stable").argsort()]
    # Half way to a steady rise, so that neighbours draw apart.
    steady = in_order.mean() + (heights - heights.mean()) * in_order.std() / max(heights.std(), 1e-6)
    off = np.maximum((in_order + steady) / 2, np.log(1.1 * _least_pressures(level))) - found
    # A wave that had to be made smaller for its losses is no better for more pressure.
    first_steps = np.flatnonzero(record.kinds == Step.SIZE)
    was_cut = record.final_amounts[first_steps] < record.episode.steps["amount"][first_steps] - 0.05
    off = np.where(was_cut, np.minimum(off, 0), off)
    is_costly = (_shares_of_losses(level) > 2 * EARLY_SHARE) & (4 * np.arange(len(off)) < len(off))
    off = np.where(is_costly, np.minimum(off, -EARLY_CORRECTION), off)
    off[kept["climax"]] = (level.brief.difficulty - level.playtest["difficulty"]) / kept["slope"]
    better = record.final_amounts + off.clip(-MOST_CORRECTION, MOST_CORRECTION)[record.waves]
    return np.where(record.sizes_a_wave, better.clip(-2, 2), np.nan).astype(np.float32)


def _least_pressures(level: Judged) -> np.ndarray:
    return DULL[0] * (DULL[1] / DULL[0]) ** np.array((level.design or {})["record"]["heights"])


def _chance(margin: float, noise: float) -> float:
    """About how often other games would find a condition met that these met by this margin."""
    return float(1 + np.tanh(margin / noise / 2)) / 2


def _shares_of_losses(level: Judged) -> np.ndarray:
    return np.array(level.playtest["per_wave"]) / max(level.playtest["difficulty"], CONFIRMED_TOLERANCE)


def _pressures(level: Judged) -> np.ndarray:
    return np.array([np.inf if one is None else one for one in level.playtest["pressure"]])


def _ranks(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2
