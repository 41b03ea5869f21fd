"""The models of a kit as Godot reads them, and a sheet that shows each."""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError
from python_agent.jobs.generation.sheets import DIM, DOT, INK
from python_agent.learning.runs.grids import BACKGROUND

MOST_MODELS = 1000
SIDE, CAPTION, COLUMNS = 160, 48, 10


@dataclass(frozen=True, eq=False)
class Model:
    # From the kit's folder.
    file: str
    # As a share of its width.
    height: float
    is_rigged: bool
    # Whether it fills a square from above, as a tile does.
    is_square: bool
    # Its mean from above, and that of a road that leaves it.
    colour: str
    road_colour: str
    picture: np.ndarray

    @property
    def name(self) -> str:
        return PurePosixPath(self.file).stem

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.name)


def words_of(name: str) -> list[str]:
    """`towerRound_sampleA2` has tower, round, sample and a."""
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def read_models(godot: GodotClient, folder: Path) -> tuple[list[Model], dict[str, str]]:
    """Those that load, and for each of the others what is wrong."""
    request = {"servant": "kit", "folder": folder.resolve().as_posix()}
    files = sorted(godot.renderers.ask({"op": "kit_files", **request})["files"], key=str.lower)
    if not files:
        raise InputError(
            f"{folder}: there is no .glb or .gltf file in it. Export FBX and OBJ models as glTF."
        )
    if len(files) > MOST_MODELS:
        raise InputError(f"{folder}: it has {len(files)} models, and the limit is {MOST_MODELS}; take a part")
    found = {
        file: godot.renderers.ask({"op": "kit_model", **request, "file": file, "side": SIDE})
        for file in files
    }
    faults = {file: one["fault"] for file, one in found.items() if "fault" in one}
    return [Model(file, **one) for file, one in found.items() if file not in faults], faults


def model_sheet(models: Sequence[Model], uses: Mapping[str, Sequence[str]]) -> Image.Image:
    """Those in use come first, each with what it is used as."""
    columns, height = min(len(models), COLUMNS), SIDE + CAPTION
    sheet = Image.new("RGB", (columns * SIDE, math.ceil(len(models) / columns) * height), BACKGROUND)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(12)
    for index, model in enumerate(sorted(models, key=lambda model: model.file not in uses)):
        left, top = index % columns * SIDE, index // columns * height
        sheet.paste(Image.fromarray(model.picture), (left, top))
        used = textwrap.shorten(", ".join(uses.get(model.file, ())), 26, placeholder="...")
        lines = textwrap.wrap(model.name, 24, max_lines=2, placeholder="...")
        pen.text((left + 4, top + SIDE + 2), "\n".join(lines), INK if used else DIM, font, spacing=1)
        pen.text((left + 4, top + SIDE + 30), used, DOT[:3], font)
    return sheet
