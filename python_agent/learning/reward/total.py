"""Puts the reward together: weighted parts, variety, and credit for progress on the way."""

import copy
import math
from collections import deque
from collections.abc import Mapping, Sequence
from typing import get_args

import numpy as np

from python_agent.config.schema import PartWeight, Reward
from python_agent.errors import RewardError
from python_agent.learning.reward import parts
from python_agent.learning.reward.own_terms import Term, load_terms
from python_agent.learning.reward.traits import traits
from python_agent.levels.brief import Brief, Cells, cells_of, overlap
from python_agent.levels.verdict import DIFFICULTY_TOLERANCE, Judged

RECENT_LEVELS = 200
# Progress is complete at the slots and waves of a real game.
ENOUGH_SLOTS = 6
ENOUGH_WAVES = 5


class LevelReward:
    """Rewards levels in the order they were written, remembering the recent ones' roads."""

    def __init__(self, settings: Reward, terms: Mapping[str, Term] | None = None) -> None:
        self.settings = settings
        self._terms = {**load_terms(settings.own_terms), **(terms or {})}
        self._recent: deque[Cells] = deque(maxlen=RECENT_LEVELS)

    def __call__(
        self, level: Judged, progress: float = 0.0, tolerance: float = DIFFICULTY_TOLERANCE
    ) -> dict[str, float]:
        """The `total` and its parts. `progress`, from 0 to 1, places the weights on their schedule."""
        values = parts.of(level, self.settings, tolerance)
        quality = parts.weighted_mean(*zip(self.weights(progress).values(), values.values(), strict=True))
        own = {f"own/{name}": _own_value(name, term, level) for name, term in self._terms.items()}
        if not math.isfinite(quality + sum(own.values())):
            raise RewardError(f"a reward is not finite: {values | own}", "non_finite_reward")
        added = own | self._variety(level)
        if taste := self.settings.taste:
            found = traits(level.level)
            added["taste"] = sum(weight * found[name] for name, weight in taste.items())
        present = {name: value for name, value in values.items() if value is not None}
        return {"total": quality + sum(added.values()), **present, **added}

    def weights(self, progress: float) -> dict[str, float]:
        weights = {}
        for name in get_args(PartWeight):
            points = {0.0: getattr(self.settings, name), **dict(self.settings.schedule.get(name, ()))}
            weights[name] = float(np.interp(progress, list(points), list(points.values())))
        return weights

    def partial_credit(self, brief: Brief, counts: Sequence[int]) -> float:
        """What an unfinished program has earned, from its first road's cells, its slots and its waves."""
        length, slots, waves, *_ = counts
        road = max(0.0, 1 - abs(length / brief.road_length - 1)) if brief.road_length else float(length > 1)
        done = road + min(slots / ENOUGH_SLOTS, 1) + min(waves / ENOUGH_WAVES, 1)
        return self.settings.partial_credit * done / 3

    def by_step(
        self,
        brief: Brief,
        counts: np.ndarray,
        road_end: int,
        level: Judged | None,
        earned: Mapping[str, float],
    ) -> np.ndarray:
        """An episode's rewards. What the road alone decides is paid with the road, where it teaches most.

        `counts` has a row for each step, and `road_end` is the step that ended the roads.
        """
        credit = [self.partial_credit(brief, row) for row in counts.tolist()]
        rewards = np.diff(credit, prepend=0.0).astype(np.float32)
        if level is None:
            return rewards
        variety = earned.get("diversity", 0.0) + earned.get("repetition", 0.0)
        rewards[-1] += earned["total"] - variety
        faults = np.zeros(len(rewards))
        faults[road_end] = (1 - parts.nearness(level.length_error) + ("roads" in level.misses)) / 2
        if (wanted := brief.pictured_road) is not None:
            astray = np.cumsum([0] + [(x, y) not in wanted for road in level.level["roads"] for x, y in road])
            faults += np.diff(np.minimum(astray[counts[:, 3]] / len(wanted), 1), prepend=0)
            faults[road_end] += len(wanted - level.road) / len(wanted)
        rewards[road_end] += variety
        return rewards - (self.settings.road_credit * faults).astype(np.float32)

    def state_dict(self) -> list[list[tuple[int, int]]]:
        return [sorted(road) for road in self._recent]

    def load_state_dict(self, roads: Sequence[Sequence[tuple[int, int]]]) -> None:
        self._recent = deque(map(cells_of, roads), maxlen=RECENT_LEVELS)

    def _variety(self, level: Judged) -> dict[str, float]:
        # A picture or a kept part asks for its road, so drawing that road again is no fault.
        if level.brief.target is not None or level.brief.kept is not None:
            return {}
        settings = self.settings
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


def _own_value(name: str, term: Term, level: Judged) -> float:
    facts = {"playtest": level.playtest, "program": level.program, "brief": level.brief.to_message()}
    try:
        return float(term(copy.deepcopy(level.level | facts)))
    except Exception as error:  # The function is the user's, and may raise anything.
        raise RewardError(f"the reward term {name} raised {error!r}", "reward_exception") from error
