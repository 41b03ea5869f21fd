"""Whether levels follow the picture that they were to be like, and their road drawn over it."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from python_agent.engine.bridge.wire import Message
from python_agent.files import replacing
from python_agent.levels.brief import Target

# Below this agreement with a drawing, a level strays from it.
STRAYING = 0.85
SIDE = 900
ROADS = ("#ff2d95", "#00b8d4", "#e6b800", "#b26bff")

log = logging.getLogger(__name__)


def report_likeness(target: Target, levels: Mapping[str, Message], path: Path) -> list[str]:
    """Draw the first level's roads over the picture, and warn of strays. Returns the warnings."""
    with replacing(path) as scratch:
        roads_over(target.pixels, next(iter(levels.values()))).save(scratch)
    warnings = strays(target, levels)
    for warning in warnings:
        log.warning("%s See %s.", warning, path)
    return warnings


def strays(target: Target, levels: Mapping[str, Message]) -> list[str]:
    if target.drawing is None:
        return []
    shares = {name: target.drawing.agreement(level["roads"]) for name, level in levels.items()}
    names = [name for name, share in shares.items() if share < STRAYING]
    if not names:
        return []
    worst = min(names, key=shares.__getitem__)
    others = f", and {len(names) - 1} more stray too" * (len(names) > 1)
    return [
        f"{worst} strays from the picture: only {shares[worst]:.0%} of the road agrees{others}. "
        "Draw each road as one unbroken line, and give --size and --roads to suit it."
    ]


def roads_over(pixels: np.ndarray, level: Message) -> Image.Image:
    width, height = level["size"]
    cell = SIDE // max(width, height)
    page = Image.fromarray(pixels).resize((width * cell, height * cell), Image.Resampling.BICUBIC)
    pen = ImageDraw.Draw(page, "RGBA")
    for x, y in np.ndindex(width, height):
        pen.rectangle([x * cell, y * cell, (x + 1) * cell, (y + 1) * cell], outline=(128, 128, 128, 70))
    for road, colour in zip(level["roads"], ROADS, strict=False):
        _draw_road(pen, [((x + 0.5) * cell, (y + 0.5) * cell) for x, y in road], colour)
    return page


def _draw_road(pen: ImageDraw.ImageDraw, points: Sequence[tuple[float, float]], colour: str) -> None:
    pen.line(points, "white", 7, "curve")
    pen.line(points, colour, 4, "curve")
    for point, letter in ((points[-1], "B"), (points[0], "S")):
        pen.circle(point, 10, colour, "white")
        pen.text(point, letter, "black", anchor="mm", font_size=13)
