"""Running the game or the editor in a window on a private Xvfb."""

import contextlib
import json
import shutil
import tempfile
import time
from pathlib import Path
from typing import IO, Any

from python_agent.engine.bridge.children import start_child, stop_child
from python_agent.engine.bridge.screen import Screen
from python_agent.engine.install.game import ready_project
from python_agent.engine.install.godot import find_godot

SECONDS = 280


def copy_of_project(folder: Path) -> Path:
    """The project, policies and all. The extensions' builds are linked."""
    source = ready_project()
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("bin", "shader_cache", "editor"))
    for built in ("addons/onnx/bin", "addons/towerforge_core/bin"):
        (folder / built).symlink_to(source / built)
    return folder


def run_in_window(project: Path, home: Path, arguments: list[Any], **environment: str) -> Any:
    command = [find_godot(), "--path", project, "--audio-driver", "Dummy", "--single-window", *arguments]
    return run_on_screen(command, home, **environment)


def run_on_screen(command: list[Any], home: Path, **environment: str) -> Any:
    """The JSON that Godot prints last. It may print no error, and keeps its settings under `home`."""
    private = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "CACHE")}
    # With a desktop's bus, file dialogs would open on that desktop.
    private["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"
    screen = Screen(prefer_hardware=False)
    with tempfile.NamedTemporaryFile() as log, contextlib.closing(screen):
        child = start_child(list(map(str, command)), log, {**screen.environment(), **private, **environment})
        deadline = time.monotonic() + SECONDS
        # A script that has failed half way never quits.
        while child.poll() is None and "ERROR" not in _text(log) and time.monotonic() < deadline:
            time.sleep(0.2)
        stop_child(child, grace=1)
        output = _text(log)
    assert child.returncode == 0 and "ERROR" not in output, output
    return json.loads([line for line in output.splitlines() if line.startswith("{")][-1], strict=False)


def _text(log: IO[bytes]) -> str:
    return Path(log.name).read_text(errors="replace")
