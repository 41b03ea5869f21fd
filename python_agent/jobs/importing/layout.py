"""Level JSON as others write it: `size`, `roads` and `slots` suffice."""

import json
import logging
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from python_agent.errors import InputError
from python_agent.files import json_fault

MOST_SIDE = 64
MOST_SLOTS = 1024
MOST_HEIGHT = 4
MOST_PROBLEMS = 8

Side = Annotated[int, Field(ge=2, le=MOST_SIDE)]
Place = Annotated[int, Field(ge=-(10**6), le=10**6)]
Amount = Annotated[int, Field(ge=0, le=10**9)]
Cell = tuple[Place, Place]
Cells = Annotated[list[Cell], Field(max_length=MOST_SIDE**2)]
Word = Annotated[
    str, BeforeValidator(lambda text: str(text).strip().lower()), Field(pattern=r"^[\w-]{1,40}$")
]
# A tower or an enemy, as its name is written in the rules or in a level.
Name = Annotated[
    str,
    BeforeValidator(lambda text: "_".join(str(text).lower().split())),
    Field(pattern=r"^[^\p{Cc},#]{1,40}$"),
]
Seconds = Annotated[float, Field(ge=0, le=600)]

log = logging.getLogger(__name__)


class Group(BaseModel):
    model_config = ConfigDict(extra="forbid")

    enemy: Name
    count: Amount
    health: Amount = 100
    road: Amount = 0
    gap: Seconds | None = None
    delay: Seconds | None = None


class Layout(BaseModel):
    """Roads may skip cells and leave the map. Godot judges what is left once they are laid."""

    model_config = ConfigDict(extra="allow")

    format: Literal[1] = 1
    size: tuple[Side, Side]
    roads: list[Cells] = Field(min_length=1, max_length=4)
    slots: Cells
    resources: Cells = []
    scenery: dict[Literal["water", "trees", "rocks"], Cells] = {}
    heights: list[list[Annotated[int, Field(ge=0, le=MOST_HEIGHT)]]] | None = None
    waves: list[list[Group]] = Field(default=[], max_length=200)
    towers: list[Name] = Field(default=[], max_length=64)
    theme: Word | None = None
    skins: dict[Literal["tower", "base", "prop"], Word] = {}
    gold: Amount | None = None
    lives: Amount | None = None
    strength: Amount | None = None


def parsed_json(path: Path, text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: {json_fault(error)}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: nested too deeply, or a number has too many digits") from None
    if not isinstance(document, dict):
        raise InputError(f"{path}: expected an object with size, roads and slots, or a Tiled map")
    return document


def layout_of(path: Path, fields: dict[str, Any]) -> Layout:
    try:
        layout = Layout.model_validate({name.lower(): value for name, value in fields.items()})
    except ValidationError as failure:
        lines = [
            f"{path}: {'.'.join(map(str, error['loc']))}: {error['msg']}"
            for error in failure.errors()[:MOST_PROBLEMS]
        ]
        raise InputError("\n".join(lines)) from None
    if unknown := sorted(set(layout.model_extra or ()) - {"playtest", "reward"}):
        log.warning("not part of a level, so left out: %s", ", ".join(unknown[:20]))
    width, height = layout.size
    if layout.heights is not None and [len(row) for row in layout.heights] != [width] * height:
        raise InputError(f"{path}: heights: give {height} rows of {width} numbers")
    return layout
