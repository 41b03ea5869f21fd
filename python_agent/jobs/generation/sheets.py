"""Pictures of a whole set: a contact sheet, and a plot of asked against measured difficulty."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from python_agent.engine.bridge.wire import Message
from python_agent.learning.runs.grids import BACKGROUND

TILE, STRIP = (320, 240), 76
HIGHEST_PRESSURE, LOSS = 2.0, (190, 84, 80)
PLOT, MARGIN = 440, 60
INK, DIM, BAND, DOT = (232, 234, 238), (154, 163, 178), (38, 50, 68), (242, 184, 75, 150)


def contact_sheet(
    pictures: Sequence[np.ndarray], captions: Sequence[str], playtests: Sequence[Message]
) -> Image.Image:
    columns = math.ceil(len(pictures) ** 0.5)
    height = TILE[1] + STRIP
    sheet = Image.new("RGB", (columns * TILE[0], math.ceil(len(pictures) / columns) * height), BACKGROUND)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for index, (pixels, caption) in enumerate(zip(pictures, captions, strict=True)):
        left, top = index % columns * TILE[0], index // columns * height
        sheet.paste(Image.fromarray(pixels), (left, top))
        pen.text((left + 8, top + 6), caption, INK, font, stroke_width=2, stroke_fill=BACKGROUND)
        _draw_waves(pen, playtests[index], left + 12, top + height - 8)
    return sheet


def _draw_waves(pen: ImageDraw.ImageDraw, playtest: Message, left: int, bottom: int) -> None:
    """Each wave's losses as a bar, and its pressure as a line. The dim line is a pressure of 1."""
    step, unit = (TILE[0] - 24) / len(playtest["per_wave"]), (STRIP - 14) / HIGHEST_PRESSURE
    pen.line([(left, bottom - unit), (left + TILE[0] - 24, bottom - unit)], BAND)
    for wave, lost in enumerate(playtest["per_wave"]):
        pen.rectangle(
            [left + step * (wave + 0.15), bottom - lost * (STRIP - 14), left + step * (wave + 0.85), bottom],
            LOSS,
        )
    pressures = [(wave, one) for wave, one in enumerate(playtest["pressure"] or ()) if one is not None]
    pen.line(
        [(left + step * (wave + 0.5), bottom - unit * min(one, HIGHEST_PRESSURE)) for wave, one in pressures],
        DOT[:3],
        2,
    )


def difficulty_plot(pairs: Sequence[tuple[float, float]], near: float) -> Image.Image:
    """Levels with the same two figures are set side by side, so that their number shows."""
    plot = Image.new("RGB", (PLOT + 2 * MARGIN,) * 2, BACKGROUND)
    pen, font = ImageDraw.Draw(plot, "RGBA"), ImageFont.load_default(14)

    def at(asked: float, measured: float) -> tuple[float, float]:
        return MARGIN + asked * PLOT, MARGIN + (1 - measured) * PLOT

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
