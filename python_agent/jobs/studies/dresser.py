"""How well skins are chosen, as JSON: `python -m python_agent.jobs.studies.dresser PACK...`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import typer

from python_agent.config.loading import load_settings
from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.edits import write_trees
from python_agent.learning.policies.policy_file import open_designer
from python_agent.learning.reward.judge import Judge
from python_agent.learning.tasks.briefs import BriefSource, brief_met_by
from python_agent.levels.brief import Target, road_cells
from python_agent.levels.figures import figures
from python_agent.paths import EXPORTS

SHOWN = ("ssim", "perceptual_distance", "road_overlap", "usable_share")


def trial(settings: Settings, policy: Path, levels: int, rng: np.random.Generator) -> dict[str, Any]:
    """The designer writes a level for each picture of a draft in random skins, and again in other such."""
    with GodotClient(settings) as godot:
        if not godot.skins:
            raise InputError("these packs have no skins")
        source, envs, judge = BriefSource(godot, settings), BatchedDesignerEnv(godot), Judge(godot, settings)
        designer, _ = open_designer(godot, envs, policy)
        layouts = source.curriculum.layouts(levels, rng, 1.0, 1)
        layouts = [source.in_pack(layout, list(godot.skins), rng) for layout in layouts]
        programs = [draft["program"] for draft in source.drafts(layouts, rng)]
        inspections = godot.inspect(programs)
        drafts = [found["level"] for found in inspections]
        # Beyond the budget, the reward may well prefer a lighter skin to the one that is shown.
        budget = settings.reward.model_triangle_budget
        light = [
            one["cost"]["model_triangles"] <= budget * np.prod(one["level"]["size"]) for one in inspections
        ]
        briefs = [
            replace(brief_met_by(level), difficulty=0.4, target=Target(frame, road_cells(level)))
            for level, frame in zip(drafts, godot.frames(programs, settings.scoring.size), strict=True)
        ]
        at_random = [source.in_pack(brief, [str(brief.theme)], rng) for brief in briefs]
        results, seed = {}, rng.integers(2**31)
        for name, asked in {"dresser": briefs, "random": at_random}.items():
            # With a picture the dresser draws no random number, so both get the same layouts.
            trees = write_trees(envs, designer, asked, np.random.default_rng(seed))
            hits: dict[str, list[bool]] = {}
            for tree, draft, is_light in zip(trees, drafts, light, strict=True):
                for role, skin in draft.get("skins", {}).items():
                    for key in (role, f"{role}_within_budget")[: 1 + int(is_light)]:
                        hits.setdefault(key, []).append((tree.brief.skins or {})[role] == skin)
            found = figures(judge.fully(briefs, [tree.program for tree in trees]))
            results[name] = {key: found[key] for key in SHOWN}
            results[name] |= {role: float(np.mean(each)) for role, each in hits.items()}
    return results


def main(
    packs: list[str], policy: Path = EXPORTS / "designer.onnx", levels: int = 200, seed: int = 0
) -> None:
    settings = load_settings(None, [f"art.packs={json.dumps(packs)}"])
    print(json.dumps(trial(settings, policy, levels, np.random.default_rng(seed))))


if __name__ == "__main__":
    typer.run(main)
