"""A Tiled map's marks as the fields of level JSON."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from python_agent.errors import InputError
from python_agent.jobs.importing.drawn_roads import roads_of
from python_agent.jobs.importing.grid import Grid
from python_agent.jobs.importing.marks import Mark, marks_on
from python_agent.jobs.importing.roles import by_role, described, pair_name
from python_agent.jobs.importing.routes import Cell, Gates
from python_agent.jobs.importing.tiled_files import TiledMap
from python_agent.pictures import PROGRAM_KEY

SCENERY = ("water", "trees", "rocks")
PROPERTIES = ("theme", "gold", "lives", "strength")

log = logging.getLogger(__name__)


class Drawing:
    """A map's marks, each with its role, on the level's grid."""

    def __init__(self, tiled: TiledMap, uses: Sequence[str], scale: int) -> None:
        self.tiled, self.marks = tiled, marks_on(tiled)
        self.grid, self.roles = Grid(tiled, self.marks, scale), by_role(self.marks, uses)
        if tiled.is_infinite:
            log.warning("the map is infinite, so its cell 0,0 is tile %d,%d", *self.grid.corner)

    def fields(self, spawns: Sequence[Cell], bases: Sequence[Cell]) -> dict[str, Any]:
        grid, roles = self.grid, self.roles
        if not roles["road"]:
            raise InputError(
                f"no road was found; name one with --use road=NAME. The map has {described(self.marks)}"
            )
        is_exported = PROGRAM_KEY in self.tiled.properties
        fields: dict[str, Any] = {
            "size": grid.size,
            "roads": roads_of(grid, roles, self._gates(spawns, bases), is_exported),
            "slots": grid.cells(roles["slot"]),
            "resources": grid.cells(roles["resource"]),
            "scenery": {name: grid.cells(roles[name]) for name in SCENERY},
        }
        steps = {
            cell: int(mark.properties["height"]) for mark in roles["height"] for cell in grid.cells([mark])
        }
        fields["heights"] = [[steps.get((x, y), 0) for x in range(grid.size[0])] for y in range(grid.size[1])]
        properties = {
            name.lower(): value for name, value in self.tiled.properties.items() if name != PROGRAM_KEY
        }
        if unknown := sorted(set(properties) - set(PROPERTIES)):
            log.warning("left out: the map's properties %s", ", ".join(unknown[:20]))
        return fields | {name: properties[name] for name in PROPERTIES if name in properties}

    def _gates(self, spawns: Sequence[Cell], bases: Sequence[Cell]) -> Gates:
        for option, cells in (("--spawn", spawns), ("--base", bases)):
            for cell in cells:
                self._check_on_map(option, cell)
        tiles = {
            role: self.grid.cells([mark for mark in self.roles[role] if mark.shape == "tiles"])
            for role in ("spawn", "base")
        }
        found = {role: tiles[role] or list(map(self._cell_of, self.roles[role])) for role in tiles}
        return Gates(
            list(spawns) or found["spawn"],
            list(bases) or found["base"],
            tiles["spawn"] + tiles["base"],
            {} if bases else self._partners(),
            [*spawns, *bases],
        )

    def _partners(self) -> dict[Cell, list[Cell]]:
        partners: dict[Cell, list[Cell]] = {}
        for spawn in self.roles["spawn"]:
            for base in self.roles["base"]:
                if pair_name(spawn) and pair_name(spawn) == pair_name(base):
                    partners.setdefault(self._cell_of(spawn), []).append(self._cell_of(base))
        # Entrances numbered 1 to 3 beside exits numbered 1 and 2 are only counted, not paired.
        named = {cell for cells in partners.values() for cell in cells}
        return partners if named >= set(map(self._cell_of, self.roles["base"])) else {}

    def _cell_of(self, mark: Mark) -> Cell:
        return self.grid.of(mark.middle)[0]

    def _check_on_map(self, option: str, cell: Cell) -> None:
        if np.less_equal(cell, self.grid.size).all():
            return
        [(x, y)] = self.grid.of(np.divide([cell], self.tiled.tile_size))
        raise InputError(
            f"{option} {cell[0]},{cell[1]} is off the map of {self.grid.size[0]}x{self.grid.size[1]} cells; "
            f"give a cell, not pixels (that pixel is in cell {x},{y})"
        )


def fields_of(
    tiled: TiledMap, uses: Sequence[str], scale: int, spawns: Sequence[Cell], bases: Sequence[Cell]
) -> dict[str, Any]:
    return Drawing(tiled, uses, scale).fields(spawns, bases)
