"""`towerforge rules`: check a game's rules, print them, start a file of one's own, or give them to Godot."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from python_agent.frontends.cli.options import Force

app = typer.Typer(no_args_is_help=True, help="Check, show, start or export a game's rules.")

Named = Annotated[str, typer.Argument(metavar="RULES", help="A rules file, `classic` or `keep`.")]


@app.command()
def check(rules: Named = "classic") -> None:
    """List every problem in the rules, or else say what each tower and enemy does."""
    from python_agent.jobs.rules import read_rules

    found = read_rules(rules)
    for table, sayings in found.sayings.items():
        print(f"{table} ({len(sayings)})")
        for name, words in sayings.items():
            print(f"  {name}: {', '.join(words) or 'plain'}")
    for warning in found.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(f"The rules are valid: format {found.format}, hash {found.hash}.")


@app.command()
def show(
    rules: Named = "classic",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object instead of TOML.")] = False,
) -> None:
    """Print the rules in format 2, with every default and inherited value filled in."""
    import tomli_w

    from python_agent.jobs.rules import read_rules

    full = read_rules(rules).full
    print(json.dumps(full, indent=2) if as_json else tomli_w.dumps(full).rstrip())


@app.command()
def init(
    path: Annotated[
        str, typer.Argument(help="The TOML, YAML or JSON file to write, or a folder for rules.toml.")
    ] = "rules.toml",
    start: Annotated[
        str | None, typer.Option("--from", metavar="RULES", help="The rules to start from; else keep.")
    ] = None,
    force: Force = False,
) -> None:
    """Write rules to edit. Beside a TOML file, towers and enemies are CSV tables."""
    from python_agent.config.rules_file import GAMES
    from python_agent.jobs.rules import read_rules, write_rules

    rules = read_rules(start or (path if path in GAMES else "keep"))
    written = write_rules(rules, Path(path) if Path(path).suffix else Path(path, "rules.toml"), force)
    print(f"Wrote {', '.join(map(str, written))}. After an edit: towerforge rules check {written[0]}")


@app.command()
def export(
    rules: Named,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of your Godot project.")] = Path(),
    force: Force = False,
) -> None:
    """Write towerforge.rules.json, which the addon and the editor plugin read in your own project."""
    from python_agent.jobs.rules import export_rules

    path, found = export_rules(rules, out, force)
    print(f"Wrote {path}, hash {found.hash}. An open editor takes it up by itself.")
