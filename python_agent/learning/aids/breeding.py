"""Plans for new programs, made from the syntax trees of old ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from python_agent.learning.policies.edits import Edit, Tree
from python_agent.learning.policies.plans import OPEN_ENDED, Plan, Section, sections_of

# The spread of a mutation's change of strength, in the vocabulary's steps of 4%.
STRENGTH_SPREAD = 3.0


def mutation(tree: Tree, rng: np.random.Generator) -> Plan:
    """One of the reviser's edits at random. Unless that regrows the end, the strength moves a little."""
    action = rng.choice(np.flatnonzero(tree.legal_edits())[1:])
    actions = np.append(tree.actions[:-1], tree.actions[-1] + round(rng.normal(0, STRENGTH_SPREAD)))
    return replace(tree, actions=actions).plan(Edit(int(action), 0.0))


def splice(host: Tree, donor: Tree, rng: np.random.Generator) -> Plan:
    """One section of `host` ends as that of `donor` does. The maps have one size."""
    section = OPEN_ENDED[rng.integers(len(OPEN_ENDED))]
    ours, theirs = _steps(host), _steps(donor)
    cut, start = (_a_node(steps, section, rng) for steps in (ours, theirs))
    chunk = [step for step in theirs[start:] if step[0] == section]
    # What stood beside the old road would not suit a new one.
    rest = [step for step in ours if step[0] > section and section != Section.ROAD]
    return Plan(ours[:cut] + chunk + rest)


def _steps(tree: Tree) -> list[tuple[int, int]]:
    return list(zip(sections_of(tree.states).tolist(), tree.actions.tolist(), strict=True))


def _a_node(steps: Sequence[tuple[int, int]], section: Section, rng: np.random.Generator) -> int:
    return int(rng.choice([index for index, step in enumerate(steps) if step[0] == section]))
