"""Episodes of different lengths as padded tensors, and what a network makes of their actions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from python_agent.learning.episode import Episode, stacked


@dataclass(frozen=True)
class Batch:
    obs: dict[str, Tensor]  # Context as [B, ...], steps as [B, T, ...]
    actions: Tensor  # [B, T]
    places: Tensor  # Of the steps that are not padding, among all B * T.
    # What follows from the batch and not from the weights, kept for its next pass.
    memo: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, episodes: Sequence[Episode], device: torch.device) -> "Batch":
        obs = {name: stacked([episode.steps[name] for episode in episodes]) for name in episodes[0].steps}
        for name in episodes[0].context:
            obs[name] = np.stack([episode.context[name] for episode in episodes])
        actions = stacked([episode.actions for episode in episodes]).astype(np.int64)
        places = np.flatnonzero(stacked([np.ones(len(episode.actions), bool) for episode in episodes]))
        return cls(
            {name: sent(rows, device) for name, rows in obs.items()},
            sent(actions, device),
            sent(places, device),
        )

    def real(self, padded: Tensor) -> Tensor:
        """[B, T, ...] as [steps, ...]. Unlike a mask, known places do not make a GPU wait."""
        return padded.flatten(0, 1).index_select(0, self.places)


class Evaluation(NamedTuple):
    """A row for each real step of a batch."""

    log_probs: Tensor  # Of all actions; a designer's actions on cells have one column for each word.
    taken: Tensor  # The log-probability of the action that was taken.
    values: Tensor
    entropy: Tensor
    amounts: Tensor | None = None  # Their means, where actions come with amounts.

    @classmethod
    def of(cls, logits: Tensor, actions: Tensor, values: Tensor) -> "Evaluation":
        log_probs = logits.log_softmax(-1)
        # On AMD's processors `exp` takes ten times as long as a second softmax.
        entropy = -(logits.softmax(-1) * log_probs).sum(-1)
        return cls(log_probs, log_probs.gather(1, actions[:, None])[:, 0], values, entropy)


def sent(array: np.ndarray, device: torch.device) -> Tensor:
    tensor = torch.as_tensor(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor
