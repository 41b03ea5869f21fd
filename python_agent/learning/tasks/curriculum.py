"""What training asks for as it goes on: map sizes, roads, kept parts, and how exact a level must be."""

import numpy as np

from python_agent.config.schema import Settings
from python_agent.engine.bridge.wire import Message
from python_agent.levels.brief import Brief
from python_agent.levels.kept import PARTS, Kept
from python_agent.levels.verdict import DIFFICULTY_TOLERANCE

# The longest side is that for a designer of version 1.
LEAST_SIDE, MOST_SIDE = 7, 20
# A curriculum never draws these, so that the held-out set can measure sizes that were not trained on.
UNSEEN_SIDES = (9, 13, 19)
# It draws `environment.grid_size` this often, whatever else it draws.
HOME_SHARE = 0.15
RESOURCE_BRIEF_SHARE = 0.15
MOST_RESOURCES = 5  # For each 100 cells.
RECTANGLE_SHARE = 0.35
PACINGS = {"rising": 0.7, "peaks": 0.15, "boss": 0.15}
USUAL_OTHER_RULES = 0.7
# Of the levels under other rules.
KEEP_SHARE = 0.25


def road_lengths(size: tuple[int, int], roads: int) -> tuple[int, int]:
    """The usual range of the first road. One that never touches itself fills half of a small map at most."""
    cells = size[0] * size[1]
    least = min(0.16 * cells, 12 + 0.04 * cells)
    # A branch needs ground that the first road has left free.
    most = 0.44 * cells * min(1, (100 / cells) ** 0.25) * (1, 0.75, 0.62)[min(roads, 3) - 1]
    return max(round(least), 10), max(round(most), 21)


class Curriculum:
    """`progress` runs from 0 to 1 through PPO. With the curriculum off, nothing depends on it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.curriculum
        self._home = settings.environment.grid_size
        self.scaffold_share = self._settings.scaffold_share * self._settings.enabled

    def layouts(self, count: int, rng: np.random.Generator, progress: float, run: int) -> list[Brief]:
        """Briefs for roads and resources alone. Each `run` of them has one size, since a batch must."""
        sizes = [self._size(rng, progress) for _ in range(0, count, run)]
        return [self._layout(sizes[index // run], rng, progress) for index in range(count)]

    def tolerance(self, progress: float) -> float:
        return (
            self._grown(progress, *self._settings.tolerance)
            if self._settings.enabled
            else DIFFICULTY_TOLERANCE
        )

    def _size(self, rng: np.random.Generator, progress: float) -> tuple[int, int]:
        if not self._settings.enabled or rng.random() < HOME_SHARE:
            return self._home
        longest = round(self._grown(progress, self._settings.first_side, self._settings.last_side))
        sides = [side for side in range(LEAST_SIDE, longest + 1) if side not in UNSEEN_SIDES]
        width, height = rng.choice(sides, 2).tolist()
        return width, height

    def _layout(self, size: tuple[int, int], rng: np.random.Generator, progress: float) -> Brief:
        enabled = self._settings.enabled
        two, three = (0.25, self._grown(progress, 0.05, 0.17)) if enabled else (0.2, 0.0)
        roads = 1 + int(rng.choice(3, p=[1 - two - three, two, three]))
        least, most = road_lengths(size, roads)
        resources = None
        if enabled and rng.random() < RESOURCE_BRIEF_SHARE:
            resources = int(rng.integers(MOST_RESOURCES * size[0] * size[1] // 100 + 1))
        return Brief(size, road_length=int(rng.integers(least, most + 1)), roads=roads, resources=resources)

    def _grown(self, progress: float, first: float, last: float) -> float:
        return first + (last - first) * min(1.0, progress / self._settings.growth)


def drawn_waves(settings: Settings, rng: np.random.Generator, any_rules: bool) -> Message:
    """Keys of a brief. Short levels are commoner, since they cost less. Random rules have seeds from 0 up."""
    waves, share = settings.waves, settings.waves.other_rules
    keys: Message = {
        "waves": 5 + int((waves.most - 4) * rng.random() ** 1.5)
        if rng.random() < 0.6
        else min(10, waves.most),
        "pacing": str(rng.choice(list(PACINGS), p=list(PACINGS.values()))),
    }
    if share is None:
        share = USUAL_OTHER_RULES * (settings.environment.rules is None)
    if rng.random() < share and any_rules:
        keys["rules"] = "keep" if rng.random() < KEEP_SHARE else str(rng.integers(2**31))
    return keys


def random_scaffold(program: str, level: Message, rng: np.random.Generator) -> Kept:
    if rng.random() < RECTANGLE_SHARE:
        sides = np.array(level["size"])
        extent = np.asarray(rng.integers(2, sides * 0.7))
        left, top, width, height = np.append(rng.integers(sides - extent + 1), extent).tolist()
        return Kept(program, level, rectangle=(left, top, width, height))
    chances = {"roads": 0.65, "slots": 0.45}
    return Kept(program, level, tuple(part for part in PARTS if rng.random() < chances.get(part, 0.2)))
