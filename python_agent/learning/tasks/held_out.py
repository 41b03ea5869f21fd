"""The committed briefs that figures are quoted on. Set 1 is all 10x10; set 2 has every size.

`python -m python_agent.learning.tasks.held_out` writes set 2 again.
"""

import json
import re
from pathlib import Path

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.files import write_atomically
from python_agent.learning.tasks.curriculum import LEAST_SIDE, MOST_SIDE, road_lengths
from python_agent.levels.brief import Brief, Target, road_cells

NEWEST = 2
BRIEFS = 200
LEAST_ROAD = 20
ROAD_SHARES = (0.6, 0.25, 0.15)


def held_out_rows(version: int) -> list[Message]:
    """A row's `picture`, if it has one, is the program to draw."""
    return [json.loads(line) for line in _path(version).read_text().splitlines()]


def brief_of(row: Message, target: Target | None = None) -> Brief:
    size = row["size"][0], row["size"][1]
    return Brief(size, row["difficulty"], row["road_length"], row["theme"], row["roads"], target)


def held_out_briefs(godot: GodotClient, version: int, count: int = BRIEFS, side: int = 64) -> list[Brief]:
    rows = [_under_any_rules(row, godot) for row in held_out_rows(version)[:count]]
    programs = [row["picture"] for row in rows if "picture" in row]
    targets = (
        Target(frame, road_cells(found["level"]), found["statements"])
        for found, frame in zip(godot.inspect(programs), godot.frames(programs, side), strict=True)
    )
    return [brief_of(row, next(targets) if "picture" in row else None) for row in rows]


def _under_any_rules(row: Message, godot: GodotClient) -> Message:
    """A picture shows no enemy, so any will do. A theme that the rules lack gives way to their first."""
    themes, enemies = godot.facts["themes"], godot.facts["enemies"]

    def enemy(named: re.Match[str]) -> str:
        return named[0] if named[2] in enemies else named[1] + enemies[0]

    theme = row["theme"] if row["theme"] in (None, *themes) else themes[0]
    if "picture" not in row:
        return row | {"theme": theme}
    picture = re.sub(r"((?:wave|,) \d+ )(\w+)", enemy, row["picture"])
    picture = re.sub(
        r"theme (\w+)", lambda named: named[0] if named[1] in themes else f"theme {themes[0]}", picture
    )
    return row | {"theme": theme, "picture": picture}


def chosen_rows(godot: GodotClient, seed: int) -> list[Message]:
    """Briefs of every size. Each has a draft with its roads, so each can be met."""
    rng, rows = np.random.default_rng(seed), list[Message]()
    difficulties = rng.permutation(np.linspace(0.1, 0.8, BRIEFS)).round(4).tolist()
    while len(rows) < BRIEFS:
        width, height = rng.integers(LEAST_SIDE, MOST_SIDE + 1, 2).tolist()
        roads = 1 + int(rng.choice(3, p=ROAD_SHARES))
        least, most = road_lengths((width, height), roads)
        length = int(rng.integers(max(least, LEAST_ROAD), most + 1))
        row = {"size": [width, height], "road_length": length, "roads": roads}
        program = godot.draft([row], [-int(rng.integers(1, 2**31))])[0]["program"]
        level = godot.inspect([program])[0]["level"]
        if (len(level["roads"]), len(level["roads"][0])) == (roads, length):
            picture = {} if len(rows) % 2 else {"picture": program}
            rows.append({**row, "difficulty": difficulties[len(rows)], "theme": level["theme"], **picture})
    return rows


def _path(version: int) -> Path:
    return Path(__file__).with_name(f"held_out_{version}.jsonl")


if __name__ == "__main__":
    with GodotClient() as opened:
        opened.use_panel(1)
        write_atomically(_path(2), "".join(json.dumps(row) + "\n" for row in chosen_rows(opened, 2)))
