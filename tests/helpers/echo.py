"""A task that PPO learns in a second."""

import numpy as np
import torch
from torch import nn

from python_agent.learning.episode import Episode, sample_actions
from python_agent.learning.networks.transformer import ILLEGAL, Transformer


class Echo(nn.Module):
    """Is paid, at an episode's end, for each symbol that it repeated. The last action is masked."""

    def __init__(self):
        super().__init__()
        self.embed, self.transformer, self.head = nn.Embedding(3, 16), Transformer(16, 1, 2), nn.Linear(16, 5)

    def forward(self, seen):
        out = self.head(self.transformer(self.embed(seen["symbol"]), causal=True)).float()
        return torch.where(torch.arange(4, device=out.device) < 3, out[..., :4], ILLEGAL), out[..., 4]


def echo_episodes(learner, count, rng):
    episodes = []
    for symbols in (rng.integers(3, size=rng.integers(1, 5)) for _ in range(count)):
        with torch.no_grad():
            logits, values = learner.network(
                {"symbol": torch.as_tensor(symbols[None], device=learner.device)}
            )
        actions, log_probs = sample_actions(logits[0].softmax(-1).cpu().numpy(), rng)
        rewards = np.append(np.zeros(len(symbols) - 1), np.mean(actions == symbols))
        episodes.append(
            Episode({}, {"symbol": symbols}, actions, log_probs, values[0].cpu().numpy(), rewards)
        )
    return episodes
