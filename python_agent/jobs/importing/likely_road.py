"""Which tiles look like a road, for a map that does not say: a long, thin, unbroken band."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import networkx
import numpy as np

from python_agent.jobs.importing.artwork import TILE, Artwork
from python_agent.jobs.importing.marks import Mark, by_layer, tile_counts
from python_agent.jobs.importing.regions import graph_of, regions
from python_agent.jobs.importing.roles import as_ranges
from python_agent.jobs.importing.routes import FARTHEST_SNAP, MOST_ROADS, WIDEST_GATE, Cell
from python_agent.jobs.importing.tiled_map import Drawing
from python_agent.jobs.importing.waypoints import number_of

# Only the commonest tiles start a search, which bounds its time.
MOST_SEEDS = 24
# Tiles' middles within these distances in RGB are tried as one material.
LIKENESSES = (20, 45, 80)
LEAST_SCORE = 0.15


@dataclass(frozen=True)
class LikelyRoad:
    # What `--use road=` takes to mean these marks.
    what: str
    marks: list[Mark]
    # The longest walk on them, from the border if it touches that.
    walk: list[Cell]
    score: float


def likely_road(drawing: Drawing, artwork: Artwork, but: Collection[Cell] = ()) -> LikelyRoad | None:
    """It has none of the cells in `but`."""
    found, seen = [], set()
    gates = [drawing.grid.cells(drawing.roles[role]) for role in ("spawn", "base")]
    for what, marks in _candidates(drawing, artwork):
        cells = frozenset(drawing.grid.covered(marks))
        if cells and cells not in seen and cells.isdisjoint(but):
            seen.add(cells)
            walk, score = _judged(cells, drawing.grid.size)
            missed = sum(not _is_near(cells, ends) for ends in gates if ends)
            found.append(LikelyRoad(what, marks, walk, score / 2**missed))
    best = max(found, key=lambda road: road.score, default=None)
    return best if best and best.score >= LEAST_SCORE else None


def open_ground(drawing: Drawing) -> LikelyRoad | None:
    """In a game of mazes, enemies cross the ground: the fewest kinds of tile that join a spawn to a base."""
    gates = [drawing.grid.cells(drawing.roles[role])[:1] for role in ("spawn", "base")]
    tiles = [mark for mark in drawing.marks if mark.shape == "tiles"]
    ends = {cell for cells in gates for cell in cells}
    if len(ends) < 2 or len(by_layer(tiles)) != 1:
        return None
    numbers = {mark.tile or 0 for mark in tiles if ends & drawing.grid.covered([mark])}
    for commonest in (0, 1):
        numbers |= {number for number, _ in tile_counts(tiles).most_common(commonest)}
        marks = [mark for mark in tiles if mark.tile in numbers]
        graph = graph_of(drawing.grid.covered(marks) | ends)
        if networkx.has_path(graph, gates[0][0], gates[1][0]):
            walk = networkx.shortest_path(graph, gates[0][0], gates[1][0])
            return LikelyRoad(f"tile:{as_ranges(numbers)}", marks, walk, 0.0)
    return None


def likely_waypoints(drawing: Drawing) -> LikelyRoad | None:
    """A layer of objects whose names count up, most of them level with the one before."""
    for name, marks in by_layer(drawing.marks).items():
        places = {number[1]: mark for mark in marks if mark.id is not None and (number := number_of(mark))}
        if name and len(marks) == len(places) > 2 and not set(marks) & set(drawing.roles["slot"]):
            walk = [drawing.grid.of(places[place].middle)[0] for place in sorted(places)]
            if (level := float((abs(np.diff(walk, axis=0)).min(1) == 0).mean())) > 0.5:
                return LikelyRoad(name, marks, walk, level)
    return None


def _candidates(drawing: Drawing, artwork: Artwork) -> Iterator[tuple[str, list[Mark]]]:
    taken = {mark for role in ("slot", "water", "trees", "rocks", "ignore") for mark in drawing.roles[role]}
    tiles = [mark for mark in drawing.marks if mark.shape == "tiles" and mark not in taken]
    slots = set(drawing.grid.cells(drawing.roles["slot"]))
    tiles = [mark for mark in tiles if not slots.issuperset(drawing.grid.cells([mark]))]
    layers = by_layer(tiles)
    wholes = by_layer(drawing.marks)
    for name, marks in layers.items():
        is_whole = name and marks == wholes[name]
        yield name if is_whole else f"tile:{as_ranges(mark.tile or 0 for mark in marks)}", marks
    common = [number for number, _ in tile_counts(tiles).most_common()]
    groups = [{number} for number in common[:MOST_SEEDS]]
    for marks in layers.values():
        numbers = [mark.tile or 0 for mark in sorted(marks, key=lambda mark: -len(mark.points))]
        groups += [set(numbers[ground:]) for ground in (1, 2, 3)]
    colours = {number: colour for number in common if (colour := _middle_colour(artwork, number)) is not None}
    for seed in list(colours.values())[:MOST_SEEDS]:
        gaps = {number: np.linalg.norm(colour - seed) for number, colour in colours.items()}
        groups += [{number for number, gap in gaps.items() if gap <= likeness} for likeness in LIKENESSES]
    for group in groups:
        yield f"tile:{as_ranges(group)}", [mark for mark in tiles if mark.tile in group]


def _is_near(cells: Collection[Cell], others: Collection[Cell]) -> bool:
    return bool(abs(np.array([*cells])[:, None] - [*others][:8]).sum(2).min() <= FARTHEST_SNAP)


def _middle_colour(artwork: Artwork, number: int) -> np.ndarray | None:
    if (tile := artwork.tile(number)) is None:
        return None
    colour = np.median(np.asarray(tile)[TILE // 3 : -TILE // 3, TILE // 3 : -TILE // 3], (0, 1))
    return colour[:3] if colour[3] > 127 else None


def border_ends(graph: networkx.Graph, size: tuple[int, int]) -> list[Cell]:
    ends = sorted(cell for cell in graph if graph.degree[cell] == 1)
    return [(x, y) for x, y in ends if x in (0, size[0] - 1) or y in (0, size[1] - 1)]


def _judged(cells: frozenset[Cell], size: tuple[int, int]) -> tuple[list[Cell], float]:
    largest = max(regions(cells), key=len)
    if not max(len(cells) / 3, 4) <= len(largest) <= 0.6 * size[0] * size[1]:
        return [], 0.0
    graph = graph_of(largest)
    gates = border_ends(graph, size)
    is_forked = 2 < len(gates) <= MOST_ROADS + 1
    if is_forked:
        # Entrances lie together, and the way out apart from them.
        start = max(gates, key=lambda gate: sum(math.dist(gate, other) for other in gates))
    else:
        start = list(networkx.bfs_layers(graph, min(graph)))[-1][0]
    walk = networkx.shortest_path(graph, start, list(networkx.bfs_layers(graph, start))[-1][0])
    from_border = np.minimum(walk, np.subtract(size, 1) - walk).min(1)
    width = len(largest) / len(walk)
    score = (
        min(len(walk) / max(size), 2)
        * (len(largest) / len(cells)) ** 2
        * (from_border > 0).mean() ** 2
        * np.prod([1 if from_border[end] == 0 else 0.6 for end in (0, -1)])
        # The verge of a road runs up one side of it and back down the other.
        * (0.2 if abs(np.subtract(walk[0], walk[-1])).sum() <= WIDEST_GATE else 1)
        / width**0.5
    )
    is_backwards = is_forked or (from_border[0] > 0, walk[0]) > (from_border[-1] > 0, walk[-1])
    return walk[::-1] if is_backwards else walk, float(score)
