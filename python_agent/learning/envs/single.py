"""One environment, as a batch of one."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv

Arrays = dict[str, np.ndarray]


class SingleEnv(gymnasium.Env):
    """`batch` also has `action_masks()`."""

    def __init__(self, batch: VectorEnv) -> None:
        self._batch: Any = batch
        self.action_space = self._batch.single_action_space
        self.observation_space = self._batch.single_observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        super().reset(seed=seed)
        observations, infos = self._batch.reset(seed=seed, options=options)
        return first_of(observations), infos

    def step(self, action: int) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        observations, rewards, terminated, truncated, infos = self._batch.step(np.array([action]))
        return (
            first_of(observations),
            float(rewards[0]),
            bool(terminated[0]),
            bool(truncated[0]),
            first_of(infos),
        )

    def action_masks(self) -> np.ndarray:
        return self._batch.action_masks()[0]

    def close(self) -> None:
        self._batch.close()


def first_of(batch: Mapping[str, Any]) -> dict[str, Any]:
    """The first environment's share of a vector environment's observations or infos."""
    return {
        name: first_of(value) if isinstance(value, Mapping) else value[0]
        for name, value in batch.items()
        if not name.startswith("_")
    }
