"""PPO's levels, written and judged in the background while earlier ones are learned from.

A round is made of lots, each with its own seed, shared among the ranks. While one lot is played, the next
is written and another is drawn and scored.
"""

import queue
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, as_completed
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from python_agent.errors import LevelCrash
from python_agent.learning.algorithms import ranks
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.writing import Designer, Written, write_programs
from python_agent.learning.reward.judge import Judge
from python_agent.learning.training.job import Job
from python_agent.learning.training.reward_assignment import MOST_LEFT_OUT
from python_agent.levels.brief import Brief
from python_agent.levels.verdict import Judged

# Given how many are wanted, a generator, and how far PPO has come, from 0 to 1.
Briefs = Callable[[int, np.random.Generator, float], list[Brief]]


@dataclass(frozen=True)
class Rollout:
    written: Written
    level: Judged | None  # None if it was cut off, or if Godot fails on it.


class Rollouts:
    def __init__(self, job: Job, briefs: Briefs, judge: Judge, designer: Designer) -> None:
        # A lot is written by whichever designer and judge are here as its writing begins.
        self.designer, self.judge = designer, judge
        self._job, self._briefs = job, briefs
        self._idle_envs: queue.LifoQueue[BatchedDesignerEnv] = queue.LifoQueue()
        for _ in range(job.background.size):
            self._idle_envs.put(BatchedDesignerEnv(job.godot))
        self._lots: list[Future[list[Rollout]]] = []
        # For each round on order, how many of its lots are this rank's.
        self._rounds: deque[int] = deque()

    @property
    def rounds_on_order(self) -> int:
        return len(self._rounds)

    def order(self, first: int, count: int, progress: float, retries: Sequence[Brief] = ()) -> None:
        """Begin a round: the `count` episodes from number `first` on. The first of them ask `retries`."""
        lots = -(-count // (self._job.settings.training.num_parallel_envs * ranks.count())) * ranks.count()
        own = ranks.own_part(np.array_split(np.arange(first, first + count), min(lots, count)))
        for numbers in own:
            again = retries[numbers[0] - first :][: len(numbers)]
            work = partial(self._lot, len(numbers), again, progress)
            self._lots.append(self._job.background.submit(self._job.attempt, "ppo", int(numbers[0]), work))
        self._rounds.append(len(own))

    def take(self, as_they_arrive: bool) -> list[Rollout]:
        """All ranks' levels of the oldest round on order, or of as many lots as it has that finish first."""

        def own() -> list[Rollout]:
            taken = list(
                islice(as_completed(self._lots) if as_they_arrive else self._lots, self._rounds.popleft())
            )
            self._lots = [lot for lot in self._lots if lot not in taken]
            return [rollout for lot in taken for rollout in lot.result()]

        with self._job.stopwatch.phase("wait", 0):
            return ranks.together(own)

    def _lot(
        self, count: int, retries: Sequence[Brief], progress: float, rng: np.random.Generator
    ) -> list[Rollout]:
        job, training = self._job, self._job.settings.training
        with job.stopwatch.phase("brief", count):
            briefs = [*retries, *self._briefs(count - len(retries), rng, progress)]
        side_by_side = training.num_parallel_envs if training.use_vectorized_env else 1
        envs, judge = self._idle_envs.get(), self.judge
        try:
            with job.stopwatch.phase("write", count):
                written = write_programs(
                    envs, self.designer, briefs, rng, training.max_steps_per_episode, side_by_side
                )
        finally:
            self._idle_envs.put(envs)
        levels = self._judged(judge, written, rng, progress)
        return [Rollout(one, levels.get(index)) for index, one in enumerate(written)]

    def _judged(
        self, judge: Judge, written: list[Written], rng: np.random.Generator, progress: float
    ) -> dict[int, Judged]:
        programs = {index: one.program for index, one in enumerate(written) if one.program is not None}
        while len(programs) >= sum(one.program is not None for one in written) * (1 - MOST_LEFT_OUT):
            try:
                briefs = [written[index].brief for index in programs]
                levels = judge.quickly(briefs, list(programs.values()), rng, progress)
                return dict(zip(programs, levels, strict=True))
            except LevelCrash as crash:
                self._job.health.set_aside(crash)
                guilty = tuple(crash.programs)
                programs = {index: text for index, text in programs.items() if not text.startswith(guilty)}
        return {}
