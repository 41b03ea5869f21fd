"""What a designer's run shows and leaves: held-out figures, grids, the ONNX file, levels and the report."""

import copy
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from python_agent.files import replacing, write_atomically
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.policies.policy_file import OnnxDesigner
from python_agent.learning.policies.writing import Designer
from python_agent.learning.reward import parts
from python_agent.learning.reward.judge import Judge, WaveJudge
from python_agent.learning.runs.grids import TILE, draw_grid, write_gif
from python_agent.learning.tasks.briefs import USES, BriefSource
from python_agent.learning.tasks.curriculum import road_lengths
from python_agent.learning.tasks.held_out import NEWEST_FOR, held_out_briefs
from python_agent.learning.training.assessment import programs_for, try_briefs
from python_agent.learning.training.job import Job
from python_agent.learning.training.saved_policy import export_designer
from python_agent.learning.training.wave_stage import WaveStage
from python_agent.levels.brief import Brief
from python_agent.levels.export import Played, export_level
from python_agent.levels.figures import figures, known
from python_agent.levels.verdict import Accepted, Judged

GRID_COLUMNS = 8
SAMPLES = 32
TRIES_FOR_A_FINAL_LEVEL = 6
OWN_PICTURE_TRIES = 32
STAGE_NAMES = {"before": "Before training", "warm_start": "After the warm start", "after": "After PPO"}
CURVES = {
    "imitation_loss": "Warm start: loss by epoch",
    "validation_usable_share": "Usable share of the validation briefs",
    "return": "PPO: return by episode",
    "waves/imitation_loss": "Warm start: loss on waves by epoch",
    "usable_share": "PPO: usable share, while exploring and under all rules",
    "waves/return": "PPO: return of the waves",
    "search_waves_per_usable": "PPO: waves played for each usable level",
    "reward/gameplay": "Gameplay reward",
    "reward/visual": "Visual reward",
    "reward/code": "Code reward",
    "reward/performance": "Performance reward",
    "reward/diversity": "Diversity bonus",
    "reward/repetition": "Repetition penalty",
    "mended_at_once": "Revision: misses mended by the first edit",
}

log = logging.getLogger(__name__)


