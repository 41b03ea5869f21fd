"""Opens `.tmx` and `.tmj` files with pytiled-parser, within limits.

Its own map loader inflates layers without a bound, and needs attributes that Tiled itself does not, so
this gives its parsers one layer at a time.
"""

import base64
import json
import logging
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import zstandard
from pytiled_parser import Layer, Properties, Tileset
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import properties as json_properties
from pytiled_parser.parsers.json import tileset as json_tileset
from pytiled_parser.parsers.tmx import layer as xml_layer
from pytiled_parser.parsers.tmx import properties as xml_properties
from pytiled_parser.parsers.tmx import tileset as xml_tileset

from python_agent.errors import InputError
from python_agent.files import read_text

MAX_BYTES = 4 << 20
MAX_TILES = 1 << 20
MAX_DEPTH = 16
# A tileset that only templates use gets numbers from here on, beyond any map's own.
_FIRST_SPARE_TILE = 1 << 27
ENCODING = "utf-8-sig"
_TILESET = {"name": "", "tilecount": 0, "columns": 0, "tilewidth": 1, "tileheight": 1}
_PLACED = {"name": "", "visible": True, "opacity": 1, "draworder": "index", "offsetx": 0, "offsety": 0}
_SHAPED = {"id": 0, "x": 0, "y": 0, "width": 0, "height": 0}
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError, OSError)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TiledMap:
    size: tuple[int, int]
    tile_size: tuple[int, int]
    orientation: str
    is_infinite: bool
    properties: Properties
    layers: list[Layer]
    tilesets: list[Tileset]
    folder: Path = field(default_factory=Path)


def open_map(path: Path, content: str | dict[str, Any]) -> TiledMap:
    """`content` is a `.tmx` file's text, or a `.tmj` file's object."""
    reader = _Reader(path.parent)
    try:
        return reader.xml_map(_xml(content)) if isinstance(content, str) else reader.json_map(content)
    except InputError as error:
        raise InputError(f"{path}: {reader.place}: {error}") from None
    except (*_MALFORMED, ElementTree.ParseError, zlib.error, zstandard.ZstdError) as error:
        reason = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:200]
        raise InputError(
            f"{path}: {reader.place} cannot be read ({reason}); save it again in Tiled"
        ) from None


