"""A level redrawn as someone might sketch it, so that a designer learns to read more than renders."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from python_agent.bridge.wire import Message

MIN_CONTRAST = 150
OVERSAMPLING = 3


def sketch(level: Message, side: int, rng: np.random.Generator) -> np.ndarray:
    """Its roads as wobbly strokes in random colours: uint8 [side, side, 3]."""
    paper = rng.integers(215, 256, 3) if rng.random() < 0.5 else rng.integers(0, 256, 3)
    canvas = Image.new("RGB", (side * OVERSAMPLING,) * 2, tuple(paper.tolist()))
    pen = ImageDraw.Draw(canvas)
    cell = canvas.width / np.array(level["size"])
    ink, width, wobble = _ink(paper, rng), rng.uniform(0.15, 0.9) * cell.min(), rng.uniform(0, 0.13)
    for road in level["roads"]:
        points = (np.array(road) + 0.5 + rng.normal(0, wobble, (len(road), 2))) * cell
        pen.line(points.ravel().tolist(), ink, max(1, round(width)), joint="curve")
    if rng.random() < 0.5:
        ink, radius = _ink(paper, rng), rng.uniform(0.12, 0.3) * cell.min()
        for centre in (np.array(level["slots"]) + 0.5) * cell:
            pen.ellipse([*(centre - radius), *(centre + radius)], ink)
    blurred = canvas.filter(ImageFilter.GaussianBlur(rng.uniform(0, 2))).reduce(OVERSAMPLING)
    grain = rng.normal(0, rng.uniform(0, 8), (side, side, 1))
    return np.clip(np.asarray(blurred) + grain, 0, 255).astype(np.uint8)


def _ink(paper: np.ndarray, rng: np.random.Generator) -> tuple[int, ...]:
    while True:
        colour = rng.integers(0, 256, 3) if rng.random() < 0.7 else np.full(3, rng.integers(0, 90))
        if np.abs(colour - paper).sum() >= MIN_CONTRAST:
            return tuple(colour.tolist())
