"""`towerforge generate`."""

import json
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from python_agent.errors import InputError, Stopped, TowerforgeError
from python_agent.frontends.cli.options import (
    Enemies,
    Force,
    Formats,
    Games,
    Overrides,
    Pacing,
    Packs,
    Playtester,
    Policy,
    Rules,
    RulesConfig,
    Seed,
    Towers,
    Waves,
    settings_from,
)

WAIVERS_SHOWN = 8


def generate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    count: Annotated[int, typer.Option(metavar="N", help="How many levels.")] = 1,
    difficulty: Annotated[
        str, typer.Option(metavar="D", help="0.1 to 0.8; or LOW:HIGH, for a set that rises.")
    ] = "0.4",
    size: Annotated[str | None, typer.Option(metavar="WxH", help="7x7 to 32x32; else 10x10.")] = None,
    road_length: Annotated[int | None, typer.Option(metavar="L", help="Cells of the first road.")] = None,
    roads: Annotated[int | None, typer.Option(metavar="N", help="1 to 4; else 1.")] = None,
    theme: Annotated[
        str | None, typer.Option(metavar="NAME", help="meadow, desert, snow or a pack's.")
    ] = None,
    resources: Annotated[
        float | None, typer.Option(metavar="N", help="Resources for each 100 cells, 0 to 10.")
    ] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="PICTURE", help="A sketch, screenshot or render whose road to follow."),
    ] = None,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="LEVEL", help="A level to keep parts of.")
    ] = None,
    keep: Annotated[
        str,
        typer.Option(
            metavar="PARTS",
            help="With commas: theme, roads, slots, resources, scenery, heights, gold, lives, waves, "
            "or a rectangle as WxH+X+Y.",
        ),
    ] = "",
    waves: Waves = None,
    pacing: Pacing = None,
    enemies: Enemies = "",
    towers: Towers = "",
    playtester: Playtester = None,
    games: Games = None,
    seed: Seed = 0,
    tries: Annotated[int, typer.Option(metavar="K", help="At most K times N levels are tried.")] = 8,
    shard: Annotated[str, typer.Option(metavar="I/N", help="Make only part I of N of the order.")] = "1/1",
    policy: Policy = None,
    to: Formats = "glb,png",
    force: Force = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print report/summary.json.")] = False,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Write levels to a brief, each played, measured and unlike the others."""
    from python_agent.frontends.cli.progress import progress_bar
    from python_agent.jobs.generation.delivery import generate as deliver
    from python_agent.jobs.generation.order import Order

    order = Order(
        count=count,
        difficulty=_difficulty(difficulty),
        size=None if size is None else _size(size),
        road_length=road_length,
        roads=roads,
        theme=theme,
        resources=resources,
        like=like,
        source=source,
        keep=keep.replace(",", " ").split(),
        seed=seed,
        tries=tries,
        shard=_shard(shard),
        waves=waves,
        pacing=pacing,
        enemies=enemies.split(",") if enemies else (),
        towers=towers.split(",") if towers else (),
    )
    settings = settings_from(config, overrides, packs, rules=rules)
    with progress_bar() as progress:
        bar = progress.add_task("writing", total=len(order.numbers))
        try:
            delivery = deliver(
                out,
                order,
                policy=policy,
                formats=to,
                force=force,
                settings=settings,
                playtester=playtester,
                games=games,
                callback=lambda made: progress.update(
                    bar, completed=len(made.levels), description=f"{made.tried} tried"
                ),
            )
        except KeyboardInterrupt:
            raise Stopped(
                f"the order in {out} is unfinished; the same command, without --force, goes on"
            ) from None
    if as_json:
        print(json.dumps(asdict(delivery)))
    elif delivery.levels:
        print(f"Wrote {len(delivery.levels)} of {delivery.asked} into {out}; {delivery.tried} were tried.")
    waived = [f"{level.name}: {sentence}" for level in delivery.levels for sentence in level.waived]
    for line in waived[:WAIVERS_SHOWN] + ["and more; report/summary.json has them all"] * (
        len(waived) > WAIVERS_SHOWN
    ):
        print(line, file=sys.stderr)
    if delivery.shortfall:
        raise TowerforgeError(delivery.shortfall)


def _difficulty(text: str) -> float | tuple[float, float]:
    low, colon, high = text.partition(":")
    try:
        return (float(low), float(high)) if colon else float(low)
    except ValueError:
        raise InputError(
            f"--difficulty {text}: give a number such as 0.4, or a range such as 0.2:0.7"
        ) from None


def _shard(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text):
        return int(match[1]), int(match[2])
    raise InputError(f"--shard {text}: give a part and the number of parts, such as 2/4")


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d{1,4})\s*[x\N{MULTIPLICATION SIGN}]\s*(\d{1,4})\s*", text.lower()):
        return int(match[1]), int(match[2])
    raise InputError(f"--size {text}: give a width and a height, such as 12x9")
