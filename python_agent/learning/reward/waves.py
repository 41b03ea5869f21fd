"""What the writing of a level's waves earns, and in hindsight what their sizes should have been."""

import numpy as np

from python_agent.config.schema import Waves
from python_agent.learning.policies.wave_records import Step, WaveRecord
from python_agent.learning.reward.parts import nearness
from python_agent.levels.verdict import CONFIRMED_TOLERANCE, Judged

FLAWS_OF_WAVES = ("winnable", "real_game", "difficulty", "curve", "losses", "cheap_win", "repeats")
FLAW_COST, NEARNESS_WEIGHT, RANK_WEIGHT, EARLY_LOSS_WEIGHT = 0.15, 0.4, 1.5, 1.5
# A wave of the first quarter may take about this share of the lives lost.
EARLY_SHARE = 0.025
MOST_CORRECTION = 0.5


def wave_rewards(record: WaveRecord, level: Judged, settings: Waves) -> np.ndarray:
    """By step. What one wave does to the pacing is paid as it is accepted, and search as it is played."""
    assert level.design is not None
    design, waves = level.design, len(level.level["waves"])
    played = np.diff(record.played, append=design["search_waves"])
    rewards = -settings.search_cost * played / (design["cohort"] * waves)
    last_steps = [
        np.flatnonzero((record.waves == wave) & (record.kinds >= Step.SIZE))[-1] for wave in range(waves)
    ]
    if "curve" not in design["waived"]:
        misplaced = _ranks(_pressures(level)) - _ranks(np.array(design["record"]["heights"]))
        rewards[last_steps] -= RANK_WEIGHT * 6 * misplaced**2 / (waves * (waves**2 - 1))
    shares = np.array(level.playtest["per_wave"]) / max(level.playtest["difficulty"], CONFIRMED_TOLERANCE)
    if "losses" not in design["waived"]:
        rewards[last_steps] -= (
            EARLY_LOSS_WEIGHT * np.clip(shares - EARLY_SHARE, 0, 0.1) * (4 * np.arange(waves) < waves)
        )
    flaws = sum(name in design["flaws"] for name in FLAWS_OF_WAVES)
    rewards[-1] += (flaws == 0) / 2 - FLAW_COST * flaws + design.get("own_reward", 0.0)
    rewards[-1] += NEARNESS_WEIGHT * nearness(level.difficulty_error / CONFIRMED_TOLERANCE)
    return rewards.astype(np.float32)


def better_amounts(record: WaveRecord, level: Judged) -> np.ndarray:
    """By step, and NaN where none was chosen. The confirming games say how far each size was off."""
    assert level.design is not None and level.brief.difficulty is not None
    kept = level.design["record"]
    off = np.log(np.array(kept["aims"]) / _pressures(level).clip(0.03, 4))
    # A wave that had to be made smaller for its losses is no better for more pressure.
    off = np.where(np.bincount(record.waves[record.sizes_a_wave]) > 1, np.minimum(off, 0), off)
    off[kept["climax"]] = (level.brief.difficulty - level.playtest["difficulty"]) / kept["slope"]
    better = record.final_amounts + off.clip(-MOST_CORRECTION, MOST_CORRECTION)[record.waves]
    return np.where(record.sizes_a_wave, better.clip(-2, 2), np.nan).astype(np.float32)


def _pressures(level: Judged) -> np.ndarray:
    return np.array([np.inf if one is None else one for one in level.playtest["pressure"]])


def _ranks(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2
