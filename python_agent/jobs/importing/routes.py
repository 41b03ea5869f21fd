"""Roads as cells in walking order: from a line's points, or from the tiles that are paved."""

import logging
from collections.abc import Collection, Sequence
from itertools import pairwise

import networkx
import numpy as np

from python_agent.errors import InputError

Cell = tuple[int, int]

MOST_ROADS = 4
MOST_CELLS = 4096
# A stretch of road on the border is a way in or out if it is no wider than this.
WIDEST_GATE = 5
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))

log = logging.getLogger(__name__)


def paved(points: Sequence[Cell], size: tuple[int, int], name: str) -> list[Cell]:
    """The cells through `points`, on the map, each sharing an edge with the last."""
    given = np.array(points, int).reshape(-1, 2)
    held = given.clip(0, np.subtract(size, 1))
    inside = np.flatnonzero((given == held).all(1))
    if len(inside) < len(given):
        log.warning("%s leaves the map, and is held to its edge there", name)
    if len(inside):
        held = held[max(inside[0] - 1, 0) : inside[-1] + 2]
    if np.diff(held, axis=0).all(1).any():
        log.warning("%s runs at a slant, which becomes steps", name)
    if abs(np.diff(held, axis=0)).sum() >= MOST_CELLS:
        raise InputError(f"{name} has more than {MOST_CELLS} cells")
    cells = [(x, y) for x, y in held[:1].tolist()]
    for start, end in pairwise(held):
        # Each axis takes its steps evenly along the way.
        counts, signs = abs(end - start).tolist(), np.sign(end - start).tolist()
        turns = sorted(((at + 0.5) / counts[axis], axis) for axis in (0, 1) for at in range(counts[axis]))
        for _, axis in turns:
            cells.append((cells[-1][0] + signs[0] * (axis == 0), cells[-1][1] + signs[1] * (axis == 1)))
    if len(cells) < 2:
        raise InputError(f"{name} covers fewer than two cells of the map")
    return cells


def through_tiles(
    tiles: Collection[Cell], spawns: Sequence[Cell], bases: Sequence[Cell], size: tuple[int, int]
) -> list[list[Cell]]:
    graph = networkx.grid_2d_graph(*size).subgraph(tiles).copy()
    if not graph:
        raise InputError("no road tile lies on the map")
    spawns, bases = _spawns_and_bases(graph, spawns, bases, size)
    is_wide = any({(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= graph.nodes.keys() for x, y in graph)
    roads = [
        _straight_on(graph, spawn, bases, is_wide) or _cheapest(graph, spawn, bases, ()) for spawn in spawns
    ]
    # A fork that meets the road again is a second road from the same spawn.
    for spawn in list(spawns) * MOST_ROADS * (not is_wide):
        walked = {cell for road in roads for cell in road}
        if len(roads) < MOST_ROADS and set(other := _cheapest(graph, spawn, bases, walked)) - walked:
            roads.append(other)
    if unused := sorted(set(graph) - {cell for road in roads for cell in road}):
        log.warning(
            "%d road tiles, such as %s, are not on the walked route and become open ground. "
            "Draw a polyline to choose the route yourself.",
            len(unused),
            _shown(unused[:1]),
        )
    return roads


def _spawns_and_bases(
    graph: networkx.Graph, spawns: Sequence[Cell], bases: Sequence[Cell], size: tuple[int, int]
) -> tuple[list[Cell], list[Cell]]:
    def on_border(cell: Cell) -> bool:
        return cell[0] in (0, size[0] - 1) or cell[1] in (0, size[1] - 1)

    def nearest(places: Sequence[Cell]) -> list[Cell]:
        return list(dict.fromkeys(min(sorted(graph), key=lambda cell: _apart(cell, at)) for at in places))

    ends = [cell for cell in graph if graph.degree[cell] == 1]
    for stretch in map(sorted, networkx.connected_components(graph.subgraph(filter(on_border, graph)))):
        leads_in = all(any(not on_border(other) for other in graph[cell]) for cell in stretch)
        ends += [stretch[len(stretch) // 2]] * (1 < len(stretch) <= WIDEST_GATE and leads_in)
    spawns, bases = nearest(spawns), nearest(bases)
    ends = sorted(end for end in ends if all(_apart(end, marked) > 2 for marked in spawns + bases))
    if not spawns and not bases and len(ends) == 2:
        spawns, bases = ([end] for end in sorted(ends, key=lambda end: not on_border(end)))
        log.warning("no spawn is marked, so enemies enter at %s; --spawn X,Y says otherwise", _shown(spawns))
    elif bool(spawns) != bool(bases) and (len(ends) == 1 or (bases and ends)):
        log.warning(
            "taking the road's other ends as the %s: %s", "base" if spawns else "spawns", _shown(ends)
        )
        spawns, bases = spawns or ends, bases or ends
    if not spawns or not bases:
        raise InputError(
            f"the road tiles do not say where enemies enter and leave (ends: {_shown(ends) or 'none'}); "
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
            f"no road tiles lead from the spawn at {_shown([spawn])} to a base; tiles must share an edge"
        ) from None
    return list(reversed(road))


def _apart(first: Cell, second: Cell) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def _shown(cells: Sequence[Cell]) -> str:
    return " and ".join(f"{x},{y}" for x, y in cells[:8])
