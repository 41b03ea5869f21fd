"""Sets of cells that share edges. The light installation has no SciPy to do this."""

from collections.abc import Iterable

import networkx

from python_agent.levels.polylines import Cell

STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def graph_of(cells: Iterable[Cell]) -> networkx.Graph:
    graph: networkx.Graph[Cell] = networkx.Graph()
    graph.add_nodes_from(sorted(cells))
    steps = [((x, y), other) for x, y in graph for other in ((x + 1, y), (x, y + 1)) if other in graph]
    graph.add_edges_from(steps)
    return graph


def regions(cells: Iterable[Cell]) -> list[set[Cell]]:
    return list(networkx.connected_components(graph_of(cells)))


def with_neighbours(cells: Iterable[Cell]) -> set[Cell]:
    return {(x + across, y + down) for x, y in cells for across, down in ((0, 0), *STEPS)}


def holds_a_square(cells: set[Cell], side: int) -> bool:
    offsets = [(across, down) for across in range(side) for down in range(side)]
    return any(all((x + across, y + down) in cells for across, down in offsets) for x, y in cells)
