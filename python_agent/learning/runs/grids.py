"""Targets above results, as still grids and as a GIF of a run's progress."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from python_agent.files import replacing

TILE = 128
GAP = 6
CAPTION = 26
BACKGROUND = (24, 28, 36)


def draw_grid(targets: Sequence[np.ndarray], results: Sequence[np.ndarray], caption: str) -> Image.Image:
    pitch = TILE + GAP
    grid = Image.new("RGB", (max(len(targets), 4) * pitch + GAP, CAPTION + 2 * pitch), BACKGROUND)
    text = f"{caption}  |  targets above, the designer's levels below"
    ImageDraw.Draw(grid).text((GAP, 5), text, (232, 234, 238), ImageFont.load_default(14))
    for row, pictures in enumerate((targets, results)):
        for column, pixels in enumerate(pictures):
            tile = Image.fromarray(pixels).resize((TILE, TILE), Image.Resampling.BICUBIC)
            grid.paste(tile, (GAP + column * pitch, CAPTION + row * pitch))
    return grid


def write_gif(grids: Sequence[Path], path: Path) -> None:
    frames = [Image.open(grid).convert("RGB") for grid in grids]
    durations = [700] * (len(frames) - 1) + [3000]
    with replacing(path) as scratch:
        frames[0].save(scratch, save_all=True, append_images=frames[1:], duration=durations, loop=0)
