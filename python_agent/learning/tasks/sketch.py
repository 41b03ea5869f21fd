"""A level as someone might sketch or paint it, so that a designer learns to read more than renders."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from python_agent.engine.bridge.wire import Message
from python_agent.levels.brief import CELL_PIXELS

MIN_CONTRAST = 150
OVERSAMPLING = 3
CELL = CELL_PIXELS * OVERSAMPLING
# People do not draw on the grid: each row and column lies up to this far from its centre, in cells.
MAX_SHIFT = 0.42
# The share that is painted like a screenshot of some other game: a broad road among ground and props.
PAINTED_SHARE = 0.25


def sketch(level: Message, rng: np.random.Generator) -> np.ndarray:
    """Its roads as solid strokes in random colours: uint8 [4 * height, 4 * width, 3]."""
    painted = rng.random() < PAINTED_SHARE
    paper = rng.integers(225, 256, 3) if rng.random() < 0.5 and not painted else rng.integers(0, 256, 3)
    width, height = level["size"]
    canvas = Image.new("RGB", (width * CELL, height * CELL), tuple(paper.tolist()))
    pen = ImageDraw.Draw(canvas)
    for cells in level["scenery"].values() if painted else ():
        _dots(pen, cells, rng.uniform(0.3, 0.65), _ink(paper, rng))
    stroke = rng.uniform(0.55, 1.05) if painted else rng.uniform(0.25, 0.95) ** 2
    ink = _ink(paper, rng)
    for points in loose_roads(level, rng):
        pen.line((points * CELL).ravel().tolist(), ink, max(1, round(stroke * CELL)), joint="curve")
    if rng.random() < (0.8 if painted else 0.25):
        _dots(pen, level["slots"], rng.uniform(0.12, 0.35), _ink(paper, rng))
    if rng.random() < 0.25:
        ends = [road[0] for road in level["roads"]] + [level["roads"][0][-1]]
        _dots(pen, ends, rng.uniform(0.3, 0.6), _ink(paper, rng))
    small = canvas.reduce(OVERSAMPLING).filter(ImageFilter.GaussianBlur(max(0, rng.uniform(-0.6, 0.9))))
    patches = Image.fromarray(rng.normal(0, 14 * rng.random() ** 2, (5, 5)).astype(np.float32))
    shade = np.asarray(patches.resize(small.size, Image.Resampling.BICUBIC))
    grain = rng.normal(0, 9 * rng.random() ** 3, shade.shape)
    return np.clip(np.asarray(small) + (shade + grain)[..., None], 0, 255).astype(np.uint8)


def loose_roads(level: Message, rng: np.random.Generator) -> list[np.ndarray]:
    """Each road's points as a hand would place them, in cells: [n, 2]."""
    size = np.array(level["size"])
    shifts = rng.uniform(-1, 1, (size.max(), 2)) * rng.uniform(0.05, MAX_SHIFT) + 0.5
    wobble, rounding, from_the_edge = rng.uniform(0, 0.07), rng.uniform(0, 0.25), rng.random() < 0.6
    lines = []
    for road in map(np.array, level["roads"]):
        points = road + shifts[road, [0, 1]] + rng.normal(0, wobble, road.shape)
        points[1:-1] += rounding * (points[:-2] + points[2:] - 2 * points[1:-1])
        outwards = (road[0] == size - 1).astype(int) - (road[0] == 0)
        lines.append(np.vstack([points[0] + outwards, points]) if from_the_edge else points)
    return lines


def _dots(pen: ImageDraw.ImageDraw, cells: list[list[int]], radius: float, ink: tuple[int, ...]) -> None:
    for x, y in cells:
        pen.circle(((x + 0.5) * CELL, (y + 0.5) * CELL), radius * CELL, ink)


def _ink(paper: np.ndarray, rng: np.random.Generator) -> tuple[int, ...]:
    while True:
        colour = rng.integers(0, 256, 3) if rng.random() < 0.7 else np.full(3, rng.integers(0, 130))
        if np.abs(colour - paper).sum() >= MIN_CONTRAST:
            return tuple(colour.tolist())
