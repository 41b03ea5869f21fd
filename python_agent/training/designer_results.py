"""What a designer's run shows and leaves: held-out figures, grids, the ONNX file, levels and the report."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from python_agent.config.loading import settings_toml
from python_agent.envs.workshop import Workshop
from python_agent.files import replacing, write_atomically
from python_agent.levels.brief import Brief
from python_agent.levels.briefs import HELD_OUT_VERSION, BriefSource
from python_agent.levels.export import Played, export_level
from python_agent.levels.verdict import Judged, is_distinct
from python_agent.policies.designer import DesignerNetwork
from python_agent.policies.exporting import TOLERANCE, export_designer, largest_difference
from python_agent.policies.policy_file import OnnxDesigner, policy_metadata
from python_agent.policies.writing import Designer, write_programs
from python_agent.reward.judge import Judge
from python_agent.runs.grids import TILE, draw_grid, write_gif
from python_agent.runs.report import curves, write_report
from python_agent.training.assessment import figures, known, programs_for, try_briefs
from python_agent.training.job import Job

GRID_COLUMNS = 8
TRIES_FOR_A_FINAL_LEVEL = 6
OWN_PICTURE_TRIES = 32
STAGE_NAMES = {"before": "Before training", "warm_start": "After the warm start", "after": "After PPO"}
CURVES = {
    "imitation_loss": "Warm start: loss by epoch",
    "return": "PPO: return by episode",
    "reward/gameplay": "Gameplay reward",
    "reward/visual": "Visual reward",
    "reward/code": "Code reward",
    "reward/performance": "Performance reward",
    "reward/diversity": "Diversity bonus",
    "reward/repetition": "Repetition penalty",
    "entropy": "Entropy",
    "kl": "KL divergence",
    "clip_fraction": "Clip fraction",
    "explained_variance": "Explained variance",
}

log = logging.getLogger(__name__)


class DesignerResults:
    def __init__(
        self, job: Job, source: BriefSource, workshop: Workshop, judge: Judge, network: DesignerNetwork
    ) -> None:
        self._job, self._source, self._workshop, self._judge, self._network = (
            job,
            source,
            workshop,
            judge,
            network,
        )
        self._path = job.folder.path
        self._held_out = source.held_out(job.settings.evaluation.briefs)
        size = job.settings.environment.grid_size
        self._own = [Brief(size, 0.45, target=target) for target in source.own_targets[:OWN_PICTURE_TRIES]]
        self._last_assessed: list[Judged] = []
        log.info("Drawing with %s", job.studio.renderer)

    def assess(self, stage: str, episodes: int, designer: Designer) -> dict[str, float | None]:
        job = self._job
        with job.stopwatch.phase("assess", len(self._held_out)):
            self._last_assessed = try_briefs(
                self._workshop, self._judge, designer, self._held_out, job.rng("assess")
            )
            found = figures(self._last_assessed)
            if self._own:
                briefs = (self._own * OWN_PICTURE_TRIES)[:OWN_PICTURE_TRIES]
                own = figures(try_briefs(self._workshop, self._judge, designer, briefs, job.rng("assess")))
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

    def snapshot(self, number: int, caption: str) -> None:
        """Draw the same few targets above what the designer now makes of them."""
        job = self._job
        briefs = (self._own or [brief for brief in self._held_out if brief.target])[:GRID_COLUMNS]
        programs = programs_for(self._workshop, self._network.begin, briefs, job.rng("snapshot"))
        targets = [brief.target.pixels for brief in briefs if brief.target]
        grid = draw_grid(
            targets, list(job.studio.frames(programs, min(job.settings.scoring.size, TILE))), caption
        )
        with replacing(self._path / "pictures" / f"grid-{number:09}.png") as scratch:
            grid.save(scratch)
        job.folder.show("targets and results", np.asarray(grid), number)

    def finish(self, episodes: int, assessments: Mapping[str, Mapping[str, float | None]]) -> dict[str, Any]:
        job = self._job
        with job.stopwatch.phase("export", 0):
            designer, difference = self._export()
        after = self.assess("after", episodes, designer)
        with job.stopwatch.phase("export", 0):
            levels = self._write_levels(designer)
            write_gif(sorted((self._path / "pictures").glob("grid-*.png")), self._path / "progress.gif")
        summary = job.summary(episodes) | {
            "perceptual": self._judge.scorer.perceptual,
            "briefs": len(self._held_out),
            "briefs_version": HELD_OUT_VERSION,
            **assessments,
            "after": after,
            "onnx_difference": difference,
            "levels": levels,
        }
        write_report(
            self._path,
            "designer.html",
            summary=summary,
            curves=curves(job.folder.metrics, CURVES),
            difficulties=[
                (level.brief.difficulty, level.playtest["difficulty"]) for level in self._last_assessed
            ],
            settings=settings_toml(job.settings),
        )
        job.folder.finish(summary)
        log.info("Done in %.0f s. Open %s", summary["seconds"], self._path / "report.html")
        return summary

    def _export(self) -> tuple[OnnxDesigner, float]:
        """Write `designer.onnx`, and return it with its largest difference from torch."""
        job, network, path = self._job, self._network.cpu(), self._path / "designer.onnx"
        written = write_programs(self._workshop, network.begin, self._held_out[:4], job.rng("export"))
        episodes = [one.episode for one in written]
        metadata = policy_metadata("designer", job.studio.vocabulary["version"], job.studio.facts)
        export_designer(network, episodes[0], metadata, path)
        designer = OnnxDesigner(path, metadata)
        difference = largest_difference(network.begin, designer, episodes)
        if difference > TOLERANCE:
            log.warning("%s differs from torch by %.1e, more than %.0e", path, difference, TOLERANCE)
        return designer, difference

    def _write_levels(self, designer: Designer) -> list[dict[str, Any]]:
        """A set of rising difficulty. A brief that no try meets gets its nearest level, marked as such."""
        job, rng = self._job, self._job.rng("levels")
        count, themes = job.settings.evaluation.final_levels, job.studio.facts["themes"]
        accepted: list[Judged] = []
        rows = []
        for index, difficulty in enumerate(np.linspace(0.2, 0.7, count).round(2).tolist()):
            free = replace(self._source.layout(rng, least_share=0.24), theme=themes[index % len(themes)])
            brief = replace(self._own[index % len(self._own)] if self._own else free, difficulty=difficulty)
            tries = try_briefs(self._workshop, self._judge, designer, [brief] * TRIES_FOR_A_FINAL_LEVEL, rng)
            good = [level for level in tries if level.is_sound and is_distinct(level, accepted)]
            best = min(
                good or tries, key=lambda level: (not level.playtest["winnable"], level.difficulty_error)
            )
            accepted += [best] if good else []
            base = self._path / "levels" / f"level_{index + 1:03}"
            write_atomically(base.with_suffix(".level"), best.program)
            played = Played.of(best.program, best.level, best.playtest)
            export_level(job.studio, played, base, ("json", "glb", "png"), job.settings.render)
            rows.append(
                {
                    "name": base.name,
                    "asked": difficulty,
                    "difficulty": best.playtest["difficulty"],
                    "usable": bool(good),
                }
            )
        return rows
