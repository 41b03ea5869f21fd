"""What the Gymnasium environments share: a vector environment's bookkeeping, and a batch of one."""

from collections.abc import Mapping
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.learning.episode import Arrays


class MaskedVectorEnv(VectorEnv):
    """One that has ended restarts at its next step."""

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # type: ignore[misc]

    def __init__(self, num_envs: int, settings: Settings) -> None:
        self.num_envs, self._settings, self._godot = num_envs, settings, GodotClient(settings)
        self._steps = np.zeros(num_envs, int)
        self._ended = np.zeros(num_envs, bool)
        self._masks = np.zeros((num_envs, 0), bool)

    def action_masks(self) -> np.ndarray:
        return self._masks

    def close_extras(self, **_: Any) -> None:
        self._godot.close()

    def _declare(self, actions: int, observations: spaces.Dict) -> None:
        self.single_action_space, self.single_observation_space = spaces.Discrete(actions), observations
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def _acting(self) -> list[int]:
        """Those that take their action in this step, which is counted."""
        if not self._masks.size:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        self._steps[~self._ended] += 1
        return np.flatnonzero(~self._ended).tolist()

    def _truncated(self, terminated: np.ndarray) -> np.ndarray:
        truncated = ~terminated & (self._steps >= self._settings.training.max_steps_per_episode)
        self._ended = terminated | truncated
        return truncated


class SingleEnv(gymnasium.Env):
    def __init__(self, batch: MaskedVectorEnv) -> None:
        self._batch = batch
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
        ends = bool(terminated[0]), bool(truncated[0])
        return first_of(observations), float(rewards[0]), *ends, first_of(infos)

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
