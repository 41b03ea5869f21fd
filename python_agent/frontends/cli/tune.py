"""`towerforge tune`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from python_agent.frontends.cli.options import Config, Overrides, Rules, with_rules


def tune(
    run: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the search.")],
    config: Config = None,
    population: Annotated[int, typer.Option(min=2, max=64, help="Members that train side by side.")] = 4,
    overrides: Overrides = None,
    rules: Rules = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print `search.json`.")] = False,
) -> None:
    """Search the learning rate and the reward's weights with a population of designers."""
    from python_agent.config.loading import load_settings
    from python_agent.jobs.population.search import search

    settings = load_settings(config, with_rules(overrides, rules), check_paths=True)
    with redirect_stdout(sys.stderr):
        found = search(settings, run, population)
    if as_json:
        print(json.dumps(found))
        return
    for member in found["members"]:
        chosen = "  ".join(f"{key}={value:.3g}" for key, value in member["settings"].items())
        print(f"{member['validation_usable_share']:.3f}  {chosen}")
    print(
        f"The first is finished in {run / 'best'}: held-out usable share {found['held_out_usable_share']:.3f}"
    )
