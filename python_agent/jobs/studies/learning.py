"""Measures what each part of a designer's training adds: `python -m python_agent.jobs.studies.learning DIR`.

A seed's arms share its warm start and learn from the same number of episodes. Each result is kept in
DIR, so the command can be stopped and run again.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from python_agent.config.loading import load_settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import Stopped
from python_agent.files import write_json
from python_agent.jobs.evaluation.loop_methods import SET, rounds_of_briefs, trial
from python_agent.jobs.evaluation.unseen_sketches import overlap_by_style, sketched_briefs
from python_agent.jobs.studies.aids import SEEDS, UNWATCHED
from python_agent.jobs.training import train
from python_agent.learning.tasks.held_out import held_out_rows
from python_agent.paths import CLASSIC_DESIGNER, EXPORTS

SMALL = ["curriculum.last_side=12", "waves.most=14", "scoring.network=resnet18"]
WARM_START = ["training.max_episodes=1024", "warm_start.share=1", "waves.lesson_share=1"]
AFTER_IT = ["training.max_episodes=1536", "warm_start.share=0"]
ARMS = {
    "imitation": None,
    "hindsight": ["waves.policy_weight=0"],
    "ppo": [],
    "ppo-without-visual": ["reward.visual_quality_weight=0"],
}
COLUMNS = {"usable_share": ".3f", "search_waves_per_usable": ".0f", "sketch_overlap": ".3f"}
MOST_SIDE, REPEATS, SKETCHES = 15, 2, 60


def trained(run: Path, seed: int, start: Path, overrides: list[str]) -> Path:
    if not (run / "summary.json").exists():
        own = [f"training.seed={seed}", f"training.start_from={start}"]
        train(
            load_settings(EXPORTS / "designer.toml", [*SMALL, *UNWATCHED, *own, *overrides], environ={}), run
        )
    return run / "designer.onnx"


def measured(policy: Path, seed: int) -> dict[str, float]:
    """On the held-out briefs of small maps, each under random rules of its own."""
    author, rng = {"policy": str(policy.absolute())}, np.random.default_rng(seed)
    with GodotClient() as godot:
        rounds = rounds_of_briefs(len(held_out_rows(SET)), REPEATS, seed, True)
        small = [[brief for brief in briefs if max(brief.size) <= MOST_SIDE] for briefs in rounds]
        found = trial(godot, author, small).figures()
        drawn, briefs = sketched_briefs(godot, SKETCHES, rng)
        keys = {"difficulty": 0.4, "seed": 0, "holds": "roads"}
        maps = godot.lay(author, [replace(brief, designer=2).for_the_loop() | keys for brief in briefs])
    found["sketch_overlap"] = overlap_by_style(drawn, maps)["all"]
    return {name: found[name] for name in COLUMNS}


def main(folder: Path) -> None:
    results: dict[str, list[dict[str, float]]] = {arm: [] for arm in ARMS}
    for seed in SEEDS:
        warm = trained(folder / f"imitation-{seed}", seed, CLASSIC_DESIGNER, WARM_START)
        for arm, overrides in ARMS.items():
            run, path = folder / f"{arm}-{seed}", folder / f"{arm}-{seed}.json"
            if not path.exists():
                policy = warm if overrides is None else trained(run, seed, warm, [*AFTER_IT, *overrides])
                write_json(path, {"format": 1, **measured(policy, seed)})
            results[arm].append(json.loads(path.read_bytes()))
    print(f"| arm | {' | '.join(COLUMNS)} |")
    for arm, rows in results.items():
        cells = (", ".join(f"{row[name]:{style}}" for row in rows) for name, style in COLUMNS.items())
        print(f"| {arm} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    try:
        main(parser.parse_args().folder)
    except Stopped:
        parser.exit(130, "stopped: the same command goes on from here\n")
