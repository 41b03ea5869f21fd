"""The loop of a designer of version 1: it writes, plays and revises until each brief has a usable level."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.generation.loop import READINGS, usual_road
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.edits import Tree, write_trees
from python_agent.learning.policies.policy_file import open_designer
from python_agent.learning.policies.revising import Attempt, Revision
from python_agent.learning.policies.writing import decisive, write_programs
from python_agent.learning.tasks.curriculum import road_lengths
from python_agent.levels.brief import Brief, Target, road_cells
from python_agent.levels.reading import built_levels, played_levels, played_unless_missed
from python_agent.levels.verdict import Accepted, Judged

LEVELS_IN_A_ROUND = 256
# After this many tries in a row without a usable level, more would not help.
PATIENCE = 512


class Generator:
    def __init__(
        self, godot: GodotClient, policy: Path, rng: np.random.Generator, on_gpu: bool = False
    ) -> None:
        self.tried = self.revised = 0
        # How often each flaw was found; `distinct` stands for a level too like an earlier one.
        self.flaws: Counter[str] = Counter()
        self._godot, self._envs = godot, BatchedDesignerEnv(godot)
        self._designer, self._revising = open_designer(godot, self._envs, policy, on_gpu)
        self._rng = rng
        self._accepted = Accepted()
        self._nearest: dict[int, Judged] = {}

    def nearest(self) -> Judged | None:
        """The best of the levels whose briefs were never met, played."""
        best = min(self._nearest.values(), key=lambda level: level.distance, default=None)
        return best and played_levels(self._godot, [best.brief], [best.program], [0])[0]

    def rounds(self, briefs: Sequence[Brief], most_tries: int) -> Iterator[list[Judged]]:
        """The usable levels of each round. The briefs differ only in their difficulty."""
        if briefs[0].target is not None and briefs[0].target.road is None:
            target = self._with_its_road(briefs[0], briefs[0].target)
            briefs = [replace(brief, target=target) for brief in briefs]
        waiting: deque[tuple[int, Attempt | None]] = deque((index, None) for index in range(len(briefs)))
        last_success = 0
        while waiting and self.tried < min(most_tries, last_success + PATIENCE):
            count = min(LEVELS_IN_A_ROUND, len(waiting), most_tries - self.tried)
            earlier = dict(waiting.popleft() for _ in range(count))
            found = []
            for index, attempt in self._attempts(briefs, earlier).items():
                if attempt is not None and attempt.level.is_sound and self._accepted.admit(attempt.level):
                    found.append(attempt.level)
                    self._nearest.pop(index, None)
                else:
                    waiting.appendleft((index, self._after_a_miss(index, attempt)))
            self.tried += count
            last_success = self.tried if found else last_success
            # While a whole round's worth keeps failing, the briefs behind it still get their turn.
            waiting.rotate(0 if found else -count)
            yield found

    def _attempts(
        self, briefs: Sequence[Brief], earlier: dict[int, Attempt | None]
    ) -> dict[int, Attempt | None]:
        """A new or revised level for each index, or None where it is too like another."""
        misses = {index: attempt for index, attempt in earlier.items() if attempt is not None}
        revisions: dict[int, Revision] = {}
        if self._revising is not None:
            revisions = dict(zip(misses, self._revising(list(misses.values()), self._rng), strict=True))
            self.revised += len(revisions)
        fresh = {index: self._varied(briefs[index]) for index in earlier if index not in revisions}
        written = write_programs(
            self._envs,
            decisive(self._designer),
            list(fresh.values()),
            self._rng,
            side_by_side=LEVELS_IN_A_ROUND,
            is_wanted=self._accepted.has_room_for,
        )
        trees = {index: Tree.of(one) for index, one in zip(fresh, written, strict=True) if one.program}
        trees |= {index: revision.tree for index, revision in revisions.items()}

        built = built_levels(
            self._godot, [briefs[index] for index in trees], [tree.program for tree in trees.values()]
        )
        # Of two in one round that are alike, only the first is worth its games.
        alongside = Accepted()
        new = {
            index: level
            for index, level in zip(trees, built, strict=True)
            if self._accepted.is_distinct(level) and (level.misses or alongside.admit(level))
        }
        attempts: dict[int, Attempt | None] = dict.fromkeys(sorted(earlier))
        for index, level in zip(
            new, played_unless_missed(self._godot, list(new.values()), [0] * len(new)), strict=True
        ):
            is_revised = index in revisions
            attempts[index] = (
                misses[index].after(revisions[index], level) if is_revised else Attempt(trees[index], level)
            )
        return attempts

    def _after_a_miss(self, index: int, attempt: Attempt | None) -> Attempt | None:
        """Take note of it, and return it if it is worth revising."""
        if attempt is None or attempt.level.is_sound:
            self.flaws["distinct"] += 1
            return None
        self.flaws.update(attempt.level.flaws)
        self._nearest[index] = min(
            self._nearest.get(index, attempt.level), attempt.level, key=lambda level: level.distance
        )
        return attempt if attempt.can_be_revised else None

    def _varied(self, brief: Brief) -> Brief:
        """What a brief leaves open is drawn here, since a designer left alone would have favourites."""
        if brief.target is not None:
            return brief
        least, most = road_lengths(brief.size, brief.roads)
        length = int(self._rng.integers(max(least, most // 2), most + 1))
        theme = str(
            self._rng.choice([word[1] for word in self._godot.vocabulary["words"] if self._is_theme(word)])
        )
        if brief.kept is not None and (brief.kept.fixes_roads or "slots" in brief.kept.parts):
            length = len(brief.kept.level["roads"][0])
        return replace(brief, road_length=brief.road_length or length, theme=brief.theme or theme)

    def _is_theme(self, word: list[str]) -> bool:
        return word[0] == "theme" and word[1] in self._godot.facts["themes"]

    def _with_its_road(self, brief: Brief, target: Target) -> Target:
        """The road that the designer most often reads in a picture stands for it, and the rest are strays."""
        trees = write_trees(self._envs, self._designer, [brief] * READINGS, self._rng)
        roads = [
            road_cells(found["level"]) for found in self._godot.inspect([tree.program for tree in trees])
        ]
        return usual_road(target, roads)