class DesignerResults:
    def __init__(
        self,
        job: Job,
        source: BriefSource,
        envs: BatchedDesignerEnv,
        judge: Judge,
        network: DesignerNetwork,
        waves: WaveStage | None = None,
    ) -> None:
        self._waves, self._source = waves, source
        self._job, self._envs, self._judge, self._network = job, envs, judge, network
        self._path = job.folder.path
        self._version = NEWEST_FOR[source.version] if job.settings.curriculum.enabled else 1
        evaluation, rng = job.settings.evaluation, job.rng("validation")
        self._held_out = held_out_briefs(
            job.godot, self._version, evaluation.briefs, job.settings.scoring.size
        )
        # Drawn a few at a time, they have many sizes.
        self._validation = [
            brief
            for _ in range(evaluation.validation_briefs // USES)
            for brief in source.draw(USES, rng, any_rules=False)
        ]
        self._held_out = [self._for_this_designer(brief, -1 - at) for at, brief in enumerate(self._held_out)]
        self._own = [
            self._for_this_designer(replace(brief, difficulty=0.45), -1 - at)
            for at, brief in enumerate(source.own[:OWN_PICTURE_TRIES])
        ]
        self._last_assessed: list[Judged] = []
        log.info("Drawing with %s", job.godot.renderer)

    def assess(self, stage: str, episodes: int, designer: Designer) -> dict[str, float | None]:
        job = self._job
        with job.stopwatch.phase("assess", len(self._held_out)):
            self._last_assessed = self._tried(designer, self._held_out)
            found = figures(self._last_assessed)
            if self._own:
                briefs = (self._own * OWN_PICTURE_TRIES)[:OWN_PICTURE_TRIES]
                own = figures(self._tried(designer, briefs))
                found |= {f"own_{name}": own[name] for name in ("ssim", "perceptual_distance")}
        job.folder.record(
            "held_out", episodes, {f"held_out_{name}": value for name, value in known(found).items()}
        )
        shown = (found[name] for name in ("usable_share", "difficulty_error", "ssim", "perceptual_distance"))
        log.info(
            "%s: usable share %.3f, difficulty error %.3f, SSIM %.3f, distance %.3f",
            STAGE_NAMES[stage],
            *shown,
        )
        return found

    def validate(self, episodes: int) -> float:
        """The usable share on briefs like those of training, which training has not seen."""
        job = self._job
        with job.stopwatch.phase("assess", len(self._validation)):
            levels = self._tried(self._network.begin, self._validation)
        self._keep_samples(levels[:SAMPLES], episodes)
        found = known(figures(levels))
        job.folder.record(
            "validation", episodes, {f"validation_{name}": value for name, value in found.items()}
        )
        return found["usable_share"]

    def snapshot(self, number: int, caption: str) -> None:
        """Draw the same few targets above what the designer now makes of them."""
        job = self._job
        briefs = (self._own or [brief for brief in self._held_out if brief.target])[:GRID_COLUMNS]

        def drawn(rng: np.random.Generator) -> list[np.ndarray]:
            programs = programs_for(self._envs, self._network.begin, briefs, rng)
            return list(job.godot.frames(programs, min(job.settings.scoring.size, TILE)))

        targets = [brief.target.pixels for brief in briefs if brief.target]
        grid = draw_grid(targets, job.attempt("snapshot", 0, drawn), caption)
        with replacing(self._path / "pictures" / f"grid-{number:09}.png") as scratch:
            grid.save(scratch)
        job.folder.boards.show("targets and results", np.asarray(grid), number)

    def finish(self, episodes: int, assessments: Mapping[str, Mapping[str, float | None]]) -> dict[str, Any]:
        job = self._job
        with job.stopwatch.phase("export", 0):
            designer, difference = self.export()
        after = self.assess("after", episodes, designer)
        with job.stopwatch.phase("export", 0):
            levels = job.attempt("levels", 0, partial(self._write_levels, designer))
            write_gif(sorted((self._path / "pictures").glob("grid-*.png")), self._path / "progress.gif")
        results = {
            "perceptual": self._judge.scorer.perceptual,
            "briefs": len(self._held_out),
            "briefs_version": self._version,
            "designer_version": self._source.version,
            "verdict": self._source.version,
            **assessments,
            "after": after,
            "onnx_difference": difference,
            "levels": levels,
        }
        difficulties = [
            (level.brief.difficulty, level.playtest["difficulty"]) for level in self._last_assessed
        ]
        return job.finish(episodes, results, CURVES, difficulties=difficulties)

    def _for_this_designer(self, brief: Brief, seed: int) -> Brief:
        """Version 2 chooses the length of a road that has no picture, so that the map is well laid out."""
        if self._waves is None or brief.designer == 2:
            return brief
        length = brief.road_length if brief.target else None
        return replace(brief, road_length=length, designer=2, more={"seed": seed})

    def _current_judge(self) -> Judge:
        if isinstance(self._judge, WaveJudge) and self._waves is not None:
            return self._judge.with_waves(self._waves.text())
        return self._judge

    def _keep_samples(self, levels: Sequence[Judged], episodes: int) -> None:
        """They can be rated while the run goes on."""
        for number, level in enumerate(levels, 1):
            base = self._path / "samples" / f"sample_{episodes:09}_{number:02}"
            played = Played.of(level.program, level.level, level.playtest).level
            reward = parts.of(level, self._job.settings.reward)
            write_atomically(base.with_suffix(".json"), json.dumps({**played, "reward": reward}))
            write_atomically(base.with_suffix(".level"), level.program)

    def _tried(self, designer: Designer, briefs: Sequence[Brief]) -> list[Judged]:
        return self._job.attempt(
            "assess", 0, partial(try_briefs, self._envs, self._current_judge(), designer, briefs)
        )

    def export(self, name: str = "designer.onnx") -> tuple[OnnxDesigner, float]:
        """Write the designer as it is now, and return it with its largest difference from torch."""
        job, network = self._job, copy.deepcopy(self._network).cpu()
        waves, cost = self._waves.text() if self._waves else None, (job.games, job.folder.seconds)
        return export_designer(
            job.godot, network, waves, self._held_out[:4], job.rng("export"), cost, self._path / name
        )

    def _write_levels(self, designer: Designer, rng: np.random.Generator) -> list[dict[str, Any]]:
        """A set of rising difficulty. A brief that no try meets gets its nearest level, marked as such."""
        job = self._job
        count, themes = job.settings.evaluation.final_levels, job.godot.facts["themes"]
        size, accepted, rows = job.settings.environment.grid_size, Accepted(), []
        for index, difficulty in enumerate(np.linspace(0.2, 0.7, count).round(2).tolist()):
            length = round(rng.uniform(0.55, 1) * road_lengths(size, 1)[1])
            free = Brief(size, road_length=length, theme=themes[index % len(themes)])
            brief = replace(self._own[index % len(self._own)] if self._own else free, difficulty=difficulty)
            seeds = range(index * TRIES_FOR_A_FINAL_LEVEL, (index + 1) * TRIES_FOR_A_FINAL_LEVEL)
            briefs = [self._for_this_designer(replace(brief, designer=1), seed) for seed in seeds]
            tries = try_briefs(self._envs, self._current_judge(), designer, briefs, rng)
            tries.sort(key=lambda level: level.distance)
            good = next((level for level in tries if level.is_sound and accepted.admit(level)), None)
            best = good or tries[0]
            base = self._path / "levels" / f"level_{index + 1:03}"
            write_atomically(base.with_suffix(".level"), best.program)
            played = Played.of(best.program, best.level, best.playtest)
            export_level(job.godot, played, base, ("json", "glb", "png"), job.settings.render)
            row = {"name": base.name, "asked": difficulty, "difficulty": best.playtest["difficulty"]}
            rows.append(row | {"usable": bool(good)})
        return rows
