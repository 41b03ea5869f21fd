"""Playtesting level files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.install.game import ready_project
from python_agent.errors import InputError
from python_agent.levels.reading import confirmed_playtests, read_levels
from python_agent.paths import EXPORTS


def playtest(
    levels: Sequence[Path | str],
    *,
    player: Path | str = "panel",
    seed: int = 0,
    settings: Settings | None = None,
) -> list[dict[str, Any]]:
    """A report on each level file. `player` is `panel`, one of its players, or a defender's `.onnx`."""
    name = str(player).lower()
    policy = _ready_policy(Path(player)) if name.endswith(".onnx") else None
    with GodotClient(settings) as godot:
        players = ["panel", *godot.facts["players"]]
        if policy is None and name not in players:
            raise InputError(f"--player {player}: choose from {', '.join(players)}, or give a FILE.onnx")
        programs, inspections = read_levels(godot, list(map(Path, levels)))
        chosen = policy or (None if name == "panel" else name)
        reports = confirmed_playtests(godot, programs, [seed] * len(programs), chosen)
    return [
        {"level": str(path), **report, "dead_lines": found["dead_lines"]}
        for path, report, found in zip(levels, reports, inspections, strict=True)
    ]


def _ready_policy(path: Path) -> Path:
    """Engines load the ONNX extension as they start, so it is built before any does."""
    if not path.is_file():
        raise InputError(
            f"--player {path}: there is no such file; {EXPORTS / 'defender.onnx'} is the shipped one"
        )
    ready_project()
    return path
