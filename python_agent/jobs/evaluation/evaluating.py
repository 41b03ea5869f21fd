"""All that `towerforge evaluate` measures."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.config.keys import choice_advice
from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.install.game import ready_project
from python_agent.errors import InputError
from python_agent.jobs.evaluation import loop_methods
from python_agent.jobs.evaluation.comparison import TUNED, levels_to_pay_back, measured
from python_agent.jobs.evaluation.held_out import HeldOut
from python_agent.jobs.evaluation.methods import Search
from python_agent.jobs.generation.authors import Author, author_for
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.policy_file import IMITATION, open_designer
from python_agent.learning.tasks.held_out import NEWEST, brief_of, held_out_rows

METHODS = ("designer", "imitation", "scripted", *TUNED)


def evaluate(
    settings: Settings,
    policy: Path,
    games: int,
    seed: int,
    announce: Callable[[str], None],
    methods: Sequence[str] = (),
    repeats: int = 1,
    random_rules: bool = False,
) -> dict[str, Any]:
    """The figures by method: of all, or of the designer and these `methods`.

    With all, the designer also has `held_out`, `sketches` and `after_a_miss`.
    """
    for name in set(methods) - set(METHODS):
        raise InputError(f"--methods {name[:40]}: {choice_advice(name, METHODS)}")
    count, wanted, found = settings.evaluation.briefs, {"designer", *(methods or METHODS)}, dict[str, Any]()
    ready_project(needs_extension=False)
    with GodotClient(settings) as godot:
        author, envs = author_for(godot, policy), BatchedDesignerEnv(godot)
        panel, briefs = godot.facts["panel"], [brief_of(row) for row in held_out_rows(NEWEST)[:count]]

        def searched(name: str, **given: Any) -> dict[str, Any]:
            """It takes one brief at a time, and so uses one core."""
            announce(name)
            method = getattr(Search(godot, envs, np.random.default_rng(seed)), name)
            return measured(godot, partial(method, **given), briefs, games)

        if author.version == 2:
            rounds = loop_methods.rounds_of_briefs(count, repeats, seed, random_rules)
            trials = {}
            for name, request in _loop_authors(author).items():
                if name in wanted:
                    announce(name)
                    trials[name] = loop_methods.trial(godot, request, rounds)
                    found[name] = trials[name].figures()
            found["designer"]["gain_over"] = {
                name: trials["designer"].gain_over(other)
                for name, other in trials.items()
                if name != "designer"
            }
            if not methods:
                announce("held-out briefs")
                rng = np.random.default_rng(seed)
                found["designer"] |= loop_methods.held_out_figures(
                    godot, author.request, count, trials["designer"], rng
                )
            godot.use_panel(1)
        elif repeats > 1 or random_rules or set(methods) & {"imitation", "scripted"}:
            raise InputError("--repeats, --random-rules, imitation and scripted need a designer of version 2")
        else:
            designer, revising = open_designer(godot, envs, author.path)
            found["designer"] = searched("designer", designer=designer)
            if not methods:
                announce("held-out briefs")
                held_out = HeldOut(godot, envs, designer, count, np.random.default_rng(seed))
                found["designer"] |= {
                    "held_out": held_out.one_try(),
                    "sketches": held_out.sketch_overlap(),
                    "after_a_miss": revising and held_out.after_a_miss(revising),
                }
        found |= {
            name: searched(name, tuning=TUNED[name]) for name in TUNED if name in wanted and not random_rules
        }
    found["designer"]["panel"] = panel
    rivals = [
        one
        for name, one in found.items()
        if name not in ("designer", "imitation") and one["verdict"] == author.version
    ]
    found["designer"]["payback"] = {
        f"{unit}s": levels_to_pay_back(
            float(author.metadata[f"training_{unit}s"]),
            found["designer"][f"usable_per_{unit}"],
            max((one[f"usable_per_{unit}"] for one in rivals), default=None),
        )
        for unit in ("game", "second")
    }
    return found


def _loop_authors(author: Author) -> dict[str, dict[str, Any]]:
    """A run that had no warm start, or nothing after it, leaves no imitation."""
    before_ppo = author.path.with_name(IMITATION).absolute()
    imitation = {"imitation": {"policy": str(before_ppo)}} if before_ppo.is_file() else {}
    return {"designer": author.request, **imitation, "scripted": {}}
