"""How good a designer is: one try for each brief, judged by the full panel."""

from collections.abc import Iterable, Sequence

import numpy as np

from python_agent.envs.workshop import Workshop
from python_agent.levels.brief import Brief
from python_agent.levels.verdict import Judged, usable
from python_agent.policies.writing import Designer, write_programs
from python_agent.reward.judge import Judge


def try_briefs(
    workshop: Workshop, judge: Judge, designer: Designer, briefs: Sequence[Brief], rng: np.random.Generator
) -> list[Judged]:
    return judge.fully(briefs, programs_for(workshop, designer, briefs, rng))


def programs_for(
    workshop: Workshop, designer: Designer, briefs: Sequence[Brief], rng: np.random.Generator
) -> list[str]:
    # No legal program is as long as the default limit of steps, so none is cut off.
    return [written.program or "" for written in write_programs(workshop, designer, briefs, rng)]


def figures(levels: Sequence[Judged]) -> dict[str, float | None]:
    """Shares and mean errors. Picture scores are over the briefs that have a picture."""
    return {
        "usable_share": len(usable(levels)) / len(levels),
        "winnable": _mean(level.playtest["winnable"] for level in levels),
        "real_game": _mean(level.playtest["real_game"] for level in levels),
        "on_brief": _mean(not level.misses for level in levels),
        "difficulty_error": _mean(
            level.difficulty_error for level in levels if level.brief.difficulty is not None
        ),
        "length_held": _mean("road_length" not in level.misses for level in levels),
        "road_overlap": _mean(level.road_overlap for level in levels),
        "ssim": _mean(level.ssim for level in levels),
        "perceptual_distance": _mean(level.perceptual_distance for level in levels),
    }


def known(values: dict[str, float | None]) -> dict[str, float]:
    return {name: value for name, value in values.items() if value is not None}


def _mean(values: Iterable[float | None]) -> float | None:
    present = [value for value in values if value is not None]
    return float(np.mean(present)) if present else None
