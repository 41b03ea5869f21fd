"""A level redrawn as someone might sketch it, so that a designer learns to read more than renders."""

import numpy as np
from PIL import Image, ImageDraw

from python_agent.bridge.wire import Message

MIN_CONTRAST = 150
OVERSAMPLING = 3
# People do not draw on the grid: each row and column lies up to this far from its centre, in cells.
MAX_SHIFT = 0.42


def sketch(level: Message, side: int, rng: np.random.Generator) -> np.ndarray:
    """Its roads as loose strokes in random colours: uint8 [side, side, 3]."""
    paper = rng.integers(225, 256, 3) if rng.random() < 0.5 else rng.integers(0, 256, 3)
    canvas = Image.new("RGB", (side * OVERSAMPLING,) * 2, tuple(paper.tolist()))
    pen = ImageDraw.Draw(canvas)
    size = np.array(level["size"])
    cell = canvas.width / size
    shifts = rng.uniform(-1, 1, (size.max(), 2)) * rng.uniform(0.1, MAX_SHIFT) + 0.5
    ink, width = _ink(paper, rng), max(1, round(rng.uniform(0.25, 0.95) ** 2 * cell.min()))
    wobble, rounding, from_the_edge = rng.uniform(0, 0.07), rng.uniform(0, 0.25), rng.random() < 0.7
    for road in map(np.array, level["roads"]):
        points = road + shifts[road, [0, 1]] + rng.normal(0, wobble, road.shape)
        points[1:-1] += rounding * (points[:-2] + points[2:] - 2 * points[1:-1])
        if from_the_edge:
            outwards = (road[0] == size - 1).astype(int) - (road[0] == 0)
            points = np.vstack([points[0] + outwards, points])
        pen.line((points * cell).ravel().tolist(), ink, width, joint="curve")
    if rng.random() < 0.3:
        ink, radius = _ink(paper, rng), rng.uniform(0.12, 0.3) * cell.min()
        for centre in (np.array(level["slots"]) + 0.5) * cell:
            pen.ellipse([*(centre - radius), *(centre + radius)], ink)
    grain = rng.normal(0, 6 * rng.random() ** 3, (side, side, 1))
    return np.clip(np.asarray(canvas.reduce(OVERSAMPLING)) + grain, 0, 255).astype(np.uint8)


def _ink(paper: np.ndarray, rng: np.random.Generator) -> tuple[int, ...]:
    while True:
        colour = rng.integers(0, 256, 3) if rng.random() < 0.7 else np.full(3, rng.integers(0, 130))
        if np.abs(colour - paper).sum() >= MIN_CONTRAST:
            return tuple(colour.tolist())
