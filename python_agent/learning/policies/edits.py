"""Edits to a program's syntax tree. Godot's builder writes the result, so each gives a valid level."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.plans import DONE, HOLE, Plan, Section, sections_of
from python_agent.learning.policies.writing import Designer, Written, decisive, write_programs
from python_agent.levels.brief import Brief

# One edit changes the strength by a factor of at most e to this power.
MOST_AMOUNT = 1.0
MOST_STRENGTH = 100_000
ROAD_FLAWS = frozenset({"road_length", "roads", "picture"})


class Kind(IntEnum):
    """`INSERT` has the designer add a statement before a node; `REGROW` has it write all from there anew."""

    NONE = 0
    DELETE = 1
    INSERT = 2
    REGROW = 3


NODE_KINDS = len(Kind) - 1


@dataclass(frozen=True)
class Edit:
    """Action 0 leaves the nodes alone; the others are `1 + 3 * node + kind - 1`."""

    action: int
    # The logarithm of the factor on the strength. A regrown program has a strength of its own.
    amount: float

    @property
    def node(self) -> int:
        return (self.action - 1) // NODE_KINDS

    @property
    def kind(self) -> Kind:
        return Kind(1 + (self.action - 1) % NODE_KINDS) if self.action else Kind.NONE


@dataclass(frozen=True)
class Tree:
    """A program with a node for each action that wrote it, and what the builder showed before each."""

    brief: Brief
    program: str
    actions: np.ndarray
    states: np.ndarray
    cursors: np.ndarray

    @classmethod
    def of(cls, written: Written) -> Self:
        assert written.program is not None
        steps = written.episode.steps
        return cls(written.brief, written.program, written.episode.actions, steps["state"], steps["cursor"])

    @property
    def strength(self) -> int:
        return int(self.program.rpartition("strength ")[2])

    def with_strength(self, percent: float) -> Self:
        before = self.program.rpartition("strength ")[0]
        return replace(self, program=f"{before}strength {min(max(round(percent), 1), MOST_STRENGTH)}\n")

    def legal_edits(self, flaws: Collection[str] = ()) -> np.ndarray:
        """1 for each action of an `Edit` that can change this tree, and could mend its `flaws`."""
        sections = sections_of(self.states)
        delete = (sections >= Section.SLOTS) & (sections <= Section.WAVES) & (self.actions != DONE)
        insert = np.isin(sections, (Section.SLOTS, Section.SCENERY, Section.WAVES))
        if not ROAD_FLAWS.isdisjoint(flaws):
            return np.append(0, np.outer(sections == Section.ROAD, [0, 0, 1])).astype(np.uint8)
        # Regrowing discards the measured strength, and only the difficulty is wrong.
        regrow = (sections >= Section.ROAD) & (sections <= Section.WAVES) & (set(flaws) != {"difficulty"})
        return np.append(1, np.stack([delete, insert, regrow], axis=1)).astype(np.uint8)

    def plan(self, edit: Edit) -> Plan:
        steps = list(zip(sections_of(self.states).tolist(), self.actions.tolist(), strict=True))
        before, node, after = steps[: edit.node], steps[edit.node], steps[edit.node + 1 :]
        rest = {Kind.DELETE: after, Kind.INSERT: [(node[0], HOLE), node, *after], Kind.REGROW: []}
        return Plan(before + rest[edit.kind])


def write_trees(
    envs: BatchedDesignerEnv, designer: Designer, briefs: Sequence[Brief], rng: np.random.Generator
) -> list[Tree]:
    return [Tree.of(written) for written in write_programs(envs, decisive(designer), briefs, rng)]


def edited(
    envs: BatchedDesignerEnv,
    designer: Designer,
    trees: Sequence[Tree],
    edits: Sequence[Edit],
    rng: np.random.Generator,
) -> list[Tree]:
    """Each tree after its edit. `designer` fills in what an edit leaves open."""
    pairs = list(zip(trees, edits, strict=True))
    changed = [(tree, edit) for tree, edit in pairs if edit.kind is not Kind.NONE]
    briefs, plans = [tree.brief for tree, _ in changed], [tree.plan(edit) for tree, edit in changed]
    rewritten = map(Tree.of, write_programs(envs, decisive(designer), briefs, rng, plans=plans))
    results = []
    for tree, edit in pairs:
        result = tree if edit.kind is Kind.NONE else next(rewritten)
        factor = math.exp(min(max(edit.amount, -MOST_AMOUNT), MOST_AMOUNT))
        results.append(result if edit.kind is Kind.REGROW else result.with_strength(tree.strength * factor))
    return results
