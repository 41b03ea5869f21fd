"""What a policy saw and did in one episode."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

Arrays = dict[str, np.ndarray]
# Given a batch of observations, a policy returns their actions' probabilities and their values.
Policy = Callable[[Arrays], Sequence[np.ndarray]]


@dataclass
class Episode:
    context: dict[str, np.ndarray]  # Observations that hold for the whole episode.
    steps: dict[str, np.ndarray]  # Observations with a row for each step: [T, ...]
    actions: np.ndarray  # [T]
    # These three are [T] in an episode that the policy itself played.
    log_probs: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    values: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    rewards: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    # If it was cut off before its end, the value of the state that it had come to.
    last_value: float | None = field(default=None, kw_only=True)


class RolloutBuffer:
    """The steps of episodes that run side by side, and end at different times."""

    def __init__(self) -> None:
        self._steps: list[Arrays] = []

    def add(self, episodes: np.ndarray, **rows: np.ndarray) -> None:
        """One step, with a row for each of these `episodes`."""
        self._steps.append(rows | {"episode": episodes})

    def by_episode(self) -> list[Arrays]:
        table = {name: np.concatenate([step[name] for step in self._steps]) for name in self._steps[0]}
        owners = table.pop("episode")
        steps = (np.flatnonzero(owners == one) for one in np.unique(owners))
        return [{name: rows[own] for name, rows in table.items()} for own in steps]


def stacked(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """The arrays stacked, with zeros after each wherever another is larger."""
    shape = np.max([array.shape for array in arrays], axis=0)
    stack = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for index, array in enumerate(arrays):
        stack[slice(index, index + 1), *map(slice, array.shape)] = array
    return stack


def sample_actions(probabilities: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """An action for each row, never one of probability 0, and its log-probability."""
    cumulative = probabilities.cumsum(axis=1, dtype=np.float64)
    actions = (cumulative <= rng.random((len(cumulative), 1)) * cumulative[:, -1:]).sum(axis=1)
    return actions, np.log(probabilities[np.arange(len(actions)), actions])
