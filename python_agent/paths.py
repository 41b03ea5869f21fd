"""Where the project's own files and its downloads live."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GODOT_PROJECT = ROOT / "godot_project"
PROFILES = ROOT / "configs"
EXPORTS = ROOT / "exports"


def cache_folder() -> Path:
    """Downloads shared by every checkout: `TOWERFORGE_CACHE`, else `towerforge` in the user's cache."""
    if chosen := os.environ.get("TOWERFORGE_CACHE"):
        return Path(chosen).resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "towerforge"
