"""A designer's own figures on the held-out set: at one try, on unseen sketches, and after a miss."""

import time
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.evaluation.methods import OWN_SEEDS
from python_agent.jobs.evaluation.unseen_sketches import STYLES, unseen_sketch
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.edits import Tree, write_trees
from python_agent.learning.policies.revising import MOST_ROUNDS, Attempt, Revising
from python_agent.learning.policies.writing import Designer
from python_agent.learning.tasks.curriculum import UNSEEN_SIDES
from python_agent.learning.tasks.held_out import NEWEST, held_out_briefs, held_out_rows
from python_agent.levels.brief import Brief, Target, overlap, road_cells
from python_agent.levels.figures import DIFFICULTY_EDGES, figures, known
from python_agent.levels.reading import built_levels, played_levels, played_unless_missed
from python_agent.levels.verdict import Judged, usable

# Each miss is mended this often in either way, which steadies the figures.
REPEATS = 3


class HeldOut:
    def __init__(
        self,
        godot: GodotClient,
        envs: BatchedDesignerEnv,
        designer: Designer,
        count: int,
        rng: np.random.Generator,
    ) -> None:
        self._godot, self._envs, self._designer, self._rng = godot, envs, designer, rng
        self._rows = held_out_rows(NEWEST)[:count]
        self._trees = write_trees(envs, designer, held_out_briefs(godot, NEWEST, count), rng)
        self._levels = self._played(self._trees, 0)

    def one_try(self) -> dict[str, Any]:
        levels = self._levels
        good = usable(levels)

        def shares(group: Callable[[Brief], str]) -> dict[str, float]:
            names = [group(level.brief) for level in levels]
            return {
                name: sum(group(one.brief) == name for one in good) / names.count(name)
                for name in sorted(set(names))
            }

        def band(brief: Brief) -> str:
            low = 0.1 * (1 + np.digitize(brief.difficulty or 0, DIFFICULTY_EDGES))
            return f"{low:.1f}-{low + 0.1:.1f}"

        return {
            "version": NEWEST,
            "briefs": len(levels),
            **known(figures(levels)),
            "by_difficulty": shares(band),
            "by_size": shares(
                lambda brief: "trained" if set(brief.size).isdisjoint(UNSEEN_SIDES) else "not_trained"
            ),
            "by_roads": shares(lambda brief: str(brief.roads)),
        }

    def sketch_overlap(self) -> dict[str, float]:
        """The brief gives only the size, the number of roads and the sketch."""
        programs = [row["picture"] for row in self._rows if "picture" in row]
        drawn = [
            (found["level"], style) for found, style in zip(self._godot.inspect(programs), cycle(STYLES))
        ]
        briefs = [
            Brief(
                tuple(level["size"]),
                roads=len(level["roads"]),
                target=Target(unseen_sketch(level, style, self._rng)),
            )
            for level, style in drawn
        ]
        trees = write_trees(self._envs, self._designer, briefs, self._rng)
        by_style: dict[str, list[float]] = {"all": []}
        for (level, style), found in zip(
            drawn, self._godot.inspect([tree.program for tree in trees]), strict=True
        ):
            for name in ("all", style):
                by_style.setdefault(name, []).append(overlap(road_cells(level), road_cells(found["level"])))
        return {name: float(np.mean(values)) for name, values in by_style.items()}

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
