"""Puts the reward together: weighted parts, variety, and credit for progress on the way."""

from collections import deque
from collections.abc import Sequence
from typing import get_args

import numpy as np

from python_agent.config.schema import PartWeight, Reward
from python_agent.levels.brief import Brief, Cells, cells_of, overlap
from python_agent.levels.verdict import Judged
from python_agent.reward import parts

RECENT_LEVELS = 200
# Progress is complete at the slots and waves of a real game.
ENOUGH_SLOTS = 6
ENOUGH_WAVES = 5


class LevelReward:
    """Rewards levels in the order they were written, remembering the recent ones' roads."""

    def __init__(self, settings: Reward) -> None:
        self._settings = settings
        self._recent: deque[Cells] = deque(maxlen=RECENT_LEVELS)

    def __call__(self, level: Judged, progress: float = 0.0) -> dict[str, float]:
        """The `total` and its parts. `progress`, from 0 to 1, places the weights on their schedule."""
        values = {
            "gameplay": parts.gameplay(level),
            "visual": parts.visual(level, self._settings),
            "code": parts.code(level),
            "performance": parts.performance(level, self._settings),
        }
        quality = parts.weighted_mean(*zip(self.weights(progress).values(), values.values(), strict=True))
        variety = self._variety(level)
        present = {name: value for name, value in values.items() if value is not None}
        return {"total": quality + sum(variety.values()), **present, **variety}

    def weights(self, progress: float) -> dict[str, float]:
        weights = {}
        for name in get_args(PartWeight):
            points = {0.0: getattr(self._settings, name), **dict(self._settings.schedule.get(name, ()))}
            weights[name] = float(np.interp(progress, list(points), list(points.values())))
        return weights

    def partial_credit(self, brief: Brief, counts: Sequence[int]) -> float:
        """What an unfinished program has earned, from its first road's cells, its slots and its waves."""
        length, slots, waves = counts
        road = max(0.0, 1 - abs(length / brief.road_length - 1)) if brief.road_length else float(length > 1)
        done = road + min(slots / ENOUGH_SLOTS, 1) + min(waves / ENOUGH_WAVES, 1)
        return self._settings.partial_credit * done / 3

    def state_dict(self) -> list[list[tuple[int, int]]]:
        return [sorted(road) for road in self._recent]

    def load_state_dict(self, roads: Sequence[Sequence[tuple[int, int]]]) -> None:
        self._recent = deque(map(cells_of, roads), maxlen=RECENT_LEVELS)

    def _variety(self, level: Judged) -> dict[str, float]:
        # A picture asks for its road, so drawing that road again is no fault.
        if level.brief.target is not None:
            return {}
        settings = self._settings
        similarity = max((overlap(level.road, road) for road in self._recent), default=0.0)
        self._recent.append(level.road)
        return {
            "diversity": settings.diversity_weight * (1 - similarity)
            if settings.enable_diversity_bonus
            else 0.0,
            "repetition": settings.penalty_for_repetition
            if similarity >= settings.diversity_threshold
            else 0.0,
        }
