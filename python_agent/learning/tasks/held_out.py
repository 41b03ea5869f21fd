"""The committed briefs that figures are quoted on. Set 1 is all 10x10, and set 2 has sides up to 20.

Set 3, for a designer of version 2, has sides up to 32, numbers of waves and curves.
`python -m python_agent.learning.tasks.held_out` writes it again.
"""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.files import write_atomically
from python_agent.learning.tasks.curriculum import LEAST_SIDE, PACINGS
from python_agent.levels.brief import Brief, Target, road_cells

# By the designer's version.
NEWEST_FOR = {1: 2, 2: 3}
NEWEST = NEWEST_FOR[1]
BRIEFS = 200
LEAST_CELLS_FOR_A_BRANCH = 90
ROAD_SHARES = (0.6, 0.25, 0.15)


def held_out_rows(version: int) -> list[Message]:
    """A row's `picture`, if it has one, is the program to draw."""
    return [json.loads(line) for line in _path(version).read_text().splitlines()]


def brief_of(row: Message, target: Target | None = None) -> Brief:
    size = row["size"][0], row["size"][1]
    brief = Brief(size, row["difficulty"], row["road_length"], row["theme"], row["roads"], target)
    return replace(brief, designer=2, more=row["more"]) if "more" in row else brief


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
    """Half have sides up to 14, and a tenth up to 32. Half have ten waves. Every fourth has a picture."""
    rng, rows = np.random.default_rng(seed), list[Message]()
    for difficulty in rng.permutation(np.linspace(0.1, 0.8, BRIEFS)).round(4).tolist():
        size = rng.integers(LEAST_SIDE, rng.choice([14, 22, 32], p=[0.5, 0.4, 0.1]) + 1, 2).tolist()
        roads = 1 + int(rng.choice(3, p=ROAD_SHARES)) * (size[0] * size[1] >= LEAST_CELLS_FOR_A_BRANCH)
        more: Message = {
            "seed": -int(rng.integers(1, 2**31)),
            "waves": int(rng.choice([10, int(rng.integers(5, 26))])),
        }
        more["pacing"] = str(rng.choice(list(PACINGS), p=list(PACINGS.values())))
        row = {"size": size, "roads": roads, "road_length": None, "difficulty": difficulty, "more": more}
        row["theme"] = str(rng.choice(godot.facts["themes"]))
        if len(rows) % 4 == 0:
            layout = {
                "size": size,
                "roads": roads,
                "theme": row["theme"],
                "designer": 2,
                "seed": more["seed"],
            }
            row["picture"] = godot.draft([layout], [more["seed"]])[0]["program"]
        rows.append(row)
    return rows


def _path(version: int) -> Path:
    return Path(__file__).with_name(f"held_out_{version}.jsonl")


if __name__ == "__main__":
    with GodotClient() as opened:
        write_atomically(_path(3), "".join(json.dumps(row) + "\n" for row in chosen_rows(opened, 3)))
