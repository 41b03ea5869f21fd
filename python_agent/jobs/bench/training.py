"""The time until a defender plays the held-out levels as well as the panel's middle player.

Both sides learn on drills of every size, start their engines on the clock, and are measured off it.
"""

import importlib
import sys
import tempfile
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import TowerforgeError
from python_agent.jobs.bench.measuring import Plan, Result
from python_agent.jobs.bench.stock import squashed, stock_env, use_stock_packages
from python_agent.jobs.training import train
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv
from python_agent.learning.episode import Arrays
from python_agent.learning.policies.defending import play_games
from python_agent.learning.tasks.drills import held_out_levels

# Our side trains afresh on each number of episodes until one suffices.
BUDGETS = (16, 1024, 4096)
OFF_THE_CLOCK = ("assess", "export")
AGENTS = 16
# Each baseline gives up after this long.
MOST_SECONDS = 240.0
# A baseline is measured whenever its time has grown by this factor.
CHECK_GROWTH = 1.2


class Check(NamedTuple):
    """How a side played the held-out levels after so much learning: episodes for ours, else steps."""

    seconds: float
    learned_from: int
    lives_lost_share: float


def measure(plan: Plan) -> Result:
    """Our untrained network is already past the middle player, so the best one is a second bar."""
    # The stock tools learn in the released environment, which is panel 1's game.
    environment = plan.settings.environment.model_copy(update={"panel": 1})
    settings = plan.settings.model_copy(update={"environment": environment})
    levels = held_out_levels(settings.evaluation.briefs)
    with GodotClient(settings) as godot:
        players = godot.facts["players"]
        middle, best = players[len(players) // 2], players[-1]
        bars = {}
        for player in (middle, best):
            reports = godot.playtest(levels, [0] * len(levels), player=player)
            bars[player] = float(np.mean([report["lives_lost_share"] for report in reports]))
        ours = _until(bars[best], "ours", _our_checks(settings))
        plain, shaped = (
            _until(bars[player], policy, stock_checks(godot, policy, levels, settings.training.seed))
            for policy, player in (("stock_policy", middle), ("move_scorer", best))
        )
    result = race(ours, plain, bars[middle])
    if result is None:
        raise TowerforgeError(f"the defender did not reach {middle} within {BUDGETS[-1]} episodes")
    others = {"move_scorer": race(ours, shaped, bars[middle]), f"to_{best}": race(ours, shaped, bars[best])}
    return replace(result, target=5, also={name: other for name, other in others.items() if other})


def race(ours: Sequence[Check], baseline: Sequence[Check], bar: float) -> Result | None:
    """None if ours never reached the bar, and a bound if the baseline did not."""
    mine, other = (
        next((check for check in checks if check.lives_lost_share <= bar), checks[-1])
        for checks in (ours, baseline)
    )
    if mine.lives_lost_share > bar:
        return None
    details = {"bar": bar, "ours": mine._asdict(), "baseline": other._asdict()}
    return Result(mine.seconds, other.seconds, "s", details=details, is_bound=other.lives_lost_share > bar)


def _until(bar: float, name: str, checks: Generator[Check, None, None]) -> list[Check]:
    made = []
    with closing(checks):
        for check in checks:
            print(f"{name}: loses {check.lives_lost_share:.3f} after {check.seconds:.1f} s", file=sys.stderr)
            made.append(check)
            if check.lives_lost_share <= bar:
                break
    return made


def _our_checks(settings: Settings) -> Generator[Check, None, None]:
    # Neither side is timed on its imports, and a first optimiser loads a large part of torch.
    importlib.import_module("python_agent.learning.training.defender_job")
    importlib.import_module("torch._dynamo")
    for budget in BUDGETS:
        sections = {
            "training": settings.training.model_copy(update={"max_episodes": budget}),
            "defender": settings.defender.model_copy(update={"validation_levels": 8}),
        }
        threads = torch.get_num_threads()
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            summary = train(settings.model_copy(update=sections), Path(folder, "run"), agent="defender")
            seconds = time.perf_counter() - start
        torch.set_num_threads(threads)
        seconds -= sum(summary["phase_seconds"].get(phase, 0) for phase in OFF_THE_CLOCK)
        yield Check(seconds, budget, summary["final"]["lives_lost_share"])


def stock_checks(
    godot: GodotClient, policy: str, levels: list[str], seed: int
) -> Generator[Check, None, None]:
    use_stock_packages()
    from python_agent.jobs.bench.maskable import maskable_ppo

    envs = BatchedDefenderEnv(godot)
    slots = envs.shapes["slots"][0]

    def decide(obs: Arrays) -> tuple[np.ndarray, np.ndarray]:
        flat = squashed(obs)
        sizes = {name: box.shape[0] for name, box in model.observation_space.items()}
        padded = {
            name: np.pad(flat[name], [(0, 0), (0, size - flat[name].shape[1])])
            for name, size in sizes.items()
        }
        actions, _ = model.predict(padded, action_masks=padded["action_mask"] > 0, deterministic=True)
        return np.eye(sizes["action_mask"])[actions.ravel()], np.zeros(len(actions))

    start = time.perf_counter()
    with stock_env(AGENTS, slots, seed=seed) as env:
        model = maskable_ppo(env, policy, seed)
        seconds, checked_at = time.perf_counter() - start, 0.0
        while seconds < MOST_SECONDS:
            start = time.perf_counter()
            model.learn(model.n_steps * AGENTS, reset_num_timesteps=False)
            seconds += time.perf_counter() - start
            if seconds >= min(checked_at * CHECK_GROWTH, MOST_SECONDS):
                games, checked_at = play_games(envs, decide, levels), seconds
                yield Check(
                    seconds, model.num_timesteps, float(np.mean([game.lives_lost_share for game in games]))
                )
