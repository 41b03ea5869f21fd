"""Rewards a round's episodes. One that cannot be judged is tried again, or left out and counted."""

from collections.abc import Sequence

import numpy as np

from python_agent.errors import RewardError, TowerforgeError
from python_agent.learning.algorithms.learner import means
from python_agent.learning.episode import Episode
from python_agent.learning.policies.writing import Written
from python_agent.learning.reward.total import LevelReward
from python_agent.learning.runs.health import Health
from python_agent.levels.figures import figures, known
from python_agent.levels.verdict import Accepted, Judged

# What is left of a round would be a biased sample if more than this were missing.
MOST_LEFT_OUT = 0.5


class RewardAssigner:
    def __init__(self, reward: LevelReward, health: Health) -> None:
        self._reward, self._health = reward, health

    def assign(
        self, written: Sequence[Written], judged: Sequence[Judged | None], progress: float, tolerance: float
    ) -> tuple[list[Episode], list[Judged | None], dict[str, float]]:
        """The episodes to learn from, the levels of those that were finished, and the round's figures."""
        levels = {index: level for index, level in enumerate(judged) if level is not None}
        parts, errors = {}, []
        for index, level in levels.items():
            for _ in range(2):
                try:
                    parts[index] = self._reward(level, progress, tolerance)
                    break
                except RewardError as error:
                    errors.append(error)
        for kind in {error.kind for error in errors}:
            alike = [error for error in errors if error.kind == kind]
            self._health.failed(kind, f"{alike[-1]}; a level is left out if that happens twice", len(alike))
        rewarded = {index: one for index, one in enumerate(written) if one.program is None or index in parts}
        if len(rewarded) < len(written) * (1 - MOST_LEFT_OUT):
            reason = errors[-1] if errors else "Godot fails on them"
            raise TowerforgeError(
                f"most levels of a round could not be judged: {reason}. Mend that, and resume."
            )
        for index, earned in parts.items():
            if (design := levels[index].design) is not None:
                design["own_reward"] = sum(value for name, value in earned.items() if name.startswith("own/"))
        for index, one in rewarded.items():
            one.episode.rewards = self._reward.by_step(
                one.brief, one.counts, one.road_end, levels.get(index), parts.get(index, {})
            )
        return (
            [one.episode for one in rewarded.values()],
            list(map(levels.get, rewarded)),
            {
                "return": float(np.mean([one.episode.rewards.sum() for one in rewarded.values()])),
                **{f"reward/{name}": value for name, value in means(parts.values()).items()},
                **{f"weight/{name}": value for name, value in self._reward.weights(progress).items()},
                **_quality([levels[index] for index in parts]),
                "cut_off": sum(one.program is None for one in written) / len(written),
                "left_out": len(written) - len(rewarded),
            },
        )


def _quality(levels: Sequence[Judged]) -> dict[str, float]:
    free = [level for level in levels if level.brief.target is None and level.brief.kept is None]
    distinct = {"distinct": sum(map(Accepted().admit, free)) / len(free)} if free else {}
    return known(figures(levels)) | distinct if levels else {}
