"""Pictures by which to check an import: the level over the map's own tiles, and those tiles by number."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from python_agent.errors import InputError
from python_agent.files import replacing
from python_agent.jobs.importing.artwork import BACKGROUND, TILE, Artwork
from python_agent.jobs.importing.marks import Mark, tile_counts
from python_agent.levels.tmx import COLOURS

# Beside the level, a picture would be taken for a target by `targets.folder`.
FOLDER = "imported"
ROADS = ("#ff2d95", "#00e5ff", "#ffe600", "#b26bff")
SQUARES = {"slots": "#ffffff", "resources": COLOURS["resources"]}
MARGIN = 22
SHEET_COLUMNS = 16
MOST_ON_SHEET = 4096
FONT = ImageFont.load_default(12)


def overlay(level: dict[str, Any], artwork: Artwork | None) -> Image.Image:
    """With the cells numbered along two sides, as `--spawn` and `--base` count them."""
    width, height = level["size"]
    cell = int(np.clip(1100 // max(width, height), 18, TILE))
    page = Image.new("RGB", (width * cell + MARGIN, height * cell + MARGIN), BACKGROUND)
    if artwork:
        page.paste(artwork.ground(cell), (MARGIN, MARGIN))
    pen = ImageDraw.Draw(page)

    def centre(place: Sequence[int], aside: float = 0) -> tuple[float, float]:
        return MARGIN + (place[0] + 0.5 + aside) * cell, MARGIN + (place[1] + 0.5 + aside) * cell

    for x in range(width):
        pen.text((centre((x, 0))[0], MARGIN / 2), str(x), "white", FONT, "mm")
    for y in range(height):
        pen.text((MARGIN / 2, centre((0, y))[1]), str(y), "white", FONT, "mm")
    for name, colour in SQUARES.items():
        for place in level.get(name, ()):
            pen.rectangle([centre(place, -0.32), centre(place, 0.32)], outline="black", width=4)
            pen.rectangle([centre(place, -0.3), centre(place, 0.3)], outline=colour, width=2)
    for name, places in level.get("scenery", {}).items():
        for place in places:
            pen.circle(centre(place), cell / 7, COLOURS[name], "white")
    for number, (road, colour) in enumerate(zip(level["roads"], ROADS, strict=False)):
        # Side by side, so that a shared stretch shows all its roads.
        points = [centre(place, (number - (len(level["roads"]) - 1) / 2) * 0.16) for place in road]
        pen.line(points, "black", cell // 8 + 3, "curve")
        pen.line(points, colour, cell // 8 + 1, "curve")
        for point, letter in ((points[-1], "B"), (points[0], "S")):
            pen.circle(point, 9, colour, "black")
            pen.text(point, letter, "black", FONT, "mm")
    return page


def tile_sheet(marks: Sequence[Mark], artwork: Artwork, likely: Sequence[Mark]) -> Image.Image:
    """Each tile in use, with its number and how often it is laid. The `likely` ones are framed."""
    counts = tile_counts(marks)
    numbers, framed = sorted(counts)[:MOST_ON_SHEET], {mark.tile for mark in likely}
    across, down = TILE + 16, TILE + 42
    rows = -(-len(numbers) // SHEET_COLUMNS)
    page = Image.new("RGB", (min(len(numbers), SHEET_COLUMNS) * across, rows * down), BACKGROUND)
    pen = ImageDraw.Draw(page)
    for at, number in enumerate(numbers):
        left, top = at % SHEET_COLUMNS * across + 8, at // SHEET_COLUMNS * down + 8
        if number in framed:
            pen.rectangle((left - 4, top - 4, left + TILE + 3, top + TILE + 3), outline=ROADS[0], width=3)
        tile = artwork.tile_or_colour(number)
        page.paste(tile, (left, top), tile)
        pen.text((left + TILE / 2, top + TILE + 12), str(number), "white", FONT, "mm")
        pen.text((left + TILE / 2, top + TILE + 26), f"x{counts[number]}", "#9aa0aa", FONT, "mm")
    return page


def save_beside(level_file: Path, picture: Image.Image, ending: str = "") -> Path:
    path = level_file.parent / FOLDER / f"{level_file.stem}{ending}.png"
    try:
        with replacing(path) as scratch:
            picture.save(scratch)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; choose another --out file") from None
    return path
