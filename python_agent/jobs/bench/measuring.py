"""Running the sides of a benchmark in turn, and what comes of it."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch

from python_agent.config.schema import Environment, Settings
from python_agent.engine.bridge.client import usable_cores
from python_agent.errors import TowerforgeError
from python_agent.jobs.bench import work

# A side does its work once, and returns the seconds that count and what it computed.
Side = Callable[[], tuple[float, Any]]


@dataclass(frozen=True)
class Plan:
    settings: Settings = field(default_factory=Settings)
    repeats: int = 5
    levels: int = work.LEVELS
    rules: str = "classic"

    @property
    def programs(self) -> list[str]:
        return work.programs(self.rules)[: self.levels]

    def under_keep(self) -> "Plan":
        """The same on the larger work: 20 waves on 24x16."""
        environment = self.settings.environment.model_copy(update={"rules": "keep"})
        return replace(
            self, settings=self.settings.model_copy(update={"environment": environment}), rules="keep"
        )


def plan_for(settings: Settings, repeats: int) -> Plan:
    """Both sides get the threads that training would, and the built-in rules."""
    torch.set_num_threads(settings.training.threads or usable_cores())
    environment = Environment(**settings.environment.model_dump(include={"panel", "panel_games"}))
    return Plan(settings.model_copy(update={"environment": environment}), repeats)


@dataclass(frozen=True)
class Result:
    """A `unit` that ends in "/s" is a rate; any other is a cost. `also` holds the same under other terms."""

    ours: float
    baseline: float
    unit: str
    target: float | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    also: Mapping[str, "Result"] = field(default_factory=dict)
    # The baseline was stopped before it had finished, so the ratio is at least this.
    is_bound: bool = False

    @property
    def ratio(self) -> float:
        return gain(self.ours, self.baseline, self.unit)

    def to_json(self) -> dict[str, Any]:
        figures = {"ours": self.ours, "baseline": self.baseline, "unit": self.unit, "ratio": self.ratio}
        also = {name: result.to_json() for name, result in self.also.items()}
        return {
            **figures,
            "target": self.target,
            "is_bound": self.is_bound,
            "details": dict(self.details),
            "also": also,
        }


def with_keep(measure: Callable[[Plan], Result], plan: Plan) -> Result:
    """A benchmark's result, with its rows under `keep` after the others."""
    classic, keep = measure(plan), measure(plan.under_keep())
    rows = {"keep": replace(keep, also={})} | {f"keep_{name}": row for name, row in keep.also.items()}
    return replace(classic, also={**classic.also, **rows})


def gain(value: float, other: float, unit: str) -> float:
    """Above 1 where `value` is the better."""
    return value / other if unit.endswith("/s") else other / value


def timed(compute: Callable[[], Any]) -> Side:
    def side() -> tuple[float, Any]:
        start = time.perf_counter()
        outcome = compute()
        return time.perf_counter() - start, outcome

    return side


def in_turn(
    sides: Mapping[str, Side], repeats: int, agree: Callable[[Any, Any], bool] | None = np.array_equal
) -> dict[str, float]:
    """Each side's median seconds. Every outcome must `agree` with the first side's of that turn."""
    seconds: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(repeats):
        outcomes = {}
        for name, side in sides.items():
            took, outcomes[name] = side()
            seconds[name].append(took)
        first, *others = outcomes
        for name in others:
            if agree and not agree(outcomes[first], outcomes[name]):
                raise TowerforgeError(f"'{first}' and '{name}' gave different results, so no time counts")
    return {name: statistics.median(times) for name, times in seconds.items()}
