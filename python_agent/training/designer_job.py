"""The main job: a warm start on drafts, then PPO on the full reward, then the export.

It proceeds in rounds. Each depends only on the seed and the checkpointed state, so a run that is
stopped and resumed ends with the same weights as one that is not.
"""

import logging
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from python_agent.envs.workshop import Workshop
from python_agent.levels.briefs import BriefSource
from python_agent.levels.verdict import Judged
from python_agent.policies.designer import DesignerNetwork
from python_agent.policies.writing import Written, write_programs
from python_agent.reward.judge import Judge
from python_agent.reward.total import LevelReward
from python_agent.training import ppo
from python_agent.training.assessment import figures, known
from python_agent.training.designer_results import DesignerResults
from python_agent.training.job import Job
from python_agent.training.learner import Learner, means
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
    def __init__(self, job: Job) -> None:
        self._job = job
        self._settings = settings = job.settings
        self._source = BriefSource(job.studio, settings)
        self._workshop = Workshop(job.studio)
        self._network = DesignerNetwork(job.studio.vocabulary, settings.model)
        self._learner = Learner(self._network, settings.training)
        self._judge = Judge(job.studio, settings, job.stopwatch)
        self._reward = LevelReward(settings.reward)
        self._returns = ppo.RunningReturns()
        self._results = DesignerResults(job, self._source, self._workshop, self._judge, self._network)
        self._at = Position(round(settings.training.max_episodes * settings.warm_start.share))
        if (state := job.folder.resumed) is not None:
            self._at = Position(**state["position"])
            self._learner.load_state_dict(state["learner"])
            self._reward.load_state_dict(state["recent_roads"])
            self._returns.load_state_dict(state["returns"])
        job.saved_at = self._at.episodes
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
            self._assess("warm_start")
        while at.episodes < self._settings.training.max_episodes:
            self._reinforce()
        self._checkpoint(now=True)
        return self._results.finish(at.episodes, at.assessments)

    def _assess(self, stage: str) -> None:
        self._at.assessments[stage] = self._results.assess(stage, self._at.episodes, self._network.begin)
        self._checkpoint(now=True)

    def _collect_drafts(self) -> list[Example]:
        job, at = self._job, self._at
        examples: list[Example] = []
        for start in range(0, at.warm_levels, DRAFTS_IN_A_ROUND):
            count = min(DRAFTS_IN_A_ROUND, at.warm_levels - start)
            stored = at.difficulties[start : start + count]
            rng = job.rng("drafts", start)
            drafted, measured = draft_examples(
                job.studio, self._source, self._settings, count, rng, job.stopwatch, stored
            )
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

    def _reinforce(self) -> None:
        job, at, settings = self._job, self._at, self._settings
        training, rng = settings.training, job.rng("ppo", at.ppo_episodes)
        total = training.max_episodes - at.warm_levels
        count = min(settings.ppo.rollout_episodes, total - at.ppo_episodes)
        progress = at.ppo_episodes / total

        with job.stopwatch.phase("brief", count):
            briefs = self._source.draw(count, rng)
        with job.stopwatch.phase("write", count):
            side_by_side = training.num_parallel_envs if training.use_vectorized_env else 1
            limit = training.max_steps_per_episode
            written = write_programs(self._workshop, self._network.begin, briefs, rng, limit, side_by_side)
        finished = [one for one in written if one.program is not None]
        levels = self._judge.quickly(
            [one.brief for one in finished], [one.program or "" for one in finished], rng
        )
        rewards = self._pay(written, levels, progress)
        with job.stopwatch.phase("learn", count):
            returns = self._returns if settings.reward.normalize else None
            losses = ppo.update(
                self._learner, [one.episode for one in written], settings.ppo, progress, rng, returns
            )

        at.ppo_episodes += count
        quality = known(figures(levels)) if levels else {}
        speeds = {f"speed/{name}": speed for name, speed in job.stopwatch.speeds().items()}
        job.folder.record(
            "ppo", at.episodes, {**rewards, **quality, **losses, **speeds, "cut_off": 1 - len(levels) / count}
        )
        shown = {"reward": rewards["return"], "on brief": quality.get("on_brief", 0.0), "kl": losses["kl"]}
        job.display.update("PPO", at.ppo_episodes, total, shown)
        if job.is_time_for_a_snapshot(at.ppo_episodes - count, at.ppo_episodes, total):
            self._results.snapshot(at.episodes + at.epochs, f"PPO, {at.ppo_episodes} episodes")
        self._checkpoint()

    def _pay(self, written: list[Written], levels: list[Judged], progress: float) -> dict[str, float]:
        """Give each episode its rewards, and return the means of their parts."""
        parts = [self._reward(level, progress) for level in levels]
        totals = iter(part["total"] for part in parts)
        for one in written:
            credit = [self._reward.partial_credit(one.brief, counts) for counts in one.counts.tolist()]
            one.episode.rewards = np.diff(credit, prepend=0.0).astype(np.float32)
            if one.program is not None:
                one.episode.rewards[-1] += next(totals)
        return {
            "return": float(np.mean([one.episode.rewards.sum() for one in written])),
            **{f"reward/{name}": value for name, value in means(parts).items()},
            **{f"weight/{name}": value for name, value in self._reward.weights(progress).items()},
        }

    def _checkpoint(self, now: bool = False) -> None:
        self._job.checkpoint(self._at.episodes, self._state, now)

    def _state(self) -> dict[str, Any]:
        return {
            "position": asdict(self._at),
            "learner": self._learner.state_dict(),
            "recent_roads": self._reward.state_dict(),
            "returns": self._returns.state_dict(),
        }
