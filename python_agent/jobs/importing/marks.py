"""All that is drawn on a Tiled map, in tiles, with the names that may say what it is."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from pytiled_parser import ImageLayer, Layer, LayerGroup, ObjectLayer, TileLayer, tiled_object

from python_agent.errors import InputError
from python_agent.jobs.importing.tiled_files import TiledMap

# The four highest bits of a tile's number flip and turn it.
NUMBER_BITS = 0x0FFFFFFF
# A larger rectangle is an area; one up to this many tiles a side marks one place.
LARGEST_SPOT = 2.5
# One no longer than this marks one place, whatever its proportions.
LONGEST_OBLONG_SPOT = 1.5
FARTHEST = 10**6
_ANCHORS = {"top": (0.5, 0), "bottom": (0.5, 1), "left": (0, 0.5), "right": (1, 0.5), "center": (0.5, 0.5)}
_ANCHORS |= {"topleft": (0, 0), "topright": (1, 0), "bottomleft": (0, 1), "bottomright": (1, 1)}

Shape = Literal["tiles", "line", "spot", "area", "polygon", "other"]


@dataclass(frozen=True, eq=False)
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
    is_hidden: bool = False
    # For each of its tiles, the bits that flip it.
    flips: Sequence[int] = ()
    # An object's id, by which others' properties refer to it.
    id: int | None = None

    @property
    def is_area(self) -> bool:
        return self.shape in ("area", "polygon")

    @property
    def middle(self) -> np.ndarray:
        """[1, 2]"""
        return self.points.mean(0, keepdims=True)

    @property
    def own_names(self) -> tuple[str, ...]:
        last = max(at for at, name in enumerate(self.names) if name == self.layer)
        return self.names[:last]


def marks_on(tiled: TiledMap) -> list[Mark]:
    if tiled.orientation not in ("orthogonal", "isometric"):
        raise InputError(f"the map is {tiled.orientation}; levels need an orthogonal or isometric grid")
    marks = list(_in_layers(tiled, tiled.layers, (), np.zeros(2)))
    if astray := next((mark for mark in marks if not (abs(mark.points) < FARTHEST).all()), None):
        raise InputError(f"layer {astray.layer!r}: something lies over a million tiles away")
    return marks


def by_layer(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    layers = defaultdict(list)
    for mark in marks:
        layers[mark.layer].append(mark)
    return layers


def tile_counts(marks: Iterable[Mark]) -> Counter[int]:
    """How often each tile is laid."""
    counts: Counter[int] = Counter()
    for mark in marks:
        if mark.tile:
            counts[mark.tile] += len(mark.points)
    return counts


def _in_layers(
    tiled: TiledMap, layers: Sequence[Layer], around: tuple[str, ...], shift: np.ndarray
) -> Iterator[Mark]:
    for layer in layers:
        names, moved = (layer.class_ or "", layer.name, *around), shift + _in_tiles(tiled, layer.offset)
        marks = _in_layer(tiled, layer, names, moved)
        yield from marks if layer.visible else (replace(mark, is_hidden=True) for mark in marks)


def _in_layer(tiled: TiledMap, layer: Layer, names: tuple[str, ...], shift: np.ndarray) -> Iterator[Mark]:
    if isinstance(layer, LayerGroup):
        yield from _in_layers(tiled, layer.layers or [], names, shift)
    elif isinstance(layer, TileLayer):
        for number, cells in _cells_by_tile(layer).items():
            tile, placed = _tile(tiled, number), np.array(cells)
            own = (*_tile_names(tile), *_named_with_one(tile and tile.properties))
            flips = placed[:, 2].tolist()
            yield Mark("tiles", placed[:, :2] + 0.5 + shift, layer.name, (*own, *names), number, flips=flips)
    elif isinstance(layer, ObjectLayer):
        yield from (_object(tiled, one, names, shift) for one in layer.tiled_objects)
    elif isinstance(layer, ImageLayer):
        yield Mark("other", np.zeros((0, 2)), layer.name, names, None, {"image": layer.image, "at": shift})


def _in_tiles(tiled: TiledMap, offset: Sequence[float]) -> np.ndarray:
    """A layer's offset is in pixels on the screen."""
    x, y = np.divide(offset, tiled.tile_size)
    return np.array([y + x, y - x] if tiled.orientation == "isometric" else [x, y])


