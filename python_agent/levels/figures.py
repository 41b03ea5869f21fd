"""What a set of judged levels comes to."""

from collections.abc import Iterable, Sequence

import numpy as np

from python_agent.engine.bridge.wire import Message
from python_agent.levels.verdict import Judged, usable

# The grid that coverage is counted on: bands of difficulty, by the share of the first road's cells that turn.
DIFFICULTY_EDGES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
TURN_EDGES = (0.14, 0.2, 0.26, 0.32)
CONDITIONS = {
    "paced": ("curve", "losses", "opening", "newcomers", "repeats"),
    "well_laid_out": ("border", "gaps", "dead_lines", "hidden_slots"),
    "no_cheap_win": ("cheap_win",),
}
PLACES = (len(DIFFICULTY_EDGES) + 1) * (len(TURN_EDGES) + 1)


def place_of(level: Judged) -> tuple[int, int]:
    """Its bands of difficulty and of shape."""
    road = np.array(level.level["roads"][0])
    turns = np.diff(road, 2, axis=0).any(axis=1).sum() / len(road)
    band = np.digitize(level.playtest["difficulty"], DIFFICULTY_EDGES)
    return int(band), int(np.digitize(turns, TURN_EDGES))


def coverage(levels: Iterable[Judged]) -> float:
    """The share of the difficulty-by-shape grid that the levels reach."""
    return len(set(map(place_of, levels))) / PLACES


def figures(levels: Sequence[Judged]) -> dict[str, float | None]:
    """Shares and mean errors. Picture scores are over the briefs that have a picture."""
    accepted = usable(levels)
    return {
        "usable_share": len(accepted) / len(levels),
        "coverage": coverage(accepted),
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
    } | _of_designs([level.design for level in levels if level.design is not None], len(accepted))


def _of_designs(designs: Sequence[Message], accepted: int) -> dict[str, float | None]:
    """The conditions that verdict 2 added. A waived one counts as held."""
    if not designs:
        return {}
    return {
        **{
            name: _mean(set(flaws).isdisjoint(design["flaws"]) for design in designs)
            for name, flaws in CONDITIONS.items()
        },
        "waived": _mean(bool(design["waived"]) for design in designs),
        "search_waves_per_usable": sum(design["search_waves"] for design in designs) / accepted
        if accepted
        else None,
    }


def known(values: dict[str, float | None]) -> dict[str, float]:
    return {name: value for name, value in values.items() if value is not None}


def _mean(values: Iterable[float | None]) -> float | None:
    present = [value for value in values if value is not None]
    return float(np.mean(present)) if present else None
