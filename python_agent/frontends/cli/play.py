"""`towerforge play` and `towerforge edit`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from python_agent.errors import SetupError
from python_agent.frontends.cli.options import Packs, Rules, checked_packs


def play(
    level: Annotated[
        Path | None, typer.Argument(help="A level program (.level); without one, the list of levels.")
    ] = None,
    packs: Packs = None,
    rules: Rules = None,
) -> None:
    """Open the game."""
    folders = checked_packs(packs, [] if level is None else [level], rules)
    _open_godot([] if level is None else ["--", f"--level={level.resolve()}"], folders, rules)


def edit(packs: Packs = None, rules: Rules = None) -> None:
    """Open the Godot editor, with the Towerforge plugin."""
    _open_godot(["--editor"], checked_packs(packs, rules=rules), rules)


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
