"""Roads as cells in walking order: from a line's points, or from the tiles that are paved."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import networkx
import numpy as np

from python_agent.errors import InputError
from python_agent.jobs.importing.regions import STEPS, Cell, holds_a_square
from python_agent.levels.polylines import cells_through

MOST_ROADS = 4
MOST_CELLS = 4096
# A stretch of road on the border is a way in or out if it is no wider than this.
WIDEST_GATE = 5
# A spawn or a base that an option gives may be this many cells from the road.
FARTHEST_SNAP = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gates:
    """Where enemies enter and leave, as far as the map and the options say."""

    spawns: list[Cell]
    bases: list[Cell]
    # Those that are tiles, and so part of the road.
    paved: list[Cell]
    # For a spawn, the bases that are named after it.
    partners: dict[Cell, list[Cell]]
    from_options: list[Cell]


def paved(points: Sequence[Cell], size: tuple[int, int], name: str) -> list[Cell]:
    """The cells through `points`, on the map, each sharing an edge with the last."""
    given = np.array(points, int).reshape(-1, 2)
    held = given.clip(0, np.subtract(size, 1))
    if (given != held).any():
        log.warning("%s leaves the map, and is held to its edge there", name)
    low, high = np.minimum(given[:-1], given[1:]), np.maximum(given[:-1], given[1:])
    if len(legs_on_map := np.flatnonzero(((high >= 0) & (low < size)).all(1))):
        held = held[legs_on_map[0] : legs_on_map[-1] + 2]
    if np.diff(held, axis=0).all(1).any():
        log.warning("%s runs at a slant, which becomes steps", name)
    if abs(np.diff(held, axis=0)).sum() >= MOST_CELLS:
        raise InputError(f"{name} has more than {MOST_CELLS} cells")
    cells = cells_through(held)
    if len(cells) < 2:
        raise InputError(f"{name} covers fewer than two cells of the map")
    return cells


def ways_through(links: networkx.DiGraph, if_a_ring: str) -> list[list[list]]:
    """For each node that nothing leads to, its ways to an end: at most one more than a level has roads."""
    if not networkx.is_directed_acyclic_graph(links):
        raise InputError(if_a_ring)
    firsts = [node for node in links if not links.in_degree[node]]
    lasts = [node for node in links if not links.out_degree[node]]
    return [list(islice(networkx.all_simple_paths(links, first, lasts), MOST_ROADS + 1)) for first in firsts]


def through_tiles(
    tiles: Collection[Cell],
    spawns: Sequence[Cell],
    bases: Sequence[Cell],
    size: tuple[int, int],
    partners: Mapping[Cell, Sequence[Cell]] | None = None,
    from_options: Collection[Cell] = (),
) -> list[list[Cell]]:
    """`partners` and `from_options` are as in `Gates`."""
    graph = networkx.grid_2d_graph(*size).subgraph(tiles).copy()
    if not graph:
        raise InputError("no road tile lies on the map")
    on_road = {
        cell: _nearest(graph, cell, "spawn" if cell in spawns else "base", cell in from_options)
        for cell in (*spawns, *bases)
    }
    spawns, bases = (list(dict.fromkeys(on_road[cell] for cell in cells)) for cells in (spawns, bases))
    spawns, bases = _spawns_and_bases(graph, spawns, bases, size)
    goals = dict.fromkeys(spawns, bases)
    for spawn, its_bases in (partners or {}).items():
        if {spawn, *its_bases} <= on_road.keys():
            goals[on_road[spawn]] = [on_road[base] for base in its_bases]
    is_wide = holds_a_square(set(graph), 2)
    roads = [
        _straight_on(graph, spawn, goal, is_wide) or _cheapest(graph, spawn, goal, ())
        for spawn, goal in goals.items()
    ]
    # A fork that meets the road again is a second road from the same spawn.
    for spawn in list(spawns) * MOST_ROADS * (not is_wide):
        walked = {cell for road in roads for cell in road}
        if len(roads) < MOST_ROADS and set(other := _cheapest(graph, spawn, goals[spawn], walked)) - walked:
            roads.append(other)
    if unused := sorted(set(graph) - {cell for road in roads for cell in road}):
        log.warning(
            "%d road tiles, such as %s, are not on the walked route and become open ground. "
            "Draw a polyline to choose the route yourself.",
            len(unused),
            shown(unused[:1]),
        )
    return roads


def _nearest(graph: networkx.Graph, place: Cell, role: str, is_given: bool) -> Cell:
    cell = min(sorted(graph), key=lambda cell: _apart(cell, place))
    gap, what = _apart(cell, place), f"the {role} at {shown([place])}"
    if is_given and gap > FARTHEST_SNAP:
        raise InputError(
            f"{what} is {gap} cells from the nearest road tile, {shown([cell])}; give a road's cell"
        )
    if gap > (0 if is_given else 1):
        log.warning("%s is not on the road, and is moved to %s", what, shown([cell]))
    return cell


def _spawns_and_bases(
    graph: networkx.Graph, spawns: list[Cell], bases: list[Cell], size: tuple[int, int]
) -> tuple[list[Cell], list[Cell]]:
    def on_border(cell: Cell) -> bool:
        return cell[0] in (0, size[0] - 1) or cell[1] in (0, size[1] - 1)

    def leaves_the_map(end: Cell) -> bool:
        beyond = [np.multiply(end, 2) - other for other in graph[end]]
        return any(((cell < 0) | (cell >= size)).any() for cell in beyond)

    ends = [cell for cell in graph if graph.degree[cell] == 1]
    for stretch in map(sorted, networkx.connected_components(graph.subgraph(filter(on_border, graph)))):
        leads_in = all(any(not on_border(other) for other in graph[cell]) for cell in stretch)
        ends += [stretch[len(stretch) // 2]] * (1 < len(stretch) <= WIDEST_GATE and leads_in)
    ends = sorted(end for end in ends if all(_apart(end, marked) > 2 for marked in spawns + bases))
    parts = list(networkx.connected_components(graph))
    lanes = [
        sorted((end for end in ends if end in part), key=lambda end: not on_border(end)) for part in parts
    ]
    lanes = sorted(lane for lane in lanes if lane)
    are_lanes = all(len(lane) == 2 for lane in lanes) and (len(lanes) == 1 or all(map(leaves_the_map, ends)))
    if not spawns and not bases and lanes and are_lanes:
        spawns, bases = [lane[0] for lane in lanes], [lane[1] for lane in lanes]
        log.warning(
            "no spawn is marked, so the direction is assumed: enemies enter at %s; "
            "--spawn X,Y says otherwise",
            shown(spawns),
        )
    elif bool(spawns) != bool(bases) and (0 < len(ends) <= len(spawns) or (bases and ends)):
        log.warning(
            "taking the road's other ends as the %s: %s", "bases" if spawns else "spawns", shown(ends)
        )
        spawns, bases = spawns or ends, bases or ends
    if not spawns or not bases:
        pieces = f"lie in {len(parts)} separate pieces, and " * (len(parts) > 1)
        raise InputError(
            f"the road tiles {pieces}do not say where enemies enter and leave "
            f"(ends: {shown(ends) or 'none'}); "
            "give --spawn X,Y and --base X,Y, or mark them with objects of those names"
        )
    return spawns, bases


def _straight_on(
    graph: networkx.Graph, spawn: Cell, bases: Sequence[Cell], is_wide: bool
) -> list[Cell] | None:
    """The walk that goes straight over crossings, and so round every loop. None where it has a choice."""
    road, heading = [spawn], (0, 0)
    while road[-1] not in bases and not is_wide and len(road) <= 2 * len(graph):
        x, y = road[-1]
        ways = [
            step
            for step in STEPS
            if (x + step[0], y + step[1]) in graph and step != (-heading[0], -heading[1])
        ]
        if len(ways) not in (1, 3) or (len(ways) == 3 and heading not in ways):
            return None
        heading = ways[0] if len(ways) == 1 else heading
        road.append((x + heading[0], y + heading[1]))
    return road if road[-1] in bases else None


def _cheapest(
    graph: networkx.Graph, spawn: Cell, bases: Sequence[Cell], avoided: Collection[Cell]
) -> list[Cell]:
    try:
        # Where a road is wide, its middle is a little cheaper than its verges.
        _, road = networkx.multi_source_dijkstra(
            graph,
            bases,
            spawn,
            weight=lambda _from, cell, _: 3 - graph.degree[cell] / 2 + 10**4 * (cell in avoided),
        )
    except networkx.NetworkXNoPath:
        raise InputError(
            f"no road tiles lead from the spawn at {shown([spawn])} to a base; tiles must share an edge"
        ) from None
    return list(reversed(road))


def _apart(first: Cell, second: Cell) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def shown(cells: Sequence[Cell]) -> str:
    return " and ".join(f"{x},{y}" for x, y in list(dict.fromkeys(cells))[:8])
