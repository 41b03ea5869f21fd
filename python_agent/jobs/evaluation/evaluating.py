"""All that `towerforge evaluate` measures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.evaluation.comparison import TUNED, levels_to_pay_back, measured
from python_agent.jobs.evaluation.held_out import HeldOut
from python_agent.jobs.evaluation.methods import Search
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.policy_file import open_designer
from python_agent.learning.tasks.held_out import NEWEST, brief_of, held_out_rows


def evaluate(
    settings: Settings, policy: Path, games: int, seed: int, announce: Callable[[str], None]
) -> dict[str, Any]:
    """The figures by method. The designer also has `held_out`, `sketches`, `after_a_miss` and `payback`."""
    count, found = settings.evaluation.briefs, dict[str, Any]()
    briefs = [brief_of(row) for row in held_out_rows(NEWEST)[:count]]
    with GodotClient(settings) as godot:
        envs = BatchedDesignerEnv(godot)
        designer, revising = open_designer(godot, envs, policy)
        # A designer is measured by the panel whose difficulties it learned.
        godot.use_panel(min(int(designer.metadata["panel"]), settings.environment.panel))
        # Every method takes one brief at a time, and so uses one core.
        for name in ("designer", *TUNED):
            announce(name)
            method = getattr(Search(godot, envs, np.random.default_rng(seed)), name)
            given = {"tuning": TUNED[name]} if name in TUNED else {"designer": designer}
            found[name] = measured(godot, partial(method, **given), briefs, games)
        announce("held-out briefs")
        held_out = HeldOut(godot, envs, designer, count, np.random.default_rng(seed))
        found["designer"] |= {
            "held_out": held_out.one_try(),
            "sketches": held_out.sketch_overlap(),
            "after_a_miss": revising and held_out.after_a_miss(revising),
        }
        found["designer"]["panel"] = godot.facts["panel"]
    found["designer"]["payback"] = {
        f"{unit}s": levels_to_pay_back(
            float(designer.metadata[f"training_{unit}s"]),
            found["designer"][f"usable_per_{unit}"],
            max(found[name][f"usable_per_{unit}"] for name in TUNED),
        )
        for unit in ("game", "second")
    }
    return found
