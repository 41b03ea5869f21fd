"""Pictures of a whole set: a contact sheet, and a plot of asked against measured difficulty."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from python_agent.learning.runs.grids import BACKGROUND
from python_agent.levels.verdict import DIFFICULTY_TOLERANCE

TILE = (320, 240)
PLOT, MARGIN = 440, 60
INK, DIM, BAND, DOT = (232, 234, 238), (154, 163, 178), (38, 50, 68), (242, 184, 75, 150)


def contact_sheet(pictures: Sequence[np.ndarray], captions: Sequence[str]) -> Image.Image:
    columns = math.ceil(len(pictures) ** 0.5)
    sheet = Image.new("RGB", (columns * TILE[0], math.ceil(len(pictures) / columns) * TILE[1]), BACKGROUND)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for index, (pixels, caption) in enumerate(zip(pictures, captions, strict=True)):
        left, top = index % columns * TILE[0], index // columns * TILE[1]
        sheet.paste(Image.fromarray(pixels), (left, top))
        pen.text((left + 8, top + 6), caption, INK, font, stroke_width=2, stroke_fill=BACKGROUND)
    return sheet


def difficulty_plot(pairs: Sequence[tuple[float, float]]) -> Image.Image:
    """Levels with the same two figures are set side by side, so that their number shows."""
    plot = Image.new("RGB", (PLOT + 2 * MARGIN,) * 2, BACKGROUND)
    pen, font = ImageDraw.Draw(plot, "RGBA"), ImageFont.load_default(14)

    def at(asked: float, measured: float) -> tuple[float, float]:
        return MARGIN + asked * PLOT, MARGIN + (1 - measured) * PLOT

    near = DIFFICULTY_TOLERANCE
    pen.polygon([at(0, 0), at(near, 0), at(1, 1 - near), at(1, 1), at(1 - near, 1), at(0, near)], BAND)
    pen.line([at(0, 1), at(0, 0), at(1, 0)], DIM)
    for tick in np.linspace(0, 1, 6):
        pen.text(at(tick, -0.02), f"{tick:.1f}", DIM, font, anchor="mt")
        pen.text(at(-0.02, tick), f"{tick:.1f}", DIM, font, anchor="rm")
    pen.text(at(0.5, -0.08), "asked", INK, font, anchor="mt")
    pen.text(at(-0.09, 1.05), "measured difficulty; the band is on brief", INK, font, anchor="ls")
    crowds: dict[tuple[int, int], int] = {}
    for asked, measured in pairs:
        x, y = at(asked, measured)
        spot = round(x / 4), round(y / 4)
        crowds[spot] = others = crowds.get(spot, -1) + 1
        pen.circle((x + (-1) ** others * min(others**0.5 * 2.5, 30), y), 2.5, DOT)
    return plot
