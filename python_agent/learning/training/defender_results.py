"""What a defender's run shows and leaves: its losses beside the panel's, the ONNX file and the report."""

import logging
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from python_agent.engine.bridge.wire import Message
from python_agent.files import write_json
from python_agent.learning.envs.batched_defender import Arrays, BatchedDefenderEnv
from python_agent.learning.networks.defender import INPUTS, DefenderNetwork, DefenderStep
from python_agent.learning.networks.exporting import TOLERANCE, export_onnx
from python_agent.learning.policies.defending import Policy, play_games
from python_agent.learning.policies.policy_file import open_policy, policy_metadata
from python_agent.learning.runs.report import curves, write_report
from python_agent.learning.tasks.drills import HELD_OUT_VERSION, held_out_levels, validation_levels
from python_agent.learning.training.job import Job

FREE_AXES = {"slots": {1: "slots"}, "options": {1: "slots", 2: "choices"}, "action_mask": {1: "actions"}}
CURVES = {
    "imitation_loss": "Warm start: loss by epoch",
    "validation_lives_lost_share": "Lives lost on the validation levels",
    "lives_lost_share": "PPO: lives lost by episode",
    "entropy": "Entropy",
    "kl": "KL divergence",
    "clip_fraction": "Clip fraction",
    "explained_variance": "Explained variance",
}

log = logging.getLogger(__name__)


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Spearman's, with tied values sharing their mean rank. None if either has only one value."""
    ranks = []
    for values in (first, second):
        _, places, counts = np.unique(np.round(values, 9), return_inverse=True, return_counts=True)
        if len(counts) < 2:
            return None
        ranks.append((counts.cumsum() - (counts - 1) / 2)[places])
    return float(np.corrcoef(*ranks)[0, 1])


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
    def __init__(self, job: Job, envs: BatchedDefenderEnv, network: DefenderNetwork) -> None:
        self._job, self._envs, self._network = job, envs, network
        with job.stopwatch.phase("assess", 0):
            self._validation = validation_levels(job.godot, job.settings.defender.validation_levels)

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
        programs, source = held_out_levels(job.settings.evaluation.briefs), "held-out"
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
        summary = job.summary(episodes) | {
            "validation": {"levels": len(self._validation), **stages},
            "final": {"set": source, "version": HELD_OUT_VERSION, **beside_the_panel(losses, reports)},
            "onnx_difference": difference,
        }
        write_report(
            job.folder.path,
            "defender.html",
            summary=summary,
            curves=curves(job.folder.metrics, CURVES),
            levels=levels,
            settings=job.settings,
        )
        job.folder.finish(summary)
        log.info("Done in %.0f s. Open %s", summary["seconds"], job.folder.path / "report.html")
        return summary

    @cached_property
    def _expert_loss(self) -> float:
        reports = self._job.godot.playtest(self._validation, [0] * len(self._validation), player="expert")
        return float(np.mean([report["lives_lost_share"] for report in reports]))

    def _losses(self, policy: Policy, programs: Sequence[str]) -> list[float]:
        return [game.lives_lost_share for game in play_games(self._envs, policy, programs)]

    def _export(self) -> tuple[Policy, float]:
        """Write `defender.onnx`, and return it with its largest difference from torch."""
        job, network, path = self._job, self._network.cpu(), self._job.folder.path / "defender.onnx"
        games = [game.episode.steps for game in play_games(self._envs, network.decide, self._validation[:8])]
        # The exporter would take an axis of length 1 to be fixed.
        inputs = {
            name: (torch.tensor(games[0][name][[0, 0]]), {0: "batch"} | FREE_AXES.get(name, {}))
            for name in INPUTS
        }
        metadata = policy_metadata("defender", job.godot.defender_inputs["version"], job.godot.facts)
        export_onnx(DefenderStep(network), inputs, ["probabilities", "value"], metadata, path)
        session = open_policy(path, metadata)

        def policy(obs: Arrays) -> tuple[np.ndarray, np.ndarray]:
            probabilities, values = session.run(["probabilities", "value"], obs)
            return probabilities, values

        difference = max(
            float(np.abs(ours - theirs).max())
            for steps in games
            for ours, theirs in zip(network.decide(steps), policy(steps), strict=True)
        )
        if difference > TOLERANCE:
            log.warning("%s differs from torch by %.1e, more than %.0e", path, difference, TOLERANCE)
        return policy, difference
