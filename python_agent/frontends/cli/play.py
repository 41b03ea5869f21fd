"""`towerforge play` and `towerforge edit`."""

import json
import os
import subprocess
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from python_agent.errors import InputError, SetupError
from python_agent.files import json_fault, read_text
from python_agent.frontends.cli.options import Packs, Rules, checked_packs
from python_agent.platforms import has_desktop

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


def edit(
    level: Annotated[
        Path | None, typer.Argument(help="A level (.level), anywhere; without one, the shipped levels.")
    ] = None,
    packs: Packs = None,
    rules: Rules = None,
) -> None:
    """Open the Godot editor, with the Towerforge plugin."""
    from python_agent.engine.install.editor_project import editor_project

    arguments, levels, folder = ["--editor"], [], None
    if level is not None:
        if level.is_dir() or level.suffix.lower() != ".level":
            raise InputError(f"{level}: name a file that ends in .level")
        # Unlike Path.resolve, this leaves a loop of links for the reading to report.
        file = Path(os.path.realpath(level))
        arguments, levels, folder = [*arguments, "--", f"--level={file}"], [level], file.parent
        rules = rules or _rules_around(folder)
    checked = checked_packs(packs, levels, rules)
    _open_godot(arguments, checked, rules, lambda ours: editor_project(ours, folder))


def _rules_around(folder: Path) -> str | None:
    """Those of the campaign or the set in `folder`, or else of the Godot project that it is in."""
    from python_agent.config.rules_file import PROJECT_RULES

    if (folder / CAMPAIGN_FILE).exists():
        name = _read_campaign(folder / CAMPAIGN_FILE).get("rules_file")
        return str(folder / name) if name else None
    if beside := _rules_beside(folder):
        return beside
    project = next((one for one in (folder, *folder.parents) if (one / "project.godot").is_file()), None)
    return str(project / PROJECT_RULES) if project and (project / PROJECT_RULES).is_file() else None


def _rules_beside(folder: Path) -> str | None:
    return str(path.resolve()) if (path := folder / "rules.json").is_file() else None


def _campaign_in(folder: Path) -> tuple[list[Path], str | None]:
    """The files of a campaign's levels, and that of its rules if it names one."""
    path = folder / CAMPAIGN_FILE
    if not path.exists():
        levels = sorted(one for one in folder.glob("[!.]*.level") if one.is_file())
        if not levels:
            raise InputError(f"{folder}: there is no {CAMPAIGN_FILE} and no .level file in this folder")
        return levels, _rules_beside(folder)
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
        raise damaged(json_fault(error)) from None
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


def _open_godot(
    arguments: list[str], packs: Mapping[str, Any], rules: str | None, place: Callable[[Path], Path] = Path
) -> None:
    """`place` turns our project into the one to open."""
    from python_agent.config.following import followed_as_json
    from python_agent.engine.install.game import ready_project
    from python_agent.engine.install.godot import find_godot

    if not has_desktop():
        raise SetupError(
            "there is no display to open a window on. Run this on a desktop, or watch a level with "
            "`towerforge export LEVEL --to gif --out DIR`."
        )
    project = place(ready_project(needs_extension=False))
    # The environment also reaches the game that the editor starts.
    listed = {"TOWERFORGE_PACKS": "\n".join(pack["folder"] for pack in packs.values())} if packs else {}
    command: list[str | Path] = [find_godot(), "--path", project, *arguments]
    with nullcontext() if rules is None else followed_as_json(rules) as file:
        if file is not None:
            listed["TOWERFORGE_RULES"] = str(file)
        status = subprocess.run(command, check=False, env=os.environ | listed).returncode
    if status != 0:
        raise SetupError(f"Godot ended with status {status}; `towerforge doctor` checks the set-up.")