def _cells_by_tile(layer: TileLayer) -> dict[int, list[tuple[int, int, int]]]:
    cells = defaultdict(list)
    parts: list[Any] = [(chunk.coordinates, chunk.size, chunk.data) for chunk in layer.chunks or []]
    for (left, top), (width, height), rows in parts or [((0, 0), layer.size, layer.data)] * bool(layer.data):
        if sum(map(len, rows)) != width * height:
            raise InputError(f"layer {layer.name!r} does not have {width} x {height} tiles; save it again")
        for y, row in enumerate(rows):
            for x, number in enumerate(row):
                if number:
                    cells[number & NUMBER_BITS].append((left + x, top + y, number & ~NUMBER_BITS))
    return cells


def tileset_of(tiled: TiledMap, number: int) -> Any:
    earlier = [tileset for tileset in tiled.tilesets if tileset.firstgid <= number]
    return max(earlier, key=lambda tileset: tileset.firstgid, default=None)


def _tile(tiled: TiledMap, number: int) -> Any:
    tileset = tileset_of(tiled, number)
    return tileset and (tileset.tiles or {}).get(number - tileset.firstgid)


def _tile_names(tile: Any) -> list[str]:
    return [tile.class_ or "", *_property_names(tile.properties)] if tile else []


def _property_names(properties: dict[str, Any] | None) -> list[str]:
    """Maps say `road = true` as often as they give a class, and older ones say it as text."""
    pairs = (properties or {}).items()
    kinds = [value for name, value in pairs if name.lower() in ("type", "kind") and isinstance(value, str)]
    return kinds + [name for name, value in pairs if str(value).strip().lower() in ("true", "yes")]


def _named_with_one(properties: dict[str, Any] | None) -> list[str]:
    """`buildable = 1` is a truth, but an object's `path = 1` may be a number, so its layer speaks first."""
    pairs = (properties or {}).items()
    return [name for name, value in pairs if str(value).strip() == "1" and name.lower() != "height"]


def _object(
    tiled: TiledMap, one: tiled_object.TiledObject, names: tuple[str, ...], shift: np.ndarray
) -> Mark:
    is_isometric = tiled.orientation == "isometric"
    # On an isometric map, both of an object's axes are measured in tile heights.
    unit = np.array([tiled.tile_size[1]] * 2 if is_isometric else tiled.tile_size)
    own, size, number = [one.class_, *_property_names(one.properties), one.name], np.array(one.size), None
    shape: Shape = "spot"
    properties, sides = dict(one.properties or {}), size / unit
    points = size[None] / 2
    if isinstance(one, tiled_object.Tile):
        number = one.gid & NUMBER_BITS
        tile = _tile(tiled, number)
        own[-1:-1], properties = _tile_names(tile), dict((tile and tile.properties) or {}) | properties
        anchor = _ANCHORS.get(getattr(tileset_of(tiled, number), "alignment", None) or "", (0, 1))
        points = (
            -unit[None] / 2
            if is_isometric
            else ((size if size.any() else unit) * np.subtract(0.5, anchor))[None]
        )
    elif isinstance(one, tiled_object.Polyline | tiled_object.Polygon):
        shape, points = "line" if isinstance(one, tiled_object.Polyline) else "polygon", np.array(one.points)
    elif isinstance(one, tiled_object.Text):
        shape = "other"
    elif (
        sides.max() > LARGEST_SPOT
        or 0 < max(sides.min() * 1.5, LONGEST_OBLONG_SPOT * sides.all()) < sides.max()
    ):
        shape, points = "area", size * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        if isinstance(one, tiled_object.Ellipse):
            angles = np.linspace(0, 2 * math.pi, 32)
            points = size / 2 * (1 + np.stack([np.cos(angles), np.sin(angles)], 1))
    cos, sin = math.cos(math.radians(one.rotation)), math.sin(math.radians(one.rotation))
    placed = (points @ np.array([[cos, sin], [-sin, cos]]) + one.coordinates) / unit + shift
    all_names = (*own, *names, *_named_with_one(properties))
    return Mark(shape, placed.round(6), names[1], all_names, number, properties, not one.visible, id=one.id)
