"""`towerforge play` and `towerforge edit`."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from python_agent.errors import SetupError


def play(
    level: Annotated[
        Path | None, typer.Argument(help="A level program (.level); without one, the list of levels.")
    ] = None,
) -> None:
    """Open the game."""
    if level is None:
        _open_godot([])
        return
    from python_agent.bridge.studio import Studio
    from python_agent.levels.reading import read_levels

    with Studio() as studio:
        read_levels(studio, [level])
    _open_godot(["--", f"--level={level.resolve()}"])


def edit() -> None:
    """Open the Godot editor, with the Towerforge plugin."""
    _open_godot(["--editor"])


def _open_godot(arguments: list[str]) -> None:
    from python_agent.install.game import ready_project
    from python_agent.install.godot import find_godot

    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise SetupError(
            "there is no display to open a window on. Run this on a desktop, or watch a level with "
            "`towerforge export LEVEL --to gif --out DIR`."
        )
    project = ready_project(needs_extension=False)
    status = subprocess.run([find_godot(), "--path", project, *arguments], check=False).returncode
    if status != 0:
        raise SetupError(f"Godot ended with status {status}; `towerforge doctor` checks the set-up.")
