"""A Tiled map's own pictures, seen from straight above. A tile whose picture is missing is a flat colour."""

import colorsys
import logging
from pathlib import Path

import numpy as np
from PIL import Image

from python_agent.errors import InputError
from python_agent.jobs.importing.marks import Mark, tileset_of
from python_agent.jobs.importing.tiled_map import Drawing
from python_agent.pictures import eight_bit, opened_picture

# In the order in which Tiled applies them.
FLIPS = (
    (0x20000000, Image.Transpose.TRANSPOSE),
    (0x80000000, Image.Transpose.FLIP_LEFT_RIGHT),
    (0x40000000, Image.Transpose.FLIP_TOP_BOTTOM),
)
TILE = 48
BACKGROUND = "#30343c"

log = logging.getLogger(__name__)


class Artwork:
    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._files: dict[Path, Image.Image | None] = {}
        self._tiles: dict[int, Image.Image | None] = {}

    def tile(self, number: int) -> Image.Image | None:
        """RGBA, `TILE` pixels a side."""
        if number not in self._tiles:
            self._tiles[number] = self._cut(number)
        return self._tiles[number]

    def tile_or_colour(self, number: int) -> Image.Image:
        red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(number * 0.618 % 1, 0.35, 0.6))
        return self.tile(number) or Image.new("RGBA", (TILE, TILE), (red, green, blue, 255))

    def ground(self, cell: int) -> Image.Image:
        """The shown layers of tiles and pictures, at `cell` pixels for each of the level's cells."""
        grid = self._drawing.grid
        page = Image.new("RGB", (grid.size[0] * cell, grid.size[1] * cell), BACKGROUND)
        side = -(-cell // grid.scale)
        for mark in (mark for mark in self._drawing.marks if not mark.is_hidden):
            if mark.shape == "tiles" and mark.tile is not None:
                plain = self.tile_or_colour(mark.tile).resize((side, side))
                turned = {flips: _flipped(plain, flips) for flips in set(mark.flips)}
                corners = (grid.places(mark.points - 0.5) * cell).round().astype(int).tolist()
                for (x, y), flips in zip(corners, mark.flips, strict=True):
                    page.paste(turned[flips], (x, y), turned[flips])
            elif not len(mark.points):
                self._paste_picture(page, mark, cell)
        return page

    def _paste_picture(self, page: Image.Image, mark: Mark, cell: int) -> None:
        tiled, grid = self._drawing.tiled, self._drawing.grid
        if tiled.orientation == "orthogonal" and (
            picture := self._file(tiled.folder / mark.properties["image"])
        ):
            zoom = np.multiply(tiled.tile_size, grid.scale / cell)
            left, top = -grid.places(mark.properties["at"]) * cell * zoom
            seen = picture.transform(page.size, Image.Transform.AFFINE, (zoom[0], 0, left, 0, zoom[1], top))
            page.paste(seen, mask=seen)

    def _cut(self, number: int) -> Image.Image | None:
        tiled = self._drawing.tiled
        if (tileset := tileset_of(tiled, number)) is None:
            return None
        place = number - tileset.firstgid
        source = tileset.image or getattr((tileset.tiles or {}).get(place), "image", None)
        if source is None or (picture := self._file(source)) is None:
            return None
        if tileset.image:
            width, height = min(tileset.tile_width, picture.width), min(tileset.tile_height, picture.height)
            columns = max(
                (picture.width - tileset.margin + tileset.spacing) // max(width + tileset.spacing, 1), 1
            )
            left = tileset.margin + place % columns * (width + tileset.spacing)
            top = tileset.margin + place // columns * (height + tileset.spacing)
            if min(width, height) < 1 or top >= picture.height:
                return None
            picture = picture.crop((left, top, left + width, top + height))
        if tiled.orientation == "orthogonal":
            return picture.resize((TILE, TILE))
        # The diamond at the picture's foot becomes a square.
        across, down = np.divide(tiled.tile_size, 2 * TILE)
        skew = (across, -across, tiled.tile_size[0] / 2, down, down, picture.height - tiled.tile_size[1])
        return picture.transform((TILE, TILE), Image.Transform.AFFINE, skew)

    def _file(self, path: Path) -> Image.Image | None:
        if path not in self._files:
            self._files[path] = None
            try:
                with opened_picture(path) as picture:
                    self._files[path] = eight_bit(picture).convert("RGBA")
            except InputError as error:
                if list(self._files.values()).count(None) == 1:
                    log.info("drawing without the pictures that do not open, such as %s", error)
        return self._files[path]


def _flipped(picture: Image.Image, flips: int) -> Image.Image:
    for bit, turn in FLIPS:
        picture = picture.transpose(turn) if flips & bit else picture
    return picture
