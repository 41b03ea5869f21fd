"""The strokes of a line drawing, found by thinning. The light installation has no scikit-image to do that."""

from collections import defaultdict
from itertools import combinations

import networkx
import numpy as np
from PIL import Image, ImageFilter

# Pixels across a cell.
SCALE = 16
# In cells. A branch shorter than the first is an arrow's barb or a corner's point; junctions nearer than the
# second are one; and a stroke shorter than the third is a dot or a dash.
SPUR, SAME_JUNCTION, LEAST_STROKE = 0.8, 0.7, 1.6
WIDEST = 1.1
MOST_CHAINS = 400
# Clockwise from north, as rows and columns.
AROUND = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
Pixel = tuple[int, int]


def on_the_map(ink: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """bool [height * SCALE, width * SCALE], with a pen's small gaps closed."""
    page = Image.fromarray(ink.astype(np.uint8) * 255).resize(
        np.multiply(size, SCALE).tolist(), Image.Resampling.BOX
    )
    return np.asarray(page.filter(ImageFilter.MaxFilter(3))) > 40


def strokes_in(ink: np.ndarray) -> list[np.ndarray]:
    """Of ink that is `on_the_map`: each [points, 2] in cells, the longest first.

    They go straight over crossings. There are none if the ink is an area and no line.
    """
    skeleton = thinned(ink)
    if ink.sum() > WIDEST * SCALE * skeleton.sum():
        return []
    graph = _graph_of(skeleton)
    for _ in range(2):
        for chain in _chains(graph):
            tips = [graph.degree[end] for end in (chain[0], chain[-1]) if end in graph]
            if len(chain) < SPUR * SCALE and 1 in tips:
                graph.remove_nodes_from(chain[graph.degree[chain[0]] > 1 : None if tips[-1] == 1 else -1])
    chains = _chains(graph)
    if len(chains) > MOST_CHAINS:
        return []
    strokes = [
        (stroke + 0.5) / SCALE for stroke in _joined(graph, chains) if len(stroke) >= LEAST_STROKE * SCALE
    ]
    return sorted(strokes, key=len, reverse=True)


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


def _joined(graph: networkx.Graph, chains: list[list[Pixel]]) -> list[np.ndarray]:
    """At each junction, the chains that are most nearly in line go on into each other."""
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
            start = chain[::step][: SCALE * 3 // 4]
            heading = np.subtract(start[-1], start[len(start) // 3])
            headings[junctions[start[0]]][number, step] = heading / max(np.hypot(*heading), 1)
    partners: dict[tuple[int, int], tuple[int, int]] = {}
    for ways in headings.values():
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
        strokes += [np.array(stroke)] if stroke else []
    return strokes
