"""Run under torchrun: one PPO update on episodes that the ranks played between them."""

import sys

import numpy as np
import torch
from echo import Echo, echo_episodes

from python_agent.config.schema import Ppo, Training
from python_agent.errors import LevelCrash
from python_agent.learning.algorithms import ranks
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.algorithms.ppo import update


def crash():
    if ranks.rank() == 1:
        raise LevelCrash("boom", ["size 7x7"])


if __name__ == "__main__":
    with ranks.joined_job("cpu", 120):
        torch.manual_seed(ranks.rank())
        learner = Learner(Echo(), Training(learning_rate=0.01, batch_size=8, device="cpu"))
        # One rank is short of memory, and the other is not.
        learner.most_at_once = [None, 3][ranks.rank()]
        rng = np.random.default_rng(ranks.rank())
        episodes = ranks.together(lambda: echo_episodes(learner, 11, rng))
        # A context of another shape makes a batch of one, of which a rank gets nothing.
        episodes[0].context = {"odd": np.zeros(1)}
        update(learner, episodes, Ppo(), 0, np.random.default_rng(7 + ranks.rank()))
        try:
            ranks.each(crash)
        except LevelCrash as error:
            torch.save(
                (learner.network.state_dict(), episodes, error.programs), f"{sys.argv[1]}/{ranks.rank()}.pt"
            )
