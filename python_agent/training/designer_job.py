"""The main job: a warm start on drafts, then PPO on the full reward, then the export.

It proceeds in rounds. Each depends only on the seed and the checkpointed state, so a run that is
stopped and resumed ends with the same weights as one that is not.
"""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np

from python_agent.envs.workshop import Workshop
from python_agent.levels.briefs import BriefSource
from python_agent.policies.designer import DesignerNetwork
from python_agent.policies.policy_file import REVISER
from python_agent.policies.writing import write_programs
from python_agent.reward.judge import Judge
from python_agent.reward.own_terms import Term
from python_agent.reward.total import LevelReward
from python_agent.training import ppo
from python_agent.training.designer_results import DesignerResults
from python_agent.training.guidance import Guide
from python_agent.training.job import Job
from python_agent.training.learner import Learner
from python_agent.training.payroll import Payroll
from python_agent.training.revision_stage import RevisionStage
from python_agent.training.warm_start import Example, draft_examples, imitate_epoch

DRAFTS_IN_A_ROUND = 256

log = logging.getLogger(__name__)


@dataclass
class Position:
    """How far the run has come."""

    warm_levels: int
    # Drafts follow from the seed, so only what it took games to learn of them is stored.
    difficulties: list[float] = field(default_factory=list)
    epochs: int = 0
    ppo_episodes: int = 0
    assessments: dict[str, dict[str, float | None]] = field(default_factory=dict)

    @property
    def episodes(self) -> int:
        return len(self.difficulties) + self.ppo_episodes


