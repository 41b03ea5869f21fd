"""Whether a played level is usable: winnable, a real game, on brief and distinct."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from python_agent.bridge.wire import Message
from python_agent.levels.brief import Brief, Cells, cells_of, overlap, road_cells

DIFFICULTY_TOLERANCE = 0.1
LENGTH_TOLERANCE_SHARE = 0.1
LENGTH_TOLERANCE_CELLS = 2
MIN_PICTURE_OVERLAP = 0.7
MAX_SHARED_OVERLAP = 0.6
# Lives are whole numbers, so a difficulty can lie exactly on the tolerance.
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Judged:
    """A program written for a brief, with all that was measured of it."""

    brief: Brief
    program: str
    inspection: Message
    playtest: Message
    ssim: float | None = None
    perceptual_distance: float | None = None

    @property
    def level(self) -> Message:
        return self.inspection["level"]

    @cached_property
    def road(self) -> Cells:
        return road_cells(self.level)

    @property
    def difficulty_error(self) -> float:
        asked = self.brief.difficulty
        return 0.0 if asked is None else abs(self.playtest["difficulty"] - asked)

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
        target = self.brief.target
        return None if target is None or target.road is None else overlap(self.road, target.road)

    @cached_property
    def misses(self) -> list[str]:
        """The parts of the brief that do not hold."""
        holds = {
            "difficulty": self.difficulty_error <= DIFFICULTY_TOLERANCE + ROUNDING,
            "road_length": self.length_error <= 1 + ROUNDING,
            "size": tuple(self.level["size"]) == self.brief.size,
            "theme": self.brief.theme in (None, self.level["theme"]),
            "roads": len(self.level["roads"]) == self.brief.roads,
            "picture": self.road_overlap is None or self.road_overlap >= MIN_PICTURE_OVERLAP,
        }
        return [name for name, held in holds.items() if not held]

    @property
    def is_sound(self) -> bool:
        """Usable, if it is also distinct."""
        return self.playtest["winnable"] and self.playtest["real_game"] and not self.misses


def is_distinct(level: Judged, accepted: Sequence[Judged]) -> bool:
    return all(_likeness(level, other) < MAX_SHARED_OVERLAP for other in accepted)


def _likeness(first: Judged, second: Judged) -> float:
    if first.brief is second.brief and first.brief.target is not None:
        return overlap(cells_of(first.level["slots"]), cells_of(second.level["slots"]))
    return overlap(first.road, second.road)


def usable(levels: Sequence[Judged]) -> list[Judged]:
    """The sound levels that are distinct from those accepted before them."""
    accepted: list[Judged] = []
    for level in levels:
        if level.is_sound and is_distinct(level, accepted):
            accepted.append(level)
    return accepted
