"""`towerforge train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from python_agent.frontends.cli.config import Config, Overrides
from python_agent.frontends.cli.packs import Packs, with_packs


def train(
    config: Config = None,
    run: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder. An unfinished run in it is resumed.")
    ] = None,
    overrides: Overrides = None,
    packs: Packs = None,
    agent: Annotated[
        Literal["designer", "defender", "own"],
        typer.Option(help="The policy to train; `environment.factory` implies own."),
    ] = "designer",
) -> None:
    """Train a policy, and leave it in a run folder with levels and a report."""
    from python_agent.config.loading import load_settings

    if (
        config is None
        and run is not None
        and (run / "run.json").is_file()
        and (run / "config.toml").is_file()
    ):
        config = str(run / "config.toml")
    settings = with_packs(load_settings(config, overrides or (), check_paths=True), packs)

    from python_agent.jobs import training

    training.train(settings, run, agent=agent)
