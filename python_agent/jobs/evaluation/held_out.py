"""A designer's own figures on the held-out set: at one try, on unseen sketches, and after a miss."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.evaluation.methods import OWN_SEEDS
from python_agent.jobs.evaluation.unseen_sketches import overlap_by_style, sketched_briefs
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.edits import Tree, write_trees
from python_agent.learning.policies.revising import MOST_ROUNDS, Attempt, Revising
from python_agent.learning.policies.writing import Designer
from python_agent.learning.tasks.curriculum import MOST_SIDE, UNSEEN_SIDES
from python_agent.learning.tasks.held_out import NEWEST, held_out_briefs
from python_agent.levels.brief import Brief
from python_agent.levels.figures import DIFFICULTY_EDGES, figures, known
from python_agent.levels.reading import built_levels, played_levels, played_unless_missed
from python_agent.levels.verdict import Judged, usable

# Each miss is mended this often in either way, which steadies the figures.
REPEATS = 3


def shares_by_group(levels: Sequence[Judged], good: Sequence[Judged]) -> dict[str, dict[str, float]]:
    """The usable share of each kind of brief."""

    def shares(group: Callable[[Brief], str]) -> dict[str, float]:
        names = [group(level.brief) for level in levels]
        return {
            name: sum(group(one.brief) == name for one in good) / names.count(name)
            for name in sorted(set(names))
        }

    def band(brief: Brief) -> str:
        low = 0.1 * (1 + np.digitize(brief.difficulty or 0, DIFFICULTY_EDGES))
        return f"{low:.1f}-{low + 0.1:.1f}"

    def is_trained(brief: Brief) -> bool:
        return set(brief.size).isdisjoint(UNSEEN_SIDES) and max(brief.size) <= MOST_SIDE

    found = {
        "by_difficulty": shares(band),
        "by_size": shares(lambda brief: "trained" if is_trained(brief) else "not_trained"),
        "by_roads": shares(lambda brief: str(brief.roads)),
    }
    if levels[0].design is not None:
        found["by_waves"] = shares(lambda brief: "5-12" if brief.more["waves"] <= 12 else "13-25")
        found["by_pacing"] = shares(lambda brief: brief.more["pacing"])
    return found


class HeldOut:
    """For a designer of version 1."""

    def __init__(
        self,
        godot: GodotClient,
        envs: BatchedDesignerEnv,
        designer: Designer,
        count: int,
        rng: np.random.Generator,
    ) -> None:
        self._godot, self._envs, self._designer, self._rng = godot, envs, designer, rng
        self._trees = write_trees(envs, designer, held_out_briefs(godot, NEWEST, count), rng)
        self._levels = self._played(self._trees, 0)

    def one_try(self) -> dict[str, Any]:
        levels = self._levels
        return {
            "version": NEWEST,
            "briefs": len(levels),
            **known(figures(levels)),
            **shares_by_group(levels, usable(levels)),
        }

    def sketch_overlap(self) -> dict[str, float]:
        drawn, briefs = sketched_briefs(self._godot, len(self._trees), self._rng)
        trees = write_trees(self._envs, self._designer, briefs, self._rng)
        return overlap_by_style(
            drawn, [found["level"] for found in self._godot.inspect([tree.program for tree in trees])]
        )

    def after_a_miss(self, revising: Revising) -> dict[str, dict[str, float | None]]:
        def revised(attempts: Sequence[Attempt]) -> list[Attempt]:
            revisions = revising(attempts, self._rng)
            levels = self._tried([revision.tree for revision in revisions])
            return list(map(Attempt.after, attempts, revisions, levels))

        def restarted(attempts: Sequence[Attempt]) -> list[Attempt]:
            briefs = [attempt.tree.brief for attempt in attempts]
            trees = write_trees(self._envs, self._designer, briefs, self._rng)
            return list(map(Attempt, trees, self._tried(trees)))

        return {"revising": self._mending(revised), "starting_again": self._mending(restarted)}

    def _mending(self, again: Callable[[Sequence[Attempt]], list[Attempt]]) -> dict[str, float | None]:
        """Up to three more rounds on each miss. A level counts if it is also sound under unseen seeds."""
        trees = [tree for tree, level in zip(self._trees, self._levels, strict=True) if not level.is_sound]
        missed = list(map(Attempt, trees, self._tried(trees))) * REPEATS
        before, waiting, mended = self._godot.games_played, missed, list[Tree]()
        started = time.perf_counter()
        for _ in range(MOST_ROUNDS):
            attempts = again(waiting)
            mended += [attempt.tree for attempt in attempts if attempt.level.is_sound]
            waiting = [attempt for attempt in attempts if not attempt.level.is_sound]
        games, seconds = self._godot.games_played - before, time.perf_counter() - started
        sound = sum(level.is_sound for level in self._played(mended, OWN_SEEDS))
        return {
            "misses": len(missed),
            "mended_share": sound / len(missed) if missed else None,
            "games_for_each": games / sound if sound else None,
            "seconds_for_each": seconds / sound if sound else None,
        }

    def _tried(self, trees: Sequence[Tree]) -> list[Judged]:
        """As `generate` plays them."""
        built = built_levels(self._godot, [tree.brief for tree in trees], [tree.program for tree in trees])
        return played_unless_missed(self._godot, built, [0] * len(trees))

    def _played(self, trees: Sequence[Tree], seed: int) -> list[Judged]:
        programs = [tree.program for tree in trees]
        return played_levels(self._godot, [tree.brief for tree in trees], programs, [seed] * len(trees))
