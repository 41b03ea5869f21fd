"""The parts of another level that a brief keeps, and the check that they were kept."""

from dataclasses import dataclass
from typing import Any

from python_agent.engine.bridge.wire import Message

PARTS = ("theme", "roads", "slots", "resources", "scenery", "heights", "gold", "lives", "waves")
Cell = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Kept:
    program: str
    level: Message
    parts: tuple[str, ...] = ()
    rectangle: tuple[int, int, int, int] | None = None  # x, y, width, height

    def to_message(self) -> Message:
        rectangle = {} if self.rectangle is None else {"rectangle": self.rectangle}
        return {"program": self.program, "parts": self.parts, **rectangle}

    @property
    def cells(self) -> frozenset[Cell]:
        """Those of the rectangle."""
        left, top, width, height = self.rectangle or (0, 0, 0, 0)
        return frozenset((x, y) for x in range(left, left + width) for y in range(top, top + height))

    @property
    def fixes_roads(self) -> bool:
        """Whether the roads are kept, or as much of them as leads through the rectangle."""
        on_road = (tuple(cell) for road in self.level["roads"] for cell in road)
        return "roads" in self.parts or not self.cells.isdisjoint(on_road)

    def holds_in(self, level: Message) -> bool:
        return all(level[part] == self.level[part] for part in self.parts) and (
            self.rectangle is None or self._contents(level) == self._contents(self.level)
        )

    def _contents(self, level: Message) -> dict[Cell, tuple[Any, int]]:
        things = {"road": [cell for road in level["roads"] for cell in road], **level["scenery"]}
        things |= {name: level[name] for name in ("slots", "resources")}
        ground = {(x, y): name for name, cells in things.items() for x, y in cells}
        return {(x, y): (ground.get((x, y)), level["heights"][y][x]) for x, y in self.cells}