class DesignerJob:
    def __init__(self, job: Job, reward_terms: Mapping[str, Term] | None = None) -> None:
        self._job = job
        self._settings = settings = job.settings
        self._source = BriefSource(job.studio, settings)
        self._workshop = Workshop(job.studio)
        self._network = DesignerNetwork(job.studio.vocabulary, settings.model)
        self._learner = Learner(self._network, settings.training, job.health.failed)
        self._guide = Guide(self._learner, self._network.strengths)
        self._judge = Judge(job.studio, settings, job.stopwatch)
        self._reward = LevelReward(settings.reward, reward_terms)
        self._payroll = Payroll(self._judge, self._reward, job.health)
        self._returns = ppo.RunningReturns()
        self._results = DesignerResults(job, self._source, self._workshop, self._judge, self._network)
        self._revision = RevisionStage(job, self._source, self._workshop, self._network.begin)
        self._at = Position(round(settings.training.max_episodes * settings.warm_start.share))
        if (state := job.folder.resumed) is not None:
            self._at = Position(**state["position"])
            self._learner.load_state_dict(state["learner"])
            self._reward.load_state_dict(state["recent_roads"])
            self._returns.load_state_dict(state["returns"])
            self._revision.load_state_dict(state["revision"])
            self._guide.anchor.load_state_dict(state["anchor"])
        job.saved_at = self._at.episodes + self._revision.episodes
        log.info("Learning on %s; scoring with %s", self._learner.device, self._judge.scorer.perceptual)

    def run(self) -> dict[str, Any]:
        at = self._at
        if "before" not in at.assessments:
            self._results.snapshot(
                0, "Untrained" if self._settings.training.start_from is None else "At the start"
            )
            self._assess("before")
        if "warm_start" not in at.assessments:
            if at.warm_levels:
                self._imitate(self._collect_drafts())
                self._learner.forget_momentum()
                self._guide = Guide(self._learner, self._network.strengths)
            self._assess("warm_start")
        while at.episodes < self._settings.training.max_episodes:
            self._job.attempt("ppo", at.ppo_episodes, self._reinforce)
            self._show_progress()
        while self._revision.episodes < self._settings.revision.episodes:
            work = partial(self._revision.train_a_round, at.episodes)
            self._job.attempt("revision", self._revision.episodes, work)
            self._checkpoint()
        self._checkpoint(now=True)
        if self._revision.episodes:
            self._revision.export(self._job.folder.path / REVISER)
        return self._results.finish(at.episodes + self._revision.episodes, at.assessments)

    def _assess(self, stage: str) -> None:
        self._at.assessments[stage] = self._results.assess(stage, self._at.episodes, self._network.begin)
        self._checkpoint(now=True)

    def _collect_drafts(self) -> list[Example]:
        job, at = self._job, self._at
        examples: list[Example] = []
        for start in range(0, at.warm_levels, DRAFTS_IN_A_ROUND):
            count = min(DRAFTS_IN_A_ROUND, at.warm_levels - start)
            stored = at.difficulties[start : start + count]
            work = partial(draft_examples, job, self._source, count, stored)
            drafted, measured = job.attempt("drafts", start, work)
            examples += drafted
            if not stored:
                at.difficulties += measured
                job.folder.record("drafts", at.episodes, {"difficulty": float(np.mean(measured))})
            job.display.update("drafts", len(examples), at.warm_levels, {})
            self._checkpoint()
        return examples

    def _imitate(self, examples: list[Example]) -> None:
        job, at, warm_start = self._job, self._at, self._settings.warm_start
        while at.epochs < warm_start.epochs:
            rng = job.rng("sketches", at.epochs)
            with job.stopwatch.phase("sketch", len(examples)):
                episodes = [example.redrawn(rng) for example in examples]
            imitate_epoch(job, self._learner, episodes, at.epochs, at.episodes)
            at.epochs += 1
            if job.is_time_for_a_snapshot(at.epochs - 1, at.epochs, warm_start.epochs):
                self._results.snapshot(at.episodes + at.epochs, f"Warm start, epoch {at.epochs}")
            self._checkpoint(now=True)

    def _reinforce(self, rng: np.random.Generator) -> None:
        job, at = self._job, self._at
        job.follow_live_settings()
        settings, training = job.settings, job.settings.training
        self._learner.settings, self._reward.settings = training, settings.reward
        total = training.max_episodes - at.warm_levels
        count = min(settings.ppo.rollout_episodes, total - at.ppo_episodes)
        progress = at.ppo_episodes / total

        with job.stopwatch.phase("brief", count):
            briefs = self._source.draw(count, rng, progress)
        with job.stopwatch.phase("write", count):
            side_by_side = training.num_parallel_envs if training.use_vectorized_env else 1
            limit = training.max_steps_per_episode
            written = write_programs(self._workshop, self._network.begin, briefs, rng, limit, side_by_side)
        episodes, levels, earned = self._payroll.pay(
            written, rng, progress, self._source.curriculum.tolerance(progress)
        )
        with job.stopwatch.phase("learn", count):
            guidance = self._guide.for_round(episodes, levels, settings.ppo)
            returns = self._returns if settings.reward.normalize else None
            losses = ppo.update(self._learner, episodes, settings.ppo, progress, rng, returns, guidance)

        at.ppo_episodes += count
        speeds = {f"speed/{name}": speed for name, speed in job.stopwatch.speeds().items()}
        job.folder.record("ppo", at.episodes, {**earned, **losses, **speeds})

    def _show_progress(self) -> None:
        job, at, last = self._job, self._at, self._job.folder.metrics[-1]
        total = self._settings.training.max_episodes - at.warm_levels
        shown: dict[str, float] = {name: last[name] for name in ("return", "on_brief", "kl") if name in last}
        job.display.update("PPO", at.ppo_episodes, total, shown)
        before = max(at.ppo_episodes - self._settings.ppo.rollout_episodes, 0)
        if job.is_time_for_a_snapshot(before, at.ppo_episodes, total):
            self._results.snapshot(at.episodes + at.epochs, f"PPO, {at.ppo_episodes} episodes")
            job.note_validation(self._results.validate(at.episodes))
        self._checkpoint()

    def _checkpoint(self, now: bool = False) -> None:
        self._job.checkpoint(self._at.episodes + self._revision.episodes, self._state, now)

    def _state(self) -> dict[str, Any]:
        return {
            "position": asdict(self._at),
            "learner": self._learner.state_dict(),
            "recent_roads": self._reward.state_dict(),
            "returns": self._returns.state_dict(),
            "revision": self._revision.state_dict(),
            "anchor": self._guide.anchor.state_dict(),
        }
