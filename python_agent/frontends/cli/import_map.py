"""`towerforge import`."""

import logging
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from python_agent.errors import InputError
from python_agent.files import write_atomically
from python_agent.frontends.cli.levels import described
from python_agent.frontends.cli.options import (
    Enemies,
    Force,
    Games,
    Overrides,
    Pacing,
    Packs,
    Playtester,
    Rules,
    RulesConfig,
    Towers,
    Waves,
    settings_from,
)


def import_map(
    source: Annotated[Path, typer.Argument(metavar="MAP", help="A Tiled map (.tmx, .tmj) or level JSON.")],
    out: Annotated[Path, typer.Option(metavar="FILE.level", help="The level program to write.")],
    difficulty: Annotated[
        float | None, typer.Option(metavar="D", help="Fit the waves to this; for a map without any, 0.4.")
    ] = None,
    use: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=WHAT",
            help="Say which layer, class or tiles are which, as in road=Dirt or slot=tile:7,12-15. Roles: "
            "road, slot, spawn, base, resource, water, trees, rocks, ignore. May be repeated.",
        ),
    ] = None,
    spawn: Annotated[
        list[str] | None, typer.Option(metavar="X,Y", help="A cell where enemies enter.")
    ] = None,
    base: Annotated[list[str] | None, typer.Option(metavar="X,Y", help="A cell that they walk to.")] = None,
    scale: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="N x N tiles make one cell.")] = 1,
    heights: Annotated[
        Path | None, typer.Option(metavar="PICTURE", help="Terrain heights, from black (0) to white (4).")
    ] = None,
    roadside_slots: Annotated[
        bool, typer.Option("--roadside-slots", help="Put a slot on each open cell beside a road.")
    ] = False,
    waves: Waves = None,
    pacing: Pacing = None,
    enemies: Enemies = "",
    towers: Towers = "",
    playtester: Playtester = None,
    games: Games = None,
    force: Force = False,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Turn a Tiled map or level JSON into a level program."""
    from python_agent.engine.bridge.client import GodotClient
    from python_agent.engine.install.game import ready_project
    from python_agent.jobs.generation.order import Order
    from python_agent.jobs.importing.fitting import Fitter
    from python_agent.jobs.importing.importer import Options, imported
    from python_agent.jobs.playtesting import own_playtester
    from python_agent.locks import in_turn, refuse_taken

    if out.suffix.lower() != ".level":
        raise InputError(f"--out {out}: give a file that ends in .level")
    refuse_taken([out], force, "file")
    options = Options(
        difficulty=difficulty,
        use=use or (),
        spawn=[_cell("--spawn", text) for text in spawn or ()],
        base=[_cell("--base", text) for text in base or ()],
        scale=scale,
        heights=heights,
        roadside_slots=roadside_slots,
        out=out,
        command=["towerforge", *sys.argv[1:]],
        order=Order(
            waves=waves,
            pacing=pacing,
            enemies=enemies.split(",") if enemies else (),
            towers=towers.split(",") if towers else (),
        ),
    )
    logging.basicConfig(format="%(message)s")
    logging.getLogger("python_agent.jobs.importing").setLevel(logging.INFO)
    settings = settings_from(config, overrides, packs, rules=rules)
    ready_project(needs_extension=False)
    with own_playtester(playtester, settings) as own, GodotClient(settings) as godot:
        fitter = Fitter(godot, own, games)
        program = imported(godot, source, options, fitter)
        report, [found] = fitter.report(program), godot.inspect([program])
    try:
        with in_turn(out):
            refuse_taken([out], force, "file")
            write_atomically(out, program)
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}; choose another --out file") from None
    print(described({"level": str(out), **report, "dead_lines": found["dead_lines"]}))


def _cell(option: str, text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d{1,4})\s*[, ]\s*(\d{1,4})\s*", text):
        return int(match[1]), int(match[2])
    raise InputError(f"{option} {text}: give a cell, counted from 0 at the top left, such as 0,3")
