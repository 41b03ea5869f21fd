"""Episodes of different lengths as padded tensors."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from python_agent.policies.episode import Episode, stacked


@dataclass(frozen=True)
class Batch:
    seen: dict[str, Tensor]  # Context as [B, ...], steps as [B, T, ...]
    actions: Tensor  # [B, T]
    real: Tensor  # [B, T], false on padding

    @classmethod
    def of(cls, episodes: Sequence[Episode], device: torch.device) -> "Batch":
        seen = {
            name: padded([episode.steps[name] for episode in episodes], device) for name in episodes[0].steps
        }
        for name in episodes[0].context:
            seen[name] = torch.as_tensor(
                np.stack([episode.context[name] for episode in episodes]), device=device
            )
        actions = padded([episode.actions for episode in episodes], device).long()
        return cls(
            seen, actions, padded([np.ones(len(episode.actions), bool) for episode in episodes], device)
        )


def padded(arrays: Sequence[np.ndarray], device: torch.device) -> Tensor:
    return torch.as_tensor(stacked(arrays), device=device)


def shuffled(episodes: Sequence[Episode], size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Every index once, in batches of at most `size` that are as even as can be and share a map size."""
    alike = defaultdict(list)
    for index in rng.permutation(len(episodes)):
        alike[tuple(value.shape for value in episodes[index].context.values())].append(index)
    batches = [batch for group in alike.values() for batch in np.array_split(group, -(-len(group) // size))]
    return [batches[index] for index in rng.permutation(len(batches))]
