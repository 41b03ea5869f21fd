"""Python packages that are kept in the cache, apart from the installation."""

import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from python_agent.engine.install.programs import announce, run_program
from python_agent.paths import cache_folder


def cached_packages(pins: Sequence[str], wheel_tag: str | None = None) -> Path:
    """A folder with these packages and none that they need. A `wheel_tag` names another platform."""
    folder = cache_folder() / "-".join([*pins, *filter(None, [wheel_tag])]).replace("==", "-")
    other = (
        ["--platform", wheel_tag, "--python-version", "3.12", "--only-binary", ":all:"] if wheel_tag else []
    )
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / "installed").exists():
            announce(f"installing {', '.join(pins)} into {folder}")
            install = ["install", "--no-deps", "--upgrade", *other, "--target", str(folder), *pins]
            run_program([sys.executable, "-m", "pip", *install], seconds=600)
            (folder / "installed").touch()
    return folder
