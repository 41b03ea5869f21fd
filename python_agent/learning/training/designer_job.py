"""The main job: a warm start on drafts, then PPO on the full reward, then the export.

It proceeds in rounds. Each depends only on the seed and the checkpointed state, so a run that is
stopped and resumed ends with the same weights as one that is not.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np

from python_agent.learning.algorithms import ranks
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.policies.policy_file import REVISER
from python_agent.learning.reward.judge import Judge
from python_agent.learning.reward.own_terms import Term
from python_agent.learning.tasks.briefs import BriefSource
from python_agent.learning.training.designer_results import DesignerResults
from python_agent.learning.training.dressing_stage import prepare_dresser
from python_agent.learning.training.job import Job
from python_agent.learning.training.ppo_stage import PpoStage
from python_agent.learning.training.revision_stage import RevisionStage
from python_agent.learning.training.warm_start import Example, draft_examples, imitate_epoch

DRAFTS_IN_A_ROUND = 256
ROUNDS_OF_DRAFTS_AT_ONCE = 4

log = logging.getLogger(__name__)


@dataclass
class Position:
    """How far the run has come."""

    warm_levels: int
    # Drafts follow from the seed, so only what it took games to learn of them is stored.
    difficulties: list[float] = field(default_factory=list)
    epochs: int = 0
    assessments: dict[str, dict[str, float | None]] = field(default_factory=dict)


class DesignerJob:
    def __init__(self, job: Job, reward_terms: Mapping[str, Term] | None = None) -> None:
        self._job = job
        self._settings = settings = job.settings
        self._source = BriefSource(job.godot, settings)
        self._envs = BatchedDesignerEnv(job.godot)
        self._network = DesignerNetwork(job.godot.vocabulary, settings.model)
        self._learner = Learner(self._network, settings.training, job.health.failed)
        self._judge = Judge(job.godot, settings, job.stopwatch)
        self._ppo = PpoStage(job, self._source, self._judge, self._network, self._learner, reward_terms)
        self._results = DesignerResults(job, self._source, self._envs, self._judge, self._network)
        self._revision = RevisionStage(job, self._source, self._envs, self._network.begin)
        self._at = Position(round(settings.training.max_episodes * settings.warm_start.share))
        if (state := job.folder.resumed) is not None:
            self._at = Position(**state["position"])
            self._learner.load_state_dict(state["learner"])
            self._ppo.load_state_dict(state["ppo"])
            self._revision.load_state_dict(state["revision"])
        job.saved_at = self._episodes + self._revision.episodes
        log.info("Learning on %s; scoring with %s", self._learner.device, self._judge.scorer.perceptual)

    @property
    def _episodes(self) -> int:
        """The designer's, without the reviser's."""
        return len(self._at.difficulties) + self._ppo.episodes

    def run(self) -> dict[str, Any]:
        job, at, settings = self._job, self._at, self._settings
        prepare_dresser(job, self._source, self._judge)
        if "before" not in at.assessments:
            self._snapshot("Untrained" if settings.training.start_from is None else "At the start")
            self._assess("before")
        if "warm_start" not in at.assessments:
            if at.warm_levels:
                self._imitate(self._collect_drafts())
                self._learner.forget_momentum()
            self._ppo.begin()
            self._assess("warm_start")
        job.share_cores()
        while self._episodes < settings.training.max_episodes:
            self._reinforce()
        while self._revision.episodes < settings.revision.episodes:
            work = partial(self._revision.train_a_round, self._episodes)
            job.attempt("revision", self._revision.episodes, work)
            self._checkpoint()
        self._checkpoint(now=True)
        return ranks.lead(self._finish)

    def _finish(self) -> dict[str, Any]:
        if self._revision.episodes:
            self._revision.export(self._job.folder.path / REVISER)
        return self._results.finish(self._episodes + self._revision.episodes, self._at.assessments)

    def _assess(self, stage: str) -> None:
        self._at.assessments[stage] = ranks.lead(
            partial(self._results.assess, stage, self._episodes, self._network.begin)
        )
        self._checkpoint(now=True)

    def _snapshot(self, caption: str) -> None:
        ranks.lead(partial(self._results.snapshot, self._episodes + self._at.epochs, caption))

    def _collect_drafts(self) -> list[Example]:
        job, at = self._job, self._at

        def draft(start: int) -> tuple[list[Example], list[float]]:
            count = min(DRAFTS_IN_A_ROUND, at.warm_levels - start)
            work = partial(draft_examples, job, self._source, count, at.difficulties[start : start + count])
            return job.attempt("drafts", start, work)

        def draft_own(starts: Sequence[int]) -> list[tuple[list[Example], list[float]]]:
            return list(job.background.map(draft, ranks.own_part(starts)))

        examples: list[Example] = []
        starts, at_once = (
            range(0, at.warm_levels, DRAFTS_IN_A_ROUND),
            ROUNDS_OF_DRAFTS_AT_ONCE * ranks.count(),
        )
        for first in range(0, len(starts), at_once):
            for drafted, measured in ranks.together(partial(draft_own, starts[first : first + at_once])):
                examples += drafted
                if len(examples) > len(at.difficulties):
                    at.difficulties += measured
                    job.folder.record("drafts", self._episodes, {"difficulty": float(np.mean(measured))})
            job.display.update("drafts", len(examples), at.warm_levels, {})
            self._checkpoint()
        return examples

    def _imitate(self, examples: list[Example]) -> None:
        job, at, warm_start = self._job, self._at, self._settings.warm_start
        while at.epochs < warm_start.epochs:
            rng = job.rng("sketches", at.epochs)
            with job.stopwatch.phase("sketch", len(examples)):
                episodes = [example.redrawn(rng) for example in examples]
            imitate_epoch(job, self._learner, episodes, at.epochs, self._episodes)
            at.epochs += 1
            if job.is_time_for_a_snapshot(at.epochs - 1, at.epochs, warm_start.epochs):
                self._snapshot(f"Warm start, epoch {at.epochs}")
            self._checkpoint(now=True)

    def _reinforce(self) -> None:
        job, before = self._job, self._ppo.episodes
        total = self._settings.training.max_episodes - self._at.warm_levels
        figures = self._ppo.train_a_round(self._at.warm_levels, total)
        shown: dict[str, float] = {
            name: figures[name] for name in ("return", "on_brief", "kl") if name in figures
        }
        job.display.update("PPO", self._ppo.episodes, total, shown)
        if job.is_time_for_a_snapshot(before, self._ppo.episodes, total):
            self._snapshot(f"PPO, {self._ppo.episodes} episodes")
            job.note_validation(ranks.lead(partial(self._results.validate, self._episodes)))
        self._checkpoint()

    def _checkpoint(self, now: bool = False) -> None:
        self._job.checkpoint(self._episodes + self._revision.episodes, self._state, now)

    def _state(self) -> dict[str, Any]:
        return {
            "position": asdict(self._at),
            "learner": self._learner.state_dict(),
            "ppo": self._ppo.state_dict(),
            "revision": self._revision.state_dict(),
        }
