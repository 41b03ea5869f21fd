"""sb3-contrib's MaskablePPO on godot-rl, with its stock policy or one shaped for this game."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnvWrapper
from torch import Tensor, nn

from python_agent.errors import TowerforgeError
from python_agent.learning.envs.batched_defender import Arrays
from python_agent.learning.networks.transformer import perceptron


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


class _Heads(nn.Module):
    def __init__(self, sizes: Mapping[str, int]) -> None:
        super().__init__()
        self.latent_dim_pi, self.latent_dim_vf = sizes["action_mask"], 1
        ends = np.cumsum(list(sizes.values()))
        self._at = {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}
        self._move = perceptron(sizes["options"] // (sizes["action_mask"] - 1), 32, 1)
        self._start = perceptron(sizes["economy"], 32, 1)
        self._value = perceptron(sizes["economy"] + sizes["waves"], 32, 1)

    def forward_actor(self, flat: Tensor) -> Tensor:
        rows = flat[:, self._at["options"]].unflatten(1, (self.latent_dim_pi - 1, -1))
        return torch.cat([self._start(flat[:, self._at["economy"]]), self._move(4 * rows)[..., 0]], 1)

    def forward_critic(self, flat: Tensor) -> Tensor:
        return self._value(torch.cat([flat[:, self._at[name]] for name in ("economy", "waves")], 1))

    def forward(self, flat: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(flat), self.forward_critic(flat)


class _MoveScorer(MaskableMultiInputActorCriticPolicy):
    """As in the manual's example, one small network scores every move from its own row."""

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = _Heads({name: box.shape[0] for name, box in self.observation_space.items()})

    def _build(self, schedule: Callable[[float], float]) -> None:
        self.ortho_init = False
        super()._build(schedule)
        self.action_net = self.value_net = nn.Identity()


def maskable_ppo(env: Any, policy: str, seed: int) -> Any:
    # The algorithm's own `seed` would call the environment's, which godot-rl does not implement.
    torch.manual_seed(seed)
    np.random.seed(seed)
    kind, rate = (_MoveScorer, 5e-3) if policy == "move_scorer" else ("MultiInputPolicy", 3e-4)
    return MaskablePPO(kind, _Masks(env), learning_rate=rate, n_steps=32, batch_size=128, gamma=1.0)
