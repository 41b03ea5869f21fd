"""All that is drawn on a Tiled map, in tiles, with the names that may say what it is."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from pytiled_parser import ImageLayer, Layer, LayerGroup, ObjectLayer, TileLayer, tiled_object

from python_agent.errors import InputError
from python_agent.jobs.importing.tiled_files import TiledMap

# The four highest bits of a tile's number flip and turn it.
NUMBER_BITS = 0x0FFFFFFF
# A larger rectangle is an area; one up to this many tiles a side marks one place.
LARGEST_SPOT = 2.5
FARTHEST = 10**6
_ANCHORS = {"top": (0.5, 0), "bottom": (0.5, 1), "left": (0, 0.5), "right": (1, 0.5), "center": (0.5, 0.5)}
_ANCHORS |= {"topleft": (0, 0), "topright": (1, 0), "bottomleft": (0, 1), "bottomright": (1, 1)}

Shape = Literal["tiles", "line", "spot", "area", "other"]


@dataclass(frozen=True)
class Mark:
    """The cells of one kind of tile in a layer, or one object."""

    shape: Shape
    # Tiles' and spots' centres, a line's points, or an area's corners: [n, 2].
    points: np.ndarray
    layer: str
    # Its own classes and name first, then its layer's, then those of the groups around that.
    names: tuple[str, ...]
    tile: int | None = None
    properties: dict[str, Any] = field(default_factory=dict)


def marks_on(tiled: TiledMap) -> list[Mark]:
    if tiled.orientation not in ("orthogonal", "isometric"):
        raise InputError(f"the map is {tiled.orientation}; levels need an orthogonal or isometric grid")
    marks = list(_in_layers(tiled, tiled.layers, (), np.zeros(2)))
    if astray := next((mark for mark in marks if not (abs(mark.points) < FARTHEST).all()), None):
        raise InputError(f"layer {astray.layer!r}: something lies over a million tiles away")
    return marks


def _in_layers(
    tiled: TiledMap, layers: Sequence[Layer], around: tuple[str, ...], shift: np.ndarray
) -> Iterator[Mark]:
    for layer in layers:
        names, moved = (layer.class_ or "", layer.name, *around), shift + _in_tiles(tiled, layer.offset)
        if isinstance(layer, LayerGroup):
            yield from _in_layers(tiled, layer.layers or [], names, moved)
        elif isinstance(layer, TileLayer):
            for number, cells in _cells_by_tile(layer).items():
                points = np.array(cells) + 0.5 + moved
                yield Mark("tiles", points, layer.name, (*_tile_names(tiled, number), *names), number)
        elif isinstance(layer, ObjectLayer):
            yield from (_object(tiled, one, names, moved) for one in layer.tiled_objects)
        elif isinstance(layer, ImageLayer):
            yield Mark("other", np.zeros((0, 2)), layer.name, names)


def _in_tiles(tiled: TiledMap, offset: Sequence[float]) -> np.ndarray:
    """A layer's offset is in pixels on the screen."""
    x, y = np.divide(offset, tiled.tile_size)
    return np.array([y + x, y - x] if tiled.orientation == "isometric" else [x, y])


def _cells_by_tile(layer: TileLayer) -> dict[int, list[tuple[int, int]]]:
    cells = defaultdict(list)
    parts: list[Any] = [(chunk.coordinates, chunk.size, chunk.data) for chunk in layer.chunks or []]
    for (left, top), (width, height), rows in parts or [((0, 0), layer.size, layer.data)] * bool(layer.data):
        if sum(map(len, rows)) != width * height:
            raise InputError(f"layer {layer.name!r} does not have {width} x {height} tiles; save it again")
        for y, row in enumerate(rows):
            for x, number in enumerate(row):
                if number:
                    cells[number & NUMBER_BITS].append((left + x, top + y))
    return cells


def _tileset(tiled: TiledMap, number: int) -> Any:
    earlier = [tileset for tileset in tiled.tilesets if tileset.firstgid <= number]
    return max(earlier, key=lambda tileset: tileset.firstgid, default=None)


def _tile_names(tiled: TiledMap, number: int) -> list[str]:
    tileset = _tileset(tiled, number)
    tile = tileset and (tileset.tiles or {}).get(number - tileset.firstgid)
    return [tile.class_ or "", *_property_names(tile.properties)] if tile else []


def _property_names(properties: dict[str, Any] | None) -> list[str]:
    """Maps say `road = true` as often as they give a class."""
    pairs = (properties or {}).items()
    kinds = [value for name, value in pairs if name.lower() in ("type", "kind") and isinstance(value, str)]
    return kinds + [name for name, value in pairs if value is True]


def _object(
    tiled: TiledMap, one: tiled_object.TiledObject, names: tuple[str, ...], shift: np.ndarray
) -> Mark:
    is_isometric = tiled.orientation == "isometric"
    # On an isometric map, both of an object's axes are measured in tile heights.
    unit = np.array([tiled.tile_size[1]] * 2 if is_isometric else tiled.tile_size)
    own, size, number = [one.class_, *_property_names(one.properties), one.name], np.array(one.size), None
    shape: Shape = "spot"
    points = size[None] / 2
    if isinstance(one, tiled_object.Tile):
        number = one.gid & NUMBER_BITS
        own[-1:-1] = [] if one.new_tileset is not None else _tile_names(tiled, number)
        anchor = _ANCHORS.get(getattr(_tileset(tiled, number), "alignment", None) or "", (0, 1))
        points = (
            -unit[None] / 2
            if is_isometric
            else ((size if size.any() else unit) * np.subtract(0.5, anchor))[None]
        )
    elif isinstance(one, tiled_object.Polyline | tiled_object.Polygon):
        shape, points = "line" if isinstance(one, tiled_object.Polyline) else "area", np.array(one.points)
    elif isinstance(one, tiled_object.Text):
        shape = "other"
    elif (size / unit).max() > LARGEST_SPOT or 0 < (size / unit).min() * 1.5 < (size / unit).max():
        shape, points = "area", size * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        if isinstance(one, tiled_object.Ellipse):
            angles = np.linspace(0, 2 * math.pi, 32)
            points = size / 2 * (1 + np.stack([np.cos(angles), np.sin(angles)], 1))
    cos, sin = math.cos(math.radians(one.rotation)), math.sin(math.radians(one.rotation))
    placed = (points @ np.array([[cos, sin], [-sin, cos]]) + one.coordinates) / unit + shift
    return Mark(shape, placed.round(6), names[1], (*own, *names), number, dict(one.properties or {}))
