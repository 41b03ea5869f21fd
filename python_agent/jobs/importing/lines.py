"""Routes that are drawn as lines, in fractions of a cell: joined where they meet, then put on the grid."""

import logging
from collections.abc import Sequence
from itertools import chain, combinations, islice, permutations

import networkx
import numpy as np

from python_agent.errors import InputError
from python_agent.jobs.importing.routes import MOST_ROADS, Cell, ways_through
from python_agent.levels.polylines import WAVER, levelled

# All in cells. A line this close before a border is on it, and so in the cell after it.
BORDER = 0.1
# Ends this close to each other meet.
MEETING = 0.6
# An end this close to a spawn's or a base's centre is at it.
AT_GATE = 2.0
MOST_PIECES = 64

log = logging.getLogger(__name__)


def cells_along(line: np.ndarray, size: tuple[int, int]) -> list[Cell]:
    """A leg that is nearly straight keeps to one row or column, even along a border."""
    level = levelled(line)
    cells = np.floor(level + BORDER).astype(int)
    on_far_border = (cells == size) & (level <= np.add(size, WAVER))
    on_near_border = (cells == -1) & (level >= -WAVER)
    return [(x, y) for x, y in (cells - on_far_border + on_near_border).tolist()]


def joined(pieces: Sequence[np.ndarray], spawns: Sequence[Cell], bases: Sequence[Cell]) -> list[np.ndarray]:
    """Each way from a piece that nothing leads to, through those that follow it."""
    if len(pieces) > MOST_PIECES:
        raise InputError(f"the roads are drawn in more than {MOST_PIECES} pieces; join them in Tiled")
    lines = _turned_to_fit(list(pieces), spawns, bases)
    follows: networkx.DiGraph[int] = networkx.DiGraph()
    follows.add_nodes_from(range(len(lines)))
    for (first, before), (second, after) in permutations(enumerate(lines), 2):
        is_whole = is_at(before[-1], bases) or is_at(after[0], spawns)
        # Two lines that each end where the other starts are a road there and a road back.
        if _meet(before[-1], after[0]) and not is_whole and not _meet(after[-1], before[0]):
            follows.add_edge(first, second)
    ring = "the road's lines form a ring; leave a gap, or give --spawn X,Y where it starts"
    ways = chain.from_iterable(ways_through(follows, ring))
    roads = [np.concatenate([lines[piece] for piece in way]) for way in islice(ways, MOST_ROADS + 1)]
    if follows.number_of_edges() or len(lines) < len(pieces):
        log.warning("%d lines meet end to end, and are joined; roads: %d", len(pieces), len(roads))
    return _with_shared_stretches(roads, spawns, bases)


def _turned_to_fit(
    lines: list[np.ndarray], spawns: Sequence[Cell], bases: Sequence[Cell]
) -> list[np.ndarray]:
    """Two lines may share a base or a spawn. Where those are marked elsewhere, one was drawn backwards."""
    for first, second in combinations(range(len(lines)), 2):
        for end, gates in ((-1, bases), (0, spawns)):
            place = lines[first][end]
            if not (gates and _meet(place, lines[second][end])) or is_at(place, [*spawns, *bases]):
                continue
            if sum(_meet(place, tip) for line in lines for tip in (line[0], line[-1])) == 2:
                halves = [lines[first], lines[second][::-1]] if end else [lines[first][::-1], lines[second]]
                rest = [line for at, line in enumerate(lines) if at not in (first, second)]
                return _turned_to_fit([np.concatenate(halves), *rest], spawns, bases)
    return lines


def _with_shared_stretches(
    roads: list[np.ndarray], spawns: Sequence[Cell], bases: Sequence[Cell]
) -> list[np.ndarray]:
    """A line that ends on the middle of another goes on along it, and one that starts there came along it."""
    for branch, trunk in permutations(range(len(roads)), 2):
        for step, gates, verb in ((1, bases, "ends"), (-1, spawns, "starts")):
            own, other = roads[branch][::step], roads[trunk][::step]
            if is_at(own[-1], gates) or abs(other[[0, -1]] - own[-1]).max(1).min() <= AT_GATE:
                continue
            legs = np.diff(other, axis=0)
            shares = ((own[-1] - other[:-1]) * legs).sum(1) / (legs**2).sum(1).clip(1e-9)
            gaps = abs(other[:-1] + shares.clip(0, 1)[:, None] * legs - own[-1]).max(1)
            if gaps.min() <= MEETING:
                log.warning("road %d %s on road %d, and shares the rest with it", branch + 1, verb, trunk + 1)
                roads[branch] = np.concatenate([own, other[gaps.argmin() + 1 :]])[::step]
    return roads


def from_a_spawn(line: np.ndarray, spawns: Sequence[Cell], bases: Sequence[Cell]) -> np.ndarray:
    def strays(points: np.ndarray) -> float:
        ends = ((points[0], spawns), (points[-1], bases))
        return sum(abs(nearest_gate(end, gates) - end).sum() for end, gates in ends if gates)

    if strays(line[::-1]) >= strays(line):
        return line
    log.warning("a road was drawn from its base to its spawn, and is turned round")
    return line[::-1]


def nearest_gate(place: np.ndarray, gates: Sequence[Cell]) -> np.ndarray:
    centres = np.add(gates, 0.5)
    return centres[abs(centres - place).sum(1).argmin()]


def is_at(place: np.ndarray, gates: Sequence[Cell]) -> bool:
    return bool(gates) and bool(abs(nearest_gate(place, gates) - place).max() <= AT_GATE)


def _meet(first: np.ndarray, second: np.ndarray) -> bool:
    return bool(abs(first - second).max() <= MEETING)
