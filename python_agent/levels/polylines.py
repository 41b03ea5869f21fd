"""From a line that someone drew, in fractions of a cell, to the cells of a road."""

from itertools import pairwise

import numpy as np

Cell = tuple[int, int]

# In cells. A hand that draws a straight leg wavers this much.
WAVER = 0.4


def levelled(line: np.ndarray) -> np.ndarray:
    """A leg that is nearly straight comes to lie on one row or column: [points, 2]."""
    return np.stack([_levelled(values) for values in line.T], 1)


def cells_through(corners: np.ndarray) -> list[Cell]:
    """Each shares an edge with the last. On a slant, each axis takes its steps evenly along the way."""
    cells = [(x, y) for x, y in corners[:1].tolist()]
    for start, end in pairwise(corners):
        counts, signs = abs(end - start).tolist(), np.sign(end - start).tolist()
        turns = sorted(((at + 0.5) / counts[axis], axis) for axis in (0, 1) for at in range(counts[axis]))
        for _, axis in turns:
            cells.append((cells[-1][0] + signs[0] * (axis == 0), cells[-1][1] + signs[1] * (axis == 1)))
    return cells


def _levelled(values: np.ndarray) -> np.ndarray:
    runs, low, high = [0], values[0], values[0]
    for at, value in enumerate(values):
        low, high = min(low, value), max(high, value)
        if high - low > WAVER:
            runs.append(at)
            low = high = value
    return np.concatenate([np.full(len(run), run.mean()) for run in np.split(values, runs[1:])])
