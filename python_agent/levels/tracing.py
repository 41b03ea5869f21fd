"""A line drawing as roads. The designer never writes roads that run side by side, and real ones do."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Any

import networkx
import numpy as np

from python_agent.levels.polylines import Cell, cells_through, levelled
from python_agent.levels.strokes import SCALE, Pixel, Stroke, on_the_map, strokes_in

# In cells: how far a corner is from a straight line, and how far a hand is from a cell's middle at most.
CORNER, NEAR = 0.22, 0.72
# From the middles of the rows and of the columns.
OFF_THE_GRID = 0.35
LEAST_AGREEMENT = 0.9
# Where more of a stroke's cells are met twice, the map is too small for it.
MOST_REPEATS = 0.12
LEAST_CELLS, MOST_POINTS, MOST_STROKES, MOST_WAYS = 8, 1500, 16, 64


class Drawing:
    """Ink, stretched over a map of `size` cells."""

    def __init__(self, ink: np.ndarray, size: tuple[int, int]) -> None:
        self._size, ink = size, on_the_map(ink, size)
        self._strokes, self.marks = strokes_in(ink)
        # Marks beside a road are none of it, but dashes are.
        lines = [stroke.points for stroke in self._strokes]
        points = np.concatenate(lines) if lines else (np.argwhere(ink)[:, ::-1] + 0.5) / SCALE
        self._stride = 1 + len(points) // MOST_POINTS
        self._points = points[:: self._stride]

    def roads(self, most: int) -> list[list[Cell]] | None:
        """None unless up to `most` roads account for the drawing beyond doubt."""
        if not 0 < len(self._strokes) <= MOST_STROKES or self._is_an_outline():
            return None
        graph: networkx.MultiGraph[Pixel] = networkx.MultiGraph()
        for stroke in self._strokes:
            graph.add_edge(*stroke.ends, stroke)
        walks = [
            _without_back_steps(cells_through(np.array(cells)))
            for part in networkx.connected_components(graph)
            for cells in self._walks(graph, part)
        ]
        roads = [list(road) for road in dict.fromkeys(map(tuple, walks))]
        if not 0 < len(roads) <= most or max(map(len, roads)) < LEAST_CELLS:
            return None
        is_sound = all(
            len(set(road)) >= (1 - MOST_REPEATS) * len(road) and road[0] != road[-1] for road in roads
        )
        return roads if is_sound and self.agreement(roads) >= LEAST_AGREEMENT else None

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

    def _walks(self, graph: networkx.MultiGraph, part: set[Pixel]) -> Iterator[list[Cell]]:
        """The shortest ways from spawns to bases, until every stroke is walked."""
        tips = sorted(end for end in part if graph.degree[end] == 1)
        spawns, bases = self._spawns_and_bases(tips) if len(tips) > 1 else ([], [])
        ways: list[Any] = [
            way
            for spawn in spawns
            for way in islice(networkx.all_simple_edge_paths(graph, spawn, bases), MOST_WAYS)
        ]
        walked: set[Stroke] = set()
        for way in sorted(ways, key=lambda way: sum(len(stroke.points) for _, _, stroke in way)):
            if not walked >= (strokes := {stroke for _, _, stroke in way}):
                walked |= strokes
                yield [
                    cell
                    for start, _, stroke in way
                    for cell in self._cells(stroke.points)[:: 1 if stroke.ends[0] == start else -1]
                ]

    def _spawns_and_bases(self, tips: list[Pixel]) -> tuple[list[Pixel], list[Pixel]]:
        """Enemies enter at the border; else at the group of ends that is nearer to it, or to the left."""
        cells = {tip: np.floor_divide(tip, SCALE) for tip in tips}
        depths = {tip: min(*cell, *(np.subtract(self._size, 1) - cell)) for tip, cell in cells.items()}
        if 0 < len(outer := [tip for tip in tips if depths[tip] == 0]) < len(tips):
            return outer, [tip for tip in tips if tip not in outer]
        one, other = max(combinations(tips, 2), key=lambda pair: math.dist(*pair))
        near = [tip for tip in tips if math.dist(tip, one) <= math.dist(tip, other)]
        spawns, bases = sorted(
            (near, [tip for tip in tips if tip not in near]),
            key=lambda group: np.mean([(depths[tip], *cells[tip]) for tip in group], 0).tolist(),
        )
        return spawns, bases


def _without_back_steps(cells: list[Cell]) -> list[Cell]:
    """A sharp corner may poke into a cell and come back."""
    kept: list[Cell] = []
    for cell in cells:
        kept = kept[:-1] if kept[-2:-1] == [cell] else [*kept, cell]
    return kept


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
