"""Where the project's own files and its downloads live."""

import os
import zlib
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Downloads shared by every checkout: `TOWERFORGE_CACHE`, else `towerforge` in the user's cache."""
    if chosen := os.environ.get("TOWERFORGE_CACHE"):
        return Path(chosen).resolve()
    return platformdirs.user_cache_path("towerforge", appauthor=False)


_PACKAGE = Path(__file__).resolve().parent
# A wheel carries inside the package what a checkout has beside it.
IS_INSTALLED = (_PACKAGE / "bundled").is_dir()
ROOT = _PACKAGE / "bundled" if IS_INSTALLED else _PACKAGE.parent
PROFILES = ROOT / "configs"
EXPORTS = ROOT / "exports"
SHIPPED_DESIGNER, CLASSIC_DESIGNER = EXPORTS / "designer.onnx", EXPORTS / "designer_classic.onnx"
GODOT_SOURCE = ROOT / "godot_project"
# Godot writes into a project as it runs, so each installation works on a copy of its own.
_INSTALLATION = zlib.crc32(f"{_PACKAGE} {Path(__file__).stat().st_ctime_ns}".encode())
GODOT_PROJECT = cache_folder() / "projects" / f"{_INSTALLATION:08x}" if IS_INSTALLED else GODOT_SOURCE
