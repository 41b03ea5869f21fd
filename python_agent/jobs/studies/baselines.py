"""`python -m python_agent.jobs.studies.baselines` tunes the baselines on briefs that are not held out."""

from dataclasses import replace
from functools import partial

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.evaluation.comparison import measured
from python_agent.jobs.evaluation.methods import Search, Tuning
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.tasks.held_out import brief_of, chosen_rows

GAMES = 4000
# One setting at a time is changed, and a change is kept if it gives more usable levels for each game.
CHANGES: dict[str, list[dict[str, float]]] = {
    "random": [{}, {"window": 0.06}, {"probes": 20}],
    "bisection": [{}, {"window": 0.05}, {"probe_games": 10}, {"full_panels": 2}, {"probes": 4}],
    "evolution": [{}, {"window": 0.05}, {"probes": 10}, {"step": 0.8}, {"step": 1.7}, {"edit_share": 0.05}],
}


def main() -> None:
    with GodotClient() as godot:
        godot.use_panel(1)
        briefs, envs = [brief_of(row) for row in chosen_rows(godot, 3)], BatchedDesignerEnv(godot)
        for name, changes in CHANGES.items():
            best, most = Tuning(), 0.0
            for change in changes:
                tuning = replace(best, **change)  # type: ignore[arg-type]
                method = partial(getattr(Search(godot, envs, np.random.default_rng(0)), name), tuning=tuning)
                found = measured(godot, method, briefs, GAMES)["usable_per_game"] or 0.0
                print(f"{name} {change}: {found:.4f}", flush=True)
                best, most = (tuning, found) if found > most else (best, most)
            print(f"{name}: {best}", flush=True)


if __name__ == "__main__":
    main()
