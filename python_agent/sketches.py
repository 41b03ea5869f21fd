"""Reads a picture of a road. A designer sees four pixels a cell, in which a pen's line would vanish."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from python_agent.pictures import read_picture

SIDE = 768
# In pixels at that side. Light varies over more than `PAPER`, and a line thinner than `THIN` needs help.
PAPER, THIN, STROKE = 41, 7, 19
# Ink differs from the paper around it by at least this share of the paper's brightness.
LEAST_CONTRAST = 0.12
MOST_INK, MOST_PALE = 0.06, 0.2
# Paper differs from an even light by less than this.
PLAIN = 0.04
# Ink with fewer pixels than this in the square of paper around it is dust.
LEAST_PIXELS = 24


def read_sketch(path: Path | str, side: int) -> np.ndarray:
    """uint8 [side, side, 3]. Thin lines on plain paper, however lit, become bold ones on white."""
    ink = _thin_lines(read_picture(path, (SIDE, SIDE), keeps_light_ink=True))
    if ink is None:
        return read_picture(path, (side, side), keeps_light_ink=True)
    bold = _around(ink, STROKE) > 0
    page = Image.fromarray(np.where(bold, 20, 255).astype(np.uint8))
    return np.array(page.resize((side, side), Image.Resampling.BOX).convert("RGB"))


def read_ink(path: Path | str) -> np.ndarray | None:
    """bool [SIDE, SIDE], or None if the picture is no drawing on plain paper."""
    pixels = read_picture(path, (SIDE, SIDE), keeps_light_ink=True)
    thin = _thin_lines(pixels)
    return _bold_lines(pixels) if thin is None else thin


def _bold_lines(pixels: np.ndarray) -> np.ndarray | None:
    """Ink may cover most of the page, so the paper is learnt at the rim, and then wherever it shows."""
    y, x = np.indices((SIDE, SIDE), np.float32) / SIDE
    light = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], 2)
    rim = np.minimum(np.minimum(x, y), 1 - np.maximum(x, y)) < 0.004
    unlike = abs(pixels - np.median(pixels[rim], 0)).max(2)
    is_paper = rim & (unlike <= np.quantile(unlike[rim], 0.8))
    for _ in range(2):
        paper = light @ np.linalg.lstsq(light[is_paper][::7], pixels[is_paper][::7].astype(np.float32))[0]
        contrast = abs(pixels - paper).max(2) / paper.max(2).clip(128)
        is_paper = contrast < LEAST_CONTRAST
    if not 0.003 < 1 - is_paper.mean() < 0.85:
        return None
    strength = np.median(contrast[~is_paper])
    # A scene has every shade between its ground and its road.
    is_drawing = (abs(contrast[~is_paper] - strength) < 0.25 * strength).mean() > 0.7
    return contrast > strength / 2 if is_drawing and contrast[is_paper].mean() < PLAIN else None


def _thin_lines(pixels: np.ndarray) -> np.ndarray | None:
    """bool [SIDE, SIDE], or None for any other kind of picture."""
    coarse = Image.fromarray(pixels[::4, ::4]).filter(ImageFilter.MedianFilter(PAPER // 4 + 1))
    most, least = (
        np.array(coarse.filter(kind(3))) for kind in (ImageFilter.MaxFilter, ImageFilter.MinFilter)
    )
    # An edge in what would be taken for paper is a broad road, or a scene.
    if ((most - least).max(2) > 40).mean() > 0.005:
        return None
    paper = np.asarray(coarse.resize((SIDE, SIDE), Image.Resampling.BILINEAR), np.float32)
    contrast = abs(pixels - paper).max(2) / paper.max(2).clip(64)
    strongest = float(np.quantile(contrast, 0.9995))
    ink = contrast > max(strongest * 0.4, LEAST_CONTRAST)
    is_bold = (_around(_around(ink, THIN) == THIN**2, THIN) > 0).sum() > ink.sum() / 2
    # A paler stretch of line is ink too. The lines of ruled paper cover more.
    if (_around(pale := contrast > LEAST_CONTRAST, STROKE) > 0).mean() < MOST_PALE:
        ink |= pale & (_around(ink, THIN) == 0)
    ink &= _around(ink, PAPER) >= LEAST_PIXELS
    return ink if 0 < ink.mean() < MOST_INK and not is_bold else None


def _around(mask: np.ndarray, side: int) -> np.ndarray:
    """How many are set in the square of that odd `side` around each pixel."""
    sums = np.pad(mask, (side // 2 + 1, side // 2)).cumsum(0).cumsum(1)
    return sums[side:, side:] - sums[:-side, side:] - sums[side:, :-side] + sums[:-side, :-side]
