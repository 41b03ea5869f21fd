"""Judged levels, and sets of distinct ones.

The verdict on a level of today's designer is the addon's. Only that for a designer of version 1 is here.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from python_agent.engine.bridge.wire import Message
from python_agent.levels.brief import Brief, Cells, cells_of, overlap, road_cells
from python_agent.levels.shapes import Shapes

# Verdict 1's. For pictures only, `CONFIRMED_TOLERANCE` repeats that of the addon's `verdict.gd`.
DIFFICULTY_TOLERANCE, CONFIRMED_TOLERANCE = 0.1, 0.05
BRIEF_FLAWS = ("difficulty", "road_length", "roads", "resources", "kept", "picture")
LENGTH_TOLERANCE_SHARE = 0.1
LENGTH_TOLERANCE_CELLS = 2
MIN_PICTURE_OVERLAP = 0.7
MAX_SHARED_OVERLAP = 0.6
# Lives are whole numbers, so a difficulty can lie exactly on the tolerance.
ROUNDING = 1e-9


def log_odds(difficulty: float) -> float:
    """Difficulty on a scale that grows about evenly with the logarithm of the strength."""
    return math.log((difficulty + 0.05) / (1.05 - difficulty))


@dataclass(frozen=True, eq=False)
class Judged:
    """A program written for a brief, with all that was measured of it. An empty `playtest` is none."""

    brief: Brief
    program: str
    inspection: Message
    playtest: Message
    ssim: float | None = None
    perceptual_distance: float | None = None
    # What the addon's loop returned, if that made it.
    design: Message | None = None

    @property
    def level(self) -> Message:
        return self.inspection["level"]

    @cached_property
    def road(self) -> Cells:
        return road_cells(self.level)

    @property
    def difficulty_error(self) -> float:
        asked = self.brief.difficulty
        return 0.0 if asked is None or not self.playtest else abs(self.playtest["difficulty"] - asked)

    @property
    def length_error(self) -> float:
        """How far the first road's length is off, in tolerances: 1 is just on brief."""
        asked = self.brief.road_length
        if asked is None:
            return 0.0
        tolerance = max(asked * LENGTH_TOLERANCE_SHARE, LENGTH_TOLERANCE_CELLS)
        return abs(len(self.level["roads"][0]) - asked) / tolerance

    @property
    def road_overlap(self) -> float | None:
        pictured = self.brief.pictured_road
        return None if pictured is None else overlap(self.road, pictured)

    @cached_property
    def misses(self) -> list[str]:
        """The parts of the brief that do not hold."""
        if self.design is not None:
            return [name for name in self.design["flaws"] if name in BRIEF_FLAWS]
        holds = {
            "difficulty": self.difficulty_error <= DIFFICULTY_TOLERANCE + ROUNDING,
            "road_length": self.length_error <= 1 + ROUNDING,
            "size": tuple(self.level["size"]) == self.brief.size,
            "theme": self.brief.theme in (None, self.level["theme"]),
            "roads": len(self.level["roads"]) == self.brief.roads,
            "resources": self.brief.resources is None or len(self.level["resources"]) == self.brief.resources,
            "kept": self.brief.kept is None or self.brief.kept.holds_in(self.level),
            "picture": self.road_overlap is None or self.road_overlap >= MIN_PICTURE_OVERLAP,
        }
        return [name for name, held in holds.items() if not held]

    @property
    def flaws(self) -> list[str]:
        """The misses, after `winnable` and `real_game` if it is not."""
        if self.design is not None:
            return list(self.design["flaws"])
        return [name for name in ("winnable", "real_game") if not self.playtest.get(name, True)] + self.misses

    @property
    def is_sound(self) -> bool:
        """Usable, if it is also distinct."""
        return bool(self.playtest) and not self.flaws

    @property
    def distance(self) -> float:
        """Orders the tries for one brief: a winnable level first, then by what is missed and how far."""
        errors = self.difficulty_error / DIFFICULTY_TOLERANCE + self.length_error
        return 1000 * ("winnable" in self.flaws) + 2 * len(self.flaws) + errors


class Accepted:
    """A set of levels that are distinct from each other. It keeps only their cells."""

    def __init__(self) -> None:
        # By what fixed their roads, if anything: the roads, and the slots that were free.
        self._roads: dict[Hashable, Shapes] = defaultdict(Shapes)
        self._slots: dict[Hashable, Shapes] = defaultdict(Shapes)
        self._programs: set[str] = set()

    def has_room_for(self, brief: Brief, road: Cells) -> bool:
        """Whether a level with this road could be distinct."""
        owner = fixed_by(brief)
        others = (roads for other, roads in self._roads.items() if owner is None or other is not owner)
        return all(roads.most_overlap(road) < MAX_SHARED_OVERLAP for roads in others)

    def admit(self, judged: Judged) -> bool:
        """Add the level if it is distinct from all before it."""
        if not self.is_distinct(judged):
            return False
        owner, slots = fixed_by(judged.brief), _free_slots(judged)
        self._roads[owner].add(judged.road)
        if not slots:
            self._programs.add(judged.program)
        elif owner is not None:
            self._slots[owner].add(slots)
        return True

    def is_distinct(self, judged: Judged) -> bool:
        owner, slots = fixed_by(judged.brief), _free_slots(judged)
        if not self.has_room_for(judged.brief, judged.road):
            return False
        if owner is None or owner not in self._roads:
            return True
        if not slots:
            return judged.program not in self._programs
        return self._slots[owner].most_overlap(slots) < MAX_SHARED_OVERLAP


def fixed_by(brief: Brief) -> Hashable:
    return brief.kept if brief.kept is not None and brief.kept.fixes_roads else brief.target


def _free_slots(judged: Judged) -> Cells:
    kept, slots = judged.brief.kept, cells_of(judged.level["slots"])
    if kept is None:
        return slots
    return frozenset() if "slots" in kept.parts else slots - kept.cells


def usable(levels: Sequence[Judged]) -> list[Judged]:
    """The sound levels that are distinct from those accepted before them."""
    accepted = Accepted()
    return [level for level in levels if level.is_sound and accepted.admit(level)]
