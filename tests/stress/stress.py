"""Injects faults into a live run, and prints what failed and what recovered.

Without RUN it starts a small run of its own, and at the end compares its weights with an unbroken one's.
"""

import argparse
import contextlib
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import faults
import torch
from victim import Victim, wait_for

from python_agent import Stopped, load_settings, train
from python_agent.learning.runs.status import status_of

OWN_RUN = [
    "training.max_episodes=1000000",
    "training.checkpoint_frequency=16",
    "training.threads=1",
    "warm_start.share=0.00002",
    "warm_start.epochs=1",
    "ppo.rollout_episodes=8",
    "evaluation.briefs=2",
    "evaluation.validation_briefs=2",
    "targets.picture_share=0.9",
    "scoring.network=resnet18",
    "engine.timeout=5",
    "engine.workers=1",
    "render.render_timeout=5",
    "render.pool_size=1",
    f"reward.own_terms={Path(__file__).with_name('saboteur.py')}:sabotage",
]


def inject(victim, kinds, count, rng):
    """Every kind comes once before any comes again. Returns how many the run recovered from."""
    order = [name for _ in range(0, count, len(kinds)) for name in rng.sample(sorted(kinds), len(kinds))]
    for number, name in enumerate(order[:count]):
        started = time.monotonic()
        try:
            outcome = kinds[name](victim, rng)
            victim.await_progress()
        except (AssertionError, OSError) as error:
            if not victim.is_finished:
                print(f"{number + 1:3} {name:28} FAILED: {error}", flush=True)
                return number
        if victim.is_finished:
            print(f"The run finished after {number} faults.")
            return count
        print(
            f"{number + 1:3} {name:28} recovered in {time.monotonic() - started:4.1f} s  {outcome or ''}",
            flush=True,
        )
    return count


def weights(run):
    state = torch.load(max(run.glob("checkpoints/checkpoint-*.pt")), weights_only=True)["state"]
    return torch.cat([value.flatten() for value in state["learner"]["network"].values()])


def matches_an_unbroken_run(run, scratch):
    episodes = status_of(run)["episodes"]
    with contextlib.suppress(Stopped), contextlib.redirect_stderr(None):
        settings = load_settings("testing", OWN_RUN)
        train(settings, scratch / "unbroken", callback=lambda row: row["episodes"] >= episodes)
    same = torch.equal(weights(run), weights(scratch / "unbroken"))
    print(
        f"At {episodes} episodes its weights {'equal' if same else 'DIFFER from'} those of an unbroken run."
    )
    return same


def stress(run, count, seed, scratch):
    os.environ["SABOTAGE"] = str(scratch)
    with (scratch / "trainers.log").open("a") as log:
        victim, kinds = Victim(run or scratch / "run", log), dict(faults.FROM_OUTSIDE)
        try:
            if run is None:
                victim.started = victim.start("testing", *(f"--set={setting}" for setting in OWN_RUN))
                victim.await_progress()
                kinds |= faults.FROM_INSIDE
            elif not victim.trainer:
                sys.exit(f"{run}: no trainer is running in it")
            wait_for("PPO", lambda: any(row["stage"] == "ppo" for row in victim.rows()), 0.5)
            if faults.allowed(victim):
                kinds |= faults.BY_SOCKET
            else:
                print(
                    "Not allowed to trace the run's processes, so leaving out:", ", ".join(faults.BY_SOCKET)
                )
            count = count or len(kinds)
            recovered = inject(victim, kinds, count, random.Random(seed))
        finally:
            if run is None and victim.started is not None:
                victim.started.send_signal(signal.SIGTERM)
                victim.started.wait(120)
    print(
        f"Recovered from {recovered} of {count} faults. The run recorded: {dict(Counter(victim.failures()))}"
    )
    said = (scratch / "trainers.log").read_text()
    if recovered < count or "Traceback" in said:
        print(said[said.find("Traceback") :][:3000] if "Traceback" in said else said[-3000:])
        return False
    return run is not None or matches_an_unbroken_run(victim.run, scratch)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", type=Path, metavar="RUN")
    parser.add_argument("--faults", type=int, default=100, help="0 for each kind once")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not stress(options.run, options.faults, options.seed, Path(folder)))
