"""Keeping Godot's import of the project current. Without it, no `class_name` resolves."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from python_agent.engine.install.godot import find_godot, godot_version, install_godot
from python_agent.engine.install.programs import announce, run_program
from python_agent.errors import SetupError
from python_agent.files import write_atomically
from python_agent.paths import GODOT_PROJECT, GODOT_SOURCE, IS_INSTALLED, cache_folder
from python_agent.platforms import at_home_in

_DECLARATION = re.compile(rb"^(?:@\w+\s+)*(?:class_name|extends)\b.*", re.MULTILINE)
# Godot converts or registers these at import, so an edit to one needs a new import.
_IMPORTED = {".gdextension", ".glb", ".gltf", ".jpg", ".obj", ".ogg", ".png", ".svg", ".ttf", ".wav", ".webp"}


def first_use(project: Path) -> None:
    """An installed package has no `run_headless.sh`, so it gets Godot and its project at first need."""
    if not IS_INSTALLED or project != GODOT_PROJECT:
        return
    try:
        install_godot()
        project.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(project.with_suffix(".lock")):
            if not project.is_dir():
                unfinished = project.with_suffix(".partial")
                for source in _files(GODOT_SOURCE, hidden=True):
                    write_atomically(unfinished / source.relative_to(GODOT_SOURCE), source.read_bytes())
                unfinished.rename(project)
    except OSError as error:
        raise SetupError(f"{error}; set TOWERFORGE_CACHE to a folder that you can write to") from None


def imported_project(project: Path = GODOT_PROJECT) -> Path:
    """Return `project`, imported again if its scripts, class names or assets changed since last time."""
    first_use(project)
    godot = find_godot()
    stamp = project / ".godot" / "towerforge_import"
    current = f"{godot_version(godot)} {fingerprint(project)}"

    def is_current() -> bool:
        return stamp.is_file() and stamp.read_text() == current

    if not is_current():
        stamp.parent.mkdir(exist_ok=True)
        with FileLock(stamp.with_suffix(".lock")):
            if not is_current():
                announce("importing the Godot project")
                stamp.unlink(missing_ok=True)
                _list_extensions(project)
                command: list[str | Path] = [godot, "--headless", "--path", project, "--import"]
                run_program(command, seconds=300, env=private_editor_settings())
                write_atomically(stamp, current)
    return project


def fingerprint(project: Path) -> str:
    """A hash of what an import depends on. The bodies of scripts are not part of it."""
    digest = hashlib.sha256()
    for path in _files(project):
        if path.suffix == ".gd":
            state: object = _DECLARATION.findall(path.read_bytes())
        elif path.suffix in _IMPORTED:
            state = path.stat().st_mtime_ns
        else:
            continue
        digest.update(repr((str(path.relative_to(project)), state)).encode())
    return digest.hexdigest()


def private_editor_settings() -> dict[str, str]:
    # An import runs the editor, which would otherwise rewrite the user's own editor settings.
    (home := cache_folder() / "editor").mkdir(parents=True, exist_ok=True)
    return at_home_in(home)


def _files(project: Path, hidden: bool = False) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(project):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if hidden or not name.startswith("."))


def _list_extensions(project: Path) -> None:
    # Godot keeps an extension listed after its files have gone, and complains of it at every start.
    found = [path.relative_to(project) for path in _files(project) if path.suffix == ".gdextension"]
    listing = "".join(f"res://{path.as_posix()}\n" for path in found)
    write_atomically(project / ".godot" / "extension_list.cfg", listing)
