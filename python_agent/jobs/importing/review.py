"""What a person needs to check or mend an import: pictures, a warning, or the command to try."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from python_agent.jobs.importing.artwork import Artwork
from python_agent.jobs.importing.likely_road import (
    LikelyRoad,
    border_ends,
    likely_road,
    likely_waypoints,
    open_ground,
)
from python_agent.jobs.importing.previews import overlay, save_beside, tile_sheet
from python_agent.jobs.importing.regions import Cell, graph_of, regions, with_neighbours
from python_agent.jobs.importing.routes import MOST_ROADS, shown
from python_agent.jobs.importing.tiled_map import Drawing
from python_agent.platforms import join_command

# The share of a road that may lie away from the map's paving without a warning.
MOST_ASTRAY = 0.1
# Paving that is only guessed is compared with a road from this score up.
SURE_SCORE = 0.5

log = logging.getLogger(__name__)


def review(level: dict[str, Any], drawing: Drawing | None, out: Path | None) -> None:
    artwork = Artwork(drawing) if drawing else None
    if drawing and artwork:
        _compare_with_paving(level, drawing, artwork)
        _look_for_another_road(level, drawing, artwork)
    if out:
        log.info("check what was read in %s", save_beside(out, overlay(level, artwork)))


def _compare_with_paving(level: dict[str, Any], drawing: Drawing, artwork: Artwork) -> None:
    marks, name = [mark for mark in drawing.roles["road"] if mark.shape == "tiles"], "the road tiles"
    if not marks and (likely := likely_road(drawing, artwork)) and likely.score >= SURE_SCORE:
        walked = with_neighbours(cell for road in level["roads"] for cell in road)
        # A guess that the roads follow is only some of the paving.
        if sum(cell not in walked for cell in likely.walk) > MOST_ASTRAY * len(likely.walk):
            marks, name = likely.marks, f"the tiles that look like a road ({likely.what})"
    if not marks:
        return
    # A line along a border is put in the cell on one side of it, and the paving may be on the other.
    near = with_neighbours(drawing.grid.cells(marks))
    for number, road in enumerate(level["roads"], 1):
        if len(astray := [cell for cell in road if cell not in near]) > MOST_ASTRAY * len(road):
            share = f"{len(astray)} of its {len(road)} cells"
            log.warning("road %d leaves %s for %s, from %s", number, name, share, shown(astray[:1]))


def _look_for_another_road(level: dict[str, Any], drawing: Drawing, artwork: Artwork) -> None:
    if any(mark.shape != "tiles" for mark in drawing.roles["road"]):
        return
    taken = with_neighbours(cell for road in level["roads"] for cell in road)
    if (other := likely_road(drawing, artwork, taken)) and other.score >= SURE_SCORE:
        log.warning(
            "the tiles from %s look like a road too; `--use road=%s` adds them",
            " to ".join(shown([other.walk[end]]) for end in (0, -1)),
            other.what,
        )


def advice(drawing: Drawing, command: Sequence[str], out: Path | None) -> str:
    """For a map whose road could not be read, given no --spawn or --base. `command` is as it was typed."""
    artwork, lines = Artwork(drawing), []
    waypoints = likely_waypoints(drawing)
    likely = waypoints or likely_road(drawing, artwork) or open_ground(drawing)
    if out and any(mark.tile for mark in drawing.marks):
        sheet = tile_sheet(drawing.marks, artwork, likely.marks if likely else ())
        lines.append(f"The map's tiles are shown by number in {save_beside(out, sheet, '-tiles')}.")
    if likely is None:
        return "\n".join(lines)
    more = ["--use", f"road={likely.what}"]
    for role, end, other in (("spawn", 0, "base"), ("base", -1, "spawn")):
        marked = with_neighbours(drawing.grid.cells(drawing.roles[role]))
        # Some maps have one kind of gate at both ends.
        is_vague = not drawing.roles[other] and {likely.walk[0], likely.walk[-1]} <= marked
        if not waypoints and (not marked or is_vague):
            more += [word for cell in _ends(drawing, likely)[end] for word in (f"--{role}", shown([cell]))]
    more += ["--roadside-slots"] * (not drawing.roles["slot"] and "--roadside-slots" not in command)
    if out:
        guess = overlay({"size": drawing.grid.size, "roads": [likely.walk]}, artwork)
        lines.append(
            f"A guess at the road and its direction is drawn in {save_beside(out, guess, '-guess')}."
        )
    return "\n".join([*lines, "If the guess is right, run:", f"  {join_command([*command, *more])}"])


def _ends(drawing: Drawing, likely: LikelyRoad) -> tuple[list[Cell], list[Cell]]:
    """The spawns, and the base. A branch that ends on the border nearer to the first spawn is another."""
    first, last = likely.walk[0], likely.walk[-1]
    paving = next(part for part in regions({first, *drawing.grid.covered(likely.marks)}) if first in part)
    ends = border_ends(graph_of(paving), drawing.grid.size)
    others = [cell for cell in ends if 2 < math.dist(cell, first) < math.dist(cell, last)]
    return [first, *others][:MOST_ROADS], [last]
