"""Why levels are as hard as they are. The addon finds out; this reads files and writes the page."""

from collections.abc import Sequence
from pathlib import Path

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.files import write_json
from python_agent.jobs.reports.pages import write_page
from python_agent.jobs.workbench.sources import (
    Levels,
    checked_out,
    diff_of,
    level_paths,
    with_their_rules,
    writing_into,
)
from python_agent.levels.reading import read_programs, without_problems
from python_agent.locks import in_turn

PAGE = "explain.html"


def explain(
    levels: Levels, *, out: Path | str | None = None, seed: int = 0, settings: Settings | None = None
) -> list[Message]:
    """An explanation of each level file, or of each in a folder. `out` gets them as JSON and as a page."""
    paths, folder = level_paths(levels), checked_out(out)
    with GodotClient(with_their_rules(settings, paths)) as godot:
        pairs = explanations(godot, paths, list(map(str, paths)), seed)
        # A headless engine has nothing to save, and takes a tenth of a second to quit by itself.
        godot.simulators.close(grace=0)
    found = [one for one, _ in pairs]
    if folder is not None:
        with writing_into(folder), in_turn(folder / PAGE):
            write_json(folder / "explain.json", found)
            write_page(folder / PAGE, "explain.html", levels=pairs)
    return found


def explanations(
    godot: GodotClient, paths: Sequence[Path], names: Sequence[str], seed: int = 0
) -> list[tuple[Message, Message]]:
    """Each with its level JSON."""
    programs = read_programs(paths)
    results = without_problems(
        paths, godot.analyse("explain", [{"program": one} for one in programs], seed=seed)
    )
    pairs = []
    for name, program, found in zip(names, programs, results, strict=True):
        level = found.pop("map")
        for advice in found["advice"]:
            advice["diff"] = diff_of(program, advice["program"], name, name)
        pairs.append(({"level": name, **found}, level))
    return pairs
