"""Train Stable-Baselines3's PPO as the defender through godot-rl, and compare it with random play."""

import argparse
import json
from collections.abc import Callable

import numpy as np
import torch
from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv
from stable_baselines3 import PPO
from stable_baselines3.common.policies import MultiInputActorCriticPolicy
from torch import Tensor, nn

AGENTS = 16
Seen = dict[str, np.ndarray]


def perceptron(inputs: int, activation: type[nn.Module]) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 32), activation(), nn.Linear(32, 1))


class MoveScorer(nn.Module):
    """One small network scores every move from its own row of `options`. Illegal moves are masked."""

    def __init__(self, sizes: dict[str, int], activation: type[nn.Module]) -> None:
        super().__init__()
        self.sizes, self.latent_dim_pi, self.latent_dim_vf = sizes, sizes["action_mask"], 1
        self.move = perceptron(sizes["options"] // (sizes["action_mask"] - 1), activation)
        self.start_wave = perceptron(sizes["economy"], activation)
        self.value = perceptron(sizes["economy"] + sizes["waves"], activation)

    def parts(self, flat: Tensor) -> dict[str, Tensor]:
        return dict(zip(self.sizes, flat.split(list(self.sizes.values()), 1), strict=True))

    def forward_actor(self, flat: Tensor) -> Tensor:
        seen = self.parts(flat)
        moves = self.move(4 * seen["options"].unflatten(1, (self.latent_dim_pi - 1, -1)))[..., 0]
        logits = torch.cat([self.start_wave(seen["economy"]), moves], 1)
        return logits.masked_fill(seen["action_mask"] == 0, -1e4)

    def forward_critic(self, flat: Tensor) -> Tensor:
        seen = self.parts(flat)
        return self.value(torch.cat([seen["economy"], seen["waves"]], 1))

    def forward(self, flat: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(flat), self.forward_critic(flat)


class ScoresMoves:
    """Puts a `MoveScorer` into any of Stable-Baselines3's actor-critic policies."""

    def _build_mlp_extractor(self) -> None:
        sizes = {name: box.shape[0] for name, box in self.observation_space.items()}
        self.mlp_extractor = MoveScorer(sizes, self.activation_fn)

    def _build(self, lr_schedule: Callable[[float], float]) -> None:
        self.ortho_init = False  # Its large weights would start the policy with strong, random tastes.
        super()._build(lr_schedule)
        self.action_net = self.value_net = nn.Identity()


class MaskedPolicy(ScoresMoves, MultiInputActorCriticPolicy):
    pass


def lives_lost(env: StableBaselinesGodotEnv, choose: Callable[[Seen], np.ndarray], games: int) -> float:
    """The mean share over each agent's first `games` games. One that is cut off counts as lost."""
    seen, lost = env.reset(), [[] for _ in range(AGENTS)]
    while min(map(len, lost)) < games:
        seen, _, done, infos = env.step(choose(seen))
        for agent in np.flatnonzero(done):
            lost[agent].append(
                1.0 if infos[agent]["TimeLimit.truncated"] else infos[agent]["lives_lost_share"]
            )
    env.close()
    return float(np.mean([shares[:games] for shares in lost]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help="the towerforge.x86_64 that `towerforge build-game` wrote")
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--games", type=int, default=12, help="games that each agent is measured on")
    parser.add_argument("--port", type=int, default=11008)
    options = parser.parse_args()

    def start(seed: int) -> StableBaselinesGodotEnv:
        return StableBaselinesGodotEnv(options.game, seed=seed, port=options.port, n_agents=AGENTS)

    # PPO's own `seed` would call the wrapper's `seed()`, which godot-rl does not implement.
    torch.manual_seed(0)
    np.random.seed(0)
    torch.set_num_threads(1)
    env = start(seed=0)
    model = PPO(MaskedPolicy, env, learning_rate=5e-3, n_steps=32, batch_size=128, gamma=1.0)
    model.learn(options.steps)
    env.close()

    players = {
        "random": lambda seen: (np.random.random(seen["action_mask"].shape) * seen["action_mask"]).argmax(1),
        "ppo": lambda seen: model.predict(seen, deterministic=True)[0],
    }
    # Both get the same levels, which training has not seen.
    losses = {
        name: lives_lost(start(seed=1), lambda seen, act=act: act(seen).reshape(AGENTS, 1), options.games)
        for name, act in players.items()
    }
    print(json.dumps(losses))


if __name__ == "__main__":
    main()
