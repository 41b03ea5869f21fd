"""The best programs so far, by difficulty and shape."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from python_agent.config.schema import Reward
from python_agent.learning.reward import parts
from python_agent.learning.tasks.briefs import brief_met_by
from python_agent.levels.brief import Brief
from python_agent.levels.figures import PLACES, place_of
from python_agent.levels.verdict import MAX_SHARED_OVERLAP, Judged

DEPTH = 16
# What a score loses each round. Without it, a few lucky levels would stay until they were known by heart.
FADING = 0.005


@dataclass(frozen=True, eq=False)
class Elite:
    # The brief that it turned out to meet.
    brief: Brief
    program: str
    actions: list[int]
    # A bit for each cell of road. Every level of a run is compared with hundreds.
    road: int
    place: tuple[int, int]
    score: float

    @classmethod
    def of(cls, level: Judged, actions: list[int], weights: Reward) -> "Elite | None":
        """None unless it is winnable and a real game, and its actions alone can write it again."""
        if not (level.playtest["winnable"] and level.playtest["real_game"]) or level.brief.kept is not None:
            return None
        met = replace(
            brief_met_by(level.level),
            difficulty=level.playtest["difficulty"],
            resources=level.brief.resources,
        )
        found = parts.of(Judged(met, level.program, level.inspection, level.playtest), weights)
        score = parts.weighted_mean(*((1, value) for value in found.values()))
        road = sum(1 << y * met.size[0] + x for x, y in level.road)
        return cls(met, level.program, actions, road, place_of(level), score)

    def resembles(self, other: "Elite") -> bool:
        shared = (self.road & other.road).bit_count() / (self.road | other.road).bit_count()
        return shared >= MAX_SHARED_OVERLAP and self.brief.size == other.brief.size


class Memory:
    """Each place of the coverage grid holds its `DEPTH` best levels. No two levels have a like road."""

    def __init__(self) -> None:
        self.elites: list[Elite] = []

    @property
    def coverage(self) -> float:
        return len({elite.place for elite in self.elites}) / PLACES

    def offer(self, newcomer: Elite) -> bool:
        """Keep it if it beats those that it resembles, and the worst of its place if that is full."""
        rivals = [elite for elite in self.elites if newcomer.resembles(elite)]
        neighbours = [elite for elite in self.elites if elite.place == newcomer.place and elite not in rivals]
        if len(neighbours) >= DEPTH:
            rivals.append(min(neighbours, key=lambda elite: elite.score))
        if any(rival.score >= newcomer.score for rival in rivals):
            return False
        self.elites = [*(elite for elite in self.elites if elite not in rivals), newcomer]
        return True

    def fade(self) -> None:
        self.elites = [replace(elite, score=elite.score - FADING) for elite in self.elites]

    def sample(self, count: int, rng: np.random.Generator) -> list[Elite]:
        """Levels of one size, as a batch needs. Each place is as likely as another, however few it holds."""
        if not self.elites:
            return []
        size = self.elites[rng.integers(len(self.elites))].brief.size
        alike = [elite for elite in self.elites if elite.brief.size == size]
        crowds = Counter(elite.place for elite in alike)
        chances = [1 / crowds[elite.place] / len(crowds) for elite in alike]
        return [alike[index] for index in rng.choice(len(alike), count, p=chances)]

    def state_dict(self) -> list[dict[str, Any]]:
        return [vars(elite) | {"brief": asdict(elite.brief)} for elite in self.elites]

    def load_state_dict(self, rows: Sequence[dict[str, Any]]) -> None:
        self.elites = [replace(Elite(**row), brief=Brief(**row["brief"])) for row in rows]
