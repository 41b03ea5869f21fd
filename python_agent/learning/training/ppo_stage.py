"""The designer's PPO stage: each round is collected, rewarded and learned from."""

import copy
import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from python_agent.learning.algorithms import ppo, ranks
from python_agent.learning.algorithms.auxiliary_losses import AuxiliaryLosses
from python_agent.learning.algorithms.batches import shuffled
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.networks.graphed_writer import GraphedWriter
from python_agent.learning.reward.judge import Judge, WaveJudge
from python_agent.learning.reward.own_terms import Term
from python_agent.learning.reward.total import LevelReward
from python_agent.learning.tasks.briefs import BriefSource
from python_agent.learning.training.aid_scheduler import AidBatch, AidScheduler
from python_agent.learning.training.job import Job
from python_agent.learning.training.reward_assignment import RewardAssigner
from python_agent.learning.training.rollouts import Rollouts
from python_agent.learning.training.wave_stage import WaveStage

# The rounds that are on order while one is learned from.
ROUNDS_AHEAD = {"serial": 0, "repeatable": 1, "eager": 2}


class PpoStage:
    """A checkpoint holds no level that is on order. A resumed run orders that round again, from the same
    writer and state, so ordering a round must change no state.
    """

    def __init__(
        self,
        job: Job,
        source: BriefSource,
        judge: Judge,
        network: DesignerNetwork,
        learner: Learner,
        reward_terms: Mapping[str, Term] | None,
        waves: WaveStage | None = None,
    ) -> None:
        self._waves = waves
        self.episodes = self._ordered = 0
        self._job, self._source, self._network, self._learner = job, source, network, learner
        self._reward = LevelReward(job.settings.reward, reward_terms)
        self._assigner = RewardAssigner(self._reward, job.health)
        self._returns = ppo.RunningReturns()
        self._auxiliary = AuxiliaryLosses(learner, network.strengths)
        self._rollouts = Rollouts(job, source.draw, judge, network.begin)
        self._scheduler = AidScheduler(job, source, judge, network.begin)
        self._retries = self._scheduler.retries
        self._hand_over_weights()

    def begin(self) -> None:
        """The network as it is now becomes the anchor, and writes the first round."""
        self._auxiliary = AuxiliaryLosses(self._learner, self._network.strengths)
        self._hand_over_weights()

    def train_a_round(self, earlier_episodes: int, total: int) -> dict[str, float]:
        """`total` is the number of episodes in the whole stage. Returns the round's figures."""
        job, mode = self._job, self._job.settings.pipeline.mode
        job.follow_live_settings()
        settings, rng, progress = job.settings, job.rng("learn", self.episodes), self.episodes / total
        self._learner.settings, self._reward.settings = settings.training, settings.reward

        self._order(max(ROUNDS_AHEAD[mode], 1), total)
        rollouts = self._rollouts.take(as_they_arrive=mode == "eager")
        written, judged = [one.written for one in rollouts], [one.level for one in rollouts]
        tolerance = self._source.curriculum.tolerance(progress)
        with job.stopwatch.phase("reward", len(rollouts)):
            episodes, levels, earned = ranks.lead(
                partial(self._assigner.assign, written, judged, progress, tolerance)
            )
        reached = earlier_episodes + self.episodes + len(rollouts)
        self._retries = ranks.lead(partial(self._scheduler.note, episodes, levels, earned, reached))
        if mode == "repeatable":
            self._hand_over_weights()
        self._order(ROUNDS_AHEAD[mode], total)

        with job.stopwatch.phase("aids", 0):
            aid = ranks.lead(
                partial(job.attempt, "aids", reached, partial(self._scheduler.act, len(episodes), progress))
            )
        with job.stopwatch.phase("learn", len(rollouts)):
            auxiliary_loss = self._auxiliary.for_round(episodes, levels, settings.ppo)
            bolder = settings.ppo.model_copy(
                update={"entropy_weight": settings.ppo.entropy_weight + aid.entropy_weight}
            )
            returns = self._returns if settings.reward.normalize else None
            weight = settings.waves.policy_weight
            losses = ppo.update(
                self._learner, episodes, bolder, progress, rng, returns, auxiliary_loss, weight
            )
            losses |= {} if self._waves is None else self._waves.update(levels, progress, rng)
            losses |= self._imitate(aid, rng)
        if mode != "repeatable":
            self._hand_over_weights()

        self.episodes += len(rollouts)
        figures = {**earned, **losses, **aid.figures, **job.gauges.read()}
        job.folder.record("ppo", reached, figures)
        return figures

    def state_dict(self) -> dict[str, Any]:
        return {
            "episodes": self.episodes,
            "recent_roads": self._reward.state_dict(),
            "returns": self._returns.state_dict(),
            "anchor": self._auxiliary.anchor.state_dict(),
            "writer": self._writer.state_dict(),
            "aids": self._scheduler.state_dict(),
            "wave_writer": getattr(self._rollouts.judge, "waves", None),
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.episodes = self._ordered = state["episodes"]
        self._reward.load_state_dict(state["recent_roads"])
        self._returns.load_state_dict(state["returns"])
        self._auxiliary.anchor.load_state_dict(state["anchor"])
        self._writer.load_state_dict(state["writer"])
        self._scheduler.load_state_dict(state["aids"])
        if self._waves is not None:
            self._use_waves(state["wave_writer"])
        self._retries = self._scheduler.retries

    def _imitate(self, aid: AidBatch, rng: np.random.Generator) -> dict[str, float]:
        """Lessons are no episodes of PPO: they have no ratio or advantage, and take their own steps."""
        if not aid.lessons:
            return {}
        settings = self._job.settings
        batches = shuffled(aid.lessons, math.ceil(settings.training.batch_size / 2), rng)
        rates = [settings.aids.imitation_rates[aid.is_stuck]] * len(batches)
        losses = self._learner.imitate(aid.lessons, batches, rates)
        if aid.is_stuck:
            # The old anchor would pull the designer back into its rut.
            self._auxiliary.anchor.load_state_dict(self._network.state_dict())
        return {f"aids/{name}": value for name, value in losses.items()}

    def _hand_over_weights(self) -> None:
        self._writer = copy.deepcopy(self._network)
        is_graphed = self._job.settings.training.use_cuda_graphs and self._learner.device.type == "cuda"
        self._rollouts.designer = partial(GraphedWriter, self._writer) if is_graphed else self._writer.begin
        if self._waves is not None:
            self._use_waves(self._waves.text())

    def _use_waves(self, waves: str) -> None:
        assert isinstance(self._rollouts.judge, WaveJudge)
        self._rollouts.judge = self._rollouts.judge.with_waves(waves)

    def _order(self, rounds: int, total: int) -> None:
        while self._rollouts.rounds_on_order < rounds and self._ordered < total:
            count = min(self._job.settings.ppo.rollout_episodes, total - self._ordered)
            self._rollouts.order(self._ordered, count, self._ordered / total, self._retries)
            self._ordered += count
