"""Ways to make a level for a brief. Each hands in a level that the full panel has played, or nothing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.edits import Edit, Tree, edited, with_strengths, write_trees
from python_agent.learning.policies.plans import Plan, Section, sections_of
from python_agent.learning.policies.writing import Designer, at_random, write_programs
from python_agent.levels.brief import Brief
from python_agent.levels.reading import built_levels
from python_agent.levels.verdict import Judged

# Methods draw seeds below this; the final measurement uses those above.
OWN_SEEDS = 2**30
RANDOM_ROADS = 96
STRENGTHS = (35.0, 240.0)


@dataclass(frozen=True)
class Tuning:
    probe_games: int = 5
    # A level goes before the full panel once a probe is this near the difficulty.
    window: float = 0.1
    probes: int = 6
    full_panels: int = 1
    # For evolution: a mutation's change of strength for each unit of error, and how often it edits a node.
    step: float = 1.2
    edit_share: float = 0.2


class Search:
    """Methods share this: the engine, and the rule that no game is played on a level that misses anyway."""

    def __init__(self, godot: GodotClient, envs: BatchedDesignerEnv, rng: np.random.Generator) -> None:
        self._godot, self._envs, self._rng = godot, envs, rng

    def designer(self, brief: Brief, designer: Designer) -> Judged | None:
        """One try, with no revision."""
        program = write_trees(self._envs, designer, [brief], self._rng)[0].program
        return self._played(brief, program) if self._fits(brief, program) else None

    def random(self, brief: Brief, tuning: Tuning) -> Judged | None:
        """Random legal programs, rejected for their roads and then for their difficulty."""
        played: list[Judged] = []
        for _, program in zip(range(tuning.probes), self._random_programs(brief), strict=False):
            if abs(self._error(brief, program, tuning, played)) == 0:
                break
        return min(played, key=lambda level: level.distance, default=None)

    def bisection(self, brief: Brief, tuning: Tuning) -> Judged | None:
        """A drafted layout with the right roads, whose strength is found by halving."""
        if (tree := self._drafted(brief)) is None:
            return None
        (low, high), played = STRENGTHS, list[Judged]()
        for _ in range(tuning.probes):
            tree = self._at(tree, middle := round(math.sqrt(low * high)))
            if (error := self._error(brief, tree.program, tuning, played)) == 0:
                break
            low, high = (low, middle) if error > 0 else (middle, high)
        return self._best(brief, played, self._at(tree, math.sqrt(low * high)))

    def evolution(self, brief: Brief, tuning: Tuning) -> Judged | None:
        """A (1+1) strategy from a drafted layout. Steps shrink with the error, and turn where they fail."""
        if (parent := self._drafted(brief)) is None:
            return None
        parent, played = self._at(parent, math.sqrt(math.prod(STRENGTHS))), list[Judged]()
        error, direction = self._error(brief, parent.program, tuning, played), self._rng.choice([-1, 1])
        for _ in range(tuning.probes - 1):
            if error == 0:
                break
            amount = direction * tuning.step * abs(error) * self._rng.lognormal(0, 0.3)
            child = edited(
                self._envs, at_random, [parent], [self._mutation(parent, amount, tuning)], self._rng
            )[0]
            child_error = self._error(brief, child.program, tuning, played)
            is_better, crossed = abs(child_error) < abs(error), child_error * error < 0
            direction *= 1 if is_better != crossed else -1
            parent, error = (child, child_error) if is_better else (parent, error)
        return self._best(brief, played, parent)

    def _at(self, tree: Tree, strength: float) -> Tree:
        return with_strengths(self._godot, [tree], [strength])[0]

    def _mutation(self, tree: Tree, amount: float, tuning: Tuning) -> Edit:
        legal = tree.legal_edits()
        legal[0] = legal[3::3] = 0  # Regrowing at random would lose the road's length.
        edits_a_node = self._rng.random() < tuning.edit_share
        return Edit(int(self._rng.choice(np.flatnonzero(legal))) if edits_a_node else 0, amount)

    def _error(self, brief: Brief, program: str, tuning: Tuning, played: list[Judged]) -> float:
        """How much too hard the program is, or 0 where the search ends. A full playtest joins `played`."""
        seed = int(self._rng.integers(OWN_SEEDS))
        asked = brief.difficulty or 0.0
        error = self._godot.playtest([program], [seed], tuning.probe_games)[0]["difficulty"] - asked
        if abs(error) > tuning.window:
            return error
        played.append(level := self._played(brief, program))
        has_ended = level.is_sound or len(played) == tuning.full_panels
        return 0.0 if has_ended else level.playtest["difficulty"] - asked or 0.01

    def _best(self, brief: Brief, played: list[Judged], last: Tree) -> Judged:
        return min(played or [self._played(brief, last.program)], key=lambda level: level.distance)

    def _played(self, brief: Brief, program: str) -> Judged:
        playtest = self._godot.playtest([program], [int(self._rng.integers(OWN_SEEDS))])[0]
        return Judged(brief, program, self._godot.inspect([program])[0], playtest)

    def _fits(self, brief: Brief, program: str) -> bool:
        return not built_levels(self._godot, [brief], [program])[0].misses

    def _drafted(self, brief: Brief) -> Tree | None:
        for seed in self._rng.integers(OWN_SEEDS, size=4).tolist():
            draft = self._godot.draft([brief.to_message()], [seed])[0]
            if self._fits(brief, draft["program"]):
                obs = self._godot.trace([brief.to_message()], [draft["actions"]])
                return Tree(brief, draft["program"], np.array(draft["actions"]), obs["state"], obs["cursor"])
        return None

    def _random_programs(self, brief: Brief) -> Iterator[str]:
        """Those that fit. Only the programs whose first road has the right length are written to the end."""
        progress = self._envs.advance(dict.fromkeys(range(RANDOM_ROADS), brief))
        steps: dict[int, list[tuple[int, int]]] = {index: [] for index in range(RANDOM_ROADS)}
        roads = []
        while steps:
            obs, moves = progress.observations, {}
            for index, section, mask, result in zip(
                list(steps), sections_of(obs["state"]), obs["action_mask"], progress.results, strict=True
            ):
                if section <= Section.ROAD:
                    moves[index] = int(self._rng.choice(np.flatnonzero(mask)))
                    steps[index].append((section, moves[index]))
                else:
                    roads.append((abs(result["counts"][0] / (brief.road_length or 1) - 1), steps.pop(index)))
            progress = self._envs.advance(moves) if moves else progress
        for _, taken in (road for road in roads if road[0] <= 0.1):
            program = write_programs(self._envs, at_random, [brief], self._rng, plans=[Plan(taken)])[
                0
            ].program
            if program and self._fits(brief, program):
                yield program
