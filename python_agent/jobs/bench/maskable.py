"""sb3-contrib's MaskablePPO on godot-rl, with its stock policy or that of the manual's example."""

import runpy
from functools import partial
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnvWrapper

from python_agent.errors import TowerforgeError
from python_agent.learning.episode import Arrays
from python_agent.paths import ROOT


class _Masks(VecEnvWrapper):
    """godot-rl has no masks, so they come as an observation and are handed over here."""

    def reset(self) -> Arrays:
        self._obs: Arrays = self.venv.reset()
        return self._obs

    def step_wait(self) -> tuple[Any, ...]:
        self._obs, rewards, done, infos = self.venv.step_wait()
        if not all(info["legal"] for info in infos):
            raise TowerforgeError("the game refused a move of MaskablePPO, so the baseline would be unfair")
        return self._obs, rewards, done, infos

    def has_attr(self, name: str) -> bool:
        return name == "action_masks"

    def env_method(self, *_: Any, **__: Any) -> list[np.ndarray]:
        return list(self._obs["action_mask"] > 0)


def maskable_ppo(env: Any, policy: str, seed: int) -> Any:
    # The algorithm's own `seed` would call the environment's, which godot-rl does not implement.
    torch.manual_seed(seed)
    np.random.seed(seed)
    ppo = partial(MaskablePPO, env=_Masks(env), n_steps=32, batch_size=128, gamma=1.0)
    if policy != "move_scorer":
        return ppo("MultiInputPolicy", learning_rate=3e-4)
    scores_moves = runpy.run_path(str(ROOT / "docs/examples/stable_baselines.py"))["ScoresMoves"]
    kind = type("MoveScorer", (scores_moves, MaskableMultiInputActorCriticPolicy), {})
    return ppo(kind, learning_rate=5e-3, policy_kwargs={"activation_fn": torch.nn.ReLU})
