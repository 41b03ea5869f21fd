"""`towerforge play` and `towerforge edit`."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from python_agent.errors import InputError, SetupError
from python_agent.files import read_text
from python_agent.frontends.cli.options import Packs, Rules, checked_packs

CAMPAIGN_FILE = "campaign.json"
CAMPAIGN_FORMAT = 1
MAX_CAMPAIGN_BYTES = 1 << 24


def play(
    level: Annotated[
        Path | None,
        typer.Argument(help="A level (.level) or a campaign's folder; without one, the list of levels."),
    ] = None,
    packs: Packs = None,
    rules: Rules = None,
    endless: Annotated[
        bool, typer.Option("--endless", help="Play the map against waves written for your towers.")
    ] = False,
) -> None:
    """Open the game."""
    if level is None:
        levels, arguments = [], []
    elif not level.is_dir():
        levels, arguments = [level], [f"--level={level.resolve()}"]
    elif endless:
        raise InputError(f"{level}: --endless takes one level; name a file, or use Endless in the list")
    else:
        levels, own_rules = _campaign_in(level)
        arguments, rules = [f"--campaign={level.resolve()}"], rules or own_rules
    arguments += ["--endless"] if endless else []
    _open_godot(["--", *arguments] if arguments else [], checked_packs(packs, levels, rules), rules)


def edit(packs: Packs = None, rules: Rules = None) -> None:
    """Open the Godot editor, with the Towerforge plugin."""
    _open_godot(["--editor"], checked_packs(packs, rules=rules), rules)


def _campaign_in(folder: Path) -> tuple[list[Path], str | None]:
    """The files of a campaign's levels, and that of its rules if it names one."""
    path = folder / CAMPAIGN_FILE
    if not path.exists():
        levels = sorted(one for one in folder.glob("[!.]*.level") if one.is_file())
        if not levels:
            raise InputError(f"{folder}: there is no {CAMPAIGN_FILE} and no .level file in this folder")
        return levels, None
    stated = _read_campaign(path)
    if not stated["levels"]:
        raise InputError(f"{path}: no level of this campaign has been made yet")
    rules = str(folder.resolve() / stated["rules_file"]) if stated.get("rules_file") else None
    return [folder / f"{level['name']}.level" for level in stated["levels"]], rules


def _read_campaign(path: Path) -> dict[str, Any]:
    def damaged(fault: str) -> InputError:
        advice = "restore it, or move it away to play the folder's levels in name order; progress is kept"
        return InputError(f"{path}: {fault}; {advice}")

    try:
        stated = json.loads(read_text(path, MAX_CAMPAIGN_BYTES))
    except json.JSONDecodeError as error:
        raise damaged(f"line {error.lineno}: not JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise damaged("its values are too long or nested too deeply") from None
    version = stated.get("format") if isinstance(stated, dict) else None
    if isinstance(version, int) and version > CAMPAIGN_FORMAT:
        raise InputError(f"{path}: format {version} is newer than this Towerforge reads; upgrade Towerforge")
    if version != CAMPAIGN_FORMAT or not isinstance(stated.get("levels"), list):
        raise damaged(f"expected an object with format {CAMPAIGN_FORMAT} and a list of levels")
    for number, level in enumerate(stated["levels"], 1):
        if not (isinstance(level, dict) and _is_file_name(level.get("name"))):
            raise damaged(f"entry {number} of its levels needs the name of a level in this folder")
    if stated.get("rules_file") and not _is_file_name(stated["rules_file"]):
        raise damaged("rules_file must name a file in this folder")
    return dict(stated)


def _is_file_name(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and value != "" and not set(value) & set("/\\")


def _open_godot(arguments: list[str], packs: Mapping[str, Any], rules: str | None) -> None:
    from python_agent.config.rules_file import rules_json
    from python_agent.engine.install.game import ready_project
    from python_agent.engine.install.godot import find_godot

    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise SetupError(
            "there is no display to open a window on. Run this on a desktop, or watch a level with "
            "`towerforge export LEVEL --to gif --out DIR`."
        )
    project = ready_project(needs_extension=False)
    # The environment also reaches the game that the editor starts.
    listed = {"TOWERFORGE_PACKS": "\n".join(pack["folder"] for pack in packs.values())} if packs else {}
    command: list[str | Path] = [find_godot(), "--path", project, *arguments]
    with tempfile.TemporaryDirectory() as folder:
        if rules is not None:
            listed["TOWERFORGE_RULES"] = str(Path(folder, "rules.json"))
            Path(folder, "rules.json").write_text(rules_json(rules), "utf-8")
        status = subprocess.run(command, check=False, env=os.environ | listed).returncode
    if status != 0:
        raise SetupError(f"Godot ended with status {status}; `towerforge doctor` checks the set-up.")
