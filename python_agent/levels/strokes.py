"""The strokes of a line drawing, found by thinning. The light installation has no scikit-image to do that."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import networkx
import numpy as np
from PIL import Image, ImageFilter

# Pixels across a cell.
SCALE = 16
# In cells. A branch shorter than the first is a corner's point, and two that are shorter than the second are
# an arrow's head. Junctions nearer than the third are one.
SPUR, BARB, SAME_JUNCTION = 0.8, 1.6, 0.7
# A loop at a line's end that is shorter than this is a sign for the base, and the widest gap a lifted pen.
RING, GAP = 8, 0.9
# A figure that has no longer way through it is writing or a sign.
LEAST_LINE = 6.5
WIDEST = 1.1
MOST_CHAINS = 400
# Clockwise from north, as rows and columns.
AROUND = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
Pixel = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Stroke:
    """From one tip or fork to the next, straight over crossings."""

    # [points, 2], in cells.
    points: np.ndarray
    # Strokes that meet have the same pixel here.
    ends: tuple[Pixel, Pixel]


def on_the_map(ink: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """bool [height * SCALE, width * SCALE], with a pen's small gaps closed."""
    page = Image.fromarray(ink.astype(np.uint8) * 255).resize(
        np.multiply(size, SCALE).tolist(), Image.Resampling.BOX
    )
    return np.asarray(page.filter(ImageFilter.MaxFilter(3))) > 40


def strokes_in(ink: np.ndarray) -> tuple[list[Stroke], int]:
    """Of ink that is `on_the_map`, and how many marks were left out. There are none if the ink is an area."""
    skeleton = thinned(ink)
    graph = _graph_of(skeleton)
    if ink.sum() > WIDEST * SCALE * skeleton.sum() or len(_chains(graph)) > MOST_CHAINS:
        return [], 0
    for _ in range(3):
        _prune(graph)
    _close_gaps(graph)
    marks = 0
    for part in list(networkx.connected_components(graph)):
        start = list(networkx.bfs_layers(graph, min(part)))[-1][0]
        if (length := len(list(networkx.bfs_layers(graph, start)))) < LEAST_LINE * SCALE:
            graph.remove_nodes_from(part)
            marks += length > BARB * SCALE
    return _joined(graph, _chains(graph)), marks


def _prune(graph: networkx.Graph) -> None:
    chains = _chains(graph)
    ways = [way for chain in chains for way in (chain, chain[::-1])]
    # Each from its junction to its tip.
    twigs = [way for way in ways if graph.degree[way[0]] > 2 and graph.degree[way[-1]] == 1]
    barbs = [twig for twig in twigs if len(twig) < BARB * SCALE]
    spare = [chain[1:-1] for chain in chains if chain[0] == chain[-1] and graph.degree[chain[0]] == 3]
    spare = [ring for ring in spare if len(ring) < RING * SCALE]
    for barb in barbs:
        fellows = sum(math.dist(barb[0], other[0]) < SAME_JUNCTION * SCALE for other in barbs)
        spare += [barb[1:]] * (len(barb) < SPUR * SCALE or fellows > 1)
    graph.remove_nodes_from(pixel for pixels in spare for pixel in pixels)


def _close_gaps(graph: networkx.Graph) -> None:
    """Between two tips that point at each other."""
    ways = [way for chain in _chains(graph) for way in (chain, chain[::-1]) if graph.degree[way[0]] == 1]
    for one, other in combinations([way for way in ways if len(way) > BARB * SCALE], 2):
        gap = np.subtract(other[0], one[0])
        is_facing = max(_heading(one) @ gap, _heading(other) @ -gap) < -0.7 * np.hypot(*gap)
        if is_facing and np.hypot(*gap) < GAP * SCALE and not networkx.has_path(graph, one[0], other[0]):
            graph.add_edge(one[0], other[0])


