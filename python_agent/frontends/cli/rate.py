"""`towerforge rate`."""

import getpass
import json
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from python_agent.errors import InputError, TowerforgeError
from python_agent.files import write_atomically
from python_agent.frontends.cli.options import (
    Force,
    Overrides,
    Packs,
    Port,
    Rules,
    RulesConfig,
    settings_from,
)


def rate(
    run: Annotated[Path, typer.Argument(help="A run's folder, or any folder of levels.")],
    cli: Annotated[bool, typer.Option("--cli", help="Rate in the terminal instead of on a page.")] = False,
    rater: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who rates; else your login name.")
    ] = None,
    port: Port = 0,
    fit: Annotated[
        bool, typer.Option("--fit", help="Instead, fit the reward to the ratings so far.")
    ] = False,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Instead, write the ratings as .csv or .json.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the fit, or else the ratings.")] = False,
    force: Force = False,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Score or compare levels, and teach the designer what you like."""
    from python_agent.engine.bridge.client import GodotClient
    from python_agent.jobs.ratings.level_set import LevelSet, level_files
    from python_agent.jobs.ratings.store import Store
    from python_agent.jobs.ratings.teaching import teach

    store = Store(run)
    if not level_files(run) and not store.path.exists():
        raise InputError(
            f"{run}: there are no levels in it; give a run that has begun PPO, or generate's --out"
        )
    if config is None and (run / "run.json").is_file():
        config = str(run / "config.toml")
    settings = settings_from(config, overrides, packs, rules=rules)
    if export is not None:
        texts = {".csv": store.as_csv, ".json": lambda: json.dumps(store.as_json(), indent=2) + "\n"}
        if export.suffix.lower() not in texts:
            raise InputError(f"--export {export}: give a file that ends in .csv or .json")
        if export.exists() and not force:
            raise InputError(f"{export} exists; choose another name, or add --force to replace it")
        try:
            write_atomically(export, texts[export.suffix.lower()]())
        except OSError as error:
            raise InputError(f"{export}: {error.strerror}; choose another place") from None
    if fit:
        _report(teach(run, settings), run, as_json)
    elif as_json:
        print(json.dumps(store.as_json()))
    elif export is None:
        rater = (getpass.getuser() if rater is None else rater).strip()
        if not 1 <= len(rater) <= 80:
            raise InputError("--rater: give a name of 1 to 80 characters")
        with GodotClient(settings) as godot:
            levels = LevelSet(run.resolve(), godot)
            # Files that are no levels are reported here, before there is a page.
            levels.next(rater, 1)
            if cli:
                from python_agent.frontends.cli.rating_terminal import rate_in_terminal

                rate_in_terminal(levels, rater)
            else:
                from python_agent.frontends.server.app import serve_ratings

                serve_ratings(levels, settings, rater, port)


def _report(found: dict[str, Any], run: Path, as_json: bool) -> None:
    from python_agent.jobs.ratings.teaching import SETTINGS

    if as_json:
        print(json.dumps(found))
    if found["problem"]:
        raise TowerforgeError(f"{found['problem']}. Nothing was changed.")
    if not as_json:
        weights = dict(found["reward"])
        taste = sorted(weights.pop("taste").items(), key=lambda pair: -abs(pair[1]))
        print(
            f"Fitted to {found['ratings']} ratings; it agrees with {found['agreement']:.0%} of held-out ones."
        )
        print("weights:", ", ".join(f"{name} {value:.2f}" for name, value in weights.items()))
        print("taste:  ", ", ".join(f"{name} {value:+.2f}" for name, value in taste))
        print("The run follows this from its next round. " * found["live"], end="")
        print(f"For a new run: towerforge train {shlex.quote(str(run / SETTINGS))}")
