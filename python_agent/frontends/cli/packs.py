"""The `--pack` option of every command that reads or draws levels."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from python_agent.config.schema import Settings

Packs = Annotated[
    list[Path] | None, typer.Option("--pack", metavar="DIR", help="An asset pack's folder. May be repeated.")
]


def with_packs(settings: "Settings", packs: list[Path] | None) -> "Settings":
    """The folders are made absolute, so that a run's saved settings hold from anywhere."""
    folders = [str(Path(folder).resolve()) for folder in (*settings.art.packs, *(packs or ()))]
    art = settings.art.model_copy(update={"packs": tuple(dict.fromkeys(folders))})
    return settings.model_copy(update={"art": art})


def checked_packs(packs: list[Path] | None, levels: Sequence[Path] = ()) -> dict[str, Any]:
    """Each pack's `folder` and `files`, by theme, once Godot has read them and the `levels`."""
    if not packs and not levels:
        return {}
    from python_agent.config.schema import Settings
    from python_agent.engine.bridge.client import GodotClient
    from python_agent.levels.reading import read_levels

    with GodotClient(with_packs(Settings(), packs)) as godot:
        read_levels(godot, levels)
        return godot.facts["packs"]
