"""Episodes of different lengths as padded tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from python_agent.policies.episode import Episode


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
    """The arrays stacked, with zeros after each wherever another is larger."""
    shape = np.max([array.shape for array in arrays], axis=0)
    stack = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for index, array in enumerate(arrays):
        stack[index][tuple(slice(length) for length in array.shape)] = array
    return torch.as_tensor(stack, device=device)


def shuffled(count: int, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Every index below `count` once, in batches of at most `size` that are as even as can be."""
    yield from np.array_split(rng.permutation(count), -(-count // size))
