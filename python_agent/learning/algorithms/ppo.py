"""Masked PPO on whole episodes, for any policy that a `Learner` holds."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from python_agent.config.schema import Ppo
from python_agent.learning.algorithms.batches import Batches, shuffled
from python_agent.learning.algorithms.learner import Learner, means
from python_agent.learning.episode import Episode
from python_agent.learning.networks.batch import Batch, Evaluation, sent

# Given a batch's indices, the batch and its evaluation, it returns a loss to add and figures to log, all
# means over the batch's steps.
AuxiliaryLoss = Callable[[np.ndarray, Batch, Evaluation], tuple[Tensor, dict[str, Tensor]]]


def advantages_of(
    rewards: np.ndarray, values: np.ndarray, gamma: float, gae_lambda: float, last_value: float | None = None
) -> np.ndarray:
    """Generalised advantage estimates for one episode. One that was cut off goes on from `last_value`."""
    td_errors = rewards + gamma * np.append(values[1:], last_value or 0.0) - values
    advantages = np.zeros(len(rewards), np.float32)
    later = 0.0
    for step in reversed(range(len(rewards))):
        advantages[step] = later = td_errors[step] + gamma * gae_lambda * later
    return advantages


class RunningReturns:
    """A moving mean and spread of episode returns."""

    RATE = 0.1
    LEAST_SPREAD = 0.01

    def __init__(self) -> None:
        self.mean, self.variance, self.updates = 0.0, 1.0, 0

    def normalised(self, episodes: Sequence[Episode], gamma: float) -> list[np.ndarray]:
        """Take note of these episodes' returns, and give their rewards in units of the spread.

        The mean is taken off as a potential, which changes no policy's rank: a share at every step, and
        the rest where an episode really ends. Taken off the last reward alone, it would pay a discounting
        policy to put off its end.
        """
        returns = np.array([episode.rewards.sum() for episode in episodes], np.float64)
        self.updates += 1
        rate = max(self.RATE, 1 / self.updates)
        self.mean += rate * (float(returns.mean()) - self.mean)
        self.variance += rate * (float(np.mean((returns - self.mean) ** 2)) - self.variance)
        spread = max(self.variance**0.5, self.LEAST_SPREAD)
        rewards = [episode.rewards - (1 - gamma) * self.mean for episode in episodes]
        for earned, episode in zip(rewards, episodes, strict=True):
            earned[-1] -= gamma * self.mean * (episode.last_value is None)
        return [earned / spread for earned in rewards]

    def state_dict(self) -> dict[str, float]:
        return dict(vars(self))

    def load_state_dict(self, state: Mapping[str, float]) -> None:
        vars(self).update(state)


def update(
    learner: Learner,
    episodes: Sequence[Episode],
    settings: Ppo,
    progress: float,
    rng: np.random.Generator,
    returns: RunningReturns | None = None,
    auxiliary_loss: AuxiliaryLoss | None = None,
    policy_weight: float = 1.0,
) -> dict[str, float]:
    """Learn from the policy's recent episodes. `progress`, 0 to 1, lowers the step size."""
    training = learner.settings
    learning_rate = training.learning_rate * (1 - 0.9 * progress)
    rewards = returns.normalised(episodes, training.gamma) if returns else [one.rewards for one in episodes]
    advantages = [
        advantages_of(earned, episode.values, training.gamma, settings.gae_lambda, episode.last_value)
        for earned, episode in zip(rewards, episodes, strict=True)
    ]
    targets = [advantage + episode.values for advantage, episode in zip(advantages, episodes, strict=True)]
    every_advantage = np.concatenate(advantages)
    centre, spread = float(every_advantage.mean()), float(every_advantage.std()) + 1e-8
    columns = (advantages, targets, [episode.log_probs for episode in episodes])
    batches = Batches(episodes, learner.device)

    def objective(indices: np.ndarray) -> tuple[Tensor, dict[str, Tensor]]:
        advantage, target, sampled = (
            sent(np.concatenate([column[index] for index in indices], dtype=np.float32), learner.device)
            for column in columns
        )
        advantage = (advantage - centre) / spread
        batch = batches.of(indices)
        found = learner.evaluate(batch)
        log_ratio = found.taken - sampled
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - settings.clip_range, 1 + settings.clip_range)
        policy_loss = -torch.minimum(ratio * advantage, clipped * advantage).mean()
        value_loss = 0.5 * (found.values - target).square().mean()
        entropy = found.entropy.mean()
        loss = policy_weight * (policy_loss - settings.entropy_weight * entropy)
        loss = loss + settings.value_weight * value_loss
        added, figures = auxiliary_loss(indices, batch, found) if auxiliary_loss else (0.0, {})
        return loss + added, {
            **figures,
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "kl": (ratio - 1 - log_ratio).mean(),
            "clip_fraction": (ratio != clipped).float().mean(),
        }

    dealt = shuffled(episodes, training.batch_size, rng)
    rows = [
        learner.descend(objective, episodes, indices, learning_rate) for indices in dealt * settings.epochs
    ]
    explained = 1 - float(every_advantage.var()) / (float(np.concatenate(targets).var()) + 1e-8)
    return {**means(rows), "explained_variance": explained, "learning_rate": learning_rate}
