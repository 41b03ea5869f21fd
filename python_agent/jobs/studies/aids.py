"""Measures each aid on and off: `python -m python_agent.jobs.studies.aids DIR [ARM]...`.

A seed's arms share its warm start and learn from the same number of episodes. Each result is kept in
DIR, so the command can be stopped and run again.
"""

import argparse
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.config.loading import load_settings
from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import Stopped
from python_agent.files import write_json
from python_agent.jobs.training import train
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.policies.writing import traced_episodes
from python_agent.learning.runs.checkpoints import Checkpoints
from python_agent.learning.tasks.briefs import BriefSource
from python_agent.learning.tasks.held_out import held_out_briefs
from python_agent.learning.training.assessment import programs_for
from python_agent.levels.figures import figures
from python_agent.levels.reading import played_levels

SEEDS = (0, 1, 2)
ONE_CORE = ["training.threads=1", "engine.workers=1", "render.pool_size=1", "scoring.network=resnet18"]
# A run's own assessments would only cost time.
UNWATCHED = [
    "evaluation.briefs=2",
    "evaluation.validation_briefs=2",
    "evaluation.final_levels=1",
    "logging.snapshots=1",
]
WARM_START = ["training.max_episodes=4096", "warm_start.share=1"]
PPO = [
    "training.max_episodes=512",
    "warm_start.share=0",
    "ppo.rollout_episodes=64",
    "environment.panel_games=5",
]
AIDS = ("memory", "mutations", "splices", "failed_briefs", "exploration")
OFF = [f"aids.{name}=never" for name in AIDS]
SMALL_MODEL = ["aids.proposal_model=HuggingFaceTB/SmolLM2-135M-Instruct", "aids.proposal_tokens=400"]
ARMS = {
    "off": OFF,
    **{name: [*OFF, f"aids.{name}=always"] for name in AIDS},
    "proposals": [*OFF, "aids.proposals=always", *SMALL_MODEL],
    "stalled-off": OFF,
    "stalled-on": [*OFF, "aids.mutations=stuck", "aids.splices=stuck"],
}
STALLED = ["training.max_episodes=1792", "alerts.stall_rounds=4"]
ROTE_STEPS, ROTE_BATCH = 60, 8


def settings_for(seed: int, *overrides: str) -> Settings:
    own = ["model.version=1", f"training.seed={seed}"]
    return load_settings(None, [*ONE_CORE, *UNWATCHED, *own, *overrides], environ={})


def learn_by_rote(godot: GodotClient, settings: Settings, path: Path) -> None:
    """Write a designer that has learned to answer every brief with one level."""
    rng, network = (
        np.random.default_rng(settings.training.seed),
        DesignerNetwork(godot.vocabulary, settings.model),
    )
    source = BriefSource(godot, settings)
    briefs = [replace(brief, theme=None, roads=1) for brief in source.draw(ROTE_STEPS * ROTE_BATCH // 4, rng)]
    [draft] = source.drafts(briefs[:1], rng)
    traced = traced_episodes(godot, briefs, [draft["actions"]] * len(briefs))
    batches = rng.integers(len(briefs), size=(ROTE_STEPS, ROTE_BATCH))
    Learner(network, settings.training).imitate(traced, batches, [2e-3] * ROTE_STEPS)
    network.export(traced[0], {}, path)


def trained(settings: Settings, run: Path) -> dict[str, Any]:
    """Train, and return the last checkpoint. The run stops short of its export."""
    total = settings.training.max_episodes
    with suppress(Stopped):
        train(settings, run, callback=lambda row: row["episodes"] == total)
    saved = Checkpoints(run / settings.training.checkpoint_dir).newest(print)
    if saved is None or saved["metrics"][-1]["episodes"] < total:
        raise Stopped(f"{run} was cut short, so it is no measurement")
    return saved


def measured(
    godot: GodotClient, envs: BatchedDesignerEnv, folder: Path, seed: int, arm: str
) -> dict[str, Any]:
    start = folder / f"warm-{seed}" / "designer.onnx"
    if not start.exists():
        train(settings_for(seed, *WARM_START), start.parent)
    overrides = [*PPO, *ARMS[arm]]
    if arm.startswith("stalled"):
        healthy, start = start, folder / f"rote-{seed}.onnx"
        overrides += STALLED
        if not start.exists():
            learn_by_rote(godot, settings_for(seed, f"training.start_from={healthy}"), start)
    settings, began = settings_for(seed, *overrides, f"training.start_from={start}"), cpu_seconds()
    saved = trained(settings, folder / f"{arm}-{seed}")
    seconds = cpu_seconds() - began

    network = DesignerNetwork(godot.vocabulary, settings.model)
    network.load_state_dict(saved["state"]["learner"]["network"])
    briefs = held_out_briefs(godot, 1)
    programs = programs_for(envs, network.begin, briefs, np.random.default_rng(seed))
    found = figures(played_levels(godot, briefs, programs, [0] * len(briefs)))
    rounds = [row for row in saved["metrics"] if row["stage"] == "ppo"]
    counted = {name for row in rounds for name in row if name.startswith(("aids/", "alert/"))}
    return {
        "usable_share": found["usable_share"],
        "coverage": found["coverage"],
        "cpu_seconds": seconds,
        "added_games": sum(row.get(name, 0) for row in rounds for name in counted if name.endswith("_games")),
        "first_alert": next((row["episodes"] for row in rounds if row["aids/stuck"]), None),
        "sums": {name: sum(row.get(name, 0) for row in rounds) for name in sorted(counted)},
    }


def cpu_seconds() -> float:
    """Of this process, and of the engines that it has closed."""
    return sum(os.times()[:4])


def main(folder: Path, arms: Sequence[str]) -> None:
    results: dict[str, list[dict[str, Any]]] = {arm: [] for arm in arms}
    with GodotClient(settings_for(0)) as godot:
        envs = BatchedDesignerEnv(godot)
        for seed in SEEDS:
            for arm in arms:
                if not (path := folder / f"{arm}-{seed}.json").exists():
                    write_json(path, {"format": 1, **measured(godot, envs, folder, seed, arm)})
                results[arm].append(json.loads(path.read_bytes()))
    columns = {"usable_share": ".2f", "coverage": ".2f", "added_games": ".0f", "cpu_seconds": ".0f"}
    print(f"| arm | {' | '.join(columns)} |")
    for arm, rows in results.items():
        cells = (
            f"{np.mean(values):{style}} ± {np.std(values, ddof=1):{style}}"
            for name, style in columns.items()
            for values in [[row[name] for row in rows]]
        )
        print(f"| {arm} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("arms", nargs="*", metavar="ARM", help=f"of {', '.join(ARMS)}; default: all")
    options = parser.parse_args()
    if unknown := [arm for arm in options.arms if arm not in ARMS]:
        parser.error(f"there is no arm {unknown[0]}; choose from {', '.join(ARMS)}")
    try:
        main(options.folder, options.arms or list(ARMS))
    except Stopped:
        parser.exit(130, "stopped: the same command goes on from here\n")
