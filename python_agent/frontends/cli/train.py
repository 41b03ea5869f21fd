"""`towerforge train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from python_agent.frontends.cli.options import (
    Config,
    Overrides,
    Packs,
    Rules,
    settings_from,
)


def train(
    config: Config = None,
    run: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder. An unfinished run in it is resumed.")
    ] = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
    agent: Annotated[
        Literal["designer", "defender", "own"],
        typer.Option(help="The policy to train; `environment.factory` implies own."),
    ] = "designer",
) -> None:
    """Train a policy, and leave it in a run folder with levels and a report."""

    if config is None and run and all((run / name).is_file() for name in ("run.json", "config.toml")):
        config = str(run / "config.toml")
    settings = settings_from(config, overrides, packs, check_paths=True, rules=rules)

    from python_agent.jobs import training

    training.train(settings, run, agent=agent)
