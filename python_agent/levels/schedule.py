"""A level's spawn schedule, for a spreadsheet or another engine."""

import csv
import io
from collections.abc import Iterator

from python_agent.engine.bridge.wire import Message

COLUMNS = ("wave", "seconds", "enemy", "road", "health_percent")


def schedule_csv(level: Message, rules: Message) -> bytes:
    """A row for each enemy. `rules` are in format 2, with every key."""
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS, *_rows(level, rules)])
    return text.getvalue().encode()


def _rows(level: Message, rules: Message) -> Iterator[tuple[int, float, str, int, float]]:
    rate = 0.1 / rules.get("environment", {}).get("enemy_spawn_rate", 0.1)
    gaps = {enemy["name"]: enemy["gap"] * rate for enemy in rules["enemies"]}
    for wave, groups in enumerate(level["waves"]):
        seconds, spawned = 0.0, 0
        growth = 1 + wave * rules["economy"]["wave_health_growth"]
        for group in groups:
            seconds += group.get("delay", 0)
            # A spreadsheet would take such a name for a formula.
            name = "'" * (group["enemy"][0] in "=+-@") + group["enemy"]
            for _ in range(group["count"]):
                road = group["road"] or spawned % len(level["roads"]) + 1
                yield (
                    wave + 1,
                    round(seconds, 3),
                    name,
                    road,
                    round(group["health"] * level["strength"] * growth / 100, 2),
                )
                seconds, spawned = seconds + group.get("gap", gaps[group["enemy"]]), spawned + 1
