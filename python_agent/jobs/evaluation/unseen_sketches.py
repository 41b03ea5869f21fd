"""Sketches in styles that training never draws, whose own are solid strokes (`tasks/sketch.py`)."""

import io
from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np
from PIL import Image, ImageDraw

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.learning.tasks.held_out import held_out_rows
from python_agent.learning.tasks.sketch import loose_roads
from python_agent.levels.brief import Brief, Target, overlap, road_cells

CELL = 40
Style = Callable[[Image.Image, list[np.ndarray], np.random.Generator], Image.Image]


def unseen_sketch(level: Message, style: str, rng: np.random.Generator) -> np.ndarray:
    width, height = level["size"]
    page = Image.new("RGB", (width * CELL, height * CELL), (250, 248, 240))
    return np.asarray(STYLES[style](page, [points * CELL for points in loose_roads(level, rng)], rng))


def _stroke(page: Image.Image, lines: list[np.ndarray], ink: str, width: int) -> Image.Image:
    for points in lines:
        ImageDraw.Draw(page).line(points.ravel().tolist(), ink, width, joint="curve")
    return page


def _dashed(page: Image.Image, lines: list[np.ndarray], _rng: np.random.Generator) -> Image.Image:
    dashes = []
    for points in lines:
        walked = np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())
        for start in np.arange(0, walked[-1], 0.55 * CELL):
            along = np.linspace(start, start + 0.35 * CELL, 4)
            dashes.append(np.stack([np.interp(along, walked, axis) for axis in points.T], axis=1))
    return _stroke(page, dashes, "#a02020", 7)


def _outlined(page: Image.Image, lines: list[np.ndarray], _rng: np.random.Generator) -> Image.Image:
    return _stroke(_stroke(page, lines, "#202020", 24), lines, "#faf8f0", 17)


def _scribbled(page: Image.Image, lines: list[np.ndarray], rng: np.random.Generator) -> Image.Image:
    passes = [points + rng.normal(0, 3.5, points.shape) for points in lines for _ in range(4)]
    return _stroke(page, passes, "#55555c", 2)


def _on_squared_paper(page: Image.Image, lines: list[np.ndarray], _rng: np.random.Generator) -> Image.Image:
    rules = [np.array([[at, 0], [at, page.height]]) for at in range(9, page.width, 27)]
    rules += [np.array([[0, at], [page.width, at]]) for at in range(5, page.height, 27)]
    return _stroke(_stroke(page, rules, "#a8c4e0", 2), lines, "#1a2a80", 6)


def _photographed(page: Image.Image, lines: list[np.ndarray], rng: np.random.Generator) -> Image.Image:
    tilted = _stroke(page, lines, "#18301c", 9).rotate(
        rng.uniform(-1, 1), Image.Resampling.BICUBIC, fillcolor="#e8e4d8"
    )
    light = np.linspace(1, 0.6, page.width)[None, :, None] * np.array([1, 0.95, 0.82])
    buffer = io.BytesIO()
    Image.fromarray((np.asarray(tilted) * light).astype(np.uint8)).save(buffer, "JPEG", quality=30)
    return Image.open(buffer)


STYLES: dict[str, Style] = {
    "dashed": _dashed,
    "outlined": _outlined,
    "scribbled": _scribbled,
    "squared_paper": _on_squared_paper,
    "photographed": _photographed,
}


def sketched_briefs(
    godot: GodotClient, count: int, rng: np.random.Generator
) -> tuple[list[Message], list[Brief]]:
    """The pictured levels of held-out set 2, and briefs with only their size, number of roads and sketch."""
    programs = [row["picture"] for row in held_out_rows(2)[:count] if "picture" in row]
    levels = [found["level"] for found in godot.inspect(programs)]
    return levels, [
        Brief(
            tuple(level["size"]), roads=len(level["roads"]), target=Target(unseen_sketch(level, style, rng))
        )
        for level, style in zip(levels, cycle(STYLES))
    ]


def overlap_by_style(drawn: Sequence[Message], written: Sequence[Message]) -> dict[str, float]:
    by_style: dict[str, list[float]] = {"all": []}
    for ours, theirs, style in zip(drawn, written, cycle(STYLES)):
        for name in ("all", style):
            by_style.setdefault(name, []).append(overlap(road_cells(ours), road_cells(theirs)))
    return {name: float(np.mean(values)) for name, values in by_style.items()}
