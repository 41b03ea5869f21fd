"""The main job: a warm start on drafts, then PPO on the full reward, then the export.

It proceeds in rounds. Each depends only on the seed and the checkpointed state, so a run that is
stopped and resumed ends with the same weights as one that is not.
"""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from python_agent.learning.algorithms import ranks
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.episode import Episode
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.policies.policy_file import IMITATION, REVISER, WAVES
from python_agent.learning.reward.judge import Judge, WaveJudge
from python_agent.learning.reward.own_terms import Term
from python_agent.learning.tasks.briefs import DIFFICULTIES, BriefSource
from python_agent.learning.training.designer_results import DesignerResults
from python_agent.learning.training.dressing_stage import prepare_dresser
from python_agent.learning.training.job import Job
from python_agent.learning.training.ppo_stage import PpoStage
from python_agent.learning.training.revision_stage import RevisionStage
from python_agent.learning.training.versions import designer_version, start_for
from python_agent.learning.training.warm_start import Example, draft_examples, imitate_epoch
from python_agent.learning.training.wave_stage import WaveStage
from python_agent.levels.brief import Brief

DRAFTS_IN_A_ROUND = 256
ROUNDS_OF_DRAFTS_AT_ONCE = 8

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
        self._version = version = designer_version(settings, job.godot.facts["designs"], job.folder.resumed)
        self._source = BriefSource(job.godot, settings, version=version)
        self._envs = BatchedDesignerEnv(job.godot)
        self._network = DesignerNetwork(job.godot.vocabulary, settings.model)
        training = settings.training.model_copy(update={"start_from": start_for(settings, version)})
        self._learner = Learner(self._network, training, job.health.failed)
        self._waves = WaveStage(job) if version == 2 else None
        self._judge = (WaveJudge if version == 2 else Judge)(job.godot, settings, job.stopwatch)
        self._ppo = PpoStage(
            job, self._source, self._judge, self._network, self._learner, reward_terms, self._waves
        )
        self._results = DesignerResults(
            job, self._source, self._envs, self._judge, self._network, self._waves
        )
        self._revision = RevisionStage(job, self._source, self._envs, self._network.begin)
        self._at = Position(round(settings.training.max_episodes * settings.warm_start.share))
        if (state := job.folder.resumed) is not None:
            self._at = Position(**state["position"])
            self._learner.load_state_dict(state["learner"])
            self._ppo.load_state_dict(state["ppo"])
            self._revision.load_state_dict(state["revision"])
            if self._waves is not None:
                self._waves.load_state_dict(state[WAVES])
        job.saved_at = self._episodes + self._revision.episodes
        perceptual = self._judge.scorer.perceptual
        log.info(
            "Learning on %s; scoring with %s; the designer is of version %d",
            self._learner.device,
            perceptual,
            version,
        )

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
                if self._waves is not None:
                    self._waves.forget_momentum()
            if self._waves is not None and 0 < at.warm_levels < settings.training.max_episodes:
                with job.stopwatch.phase("export", 0):
                    ranks.lead(lambda: self._results.export(IMITATION)[1])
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
                    found = {"difficulty": float(np.mean(measured))} if self._version == 1 else {}
                    job.folder.record("drafts", self._episodes, found)
            job.display.update("drafts", len(examples), at.warm_levels, {})
            self._checkpoint()
        return examples

    def _imitate(self, examples: list[Example]) -> None:
        job, at, warm_start = self._job, self._at, self._settings.warm_start
        lessons = self._lessons(examples) if at.epochs < warm_start.epochs else []
        while at.epochs < warm_start.epochs:
            rng = job.rng("sketches", at.epochs)
            with job.stopwatch.phase("sketch", len(examples)):
                episodes = [example.redrawn(rng) for example in examples]
            of_waves = self._waves.imitate_epoch(lessons, at.epochs) if self._waves and lessons else {}
            imitate_epoch(job, self._learner, episodes, at.epochs, self._episodes, of_waves)
            at.epochs += 1
            if job.is_time_for_a_snapshot(at.epochs - 1, at.epochs, warm_start.epochs):
                self._snapshot(f"Warm start, epoch {at.epochs}")
            self._checkpoint(now=True)

    def _lessons(self, examples: Sequence[Example]) -> list[Episode]:
        """The script's waves on some of the drafts. They follow from the seed, so none is stored."""
        job, waves, lessons = self._job, self._waves, list[Episode]()
        if waves is None:
            return lessons
        rng = job.rng("lessons")
        count = math.ceil(len(examples) * self._settings.waves.lesson_share)
        # Only the drafts of plain briefs are under all rules, so those come first.
        chosen = sorted(rng.permutation(len(examples)), key=lambda at: _is_pictured_or_kept(examples[at]))[
            :count
        ]
        orders = [(_for_a_lesson(examples[at].brief, rng), examples[at].program) for at in chosen]

        def own(start: int) -> list[Episode]:
            part = ranks.own_part(orders[start : start + DRAFTS_IN_A_ROUND])
            return waves.lessons([brief for brief, _ in part], [text for _, text in part])

        for start in range(0, count, DRAFTS_IN_A_ROUND):
            lessons += ranks.together(partial(own, start))
            job.display.update("lessons", len(lessons), count, {})
            self._checkpoint()
        return lessons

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
        } | ({} if self._waves is None else {WAVES: self._waves.state_dict()})


def _for_a_lesson(brief: Brief, rng: np.random.Generator) -> Brief:
    """The map of a brief with kept parts was written for no difficulty."""
    return replace(brief, kept=None, difficulty=brief.difficulty or rng.uniform(*DIFFICULTIES))


def _is_pictured_or_kept(example: Example) -> bool:
    return example.brief.more["pictured"] or example.brief.kept is not None
