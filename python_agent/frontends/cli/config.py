"""`towerforge config`: check settings, print them as resolved, or start a file of one's own."""

from pathlib import Path
from typing import Annotated

import typer

from python_agent.errors import InputError
from python_agent.files import write_atomically
from python_agent.frontends.cli.options import Config, Overrides, Rules, with_rules

app = typer.Typer(no_args_is_help=True, help="Check, show or start a settings file.")


@app.command()
def check(config: Config = None, overrides: Overrides = None, rules: Rules = None) -> None:
    """List every problem in the settings, without starting anything."""
    from python_agent.config.loading import load_settings

    load_settings(config, with_rules(overrides, rules), check_paths=True)
    print("The settings are valid.")


@app.command()
def show(
    config: Config = None,
    overrides: Overrides = None,
    rules: Rules = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object instead of TOML.")] = False,
) -> None:
    """Print the settings that a run would use, with every layer applied."""
    from python_agent.config.loading import load_settings, settings_toml

    settings = load_settings(config, with_rules(overrides, rules))
    print(settings.model_dump_json(indent=2) if as_json else settings_toml(settings).rstrip())


@app.command()
def init(
    config: Annotated[
        str, typer.Argument(help="The TOML or YAML file to write, or a profile to copy to NAME.toml.")
    ] = "towerforge.toml",
    start: Annotated[
        str | None, typer.Option("--from", help="The profile or file to start from; else development.")
    ] = None,
    overrides: Overrides = None,
    rules: Rules = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a settings file to edit, with the values of a profile."""
    from python_agent.config.documents import ENDINGS
    from python_agent.config.loading import load_settings, profiles
    from python_agent.config.writing import settings_toml, settings_yaml

    if config in profiles():
        start, config = start or config, f"{config}.toml"
    path = Path(config)
    if path.suffix.lower() not in ENDINGS:
        raise InputError(f"{path}: give a file ending in .toml or .yaml, or one of {', '.join(profiles())}")
    if path.exists() and not force:
        raise InputError(f"{path} exists; choose another name, or add --force to replace it")
    # This shell's variables would otherwise be frozen into a file that outlives it.
    settings = load_settings(start, with_rules(overrides, rules), environ={})
    write = settings_toml if path.suffix.lower() == ".toml" else settings_yaml
    try:
        write_atomically(path, write(settings))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; choose another place") from None
    print(f"Wrote {path}. Train with it: towerforge train {path}")
