"""A full playtest of levels with as many waves and enemies as a level may have."""

from functools import partial

import psutil

from python_agent.config.schema import Engine, Environment
from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.bench.measuring import Plan, Result, timed

MOST_SECONDS = 30
MOST_MEGABYTES = 1024
# Each has its rules, the enemies of its waves, and a strength at which most players see all of them.
LEVELS = {
    "classic": ("classic", ["normal", "fast", "armoured", "flying", "boss"], 3),
    "leaking": ("classic", ["normal", "fast", "armoured", "flying", "boss"], 12),
    "keep": (
        "keep",
        ["grunt", "wolf", "guard", "shaman", "slime", "bat", "shade", "warlock", "droplet", "ogre"],
        100,
    ),
}


def long_level(enemies: list[str], strength: int, waves: int = 200) -> str:
    """A road that winds over 24x16 cells, with 56 slots."""
    bends = "go east 21\n" + "go south 3\ngo west 20\ngo south 3\ngo east 20\n" * 2 + "go east 2\n"
    slots = "".join(f"slot {x} {y}\n" for y in (2, 6, 8, 12) for x in range(3, 17))
    wave = "wave " + ", ".join(f"{500 // len(enemies)} {enemy}" for enemy in enemies) + "\n"
    return f"size 24 16\nroad 0 1\n{bends}{slots}gold 2000\nlives 10000\n{wave * waves}strength {strength}\n"


def measure(plan: Plan) -> Result:
    """The baseline of each row is its limit. The first row is the slowest of the levels."""
    rows, megabytes = {}, 0.0
    for name, (rules, enemies, strength) in LEVELS.items():
        own = {"environment": Environment(rules=rules), "engine": Engine(workers=1)}
        with GodotClient(plan.settings.model_copy(update=own)) as godot:
            godot.playtest([long_level(enemies, strength, 1)], [0])
            tenth, _ = timed(partial(godot.playtest, [long_level(enemies, strength, 20)], [0]))()
            seconds, [report] = timed(partial(godot.playtest, [long_level(enemies, strength)], [0]))()
            engine = godot.simulators.engines[0].process
            assert engine is not None
            megabytes = max(megabytes, psutil.Process(engine.pid).memory_info().rss / 2**20)
        details = {key: report[key] for key in ("games", "difficulty", "difficulty_error", "notes")}
        rows[name] = Result(seconds, MOST_SECONDS, "s", 1, details | {"times_20_waves": seconds / tenth})
    slowest = max(row.ours for row in rows.values())
    return Result(
        slowest, MOST_SECONDS, "s", 1, also=rows | {"memory": Result(megabytes, MOST_MEGABYTES, "MB", 1)}
    )
