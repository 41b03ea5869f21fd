"""Towers and enemies over a set of levels, and what a change of rules does to it."""

from pathlib import Path

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.configuration import engine_configuration
from python_agent.engine.bridge.wire import Message
from python_agent.files import write_json
from python_agent.jobs.reports.pages import write_page
from python_agent.jobs.workbench.sources import (
    Levels,
    checked_out,
    level_paths,
    with_rules,
    with_their_rules,
    writing_into,
)
from python_agent.levels.reading import read_levels
from python_agent.locks import in_turn

FORMAT = 1
PAGE = "balance.html"


def balance(
    levels: Levels,
    *,
    against: Path | str | None = None,
    out: Path | str | None = None,
    seed: int = 0,
    settings: Settings | None = None,
) -> Message:
    """The findings over level files or folders. With `against`, also what those rules change."""
    paths, folder = level_paths(levels), checked_out(out)
    settings = with_their_rules(settings, paths)
    other = {} if against is None else {"against": engine_configuration(with_rules(settings, against))}
    with GodotClient(settings) as godot:
        programs, _ = read_levels(godot, paths)
        rows = godot.analyse("balance", [{"program": one} for one in programs], seed=seed, **other)
        found = godot.simulators.ask({"op": "findings", "servant": "analysis", "rows": rows, **other})
    # The rows that come back have had their whole numbers made floats.
    judged = zip(paths, rows, found["levels"], strict=True)
    found["levels"] = [{"level": str(path), **again, **row} for path, row, again in judged]
    found = {"format": FORMAT, "against": None, **found}
    if folder is not None:
        with writing_into(folder), in_turn(folder / PAGE):
            write_json(folder / "balance.json", found)
            write_page(folder / PAGE, "balance.html", found=found)
    return found
