"""A round's episodes, dealt into batches."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch

from python_agent.learning.algorithms import ranks
from python_agent.learning.episode import Episode
from python_agent.learning.networks.batch import Batch, sent

__all__ = ["Batch", "Batches", "sent", "shuffled"]


class Batches:
    """Each batch is padded and sent to the device once, and stays there for the round's later epochs."""

    def __init__(self, episodes: Sequence[Episode], device: torch.device) -> None:
        self._episodes, self._device = episodes, device
        self._made: dict[bytes, Batch] = {}

    def of(self, indices: np.ndarray) -> Batch:
        if (key := indices.tobytes()) not in self._made:
            self._made[key] = Batch.of([self._episodes[index] for index in indices], self._device)
        return self._made[key]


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
