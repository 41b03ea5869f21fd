"""How the defender's held-out levels were chosen: `python -m python_agent.jobs.studies.defender_held_out`.

Only the panel has a say. Levels alternate between a difficulty, even over the range that briefs ask
for, and a loss of lives for `expert`, so that half of the set is hard even for good play.
"""

import json

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.files import write_atomically
from python_agent.learning.tasks.drills import HELD_OUT

PAIRS = 100
DIFFICULTIES = (0.1, 0.8)
EXPERT_LOSSES = (0.05, 0.8)
HALVINGS = 7


def chosen_levels(godot: GodotClient) -> list[dict[str, object]]:
    order = np.random.default_rng(0).permutation(PAIRS)
    aims = np.stack([np.linspace(*ends, PAIRS)[order] for ends in (DIFFICULTIES, EXPERT_LOSSES)], 1).ravel()
    drills = godot.drills(range(-1, -1 - len(aims), -1))
    low, high = np.outer((0.2, 1.5), [found["level"]["strength"] for found in godot.inspect(drills)])
    for _ in range(HALVINGS):
        middle = np.sqrt(low * high)
        programs = godot.restated(drills, [f"strength {round(at)}" for at in middle])
        # Reported figures use seed 0, so the choice is not fitted to the games that they count.
        reports = godot.playtest(programs, [1] * len(programs))
        found = [
            report["by_player"]["expert"] if index % 2 else report["difficulty"]
            for index, report in enumerate(reports)
        ]
        low, high = np.where(found < aims, middle, low), np.where(found < aims, high, middle)
    return [
        {"aim": {"expert" if index % 2 else "difficulty": round(aims[index], 3)}, "program": program}
        for index, program in enumerate(programs)
    ]


if __name__ == "__main__":
    with GodotClient() as opened:
        opened.use_panel(1)
        write_atomically(HELD_OUT, "".join(json.dumps(row) + "\n" for row in chosen_levels(opened)))
