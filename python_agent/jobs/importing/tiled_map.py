"""A Tiled map's marks as the fields of level JSON."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from python_agent.errors import InputError
from python_agent.jobs.importing.layout import MOST_SIDE
from python_agent.jobs.importing.marks import Mark, marks_on
from python_agent.jobs.importing.roles import by_role, described
from python_agent.jobs.importing.routes import Cell, through_tiles
from python_agent.jobs.importing.tiled_files import TiledMap
from python_agent.pictures import PROGRAM_KEY

SCENERY = ("water", "trees", "rocks")
PROPERTIES = ("theme", "gold", "lives", "strength")

log = logging.getLogger(__name__)


class Grid:
    """Cells of `scale` tiles a side, counted from the map's corner."""

    def __init__(self, tiled: TiledMap, marks: Sequence[Mark], scale: int) -> None:
        self._scale, self._corner, tiles = scale, np.zeros(2), np.array(tiled.size)
        if tiled.is_infinite and (drawn := [mark.points for mark in marks if mark.shape == "tiles"]):
            self._corner = np.floor(np.concatenate(drawn).min(0))
            tiles = np.ceil(np.concatenate(drawn).max(0)) - self._corner
            log.warning("the map is infinite, so its cell 0,0 is tile %d,%d", *self._corner)
        width, height = np.ceil(tiles / scale).astype(int).tolist()
        self.size = width, height
        if not 2 <= min(self.size) <= max(self.size) <= MOST_SIDE:
            fix = f"crop it, or add --scale {max(-(-max(tiles) // MOST_SIDE), 1):.0f}"
            raise InputError(f"the map is {width}x{height} cells, but a side is 2 to {MOST_SIDE}; {fix}")

    def cells(self, marks: Sequence[Mark]) -> list[Cell]:
        found = [
            self._within(mark.points) if mark.shape == "area" else self.of(mark.points) for mark in marks
        ]
        return list(dict.fromkeys(cell for cells in found for cell in cells))

    def of(self, points: np.ndarray) -> list[Cell]:
        places = np.floor((points - self._corner) / self._scale).astype(int)
        return [(x, y) for x, y in places.tolist()]

    def _within(self, corners: np.ndarray) -> list[Cell]:
        """The cells whose centres an odd number of the outline's edges pass on the right."""
        (x, y), outline = np.indices(self.size) + 0.5, (corners - self._corner) / self._scale
        inside = np.zeros(self.size, bool)
        for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, 0), strict=True):
            if y0 != y1:
                inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) / (y1 - y0) * (x1 - x0))
        return [(x, y) for x, y in np.argwhere(inside).tolist()]


def fields_of(
    tiled: TiledMap, uses: Sequence[str], scale: int, spawns: Sequence[Cell], bases: Sequence[Cell]
) -> dict[str, Any]:
    marks = marks_on(tiled)
    grid, roles = Grid(tiled, marks, scale), by_role(marks, uses)
    if not roles["road"]:
        raise InputError(f"no road was found; name one with --use road=NAME. The map has {described(marks)}")
    centres = {role: [grid.of(_middle(mark))[0] for mark in roles[role]] for role in ("spawn", "base")}
    marked = {role: grid.cells([mark for mark in roles[role] if mark.shape == "tiles"]) for role in centres}
    spawns = list(spawns) or marked["spawn"] or centres["spawn"]
    bases = list(bases) or marked["base"] or centres["base"]
    fields: dict[str, Any] = {
        "size": grid.size,
        "roads": _roads(grid, roles["road"], spawns, bases, marked["spawn"] + marked["base"]),
        "slots": grid.cells(roles["slot"]),
        "resources": grid.cells(roles["resource"]),
        "scenery": {name: grid.cells(roles[name]) for name in SCENERY},
    }
    steps = {cell: mark.properties["height"] for mark in roles["height"] for cell in grid.cells([mark])}
    fields["heights"] = [[steps.get((x, y), 0) for x in range(grid.size[0])] for y in range(grid.size[1])]
    properties = {name.lower(): value for name, value in tiled.properties.items() if name != PROGRAM_KEY}
    if unknown := sorted(set(properties) - set(PROPERTIES)):
        log.warning("left out: the map's properties %s", ", ".join(unknown[:20]))
    return fields | {name: properties[name] for name in PROPERTIES if name in properties}


def _middle(mark: Mark) -> np.ndarray:
    return mark.points.mean(0, keepdims=True)


def _roads(
    grid: Grid, marks: Sequence[Mark], spawns: Sequence[Cell], bases: Sequence[Cell], gates: list[Cell]
) -> list[list[Cell]]:
    lines = [grid.of(mark.points) for mark in marks if mark.shape == "line"]
    painted = [mark for mark in marks if mark.shape in ("tiles", "area")]
    waypoints: dict[str, list[Mark]] = defaultdict(list)
    for mark in (mark for mark in marks if mark.shape == "spot"):
        waypoints[mark.layer].append(mark)
    if lines and (rest := [mark for mark in marks if mark.shape != "line"]):
        log.warning("the polylines are the roads, so left out: %s", described(rest))
    elif not lines and waypoints:
        log.warning("joining the road's objects as waypoints, by the numbers in their names or else in order")
        lines = [[grid.of(mark.points)[0] for mark in _in_order(found)] for found in waypoints.values()]
    if not lines:
        return through_tiles(grid.cells(painted) + gates, spawns, bases, grid.size)
    return [_from_a_spawn(line, spawns, bases) for line in lines]


def _in_order(waypoints: list[Mark]) -> list[Mark]:
    numbers = [
        re.search(r"\d{1,9}", " ".join(mark.names[: mark.names.index(mark.layer)])) for mark in waypoints
    ]
    places = [int(number[0]) for number in numbers if number]
    return [waypoints[at] for at in np.argsort(places, stable=True)] if all(numbers) else waypoints


def _from_a_spawn(line: list[Cell], spawns: Sequence[Cell], bases: Sequence[Cell]) -> list[Cell]:
    def strays(points: Sequence[Cell]) -> int:
        ends = ((points[0], spawns), (points[-1], bases))
        return sum(abs(np.subtract(marked, end)).sum(1).min() for end, marked in ends if marked)

    if strays(line[::-1]) >= strays(line):
        return line
    log.warning("a road was drawn from its base to its spawn, and is turned round")
    return line[::-1]
