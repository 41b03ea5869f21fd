"""Edits to a program's syntax tree. Godot's builder writes the result, so each gives a valid level."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from python_agent.engine.bridge.client import GodotClient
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


def strengths_of(godot: GodotClient, trees: Sequence[Tree]) -> list[int]:
    return [found["level"]["strength"] for found in godot.inspect([tree.program for tree in trees])]


def with_strengths(godot: GodotClient, trees: Sequence[Tree], percents: Iterable[float]) -> list[Tree]:
    statements = [f"strength {min(max(round(percent), 1), MOST_STRENGTH)}" for percent in percents]
    programs = godot.restated([tree.program for tree in trees], statements)
    return [replace(tree, program=program) for tree, program in zip(trees, programs, strict=True)]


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
    results = [tree if edit.kind is Kind.NONE else next(rewritten) for tree, edit in pairs]
    factors = np.exp(np.clip([edit.amount for edit in edits], -MOST_AMOUNT, MOST_AMOUNT))
    scaled = with_strengths(envs.godot, results, (strengths_of(envs.godot, trees) * factors).tolist())
    return [results[at] if edit.kind is Kind.REGROW else scaled[at] for at, edit in enumerate(edits)]
