"""The time until a defender plays the held-out levels as well as panel 1's best player.

Both sides learn on drills of every size, start their engines on the clock, and are measured off it.
"""

import importlib
import statistics
import sys
import tempfile
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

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
BUDGETS = (16, 128, 160, 192, 256, 384, 600, 1024, 4096)
# Like the baseline's, our settings are for a short run. They were chosen on the validation levels.
SHORT_RUN: dict[str, dict[str, float]] = {
    "training": {"batch_size": 8},
    "warm_start": {"epochs": 4, "learning_rate": 0.01},
    "defender": {"layers": 1, "validation_levels": 8},
}
SEEDS = 3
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
    """Each side's median over the seeds. The dotted rows are of the first seed."""
    # The stock tools learn in the released environment, which is panel 1's game.
    environment = plan.settings.environment.model_copy(update={"panel": 1})
    settings = plan.settings.model_copy(update={"environment": environment})
    levels = held_out_levels(settings.evaluation.briefs)
    seeds = range(settings.training.seed, settings.training.seed + SEEDS)
    with GodotClient(settings) as godot:
        players = godot.facts["players"]
        middle, best = (
            float(
                np.mean(
                    [
                        one["lives_lost_share"]
                        for one in godot.playtest(levels, [0] * len(levels), player=player)
                    ]
                )
            )
            for player in (players[len(players) // 2], players[-1])
        )
        ours, shaped = [], []
        for seed in seeds:
            ours.append(_until(best, "ours", _our_checks(settings, seed, BUDGETS[seed > seeds[0] :])))
            shaped.append(_until(best, "move_scorer", stock_checks(godot, "move_scorer", levels, seed)))
        longest = max(checks[-1].seconds for checks in shaped)
        plain = _until(best, "stock_policy", stock_checks(godot, "stock_policy", levels, seeds[0], longest))
    others = {
        "stock_policy": race(ours[0], plain, best),
        "move_scorer": race(ours[0], shaped[0], middle),
        f"to_{players[-1]}": race(ours[0], shaped[0], best),
    }
    result = median_of([race(*sides, best) for sides in zip(ours, shaped, strict=True)])
    return replace(result, target=5, also={name: other for name, other in others.items() if other})


def median_of(races: Sequence[Result | None]) -> Result:
    finished = [one for one in races if one is not None]
    if len(finished) < len(races):
        raise TowerforgeError(f"the defender did not reach the mark within {BUDGETS[-1]} episodes")
    baseline = statistics.median(one.baseline for one in finished)
    details = {**finished[0].details, "seeds": [one.details for one in finished]}
    is_bound = any(one.is_bound and one.baseline <= baseline for one in finished)
    return Result(statistics.median(one.ours for one in finished), baseline, "s", None, details, {}, is_bound)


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


def _our_checks(settings: Settings, seed: int, budgets: Sequence[int]) -> Generator[Check, None, None]:
    # Neither side is timed on its imports, and a first optimiser loads a large part of torch.
    importlib.import_module("python_agent.learning.training.defender_job")
    importlib.import_module("torch._dynamo")
    for budget in budgets:
        changes = SHORT_RUN | {"training": SHORT_RUN["training"] | {"max_episodes": budget, "seed": seed}}
        sections = {name: getattr(settings, name).model_copy(update=own) for name, own in changes.items()}
        yield _our_check(settings.model_copy(update=sections))


def _our_check(settings: Settings) -> Check:
    """The clock stops at the last step of learning."""
    threads, times = torch.get_num_threads(), [time.perf_counter()]

    def note(row: dict[str, Any]) -> None:
        if row["stage"] in ("imitation", "ppo"):
            times.append(time.perf_counter())

    with tempfile.TemporaryDirectory() as folder:
        summary = train(settings, Path(folder, "run"), agent="defender", callback=note)
    torch.set_num_threads(threads)
    return Check(times[-1] - times[0], settings.training.max_episodes, summary["final"]["lives_lost_share"])


def stock_checks(
    godot: GodotClient, policy: str, levels: list[str], seed: int, most_seconds: float = MOST_SECONDS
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
        while seconds < most_seconds:
            start = time.perf_counter()
            model.learn(model.n_steps * AGENTS, reset_num_timesteps=False)
            seconds += time.perf_counter() - start
            if seconds >= min(checked_at * CHECK_GROWTH, most_seconds):
                games, checked_at = play_games(envs, decide, levels), seconds
                yield Check(
                    seconds, model.num_timesteps, float(np.mean([game.lives_lost_share for game in games]))
                )
