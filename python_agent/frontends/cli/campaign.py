"""`towerforge campaign`."""

import json
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from python_agent.errors import InputError, TowerforgeError
from python_agent.frontends.cli.options import (
    Formats,
    Games,
    Overrides,
    Packs,
    Playtester,
    Policy,
    Rules,
    RulesConfig,
    settings_from,
)


def campaign(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into, or to go on in.")],
    description: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A campaign as TOML or YAML; else one of 12 levels."),
    ] = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", help="How many levels; else as the file says.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same campaign.")
    ] = None,
    redo: Annotated[
        list[str] | None, typer.Option(metavar="N,M", help="Make only these levels anew.")
    ] = None,
    to: Formats = "glb,png",
    force: Annotated[
        bool, typer.Option("--force", help="Begin again, and replace the folder's levels.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print campaign.json.")] = False,
    policy: Policy = None,
    playtester: Playtester = None,
    games: Games = None,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Write a campaign: levels that grow harder, and bring in towers and enemies in turn."""
    from python_agent.frontends.cli.progress import progress_bar
    from python_agent.jobs.campaigns import making
    from python_agent.jobs.campaigns.folder import FORMAT, REPORT

    numbers = " ".join(redo or ())
    if redo and not re.fullmatch(r"[\s,]*(\d{1,4}\b[\s,]*)+", numbers, re.ASCII):
        raise InputError(f"--redo {numbers[:80]}: give the numbers of levels, such as 7 or 7,12")
    again = set(map(int, numbers.replace(",", " ").split()))
    settings = settings_from(config, overrides, packs, rules=rules)
    with progress_bar() as progress:
        bar = progress.add_task("writing", total=None)
        made = making.campaign(
            out,
            description,
            count=count,
            seed=seed,
            redo=again,
            policy=policy,
            formats=to,
            force=force,
            settings=settings,
            callback=lambda so_far: progress.update(bar, completed=len(so_far.levels), total=so_far.count),
            playtester=playtester,
            games=games,
        )
    for level in (one for one in made.levels if not again or one.number in again):
        for sentence in level.waived:
            print(f"{level.name}: {sentence}", file=sys.stderr)
    if made.left_out and not again:
        print(f"There were too few levels to bring in {', '.join(made.left_out)}.", file=sys.stderr)
    if as_json:
        print(json.dumps({"format": FORMAT, **asdict(made)}))
    else:
        print(
            f"{len(made.levels)} of {made.count} levels are in {out}. "
            f"Open {out / REPORT}, or run `towerforge play {out}`."
        )
    if made.shortfall:
        raise TowerforgeError(made.shortfall)