class _Reader:
    def __init__(self, folder: Path) -> None:
        self.place = "the map"
        self._folder, self._tiles = folder, 0
        self._tilesets: list[Tileset] = []
        self._first_tiles: dict[Path, int] = {}
        self._templates: dict[Path, Any] = {}

    def xml_map(self, root: Element) -> TiledMap:
        if root.tag != "map":
            raise InputError(f"this is a <{root.tag}>; give a <map>")
        head = _head(root.attrib)
        properties = xml_properties.parse(next(root.iterfind("properties"), Element("properties")))
        for raw in root.iterfind("tileset"):
            self._add_tileset(raw, raw.attrib, self._folder)
        layers = [xml_layer.parse(raw, ENCODING) for raw in self._xml_layers(root, 0)]
        return TiledMap(*head, properties, layers, self._tilesets, self._folder)

    def json_map(self, root: dict[str, Any]) -> TiledMap:
        head, properties = _head(root), json_properties.parse(_colours_as_text(root).get("properties", []))
        for raw in root.get("tilesets", []):
            self._add_tileset(raw, raw, self._folder)
        layers = [json_layer.parse(raw, ENCODING) for raw in self._json_layers(root, 0)]
        return TiledMap(*head, properties, layers, self._tilesets, self._folder)

    def _xml_layers(self, parent: Element, depth: int) -> Iterator[Element]:
        for raw in [raw for raw in parent if raw.tag in ("layer", "objectgroup", "group", "imagelayer")]:
            self._enter(raw.get("name", ""), depth)
            raw.attrib = {"offsetx": "0", "offsety": "0"} | raw.attrib
            if raw.tag == "imagelayer" and raw.find("image") is None:
                ElementTree.SubElement(raw, "image", source="")
            for data in raw.iterfind("data"):
                encoding, compression = data.get("encoding"), data.attrib.pop("compression", "")
                for part in data.findall("chunk") or [data]:
                    if encoding is None:
                        part.text = ",".join(tile.get("gid", "0") for tile in part.iterfind("tile"))
                    size = (raw if part is data else part).attrib
                    part.text = self._inflated(size, (part.text or "").strip().rstrip(","), compression)
            for shape in raw.iterfind("object"):
                self._fill_from_xml_template(shape)
                given = len({"width", "height"} & set(shape.attrib))
                names = ["id", "x", "y", *["width", "height"] * (given == 1)]
                shape.attrib = dict.fromkeys(names, "0") | shape.attrib
            list(self._xml_layers(raw, depth + 1))
            yield raw

    def _json_layers(self, parent: dict[str, Any], depth: int) -> Iterator[Any]:
        for raw in parent.get("layers", []):
            self._enter(raw.get("name", ""), depth)
            raw.update(_PLACED | {"image": ""} | raw)
            for part in raw.get("chunks") or [raw] * ("data" in raw):
                part["data"] = self._inflated(part, part["data"], raw.get("compression", ""))
            raw.update(compression="", encoding="base64" if raw.get("encoding") == "base64" else None)
            for shape in raw.get("objects", []):
                self._fill_from_json_template(shape)
                shape.update(_SHAPED | {"visible": True, "rotation": 0, "name": ""} | shape)
            list(self._json_layers(raw, depth + 1))
            yield raw

    def _enter(self, name: str, depth: int) -> None:
        self.place = f"layer {name!r}"
        if depth > MAX_DEPTH:
            raise InputError(f"groups are nested more than {MAX_DEPTH} deep")

    def _fill_from_xml_template(self, shape: Element) -> None:
        if "template" not in shape.attrib:
            return
        folder, template = self._template(shape.attrib.pop("template"), Element)
        [model], tileset = template.findall("object"), template.find("tileset")
        if tileset is not None and "gid" in model.attrib:
            shape.attrib.setdefault("gid", str(self._on_map(model.attrib["gid"], tileset.attrib, folder)))
        shape.attrib = model.attrib | shape.attrib
        # The parser takes the first of each kind of child, and the last property of each name.
        properties = Element("properties")
        properties.extend([*model.iterfind("properties/*"), *shape.iterfind("properties/*")])
        shape[:] = [properties, *shape, *model]

    def _fill_from_json_template(self, shape: dict[str, Any]) -> None:
        if "template" not in shape:
            return
        folder, template = self._template(shape.pop("template"), dict)
        model = template["object"]
        if "tileset" in template and "gid" in model:
            shape.setdefault("gid", self._on_map(model["gid"], template["tileset"], folder))
        properties = [*model.get("properties", []), *shape.get("properties", [])]
        shape.update(model | shape | {"properties": properties})

    def _template(self, name: str, kind: type) -> tuple[Path, Any]:
        if (path := self._folder / name) not in self._templates:
            self._templates[path] = _document(path)
        if not isinstance(self._templates[path], kind):
            raise InputError(
                "it uses a template that is not in the map's own format; "
                "save the map in the other format, or detach its templates in Tiled"
            )
        return path.parent, self._templates[path]

    def _on_map(self, number: int | str, tileset: Mapping[str, Any], folder: Path) -> int:
        """A template counts tiles by its own tileset, and the map by all of its own."""
        if (path := (folder / tileset["source"]).resolve()) not in self._first_tiles:
            spare, place = _FIRST_SPARE_TILE + MAX_TILES * len(self._first_tiles), self.place
            self._add_tileset(None, {**tileset, "firstgid": spare}, folder)
            self.place = place
        return int(number) - int(tileset["firstgid"]) + self._first_tiles[path]

    def _inflated(self, size: Mapping[str, Any], data: Any, compression: str) -> Any:
        tiles = abs(int(size["width"]) * int(size["height"]))
        self._tiles += tiles
        if self._tiles > MAX_TILES:
            raise InputError(f"the layers have more than {MAX_TILES:,} tiles in all; crop the map")
        if not compression:
            return data
        packed = base64.b64decode(data)
        if compression == "zstd":
            plain = zstandard.ZstdDecompressor().stream_reader(packed).read(4 * tiles + 1)
        else:
            plain = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, 4 * tiles + 1)
        if len(plain) != 4 * tiles:
            raise InputError(f"its data is not that of {tiles} tiles; save it again in Tiled")
        return base64.b64encode(plain).decode()

    def _add_tileset(self, raw: Any, attributes: Mapping[str, Any], folder: Path) -> None:
        """Tiles' classes, properties and pictures only help, so a map can do without them."""
        self.place, first = "a tileset", int(attributes["firstgid"])
        try:
            if "source" in attributes:
                path = (folder / attributes["source"]).resolve()
                self._first_tiles[path] = first
                raw, folder = _document(path), path.parent
            parse = _json_tileset if isinstance(raw, dict) else _xml_tileset
            self._tilesets.append(parse(raw, first, folder))
        except (*_MALFORMED, ElementTree.ParseError) as error:
            log.warning("going on without a tileset, whose tiles are then known only by number: %s", error)
            self._tilesets.append(_json_tileset({}, first, folder))


