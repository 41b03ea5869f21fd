"""Panel games played flat out, against the same games stepped one tick in each engine frame."""

import json
import tempfile
from functools import partial
from pathlib import Path

from python_agent.engine.install.game import playing_project
from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.programs import run_program
from python_agent.jobs.bench import work
from python_agent.jobs.bench.measuring import Plan, Result, in_turn

GAMES = 10
MOST_LEVELS = 24
SIDE_BY_SIDE = 16


def measure(plan: Plan) -> Result:
    programs = work.programs()[: min(plan.levels, MOST_LEVELS)]
    per_frame = {"ours": 0, "stepped": 1, "side_by_side": SIDE_BY_SIDE}
    sides = {name: partial(play, programs, count) for name, count in per_frame.items()}
    games = len(programs) * GAMES
    rates = {name: games / seconds for name, seconds in in_turn(sides, plan.repeats).items()}
    crowded = Result(rates["ours"], rates["side_by_side"], "games/s", details={"games_a_frame": SIDE_BY_SIDE})
    return Result(rates["ours"], rates["stepped"], "games/s", 10, {"games": games}, {"side_by_side": crowded})


def play(programs: list[str], per_frame: int) -> tuple[float, list[str]]:
    """The seconds by Godot's own clock, without its start, and each game's last state hash."""
    # With a fixed frame rate the engine never waits for the clock.
    flat_out = ["--headless", "--disable-render-loop", "--fixed-fps", "60"]
    with tempfile.TemporaryDirectory() as folder:
        order = Path(folder, "order.json")
        order.write_text(json.dumps({"programs": programs, "games": GAMES, "per_frame": per_frame}))
        script = ["--path", str(playing_project()), "-s", "res://bench/simulation.gd", "--", str(order)]
        printed = run_program([str(find_godot()), *flat_out, *script], seconds=300)
    played = json.loads(printed.splitlines()[-1])
    return played["seconds"], played["hashes"]
