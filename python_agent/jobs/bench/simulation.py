"""Panel games played flat out, against the same games stepped one tick in each engine frame."""

import json
import tempfile
from functools import partial
from pathlib import Path

from python_agent.engine.install.game import playing_project
from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.programs import run_program
from python_agent.jobs.bench.measuring import Plan, Result, in_turn, with_keep

# For each game: the levels, the games on each, and the games on each where only the core plays.
WORK = {"classic": (24, 10, 200), "keep": (1, 5, 100)}
SIDE_BY_SIDE = 16


def measure(plan: Plan) -> Result:
    return with_keep(_measure, plan)


def _measure(plan: Plan) -> Result:
    levels, each, _ = WORK[plan.rules]
    programs = plan.programs[:levels]
    per_frame = {"ours": 0, "stepped": 1} | (
        {"side_by_side": SIDE_BY_SIDE} if plan.rules == "classic" else {}
    )
    sides = {name: partial(play, programs, count, each, plan.rules) for name, count in per_frame.items()}
    games = len(programs) * each
    rates = {name: games / seconds for name, seconds in in_turn(sides, plan.repeats).items()}
    also = {
        name: Result(rates["ours"], rates[name], "games/s", details={"games_a_frame": count})
        for name, count in per_frame.items()
        if count > 1
    }
    return Result(
        rates["ours"],
        rates["stepped"],
        "games/s",
        200,
        {"games": games},
        also | {"two_threads": _in_threads(plan)},
    )


def _in_threads(plan: Plan) -> Result:
    """Against one thread, on games enough to outlast the threads' start."""
    programs, each = plan.programs, WORK[plan.rules][2]
    sides = {str(threads): partial(play, programs, 0, each, plan.rules, threads) for threads in (2, 1)}
    two, one = (len(programs) * each / seconds for seconds in in_turn(sides, plan.repeats).values())
    return Result(two, one, "games/s", 1.8, {"games": len(programs) * each})


def play(
    programs: list[str], per_frame: int, games: int = 10, rules: str = "classic", threads: int = 1
) -> tuple[float, list[str]]:
    """The seconds by Godot's own clock, without its start, and each game's last state hash."""
    # With a fixed frame rate the engine never waits for the clock.
    flat_out = ["--headless", "--disable-render-loop", "--fixed-fps", "60"]
    with tempfile.TemporaryDirectory() as folder:
        order = Path(folder, "order.json")
        how = {"rules": rules, "games": games, "per_frame": per_frame, "threads": threads}
        order.write_text(json.dumps({"programs": programs, **how}))
        script = ["--path", str(playing_project()), "-s", "res://bench/simulation.gd", "--", str(order)]
        printed = run_program([str(find_godot()), *flat_out, *script], seconds=300)
    played = json.loads(printed.splitlines()[-1])
    return played["seconds"], played["hashes"]
