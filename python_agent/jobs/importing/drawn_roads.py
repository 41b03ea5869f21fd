"""The marks that have the role of road, as routes: polylines, polygons, waypoints or paving."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np

from python_agent.errors import InputError
from python_agent.jobs.importing.grid import Grid
from python_agent.jobs.importing.lines import cells_along, from_a_spawn, is_at, joined, nearest_gate
from python_agent.jobs.importing.marks import Mark, by_layer
from python_agent.jobs.importing.regions import holds_a_square, regions
from python_agent.jobs.importing.roles import described
from python_agent.jobs.importing.routes import MOST_ROADS, WIDEST_GATE, Cell, Gates, shown, through_tiles
from python_agent.jobs.importing.waypoints import in_order, linked, number_of

log = logging.getLogger(__name__)


def roads_of(grid: Grid, roles: Mapping[str, list[Mark]], gates: Gates, are_whole: bool) -> list[list[Cell]]:
    """The corners of each road. Lines that `are_whole` roads already are not joined."""
    marks = roles["road"]
    routes = [mark for mark in marks if mark.shape == "line" or _is_walked(grid, mark)]
    rest = [mark for mark in marks if mark not in routes]
    lines = [_line(grid, mark, gates) for mark in routes]
    if lines and rest:
        log.warning("the polylines are the roads, so left out: %s", described(rest))
    if not lines:
        walks = linked(roles["spawn"] + rest + roles["base"]) or _waypoints(grid, rest)
        lines = [_between_gates(grid, walk, gates) for walk in walks]
    if not lines:
        return through_tiles(
            grid.cells(rest) + gates.paved,
            gates.spawns,
            gates.bases,
            grid.size,
            gates.partners,
            gates.from_options,
        )
    if not are_whole:
        lines = joined(lines, gates.spawns, gates.bases)
    if len(lines) > MOST_ROADS:
        raise InputError(
            f"the map has more than {MOST_ROADS} roads, in {described(marks)}; "
            "choose some with --use road=NAME or --use ignore=NAME"
        )
    lines = [from_a_spawn(line, gates.spawns, gates.bases) for line in lines]
    for name, end, cells in (("spawn", 0, gates.spawns), ("base", -1, gates.bases)):
        if missed := [cell for cell in cells if not any(is_at(line[end], [cell]) for line in lines)]:
            log.warning("no drawn road has its %s at %s; the roads stay as drawn", name, shown(missed))
    roads = [cells_along(line, grid.size) for line in lines]
    if (
        gates.spawns
        and not gates.bases
        and (ends := [road[-1] for road in roads if grid.is_inland(road[-1])])
    ):
        log.warning(
            "no base is marked, so enemies stop at %s; --base X,Y leads waypoints further", shown(ends)
        )
    return roads


def _is_walked(grid: Grid, mark: Mark) -> bool:
    """A polygon is either a route along its edges, or the outline of a band of paving."""
    if mark.shape != "polygon":
        return False
    filled = grid.covered([mark])
    is_band = len(regions(filled)) == 1 and not holds_a_square(filled, WIDEST_GATE - 1)
    reading = "the outline of a road" if is_band else "a route along its edges"
    log.warning("a polygon in layer %r is taken for %s", mark.layer, reading)
    return not is_band


def _line(grid: Grid, mark: Mark, gates: Gates) -> np.ndarray:
    points = grid.places(mark.points)
    if mark.shape == "line":
        return points
    # Where a polygon starts and ends at ways in and out, its closing edge is only the tool's.
    on_border = (points < 1) | (points > np.subtract(grid.size, 1))
    is_open = all(on_border[end].any() or is_at(points[end], gates.spawns + gates.bases) for end in (0, -1))
    return points if is_open else np.concatenate([points, points[:1]])


def _waypoints(grid: Grid, marks: Sequence[Mark]) -> list[list[Mark]]:
    """Objects that touch each other pave a road. Those that stand apart are its waypoints."""
    layers = by_layer(mark for mark in marks if mark.shape != "tiles")
    routes = [
        route for found in layers.values() if not _pave(grid, found, marks) for route in in_order(found)
    ]
    if routes := [route for route in routes if len(route) > 1 or len(marks) == 1]:
        log.warning("joining the road's objects as waypoints, by the numbers in their names or else in order")
    return routes


def _pave(grid: Grid, objects: Sequence[Mark], all_marks: Sequence[Mark]) -> bool:
    paving = grid.covered(objects)
    if any(mark.is_area for mark in objects):
        tiles = grid.covered([mark for mark in all_marks if mark.shape == "tiles"])
        return len(regions(paving | tiles)) < max(len(objects) * 0.75, 2)
    steps = abs(np.diff([grid.of(mark.middle)[0] for mark in objects], axis=0)).sum(1)
    return len(regions(paving)) == 1 and (steps > 1).any() and not all(map(number_of, objects))


def _between_gates(grid: Grid, route: Sequence[Mark], gates: Gates) -> np.ndarray:
    """Waypoints lead from the nearest spawn to the nearest base."""
    line = grid.places(np.concatenate([mark.middle for mark in route]))
    line = from_a_spawn(line, gates.spawns, gates.bases)
    for step, cells in ((-1, gates.spawns), (1, gates.bases)):
        end = line[::step][-1]
        if cells and (gaps := abs((gate := nearest_gate(end, cells)) - end)).max() > 0.5:
            line = np.concatenate([line[::step], [np.where(gaps > 0.5, gate, end)]])[::step]
    return line
