"""A level as a Tiled map. It has only objects, so it needs no tileset."""

from collections.abc import Sequence
from itertools import count
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from python_agent.engine.bridge.wire import Message
from python_agent.pictures import PROGRAM_KEY

TILE = 32
COLOURS = {
    "heights": "#a0a0a4",
    "water": "#3d8bd9",
    "trees": "#1f6f3a",
    "rocks": "#55555c",
    "resources": "#f2b84b",
    "slots": "#f4f4f4",
    "roads": "#c8742d",
}


def tmx(program: str, level: Message) -> bytes:
    root = Element("map", version="1.10", orientation="orthogonal", renderorder="right-down")
    _set(root, width=level["size"][0], height=level["size"][1], tilewidth=TILE, tileheight=TILE, infinite=0)
    root.set("backgroundcolor", "#6fa65a")
    # Waves, gold and lives have no place on a map.
    SubElement(SubElement(root, "properties"), "property", name=PROGRAM_KEY).text = program
    layers = {
        name: SubElement(root, "objectgroup", id=str(number), name=name, color=colour)
        for number, (name, colour) in enumerate(COLOURS.items(), 1)
    }
    ids = count(1)

    def square(layer: str, cell: Sequence[int]) -> Element:
        shape = SubElement(layers[layer], "object")
        return _set(shape, id=next(ids), x=cell[0] * TILE, y=cell[1] * TILE, width=TILE, height=TILE)

    for y, x in np.argwhere(level["heights"]).tolist():
        steps = SubElement(SubElement(square("heights", (x, y)), "properties"), "property")
        _set(steps, name="height", type="int", value=level["heights"][y][x])
    for name, cells in {**level["scenery"], "resources": level["resources"], "slots": level["slots"]}.items():
        for cell in cells:
            square(name, cell)
    for road in map(np.array, level["roads"]):
        corners = road[np.r_[True, np.diff(road, 2, axis=0).any(1), True]] * TILE + TILE // 2
        shape = _set(SubElement(layers["roads"], "object"), id=next(ids), x=corners[0, 0], y=corners[0, 1])
        SubElement(shape, "polyline", points=" ".join(f"{x},{y}" for x, y in corners - corners[0]))
    indent(_set(root, nextlayerid=len(layers) + 1, nextobjectid=next(ids)), " ")
    return tostring(root, "UTF-8", xml_declaration=True) + b"\n"


def _set(element: Element, **attributes: object) -> Element:
    element.attrib.update({name: str(value) for name, value in attributes.items()})
    return element
