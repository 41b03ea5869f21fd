"""Writes a kit's `pack.json` and the sheet of its models."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError
from python_agent.files import replacing, write_json
from python_agent.jobs.kits.casting import draft_manifest
from python_agent.jobs.kits.models import model_sheet, read_models

MANIFEST, SHEET = "pack.json", "pack-sheet.png"


@dataclass(frozen=True)
class PackDraft:
    manifest: dict[str, Any]
    path: Path
    sheet: Path
    # By file: what it is used as, and what is wrong with it.
    uses: dict[str, list[str]]
    faults: dict[str, str]
    unused: list[str]


def init_pack(
    folder: Path | str, settings: Settings | None = None, *, theme: str | None = None, force: bool = False
) -> PackDraft:
    """Draft a manifest for the models in `folder`, with the towers and enemies of the settings' rules."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder; unpack the kit, and name its folder")
    earlier = {name: _file_like(folder, name) for name in (MANIFEST, SHEET)}
    if not force and (taken := next((path for path in earlier.values() if path.exists()), None)):
        raise InputError(f"{taken} exists; add --force to replace it")
    with GodotClient(settings) as godot:
        theme = _theme(theme, folder, godot.facts["themes"])
        models, faults = read_models(godot, folder)
        if not models:
            raise InputError(f"{folder}: no model loads. " + "{} {}".format(*next(iter(faults.items()))))
        manifest = draft_manifest(models, theme, godot.facts["towers"], godot.facts["enemies"])
    uses = defaultdict(list)
    for use, file in _uses(manifest):
        uses[file].append(use)
    try:
        with replacing(earlier[SHEET]) as scratch:
            model_sheet(models, uses).save(scratch)
        write_json(earlier[MANIFEST], manifest)
    except OSError as error:
        raise InputError(
            f"{folder}: {error.strerror}; copy the kit to a folder that can be written"
        ) from None
    unused = [model.file for model in models if model.file not in uses]
    return PackDraft(manifest, earlier[MANIFEST], earlier[SHEET], dict(uses), faults, unused)


def _file_like(folder: Path, name: str) -> Path:
    """Packs are read in any letter case."""
    return next((path for path in folder.iterdir() if path.name.lower() == name), folder / name)


def _theme(given: str | None, folder: Path, taken: list[str]) -> str:
    if given is None:
        name = re.sub("[^a-z0-9]+", "_", folder.resolve().name.lower()).strip("_")[:36]
        return name if name[:1].isalpha() and name not in taken else f"kit_{name}".rstrip("_")
    if not re.fullmatch("[a-z][a-z0-9_-]{0,39}", given.lower()) or given.lower() in taken:
        raise InputError(
            f"--theme {given}: give one word of up to 40 letters, digits, - and _, "
            f"other than {', '.join(taken)}"
        )
    return given.lower()


def _uses(manifest: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for kind, files in manifest.get("tiles", {}).items():
        yield from ((f"tile: {kind}", file) for file in files)
    for key, word in (("towers", "tower"), ("enemies", "enemy")):
        yield from ((f"{word}: {name}", file) for name, file in manifest.get(key, {}).items())
    yield from ((key, manifest[key]) for key in ("base", "spawn") if key in manifest)
    for rule in manifest.get("props", ()):
        yield from ((f"prop: {rule['on']}", file) for file in rule["models"])
