"""Level files as users give them, and the checks that playing them needs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError
from python_agent.files import read_text
from python_agent.levels.brief import Brief
from python_agent.levels.verdict import Judged

MAX_LEVEL_BYTES = 1 << 20


def read_levels(godot: GodotClient, paths: Sequence[Path]) -> tuple[list[str], list[Message]]:
    """The programs and their inspections. Every file that is no level is reported at once."""
    programs = read_programs(paths)
    return programs, without_problems(paths, godot.inspect(programs))


def read_programs(paths: Sequence[Path]) -> list[str]:
    programs = [read_text(path, MAX_LEVEL_BYTES) for path in paths]
    for path, program in zip(paths, programs, strict=True):
        if "\0" in program:
            raise InputError(f"{path}: not UTF-8 text; save it as UTF-8")
    return programs


def without_problems(paths: Sequence[Path], results: list[Message]) -> list[Message]:
    pairs = zip(paths, results, strict=True)
    if problems := [f"{path}: {found['problem']}" for path, found in pairs if "problem" in found]:
        raise InputError("\n".join(problems))
    return results


def played_levels(
    godot: GodotClient, briefs: Sequence[Brief], programs: Sequence[str], seeds: Sequence[int]
) -> list[Judged]:
    """The programs before the full panel, with their replays confirmed."""
    pairs = zip(
        built_levels(godot, briefs, programs), confirmed_playtests(godot, programs, seeds), strict=True
    )
    return [replace(level, playtest=playtest) for level, playtest in pairs]


def played_unless_missed(godot: GodotClient, levels: Sequence[Judged], seeds: Sequence[int]) -> list[Judged]:
    """Levels that have only been built. No game is spent on one that misses its brief already."""
    fitting = [index for index, level in enumerate(levels) if not level.misses]
    programs = [levels[index].program for index in fitting]
    playtests = dict(
        zip(fitting, confirmed_playtests(godot, programs, [seeds[at] for at in fitting]), strict=True)
    )
    return [replace(level, playtest=playtests.get(index, {})) for index, level in enumerate(levels)]


def built_levels(godot: GodotClient, briefs: Sequence[Brief], programs: Sequence[str]) -> list[Judged]:
    return [Judged(*parts, {}) for parts in zip(briefs, programs, godot.inspect(programs), strict=True)]


def confirmed_playtests(
    godot: GodotClient,
    programs: Sequence[str],
    seeds: Sequence[int],
    player: str | Path | None = None,
    most_games: int | None = None,
) -> list[Message]:
    """Playtests whose `winnable` stands only if the stored replay also wins in a fresh process."""
    if isinstance(player, Path):
        reports = godot.policy_playtest(programs, player)
    else:
        reports = godot.playtest(programs, seeds, player=player, most_games=most_games)
    outcomes = godot.replay(programs, [report["replay"] for report in reports])
    return [
        report
        | {
            "winnable": outcome["won"],
            "not_checked": [one for one in ("cheap_wins", "pressure") if report[one] is None],
        }
        for report, outcome in zip(reports, outcomes, strict=True)
    ]
