"""Reads a map, lays it on the grid, and fits waves to it. Whatever it changes or leaves out is logged."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError
from python_agent.files import read_text
from python_agent.jobs.generation.order import Order, wave_keys
from python_agent.jobs.importing.fitting import Fitter
from python_agent.jobs.importing.layout import MOST_HEIGHT, MOST_SLOTS, Layout, layout_of, parsed_json
from python_agent.jobs.importing.review import advice, review
from python_agent.jobs.importing.routes import Cell, paved
from python_agent.jobs.importing.tiled_files import MAX_BYTES, open_map
from python_agent.jobs.importing.tiled_map import PROPERTIES, Drawing
from python_agent.pictures import PROGRAM_KEY, read_picture
from python_agent.platforms import join_command

ENDINGS = (".tmx", ".xml", ".tmj", ".json")
USUAL_DIFFICULTY = 0.4

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each but `command` is the option of `towerforge import` with that name."""

    difficulty: float | None = None
    use: Sequence[str] = ()
    spawn: Sequence[Cell] = ()
    base: Sequence[Cell] = ()
    scale: int = 1
    heights: Path | None = None
    roadside_slots: bool = False
    # Its `waves`, `pacing`, `enemies` and `towers`. With any of them, the map's own waves give way.
    order: Order = field(default_factory=Order)
    # Pictures of what was read go into a folder beside it.
    out: Path | None = None
    # The whole command line, which a proposed command adds to.
    command: Sequence[str] = ()


def imported(godot: GodotClient, path: Path, options: Options, fitter: Fitter | None = None) -> str:
    """The level program for a map."""
    if options.difficulty is not None and not 0 <= options.difficulty <= 1:
        raise InputError(f"--difficulty {options.difficulty}: give a value from 0 to 1")
    fields, exported, drawing = _read(godot, path, options)
    layout = layout_of(path, fields)
    try:
        level = _laid(layout, options)
        review(level, drawing, options.out)
        if not level["slots"]:
            raise InputError(_without_slots(path, options))
        program = godot.transcribe(level)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if (
        exported is not None
        and len({str(found["level"]) for found in godot.inspect([exported, program])}) == 1
    ):
        program = exported
    fitter, keys = fitter or Fitter(godot), wave_keys(godot, options.order)
    difficulty = USUAL_DIFFICULTY if options.difficulty is None else options.difficulty
    if layout.waves and not keys:
        return program if options.difficulty is None else fitter.scaled(program, difficulty)
    if fitter.can_write:
        log.warning(
            "the map gets new waves from the designer"
            if layout.waves
            else "the map has no waves, so the designer writes them"
        )
        return fitter.written(level, difficulty, keys)
    if keys:
        raise InputError(
            "--waves, --pacing, --enemies and --towers need panel 2, the core and the ONNX extension"
        )
    log.warning("the map has no waves, so it gets usual ones, fitted to its difficulty")
    return fitter.scaled(program, difficulty)


def _read(
    godot: GodotClient, path: Path, options: Options
) -> tuple[dict[str, Any], str | None, Drawing | None]:
    """The fields of level JSON, the program if Towerforge exported the map, and a Tiled map's marks."""
    if path.suffix.lower() not in ENDINGS:
        raise InputError(f"{path}: give a Tiled map (.tmx, .tmj) or level JSON (.json)")
    text = read_text(path, MAX_BYTES)
    content = text if path.suffix.lower() in (".tmx", ".xml") else parsed_json(path, text)
    if isinstance(content, dict) and "layers" not in content:
        if options.use or options.spawn or options.base or options.scale != 1:
            raise InputError(f"{path} is level JSON; --use, --spawn, --base and --scale are for Tiled maps")
        return content, None, None
    tiled = open_map(path, content)
    try:
        drawing = Drawing(tiled, options.use, options.scale)
        fields = _fields(drawing, path, options)
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: {error}") from None
    if PROGRAM_KEY not in tiled.properties:
        return fields, None, drawing
    [found] = godot.inspect([program := str(tiled.properties[PROGRAM_KEY])])
    if "problem" in found:
        raise InputError(f"{path}: the property {PROGRAM_KEY}: {found['problem']}")
    stated = {name: found["level"][name] for name in ("waves", *PROPERTIES)}
    stated["towers"] = found["level"].get("towers", [])
    if fields.get("theme", stated["theme"]) == stated["theme"]:
        stated["skins"] = found["level"].get("skins", {})
    return stated | fields, program, drawing


def _fields(drawing: Drawing, path: Path, options: Options) -> dict[str, Any]:
    try:
        return drawing.fields(options.spawn, options.base)
    except InputError as error:
        command = _command(path, options)
        is_told = any(use.strip().lower().startswith("road") for use in options.use)
        more = "" if is_told or options.spawn or options.base else advice(drawing, command, options.out)
        raise InputError(f"{error}\n{more}".strip()) from None


def _without_slots(path: Path, options: Options) -> str:
    problem = "no place for a tower was found; name them with --use slot=NAME"
    if options.roadside_slots:
        return problem
    command = join_command([*_command(path, options), "--roadside-slots"])
    return f"{problem}. For one on each open cell beside a road, run:\n  {command}"


def _command(path: Path, options: Options) -> Sequence[str]:
    return options.command or ("towerforge", "import", str(path))


def _laid(layout: Layout, options: Options) -> dict[str, Any]:
    """Level JSON in which every cell is on the map and holds one thing."""
    roads = [paved(road, layout.size, f"road {number}") for number, road in enumerate(layout.roads, 1)]
    on_road = {cell for road in roads for cell in road}
    free = set(np.ndindex(layout.size)) - on_road

    def placed(name: str, cells: Sequence[Cell]) -> list[Cell]:
        kept = [cell for cell in dict.fromkeys(cells) if cell in free]
        if lost := sorted(set(cells) - free):
            log.warning(
                "%s: left out %d off the map or on a taken cell, such as %d,%d", name, len(lost), *lost[0]
            )
        free.difference_update(kept)
        return kept

    slots, resources = placed("slots", layout.slots), placed("resources", layout.resources)
    scenery = {name: placed(name, cells) for name, cells in layout.scenery.items()}
    if options.roadside_slots:
        slots += sorted((x, y) for x, y in free if on_road & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)})
    if len(slots) > MOST_SLOTS:
        log.warning("slots: of %d, the %d nearest to a road are kept", len(slots), MOST_SLOTS)
        gaps = [abs(np.subtract(slots, cell)).sum(1).astype(np.uint8) for cell in on_road]
        slots = [slots[at] for at in sorted(np.min(gaps, 0).argsort(kind="stable")[:MOST_SLOTS])]
    level = layout.model_dump(include=set(Layout.model_fields), exclude_none=True)
    if options.heights is not None:
        grey = read_picture(options.heights, layout.size).mean(2)
        level["heights"] = (grey / 255 * MOST_HEIGHT).round().astype(int).tolist()
    return level | {"roads": roads, "slots": slots, "resources": resources, "scenery": scenery}
