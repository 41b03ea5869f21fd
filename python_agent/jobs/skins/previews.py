"""Pictures for judging a skin: a turntable, and held-out views beside the truth."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor

from python_agent.files import replacing
from python_agent.jobs.skins.asset import Asset
from python_agent.jobs.skins.cameras import Z_UP_TO_Y_UP, Camera, Lens, looking_at

TURNS, TURN_SIZE, TURN_ANGLE = 24, 224, math.radians(30)
COLUMNS, CELL, LABEL = 6, 192, 48


def write_turntable(path: Path, asset: Asset, stand: np.ndarray) -> None:
    """`stand` is the move that makes the asset upright."""
    to_world = np.linalg.inv(stand) @ Z_UP_TO_Y_UP
    points = (asset.vertices.numpy() - to_world[:3, 3]) @ to_world[:3, :3]
    middle = (points.min(0) + points.max(0)) / 2
    distance = float(np.linalg.norm(points - middle, axis=1).max()) / math.sin(TURN_ANGLE / 2)
    poses = [looking_at(middle, distance, 2 * math.pi * (turn / TURNS - 0.2), 0.4) for turn in range(TURNS)]
    lens = Lens.square(TURN_SIZE, TURN_ANGLE)
    frames = [_image(asset.picture(Camera(lens, to_world @ pose), torch.ones(3))) for pose in poses]
    with replacing(path) as scratch:
        frames[0].save(scratch, save_all=True, append_images=frames[1:], duration=120, loop=0)


def write_sheet(path: Path, rows: Mapping[str, Sequence[Tensor]]) -> None:
    """Each row has a picture for every held-out view, of which a few are shown."""
    count = min(map(len, rows.values()))
    shown = np.linspace(0, count - 1, min(count, COLUMNS)).round().astype(int)
    sheet = Image.new("RGB", (LABEL + CELL * len(shown), CELL * len(rows)), "white")
    for row, (name, pictures) in enumerate(rows.items()):
        ImageDraw.Draw(sheet).text((4, CELL * row + CELL // 2), name, "black", font_size=14)
        for column, index in enumerate(shown):
            image = _image(pictures[index])
            share = CELL / max(image.size)
            size = max(1, round(image.width * share)), max(1, round(image.height * share))
            sheet.paste(image.resize(size), (LABEL + CELL * column, CELL * row + (CELL - size[1]) // 2))
    with replacing(path) as scratch:
        sheet.save(scratch)


def _image(picture: Tensor) -> Image.Image:
    return Image.fromarray((picture.clamp(0, 1) * 255).round().byte().numpy())
