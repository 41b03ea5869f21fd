"""`towerforge rate`."""

import getpass
import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from python_agent.errors import InputError, TowerforgeError
from python_agent.files import write_atomically
from python_agent.frontends.cli.options import (
    Force,
    Overrides,
    Packs,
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
    port: Annotated[
        int,
        typer.Option(
            min=0, max=65535, metavar="P", help="With 0, the folder's usual one or another that is free."
        ),
    ] = 0,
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
        _report(teach(run, settings), as_json)
    elif as_json:
        print(json.dumps(store.as_json()))
    elif export is None:
        rater = (getpass.getuser() if rater is None else rater).strip()
        if not 1 <= len(rater) <= 80:
            raise InputError("--rater: give a name of 1 to 80 characters")
        with GodotClient(settings) as godot:
            levels = LevelSet(run.resolve(), godot)
            good, problems = levels.first()
            bad = "\n".join(f"{levels.path_of(name)}: {problem}" for name, problem in problems.items())
            if bad and not good:
                raise InputError(bad)
            if bad:
                print(f"These are passed over until they are mended:\n{bad}", file=sys.stderr)
            if cli:
                from python_agent.frontends.cli.rating_terminal import rate_in_terminal

                rate_in_terminal(levels, rater)
            else:
                from python_agent.frontends.server.app import serve_ratings

                serve_ratings(levels, settings, rater, port)


def _report(found: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(found))
    if found["problem"]:
        raise TowerforgeError(f"{found['problem']}. Nothing was changed.")
    if not as_json:
        weights = {name: value for name, value in found["reward"].items() if name != "taste"}
        agreement = found["agreement"] or 0.5
        print(f"Fitted to {found['ratings']} ratings; it agrees with {agreement:.0%} of held-out ones.")
        for taste in (one for one in found["tastes"] if one["chance"] >= 0.1):
            print(
                "taste:   {name} {weight:+.1f} ± {error:.1f}, {chance:.0%} likely to matter".format_map(taste)
            )
        print("weights:", ", ".join(f"{name} {value:.2f}" for name, value in weights.items()))
        print("The run follows this from its next round. " * found["live"], end="")
        print(f"For a new run: {found['command']}")