def _heading(way: list[Pixel]) -> np.ndarray:
    start = way[: SCALE * 3 // 4]
    heading = np.subtract(start[-1], start[len(start) // 3])
    return heading / max(np.hypot(*heading), 1)


def thinned(ink: np.ndarray) -> np.ndarray:
    """By Guo and Hall's method, which keeps slanting lines whole."""
    page, before = np.pad(ink, 1), -1
    inner = page[1:-1, 1:-1]
    while before != (before := int(inner.sum())):
        for turn in (0, 4):
            shifted = [np.roll(page, (-down, -across), (0, 1))[1:-1, 1:-1] for down, across in AROUND]
            near = shifted[turn:] + shifted[:turn]
            crossings = np.sum([~near[at] & (near[at + 1] | near[(at + 2) % 8]) for at in (0, 2, 4, 6)], 0)
            pairs = [
                np.sum([near[at + odd - 1] | near[at + odd] for at in (0, 2, 4, 6)], 0) for odd in (0, 1)
            ]
            is_shielded = (near[4] | near[5] | ~near[7]) & near[6]
            inner &= ~((crossings == 1) & np.isin(np.minimum(*pairs), (2, 3)) & ~is_shielded)
    return inner


def _graph_of(skeleton: np.ndarray) -> networkx.Graph:
    """Pixels are linked at a slant only where no pixel beside both links them."""
    pixels = {(x, y) for y, x in np.argwhere(skeleton).tolist()}
    return networkx.Graph(
        ((x, y), (x + across, y + down))
        for x, y in sorted(pixels)
        for down, across in AROUND[1:5]
        if (x + across, y + down) in pixels
        and not (across and down and pixels & {(x + across, y), (x, y + down)})
    )


def _chains(graph: networkx.Graph) -> list[list[Pixel]]:
    """The runs of pixels from one tip or junction to the next."""
    chains, walked = [], set[tuple[Pixel, Pixel]]()
    for link in (link for pixel in graph if graph.degree[pixel] != 2 for link in graph.edges(pixel)):
        if link not in walked:
            chain = list(link)
            while graph.degree[chain[-1]] == 2:
                chain.append(next(pixel for pixel in graph[chain[-1]] if pixel != chain[-2]))
            walked.add((chain[-1], chain[-2]))
            chains.append(chain)
    return chains


def _joined(graph: networkx.Graph, chains: list[list[Pixel]]) -> list[Stroke]:
    """At each crossing, the chains that are most nearly in line go on into each other."""
    junctions: networkx.utils.UnionFind[Pixel] = networkx.utils.UnionFind()
    long = []
    for chain in chains:
        if len(chain) < SAME_JUNCTION * SCALE and min(graph.degree[chain[0]], graph.degree[chain[-1]]) > 2:
            junctions.union(chain[0], chain[-1])
        else:
            long.append(chain)
    # A way is a chain's number, and 1 or -1 for the end at which it is entered.
    headings: dict[Pixel, dict[tuple[int, int], np.ndarray]] = defaultdict(dict)
    for number, chain in enumerate(long):
        for step in (1, -1):
            headings[junctions[chain[::step][0]]][number, step] = _heading(chain[::step])
    partners: dict[tuple[int, int], tuple[int, int]] = {}
    for ways in (ways for ways in headings.values() if len(ways) % 2 == 0):
        bends = {(one, other): float(ways[one] @ ways[other]) for one, other in combinations(ways, 2)}
        for one, other in sorted(bends, key=bends.__getitem__):
            if not {one, other} & partners.keys():
                partners |= {one: other, other: one}
    strokes, used = [], set[int]()
    for first in (way for ways in headings.values() for way in ways if way not in partners):
        way: tuple[int, int] | None = first
        stroke: list[Pixel] = []
        while way is not None and way[0] not in used:
            used.add(way[0])
            stroke += long[way[0]][:: way[1]]
            way = partners.get((way[0], -way[1]))
        if stroke:
            ends = junctions[stroke[0]], junctions[stroke[-1]]
            strokes.append(Stroke((np.array(stroke) + 0.5) / SCALE, ends))
    return strokes
