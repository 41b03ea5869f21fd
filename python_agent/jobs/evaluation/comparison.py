"""Methods side by side, on the same briefs and the same number of simulated games."""

import time
from collections.abc import Callable, Sequence
from itertools import cycle

from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.evaluation.methods import OWN_SEEDS, Tuning
from python_agent.levels.brief import Brief
from python_agent.levels.figures import coverage
from python_agent.levels.reading import played_levels
from python_agent.levels.verdict import Accepted, Judged, usable

Method = Callable[[Brief], Judged | None]
Figures = dict[str, float | None]

# The best of the settings that `python -m python_agent.jobs.studies.baselines` tries, on other briefs.
TUNED = {"random": Tuning(probes=20), "bisection": Tuning(), "evolution": Tuning(step=1.7)}
# A method that hands in nothing plays no game, so it is also stopped after this many tries for each game.
MOST_TRIES_FOR_A_GAME = 0.1


def measured(godot: GodotClient, method: Method, briefs: Sequence[Brief], games: int) -> Figures:
    """The method takes the briefs in turn until its games are spent. Then other seeds judge its levels."""
    before, started, tries, levels = godot.games_played, time.perf_counter(), 0, list[Judged]()
    for brief in cycle(briefs):
        if godot.games_played - before >= games or tries >= games * MOST_TRIES_FOR_A_GAME:
            break
        tries += 1
        levels += filter(None, [method(brief)])
    seconds, spent = time.perf_counter() - started, godot.games_played - before
    confirming = sum(level.playtest["games"] for level in levels)
    waves = sum(len(level.level["waves"]) for level in levels) / max(len(levels), 1)
    seeds = range(OWN_SEEDS, OWN_SEEDS + len(levels))
    levels = played_levels(
        godot, [level.brief for level in levels], [level.program for level in levels], seeds
    )
    good, handed_in, seen = usable(levels), max(len(levels), 1), Accepted()
    return {
        "verdict": 1,
        "usable_share": len(good) / tries,
        "search_waves_per_usable": (spent - confirming) * waves / len(good) if good else None,
        "usable_per_game": len(good) / max(spent, 1),
        "usable_per_second": len(good) / seconds,
        "coverage": coverage(good),
        "handed_in": len(levels) / tries,
        "winnable": sum(level.playtest["winnable"] for level in levels) / handed_in,
        "real_game": sum(level.playtest["real_game"] for level in levels) / handed_in,
        "on_brief": sum(not level.misses for level in levels) / handed_in,
        "distinct": sum(map(seen.admit, levels)) / handed_in,
        "tries": tries,
        "games": spent,
        "seconds": seconds,
    }


def levels_to_pay_back(cost: float, ours: float | None, theirs: float | None) -> int | None:
    """How many usable levels save `cost`, given usable levels for each unit of it. None if none would."""
    if not ours or not theirs or ours <= theirs:
        return None
    return round(cost / (1 / theirs - 1 / ours))
