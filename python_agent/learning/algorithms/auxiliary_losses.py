"""Two losses beside PPO's, for the designer.

The anchor: levels that are all alike are the easiest to tune, so PPO alone gives up resources, hills and
most choices of gold and lives. Held near its warm start, the designer keeps its variety.

Hindsight: once the strength is drawn narrowly, rewards say little of where its centre should be. Every
playtest says which way it was off, and by about how much.
"""

import copy
from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from python_agent.config.schema import Ppo
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.algorithms.ppo import AuxiliaryLoss
from python_agent.learning.episode import Episode
from python_agent.learning.networks.batch import Batch, Evaluation, sent
from python_agent.levels.verdict import Judged, log_odds

# One unlikely sample may pull e to this power as hard as a usual one, and no harder.
MOST_DRIFT = 4.0
# Roughly the steps of strength that move a difficulty by one in log-odds. It sets only the pull's size.
STEPS_FOR_AN_ODDS = 7.0
HUBER_STEPS = 4.0


class AuxiliaryLosses:
    def __init__(self, learner: Learner, strengths: slice) -> None:
        """The anchor is the network as it is now. `strengths` are the actions that end a program."""
        self.anchor = copy.deepcopy(learner.network)
        self._learner = Learner(
            self.anchor, learner.settings.model_copy(update={"start_from": None, "use_torch_compile": False})
        )
        self._strengths = strengths

    def for_round(
        self, episodes: Sequence[Episode], levels: Sequence[Judged | None], settings: Ppo
    ) -> AuxiliaryLoss:
        device = self._learner.device
        lengths = np.array([len(episode.actions) for episode in episodes])
        wanted = np.array(list(map(self._better_strength, episodes, levels)), np.float32)

        def auxiliary_loss(
            indices: np.ndarray, batch: Batch, found: Evaluation
        ) -> tuple[Tensor, dict[str, Tensor]]:
            log_probs, taken = found.log_probs, found.taken
            if "anchored" not in batch.memo:
                with torch.no_grad():
                    batch.memo["anchored"] = self._learner.evaluate(batch).taken
            ends = sent(lengths[indices].cumsum() - 1, device)
            # An estimate of the KL divergence from the anchor, whose gradient keeps rare choices alive.
            drift = (batch.memo["anchored"] - taken).index_fill(0, ends, 0).clamp(max=MOST_DRIFT)
            divergence = (drift.exp() - 1 - drift).mean()

            chances = log_probs[ends, self._strengths].exp()
            centres = chances @ torch.arange(chances.shape[1], dtype=chances.dtype, device=device)
            better = sent(wanted[indices], device)
            better = torch.where(better.isfinite(), better, centres.detach())
            hindsight = F.huber_loss(centres, better, "sum", HUBER_STEPS) / len(taken)
            loss = settings.anchor_weight * divergence + settings.hindsight_weight * hindsight
            return loss, {"anchor_kl": divergence, "hindsight_loss": hindsight}

        return auxiliary_loss

    def _better_strength(self, episode: Episode, level: Judged | None) -> float:
        if level is None or level.brief.difficulty is None or level.design is not None:
            return np.nan
        gap = log_odds(level.brief.difficulty) - log_odds(level.playtest["difficulty"])
        return episode.actions[-1] - self._strengths.start + STEPS_FOR_AN_ODDS * gap
