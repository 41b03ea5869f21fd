"""The aids of one run, and when each acts.

What they make is never an episode of PPO. It is played, enters the memory if it earns a place, and is
imitated from there as the answer to the brief that it turned out to meet.
"""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from python_agent.learning.aids.emitter import Emitter, Planned
from python_agent.learning.aids.failed_briefs import BriefReplayBuffer
from python_agent.learning.aids.language_models import language_model
from python_agent.learning.aids.memory import Elite, Memory
from python_agent.learning.aids.outliers import save_outliers
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.episode import Episode
from python_agent.learning.policies.writing import Designer, decisive, write_programs
from python_agent.learning.reward.judge import Judge
from python_agent.learning.runs.health import ruts
from python_agent.learning.tasks.briefs import BriefSource
from python_agent.learning.training.job import Job
from python_agent.levels.brief import Brief
from python_agent.levels.verdict import Judged

# The aids that use the memory.
REMEMBERING = ("memory", "mutations", "splices", "proposals")
WATCHED = ("return", "on_brief", "distinct")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AidBatch:
    """What the aids add to the learning of one round."""

    lessons: list[Episode]
    entropy_weight: float
    is_stuck: bool
    figures: dict[str, float]


class AidScheduler:
    """Only the leading rank calls it: `note` for each round, and then `act`."""

    def __init__(self, job: Job, source: BriefSource, judge: Judge, designer: Designer) -> None:
        self._job, self._judge, self._designer = job, judge, designer
        self._aids = job.settings.aids if source.version == 1 else job.settings.aids.switched_off()
        self._envs = BatchedDesignerEnv(job.godot)
        self._memory, self._failed = Memory(), BriefReplayBuffer()
        self._emitter = Emitter(job.godot, source, self._memory, job.settings.scoring.size)
        self._model = None if self._aids.proposals == "never" else language_model(self._aids)
        self._rounds: list[dict[str, float]] = []
        self._stuck_for = self._next_asking = 0
        self._noted: dict[str, float] = {}

    @property
    def retries(self) -> list[Brief]:
        """The briefs for the next round to ask again."""
        return self._failed.waiting

    def note(
        self,
        episodes: Sequence[Episode],
        levels: Sequence[Judged | None],
        earned: Mapping[str, float],
        number: int,
    ) -> list[Brief]:
        """Take note of the round that ends at episode `number`. Returns the new `retries`."""
        job, aids = self._job, self._aids
        self._watch(earned)
        played = [(level, one) for level, one in zip(levels, episodes, strict=True) if level is not None]
        judged, returns = [level for level, _ in played], [float(one.rewards.sum()) for _, one in played]
        base = job.folder.path / "outliers" / f"{number:09}"
        self._noted = {
            "stuck": self._stuck_for > 0,
            "outliers": save_outliers(judged, returns, aids.outlier_spreads, base),
        }
        if aids.failed_briefs != "never":
            most = int(len(episodes) * aids.failed_share) * self._acts("failed_briefs")
            self._noted |= self._failed.note(judged, most, job.rng("retries", number))
        if any(getattr(aids, name) != "never" for name in REMEMBERING):
            self._memory.fade()
            self._remember(played)
        return self.retries

    def act(self, episodes: int, progress: float, rng: np.random.Generator) -> AidBatch:
        """For the round just noted, which has so many `episodes`."""
        aids, figures, lessons = self._aids, dict(self._noted), list[Episode]()
        self._emitter.is_stuck = self._stuck_for > 0
        offspring = math.ceil(episodes * aids.offspring_share)
        for name, breed in (("mutations", self._emitter.mutations), ("splices", self._emitter.splices)):
            if self._acts(name) and offspring:
                figures |= self._try(name, offspring, breed(offspring, rng), rng)
        if self._model is not None and self._acts("proposals") and len(self._rounds) >= self._next_asking:
            self._next_asking = len(self._rounds) + aids.proposal_rounds
            planned, whole = self._emitter.proposals(
                self._model, aids.proposal_count, rng, self._job.health.failed
            )
            figures |= self._try("proposals", aids.proposal_count, planned, rng) | {"proposals_whole": whole}
        if any(map(self._acts, REMEMBERING)):
            lessons = self._emitter.lessons(episodes if self._stuck_for else math.ceil(episodes / 2), rng)
            figures |= {"memory_levels": len(self._memory.elites), "memory_coverage": self._memory.coverage}
        entropy = 0.0
        if self._acts("exploration"):
            points, weights = zip(*aids.exploration_schedule, strict=True)
            figures["entropy_weight"] = entropy = float(np.interp(progress, points, weights))
        return AidBatch(
            lessons,
            entropy,
            self._stuck_for > 0,
            {f"aids/{name}": float(value) for name, value in figures.items()},
        )

    def state_dict(self) -> dict[str, Any]:
        return {
            "memory": self._memory.state_dict(),
            "failed": self._failed.state_dict(),
            "clock": (self._rounds, self._stuck_for, self._next_asking),
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self._memory.load_state_dict(state["memory"])
        if self._aids.failed_briefs != "never":
            self._failed.load_state_dict(state["failed"])
        self._rounds, self._stuck_for, self._next_asking = state["clock"]

    def _acts(self, aid: str) -> bool:
        when = getattr(self._aids, aid)
        return when == "always" or (when == "stuck" and self._stuck_for > 0)

    def _watch(self, earned: Mapping[str, float]) -> None:
        alerts = self._job.settings.alerts
        self._rounds.append({name: earned[name] for name in WATCHED if name in earned})
        if not any(ruts(self._rounds, alerts).values()):
            self._stuck_for = max(self._stuck_for - 1, 0)
            return
        if not self._stuck_for and (called := [name for name, when in self._aids if when == "stuck"]):
            log.info("The designer is stuck; calling on %s", ", ".join(called))
        self._stuck_for = alerts.stall_rounds

    def _remember(self, played: Sequence[tuple[Judged, Episode]]) -> list[Elite]:
        """Offer the memory those that are winnable and a real game, and return them."""
        weights = self._job.settings.reward
        elites = [elite for level, one in played if (elite := Elite.of(level, one.actions.tolist(), weights))]
        for elite in elites:
            self._memory.offer(elite)
        return elites

    def _try(self, name: str, asked: int, planned: Planned, rng: np.random.Generator) -> dict[str, float]:
        """Write and play the plans. One has helped if the memory keeps it and had no road like it."""
        briefs, plans = [brief for brief, _ in planned], [plan for _, plan in planned]
        written = write_programs(self._envs, decisive(self._designer), briefs, rng, plans=plans)
        levels = self._judge.quickly(briefs, [one.program or "" for one in written], rng)
        before = list(self._memory.elites)
        playable = self._remember([(level, one.episode) for level, one in zip(levels, written, strict=True)])
        kept = [elite for elite in playable if elite in self._memory.elites]
        counts = {
            "asked": asked,
            "played": len(levels),
            "games": sum(level.playtest["games"] for level in levels),
            "kept": len(kept),
            "helped": sum(not any(map(elite.resembles, before)) for elite in kept),
        }
        return {f"{name}_{count}": value for count, value in counts.items()}
