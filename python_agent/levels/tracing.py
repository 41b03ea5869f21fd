"""A line drawing as roads. The designer never writes roads that run side by side, and real ones do."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from python_agent.levels.polylines import Cell, cells_through, levelled
from python_agent.levels.strokes import SCALE, on_the_map, strokes_in

# In cells: how far a corner is from a straight line, how far a hand is from a cell's middle at most, and how
# near a stroke's end is to another stroke that it meets.
CORNER, NEAR, MEETING = 0.22, 0.72, 0.45
# From the middles of the rows and of the columns.
OFF_THE_GRID = 0.35
LEAST_AGREEMENT = 0.9
# Where more of a stroke's cells are met twice, the map is too small for it.
MOST_REPEATS = 0.12
LEAST_CELLS, MOST_POINTS = 8, 1500
DIRECTIONS = {(0, -1): "north", (1, 0): "east", (0, 1): "south", (-1, 0): "west"}


class Drawing:
    """Ink, stretched over a map of `size` cells."""

    def __init__(self, ink: np.ndarray, size: tuple[int, int]) -> None:
        self._size, ink = size, on_the_map(ink, size)
        self._strokes = strokes_in(ink)
        # Dots beside a road are none of it, but dashes are.
        is_whole = sum(map(len, self._strokes)) >= LEAST_CELLS * SCALE
        points = np.concatenate(self._strokes) if is_whole else (np.argwhere(ink)[:, ::-1] + 0.5) / SCALE
        self._stride = 1 + len(points) // MOST_POINTS
        self._points = points[:: self._stride]

    def roads(self, most: int) -> list[list[Cell]] | None:
        """None unless up to `most` roads account for the drawing beyond doubt."""
        if not 0 < len(self._strokes) <= most or self._is_an_outline():
            return None
        roads: list[list[Cell]] = []
        for number, stroke in enumerate(self._strokes):
            cells = self._cells(stroke)
            if len(set(cells)) < max((1 - MOST_REPEATS) * len(cells), 2 if roads else LEAST_CELLS):
                return None
            roads.append(self._among(roads, cells, stroke, self._strokes[:number]))
        is_a_ring = any(abs(np.subtract(road[0], road[-1])).max() == 0 for road in roads)
        return None if is_a_ring or self.agreement(roads) < LEAST_AGREEMENT else roads

    def agreement(self, roads: Sequence[Sequence[Sequence[int]]]) -> float:
        """The share of the ink that is near the roads, or of the roads near ink if that is less."""
        cells = np.concatenate([np.asarray(road) for road in roads]) + 0.5
        is_near = abs(self._points[:, None] - cells).max(2) <= NEAR
        return float(min(is_near.any(1).mean(), is_near.any(0).mean())) if is_near.size else 0.0

    def _is_an_outline(self) -> bool:
        """Whether most of the ink has other ink beside it, too near to be another lane."""
        gaps = abs(self._points[:, None] - self._points).max(2)
        apart = abs(np.arange(len(gaps))[:, None] - np.arange(len(gaps))) * self._stride
        return bool(((gaps < NEAR) & (apart > 3 * SCALE)).any(1).mean() > 0.5)

    def _cells(self, stroke: np.ndarray) -> list[Cell]:
        """Thinning rounds a bold line's hairpins, so one that keeps to the grid is read point by point."""
        is_on_the_grid = (abs(stroke % 1 - 0.5).min(1) < OFF_THE_GRID).all()
        points = np.floor(stroke if is_on_the_grid else levelled(_corners(stroke))).astype(int)
        return cells_through(points.clip(0, np.subtract(self._size, 1)))

    def _among(
        self, roads: list[list[Cell]], cells: list[Cell], stroke: np.ndarray, earlier: Sequence[np.ndarray]
    ) -> list[Cell]:
        """It starts at its end nearer the border. Where it ends on an earlier road, it shares the rest."""
        met = [_met(end, roads, earlier) for end in (stroke[0], stroke[-1])]
        depths = [min(*end, *(np.subtract(self._size, 1) - end)) for end in (cells[0], cells[-1])]
        if met[0] and met[1]:
            is_backwards = met[0][1] > met[1][1]
        elif met[0] or met[1]:
            # A branch from the border is a spawn's, and any other leads to a base.
            is_backwards = bool(met[0]) == (depths[bool(met[0])] == 0)
        else:
            is_backwards = (depths[0], sum(cells[0])) > (depths[1], sum(cells[-1]))
        if is_backwards:
            cells, met = cells[::-1], met[::-1]
        before = met[0][0][: met[0][1] + 1] if met[0] else []
        after = met[1][0][met[1][1] :] if met[1] else []
        return cells_through(np.array(before + cells + after))


def road_lines(roads: Sequence[Sequence[Cell]]) -> str:
    """As a level program states them."""
    lines = []
    for road in roads:
        steps = (DIRECTIONS[after[0] - before[0], after[1] - before[1]] for before, after in pairwise(road))
        lines += [
            "road {} {}".format(*road[0]),
            *(f"  go {way} {len(list(run))}" for way, run in groupby(steps)),
        ]
    return "\n".join(lines)


def _met(
    end: np.ndarray, roads: Sequence[list[Cell]], strokes: Sequence[np.ndarray]
) -> tuple[list[Cell], int] | None:
    """The road whose stroke `end` lies on, and the number of its cell there."""
    for road, stroke in zip(roads, strokes, strict=True):
        if abs(stroke - end).max(1).min() <= MEETING:
            return road, int(abs(np.add(road, 0.5) - end).sum(1).argmin())
    return None


def _corners(line: np.ndarray) -> np.ndarray:
    """By Douglas and Peucker's method."""
    kept, waiting = {0, len(line) - 1}, [(0, len(line) - 1)]
    while waiting:
        first, last = waiting.pop()
        offsets, chord = line[first : last + 1] - line[first], line[last] - line[first]
        along = (offsets @ chord / max(chord @ chord, 1e-9)).clip(0, 1)
        distances = np.hypot(*(offsets - along[:, None] * chord).T)
        if distances.max() > CORNER:
            kept.add(middle := first + int(distances.argmax()))
            waiting += [(first, middle), (middle, last)]
    return line[sorted(kept)]
