"""The level's cells, laid over a Tiled map's tiles."""

from collections.abc import Sequence

import numpy as np

from python_agent.errors import InputError
from python_agent.jobs.importing.layout import MOST_SIDE
from python_agent.jobs.importing.marks import Mark
from python_agent.jobs.importing.routes import Cell
from python_agent.jobs.importing.tiled_files import TiledMap


class Grid:
    """Cells of `scale` tiles a side, counted from the map's `corner`."""

    def __init__(self, tiled: TiledMap, marks: Sequence[Mark], scale: int) -> None:
        self.scale, self.corner, tiles = scale, np.zeros(2), np.array(tiled.size)
        if tiled.is_infinite and (drawn := [mark.points for mark in marks if mark.shape == "tiles"]):
            self.corner = np.floor(np.concatenate(drawn).min(0))
            tiles = np.ceil(np.concatenate(drawn).max(0)) - self.corner
        width, height = np.ceil(tiles / scale).astype(int).tolist()
        self.size = width, height
        if not 2 <= min(self.size) <= max(self.size) <= MOST_SIDE:
            fix = "give it a size in Tiled" if scale == 1 else "lower --scale"
            if max(self.size) > MOST_SIDE:
                fix = f"crop it, or add --scale {-(-max(tiles) // MOST_SIDE):.0f}"
            raise InputError(f"the map is {width}x{height} cells, but a side is 2 to {MOST_SIDE}; {fix}")

    def cells(self, marks: Sequence[Mark]) -> list[Cell]:
        """An area too thin to hold a cell's centre has the cell at its own."""
        found = [
            self._within(mark.points) or self.of(mark.middle) if mark.is_area else self.of(mark.points)
            for mark in marks
        ]
        return list(dict.fromkeys(cell for cells in found for cell in cells))

    def places(self, points: np.ndarray) -> np.ndarray:
        """From tiles to cells, with the fractions kept."""
        return (points - self.corner) / self.scale

    def of(self, points: np.ndarray) -> list[Cell]:
        return [(x, y) for x, y in np.floor(self.places(points)).astype(int).tolist()]

    def is_inland(self, cell: Cell) -> bool:
        return all(0 < place < side - 1 for place, side in zip(cell, self.size, strict=True))

    def covered(self, marks: Sequence[Mark]) -> set[Cell]:
        """Their cells that are on the map."""
        return {(x, y) for x, y in self.cells(marks) if 0 <= x < self.size[0] and 0 <= y < self.size[1]}

    def _within(self, corners: np.ndarray) -> list[Cell]:
        """The cells whose centres an odd number of the outline's edges pass on the right."""
        (x, y), outline = np.indices(self.size) + 0.5, self.places(corners)
        inside = np.zeros(self.size, bool)
        for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, 0), strict=True):
            if y0 != y1:
                inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) / (y1 - y0) * (x1 - x0))
        return [(x, y) for x, y in np.argwhere(inside).tolist()]
