"""Playtesting level files."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import MAX_WORKERS, GodotClient, usable_cores
from python_agent.engine.bridge.playtester import Playtester
from python_agent.engine.install.game import ready_project
from python_agent.errors import InputError
from python_agent.jobs.saved_runs import is_a_saved_run, policy_file
from python_agent.levels.own_playtest import own_playtest
from python_agent.levels.reading import confirmed_playtests, read_levels
from python_agent.paths import EXPORTS


def playtest(
    levels: Sequence[Path | str],
    *,
    player: Path | str = "panel",
    seed: int = 0,
    settings: Settings | None = None,
    playtester: str | None = None,
    games: int | None = None,
) -> list[dict[str, Any]]:
    """A report on each level file. `player` is `panel`, one of its players, or a defender's `.onnx` or run.

    `playtester` is the command of a program that plays instead. `games` is the most for each level.
    """
    name = str(player).lower()
    if playtester is not None and name != "panel":
        raise InputError("--player chooses among Towerforge's players; leave it out with --playtester")
    if games is not None and games < 1:
        raise InputError(f"--games {games}: give at least 1")
    is_trained = name.endswith(".onnx") or is_a_saved_run(Path(player))
    policy = _ready_policy(policy_file(Path(player), "defender")) if is_trained else None
    with own_playtester(playtester, settings) as own, GodotClient(settings) as godot:
        players = ["panel", *godot.facts["players"]]
        if policy is None and name not in players:
            raise InputError(
                f"--player {player}: choose from {', '.join(players)}, or give a FILE.onnx or a run"
            )
        programs, inspections = read_levels(godot, list(map(Path, levels)))
        chosen = policy or (None if name == "panel" else name)
        if own is None:
            reports = confirmed_playtests(godot, programs, [seed] * len(programs), chosen, games)
        else:
            reports = [own_playtest(godot, own, program, seed, games) for program in programs]
    return [
        {"level": str(path), **report, "dead_lines": found["dead_lines"]}
        for path, report, found in zip(levels, reports, inspections, strict=True)
    ]


def own_playtester(
    command: str | None, settings: Settings | None
) -> AbstractContextManager[Playtester | None]:
    engine = (settings or Settings()).engine
    if command is None:
        return nullcontext()
    return Playtester(command, engine.playtester_timeout, engine.workers or min(usable_cores(), MAX_WORKERS))


def _ready_policy(path: Path) -> Path:
    """Engines load the ONNX extension as they start, so it is built before any does."""
    if not path.is_file():
        raise InputError(
            f"--player {path}: there is no such file; {EXPORTS / 'defender.onnx'} is the shipped one"
        )
    ready_project()
    return path
