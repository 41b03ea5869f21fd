"""Opens `.tmx` and `.tmj` files with pytiled-parser, within limits.

Its own map loader inflates layers without a bound, and needs attributes that Tiled itself does not, so
this gives its parsers one layer at a time.
"""

import base64
import io
import json
import logging
import zlib
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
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


def open_map(path: Path, content: str | dict[str, Any]) -> TiledMap:
    """`content` is a `.tmx` file's text, or a `.tmj` file's object."""
    reader = _Reader(path.parent)
    try:
        # The library prints as it reads some templates.
        with redirect_stdout(io.StringIO()):
            return reader.xml_map(_xml(content)) if isinstance(content, str) else reader.json_map(content)
    except InputError as error:
        raise InputError(f"{path}: {reader.place}: {error}") from None
    except NotImplementedError:
        raise InputError(
            f"{path}: {reader.place} uses a template that is not in the map's own format; "
            "save the map in the other format, or detach its templates in Tiled"
        ) from None
    except (*_MALFORMED, ElementTree.ParseError, zlib.error, zstandard.ZstdError) as error:
        reason = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:200]
        raise InputError(
            f"{path}: {reader.place} cannot be read ({reason}); save it again in Tiled"
        ) from None


class _Reader:
    def __init__(self, folder: Path) -> None:
        self.place = "the map"
        self._folder, self._tiles = folder, 0

    def xml_map(self, root: Element) -> TiledMap:
        if root.tag != "map":
            raise InputError(f"this is a <{root.tag}>; give a <map>")
        head = _head(root.attrib)
        properties = xml_properties.parse(next(root.iterfind("properties"), Element("properties")))
        tilesets = [self._tileset(raw, raw.attrib) for raw in root.iterfind("tileset")]
        layers = [xml_layer.parse(raw, ENCODING, self._folder) for raw in self._xml_layers(root, 0)]
        return TiledMap(*head, properties, layers, [found for found in tilesets if found])

    def json_map(self, root: dict[str, Any]) -> TiledMap:
        head, properties = _head(root), json_properties.parse(root.get("properties", []))
        tilesets = [self._tileset(raw, raw) for raw in root.get("tilesets", [])]
        layers = [json_layer.parse(raw, ENCODING, self._folder) for raw in self._json_layers(root, 0)]
        return TiledMap(*head, properties, layers, [found for found in tilesets if found])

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
                given = len({"width", "height"} & set(shape.attrib))
                names = ["id", "x", "y", *["width", "height"] * (given == 1)]
                shape.attrib = dict.fromkeys(names, "0") | shape.attrib
                self._check_template(shape.attrib)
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
                shape.update(_SHAPED | {"visible": True, "rotation": 0} | shape)
                if not self._check_template(shape):
                    shape.setdefault("name", "")
            list(self._json_layers(raw, depth + 1))
            yield raw

    def _enter(self, name: str, depth: int) -> None:
        self.place = f"layer {name!r}"
        if depth > MAX_DEPTH:
            raise InputError(f"groups are nested more than {MAX_DEPTH} deep")

    def _check_template(self, shape: Mapping[str, Any]) -> bool:
        return "template" in shape and bool(read_text(self._folder / shape["template"], MAX_BYTES))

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

    def _tileset(self, raw: Any, attributes: Mapping[str, Any]) -> Tileset | None:
        """Only tiles' classes, properties and alignment are needed, so a map can do without one."""
        self.place, first = "a tileset", int(attributes["firstgid"])
        try:
            if "source" in attributes:
                text = read_text(self._folder / attributes["source"], MAX_BYTES)
                raw = _xml(text) if text.lstrip().startswith("<") else json.loads(text)
            if isinstance(raw, dict):
                whole: Any = _TILESET | {"spacing": 0, "margin": 0} | raw
                return json_tileset.parse(whole, first, ENCODING)
            raw.attrib = {name: str(value) for name, value in _TILESET.items()} | raw.attrib
            for image in raw.iter("image"):
                image.attrib = {"source": "", "width": "0", "height": "0"} | image.attrib
            return xml_tileset.parse(raw, first, ENCODING)
        except (*_MALFORMED, ElementTree.ParseError) as error:
            log.warning("going on without a tileset, whose tiles are then known only by number: %s", error)
            return None


def _xml(text: str) -> Element:
    if "<!ENTITY" in text:
        raise InputError("it declares XML entities, which Tiled never writes")
    return ElementTree.fromstring(text.lstrip())


def _head(raw: Mapping[str, Any]) -> tuple[tuple[int, int], tuple[int, int], str, bool]:
    tile_size = int(raw["tilewidth"]), int(raw["tileheight"])
    if min(tile_size) < 1:
        raise InputError("its tiles have no size")
    size, is_infinite = (int(raw["width"]), int(raw["height"])), bool(int(raw.get("infinite", 0)))
    return size, tile_size, raw.get("orientation", "orthogonal"), is_infinite
