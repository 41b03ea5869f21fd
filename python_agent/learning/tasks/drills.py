"""The levels that the defender learns on, and those that it is measured on."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.learning.tasks.briefs import SEEDS

HELD_OUT_VERSION = 1
HELD_OUT = Path(__file__).with_name(f"defender_held_out_{HELD_OUT_VERSION}.jsonl")
POOL_SIZE = 4000
# A level that was won without a loss still has this much weight for being played again.
LEAST_WEIGHT = 0.03


def held_out_levels(count: int) -> list[str]:
    """They were drafted from negative seeds, which nothing else draws."""
    return [json.loads(line)["program"] for line in HELD_OUT.read_text().splitlines()[:count]]


def unseen_levels(godot: GodotClient, count: int) -> list[str]:
    """For a defender of any rules: each under random rules of its own, from seeds that nothing else draws."""
    return godot.drills(range(-1, -1 - count, -1), 2, 1.0)


def validation_levels(
    godot: GodotClient, count: int, version: int = 1, random_share: float = 0.0
) -> list[str]:
    """For choosing settings. Their seeds lie above those that training draws."""
    return godot.drills(range(SEEDS, SEEDS + count), version, random_share)


def fresh_levels(
    godot: GodotClient, count: int, rng: np.random.Generator, version: int = 1, random_share: float = 0.0
) -> list[str]:
    return godot.drills(rng.integers(SEEDS, size=count).tolist(), version, random_share)


class LevelReplayBuffer:
    """Recent levels, drawn again in proportion to the lives lost on them."""

    def __init__(
        self, godot: GodotClient, replay_share: float, version: int = 1, random_share: float = 0.0
    ) -> None:
        self.fresh = partial(fresh_levels, godot, version=version, random_share=random_share)
        self._replay_share = replay_share
        self._losses: dict[str, float] = {}
        self._plays: dict[str, int] = {}

    def draw(self, count: int, rng: np.random.Generator) -> list[str]:
        programs = list(self._losses)
        replays = min(int(rng.binomial(count, self._replay_share)), len(programs))
        weights = np.array([(LEAST_WEIGHT + self._losses[one]) / self._plays[one] for one in programs])
        chosen = rng.choice(len(programs), replays, False, weights / weights.sum()) if replays else ()
        return [programs[index] for index in chosen] + self.fresh(count - replays, rng)

    def note(self, program: str, lost_shares: Sequence[float]) -> None:
        """Take note of some games on a level. If none was won it may be hopeless, and counts little."""
        self._losses[program] = float(np.mean(lost_shares)) * (0.1 if min(lost_shares) == 1 else 1.0)
        self._plays[program] = self._plays.get(program, 0) + 1
        if len(self._losses) > POOL_SIZE:
            oldest = next(iter(self._losses))
            del self._losses[oldest], self._plays[oldest]

    def state_dict(self) -> dict[str, Any]:
        return {"losses": self._losses, "plays": self._plays}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self._losses, self._plays = dict(state["losses"]), dict(state["plays"])