def _json_tileset(raw: dict[str, Any], first: int, folder: Path) -> Tileset:
    whole: Any = _TILESET | {"spacing": 0, "margin": 0} | raw
    whole.pop("wangsets", None)
    # Up to Tiled 1.1, tiles are a table by number, and their properties another.
    for number, properties in raw.get("tileproperties", {}).items():
        whole.setdefault("tiles", {}).setdefault(number, {})["properties"] = properties
    return json_tileset.parse(whole, first, ENCODING, folder)


def _xml_tileset(raw: Element, first: int, folder: Path) -> Tileset:
    raw.attrib = {name: str(value) for name, value in _TILESET.items()} | raw.attrib
    # Of no use here, and the parser refuses those from before Tiled 1.5.
    raw[:] = [part for part in raw if part.tag != "wangsets"]
    for image in raw.iter("image"):
        image.attrib = {"source": "", "width": "0", "height": "0"} | image.attrib
    return xml_tileset.parse(raw, first, ENCODING, folder)


def _document(path: Path) -> Any:
    text = read_text(path, MAX_BYTES)
    return _xml(text) if text.lstrip().startswith("<") else _colours_as_text(json.loads(text))


def _xml(text: str) -> Element:
    if "<!ENTITY" in text:
        raise InputError("it declares XML entities, which Tiled never writes")
    root = ElementTree.fromstring(text.lstrip())
    for colour in root.iterfind(".//property[@type='color']"):
        colour.set("type", "string")
    return root


def _colours_as_text(raw: Any) -> Any:
    """A colour that is not set is empty, which the parser refuses. No colour is of use here."""
    if isinstance(raw, dict) and raw.get("type") == "color" and "value" in raw:
        raw["type"] = "string"
    for part in raw.values() if isinstance(raw, dict) else raw if isinstance(raw, list) else ():
        if isinstance(part, dict | list):
            _colours_as_text(part)
    return raw


def _head(raw: Mapping[str, Any]) -> tuple[tuple[int, int], tuple[int, int], str, bool]:
    tile_size = int(raw["tilewidth"]), int(raw["tileheight"])
    if min(tile_size) < 1:
        raise InputError("its tiles have no size")
    size, is_infinite = (int(raw["width"]), int(raw["height"])), bool(int(raw.get("infinite", 0)))
    return size, tile_size, raw.get("orientation", "orthogonal"), is_infinite
