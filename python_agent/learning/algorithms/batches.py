"""Episodes of different lengths as padded tensors."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from python_agent.learning.algorithms import ranks
from python_agent.learning.episode import Episode, stacked


@dataclass(frozen=True)
class Batch:
    obs: dict[str, Tensor]  # Context as [B, ...], steps as [B, T, ...]
    actions: Tensor  # [B, T]
    places: Tensor  # Of the steps that are not padding, among all B * T.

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


def sent(array: np.ndarray, device: torch.device) -> Tensor:
    tensor = torch.as_tensor(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def shuffled(episodes: Sequence[Episode], size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Every index once, in batches of at most `size` that are as even as can be and share a map size.

    Every rank gets the leader's.
    """
    return ranks.lead(partial(_shuffled, episodes, size, rng))


def _shuffled(episodes: Sequence[Episode], size: int, rng: np.random.Generator) -> list[np.ndarray]:
    alike = defaultdict(list)
    for index in rng.permutation(len(episodes)):
        alike[tuple(value.shape for value in episodes[index].context.values())].append(index)
    batches = [batch for group in alike.values() for batch in np.array_split(group, -(-len(group) // size))]
    return [batches[index] for index in rng.permutation(len(batches))]
