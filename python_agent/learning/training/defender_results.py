"""What a defender's run shows and leaves: its losses beside the panel's, the ONNX file and the report."""

import logging
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from python_agent.engine.bridge.wire import Message
from python_agent.files import write_json
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv
from python_agent.learning.episode import Policy
from python_agent.learning.networks.defender import DefenderNetwork
from python_agent.learning.policies.defending import play_games
from python_agent.learning.tasks.drills import (
    held_out_levels,
    unseen_levels,
    validation_levels,
)
from python_agent.learning.training.job import Job
from python_agent.learning.training.saved_policy import export_defender

CURVES = {
    "imitation_loss": "Warm start: loss by epoch",
    "validation_lives_lost_share": "Lives lost on the validation levels",
    "lives_lost_share": "PPO: lives lost by episode",
}

log = logging.getLogger(__name__)


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Spearman's, with tied values sharing their mean rank. None if either has only one value."""
    values = np.round([first, second], 9)
    return float(spearmanr(*values).statistic) if np.ptp(values, axis=1).all() else None


def beside_the_panel(losses: Sequence[float], reports: Sequence[Message]) -> dict[str, Any]:
    difficulties = [report["difficulty"] for report in reports]
    by_player = {name: [one["by_player"][name] for one in reports] for name in reports[0]["by_player"]}
    differences = np.subtract(losses, by_player["expert"])
    return {
        "levels": len(losses),
        "lives_lost_share": float(np.mean(losses)),
        "by_player": {name: float(np.mean(lost)) for name, lost in by_player.items()},
        "difference_standard_error": float(differences.std(ddof=1) / len(losses) ** 0.5),
        "without_loss": float(np.mean(np.equal(losses, 0))),
        "rank_correlation": rank_correlation(difficulties, losses),
        "expert_rank_correlation": rank_correlation(difficulties, by_player["expert"]),
        # The same losses in the order of difficulty: what a player with this many ties could reach at best.
        "rank_correlation_ceiling": rank_correlation(sorted(difficulties), sorted(losses)),
    }


class DefenderResults:
    def __init__(
        self, job: Job, envs: BatchedDefenderEnv, network: DefenderNetwork, random_share: float = 0.0
    ) -> None:
        self._job, self._envs, self._network = job, envs, network
        with job.stopwatch.phase("assess", 0):
            count = job.settings.defender.validation_levels
            self._validation = validation_levels(job.godot, count, envs.version, random_share)

    def validate(self, episodes: int) -> float:
        """The mean share of lives that the likeliest moves lose on the validation levels."""
        with self._job.stopwatch.phase("assess", len(self._validation)):
            lost = float(np.mean(self._losses(self._network.decide, self._validation)))
            expert = self._expert_loss
        self._job.folder.record("validation", episodes, {"validation_lives_lost_share": lost})
        self._job.note_validation(-lost)
        log.info("After %d episodes it loses %.3f of its lives, and expert %.3f", episodes, lost, expert)
        return lost

    def finish(self, episodes: int, assessments: Mapping[str, float]) -> dict[str, Any]:
        job = self._job
        with job.stopwatch.phase("export", 0):
            policy, difference = self._export()
        count, version = job.settings.evaluation.briefs, self._envs.version
        programs = held_out_levels(count) if version == 1 else unseen_levels(job.godot, count)
        source = "held-out"
        if any("problem" in found for found in job.godot.inspect(programs)):
            log.warning(
                "These rules lack enemies or themes of the held-out levels; using the validation levels"
            )
            programs, source = self._validation, "validation"
        with job.stopwatch.phase("assess", len(programs)):
            losses = self._losses(policy, programs)
            reports = job.godot.playtest(programs, [0] * len(programs))
        levels = [
            {"difficulty": report["difficulty"], "expert": report["by_player"]["expert"], "defender": lost}
            for report, lost in zip(reports, losses, strict=True)
        ]
        write_json(job.folder.path / "games.json", {"format": 1, "levels": levels})
        stages = {"after": assessments["warm_start"], **assessments, "expert": self._expert_loss}
        results = {
            "validation": {"levels": len(self._validation), **stages},
            "final": {"set": source, "version": version, **beside_the_panel(losses, reports)},
            "onnx_difference": difference,
        }
        return job.finish(episodes, results, CURVES, levels=levels)

    @cached_property
    def _expert_loss(self) -> float:
        godot = self._job.godot
        games = None if godot.facts["panel"] == 1 else 2
        reports = godot.playtest(self._validation, [0] * len(self._validation), games, "expert")
        return float(np.mean([report["lives_lost_share"] for report in reports]))

    def _losses(self, policy: Policy, programs: Sequence[str]) -> list[float]:
        return [game.lives_lost_share for game in play_games(self._envs, policy, programs)]

    def _export(self) -> tuple[Policy, float]:
        """Write `defender.onnx`, and return it with its largest difference from torch."""
        path = self._job.folder.path / "defender.onnx"
        return export_defender(self._job.godot, self._envs, self._network.cpu(), self._validation[:8], path)
