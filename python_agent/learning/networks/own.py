"""The policy for a user's own environment, and playing it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from python_agent.config.schema import Model
from python_agent.learning.envs.own import FEATURES, MASK, Arrays, OwnEnv
from python_agent.learning.episode import Episode, sample_actions
from python_agent.learning.networks.transformer import ILLEGAL, perceptron

# Given a batch of inputs, it returns their actions' probabilities and their values.
Decide = Callable[[Arrays], Sequence[np.ndarray]]


class OwnNetwork(nn.Module):
    """As the designer scores a cell from that cell's features, it scores an action from that action's."""

    def __init__(self, env: OwnEnv, model: Model) -> None:
        super().__init__()
        width = model.width
        self.trunk = nn.Sequential(nn.Linear(env.state_size, width))
        for _ in range(model.layers - 1):
            self.trunk.extend([nn.ReLU(), nn.Linear(width, width)])
        self.embed_action = perceptron(env.features, model.cell_width, model.cell_width)
        self.query = nn.Linear(width, model.cell_width)
        self.action_head = nn.Linear(width, env.actions)
        self.value_head = perceptron(env.state_size, 2 * width, 1)
        # With these at zero, an untrained policy picks evenly among the legal actions.
        for head in (self.query, self.action_head):
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)

    def forward(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Masked logits [..., actions] and values [...]."""
        hidden = self.trunk(obs["state"]).relu()
        pointed = (self.embed_action(obs[FEATURES]) * self.query(hidden).unsqueeze(-2)).sum(-1)
        logits = torch.where(obs[MASK].bool(), (self.action_head(hidden) + pointed).float(), ILLEGAL)
        return logits, self.value_head(obs["state"]).float()[..., 0]

    @torch.inference_mode()
    def decide(self, obs: Arrays) -> tuple[np.ndarray, np.ndarray]:
        device = self.query.weight.device
        logits, values = self({name: torch.as_tensor(rows, device=device) for name, rows in obs.items()})
        return logits.softmax(-1).cpu().numpy(), values.cpu().numpy()


class OwnStep(nn.Module):
    """The graph that is exported."""

    def __init__(self, network: OwnNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, state: Tensor, action_features: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor]:
        logits, values = self.network({"state": state, FEATURES: action_features, MASK: action_mask})
        return logits.softmax(-1), values


def play_episodes(
    envs: Sequence[OwnEnv], decide: Decide, seeds: Sequence[int], rng: np.random.Generator, max_steps: int
) -> list[Episode]:
    """An episode from each seed, as many side by side as there are environments."""
    episodes = []
    for start in range(0, len(seeds), len(envs)):
        playing = {at: envs[at].reset(seed) for at, seed in enumerate(seeds[start : start + len(envs)])}
        columns: list[dict[str, list]] = [defaultdict(list) for _ in playing]
        for _ in range(max_steps):
            obs = {
                name: np.stack([row[name] for row in playing.values()]) for name in ("state", FEATURES, MASK)
            }
            probabilities, values = decide(obs)
            for at, action, log_prob, value in zip(
                list(playing), *sample_actions(probabilities, rng), values, strict=True
            ):
                following, reward = envs[at].step(int(action))
                outcome = {
                    "actions": action,
                    "log_probs": log_prob,
                    "values": value,
                    "rewards": np.float32(reward),
                }
                for name, entry in (playing.pop(at) | outcome).items():
                    columns[at][name].append(entry)
                if following is not None:
                    playing[at] = following
            if not playing:
                break
        for column in columns:
            table = {name: np.array(entries) for name, entries in column.items()}
            episodes.append(Episode({}, {name: table.pop(name) for name in obs}, **table))
    return episodes
