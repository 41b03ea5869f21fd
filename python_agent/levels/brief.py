"""What a person asks for."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from python_agent.engine.bridge.wire import Message
from python_agent.levels.kept import Kept

if TYPE_CHECKING:
    from python_agent.levels.tracing import Drawing

Cells = frozenset[tuple[int, int]]

# The side of a map cell in the picture that a designer reads.
CELL_PIXELS = 4
SKIN_ROLES = ("tower", "base", "prop")


@dataclass(frozen=True, eq=False)
class Target:
    """A picture to resemble. Of one that Godot drew, the road and the program are known too."""

    pixels: np.ndarray  # uint8 [height, width, 3]
    road: Cells | None = None
    statements: Sequence[Sequence[Any]] | None = None
    # If it is a line drawing, its ink.
    drawing: "Drawing | None" = None


@dataclass(frozen=True, eq=False)
class Brief:
    """`road_length` counts the cells of the first road. What is None is left to the designer."""

    size: tuple[int, int] = (10, 10)
    difficulty: float | None = None
    road_length: int | None = None
    theme: str | None = None
    roads: int = 1
    target: Target | None = None
    resources: int | None = None
    kept: Kept | None = None
    # For a role, the name of one of the theme's skins.
    skins: Mapping[str, str] | None = None
    # The version of the designer that it is for, and the addon's further keys, which only version 2 reads.
    designer: int = 1
    more: Mapping[str, Any] = field(default_factory=dict)

    def to_message(self) -> Message:
        fields = ("size", "difficulty", "road_length", "theme", "roads", "resources", "skins")
        message = {name: getattr(self, name) for name in fields if getattr(self, name) is not None}
        if self.designer > 1:
            message |= {"designer": self.designer, "pictured": self.target is not None, **self.more}
        return message if self.kept is None else message | {"keep": self.kept.to_message()}

    def for_the_loop(self, with_picture: bool = True) -> Message:
        """All that the addon's loop needs to write the level and to judge it."""
        message = self.to_message()
        if self.pictured_road is not None:
            message["pictured_road"] = sorted(self.pictured_road)
        if self.target is not None and with_picture:
            message["picture"] = base64.b64encode(self.picture.tobytes()).decode()
        return message

    @property
    def pictured_road(self) -> Cells | None:
        return None if self.target is None else self.target.road

    @cached_property
    def picture(self) -> np.ndarray:
        """The target as a designer reads it, black if there is none: uint8 [4 * height, 4 * width, 3]."""
        width, height = (side * CELL_PIXELS for side in self.size)
        if self.target is None:
            return np.zeros((height, width, 3), np.uint8)
        return resized(self.target.pixels, width, height)


def context_of(brief: Brief) -> dict[str, np.ndarray]:
    width, height = brief.size
    return {
        "picture": brief.picture.reshape(height, CELL_PIXELS, width, CELL_PIXELS, 3),
        "has_picture": np.array(brief.target is not None, np.float32),
    }


def resized(pixels: np.ndarray, width: int, height: int) -> np.ndarray:
    return np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.BILINEAR))


def cells_of(pairs: Iterable[Sequence[int]]) -> Cells:
    return frozenset((x, y) for x, y in pairs)


def road_cells(level: Message) -> Cells:
    return cells_of(cell for road in level["roads"] for cell in road)


def overlap(first: Cells, second: Cells) -> float:
    """Intersection over union."""
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared)
