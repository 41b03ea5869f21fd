"""The defender's job: imitate the expert's best games, then PPO on lives lost, then the export.

Like the designer's, it proceeds in rounds that depend only on the seed and the checkpointed state.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np

from python_agent.learning.algorithms import ppo, ranks
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv, observations_in
from python_agent.learning.episode import Episode
from python_agent.learning.networks.defender import DefenderNetwork
from python_agent.learning.policies.defending import Defended, play_games
from python_agent.learning.tasks.drills import LevelReplayBuffer
from python_agent.learning.training.defender_results import DefenderResults
from python_agent.learning.training.job import Job
from python_agent.learning.training.saved_policy import defender_version
from python_agent.learning.training.warm_start import imitate_epoch

LESSONS_IN_A_ROUND = 64


@dataclass
class Position:
    """How far the run has come."""

    lessons: int
    epochs: int = 0
    ppo_episodes: int = 0
    assessments: dict[str, float] = field(default_factory=dict)

    @property
    def episodes(self) -> int:
        return self.lessons * (self.epochs > 0) + self.ppo_episodes


def with_level_baseline(games: Sequence[Defended]) -> None:
    """Correct each game's values by how far those of the other games on its level were off, wave by wave.

    How hard a level is decides most of a return, and the value head sees too little to know it.
    """
    last = max(game.waves[-1] for game in games) + 1
    errors, counts = np.zeros((2, len(games), last))
    for index, game in enumerate(games):
        to_come = game.episode.rewards[::-1].cumsum()[::-1]
        waves, firsts = np.unique(game.waves, return_index=True)
        errors[index, waves], counts[index, waves] = (to_come - game.episode.values)[firsts], 1
    others = (errors.sum(0) - errors) / np.maximum(counts.sum(0) - counts, 1)
    for game, correction in zip(games, others, strict=True):
        game.episode.values = (game.episode.values + correction[game.waves]).astype(np.float32)


class DefenderJob:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._settings = settings = job.settings
        self._envs = BatchedDefenderEnv(job.godot, defender_version(job.godot))
        drills = self._envs.version, 0.0 if self._envs.version == 1 else settings.defender.random_rules
        self._replay_buffer = LevelReplayBuffer(job.godot, settings.defender.replay_share, *drills)
        self._network = DefenderNetwork(self._envs.shapes, settings.defender)
        self._learner = Learner(self._network, settings.training, job.health.failed)
        self._results = DefenderResults(job, self._envs, self._network, drills[1])
        self._at = Position(min(settings.defender.lessons, settings.training.max_episodes))
        if (state := job.folder.resumed) is not None:
            self._at = Position(**state["position"])
            self._learner.load_state_dict(state["learner"])
            self._replay_buffer.load_state_dict(state["pool"])
        job.saved_at = self._at.episodes

    def run(self) -> dict[str, Any]:
        at = self._at
        if "before" not in at.assessments:
            self._assess("before")
        if "warm_start" not in at.assessments:
            if at.lessons:
                self._imitate(self._lessons())
                self._learner.forget_momentum()
            self._assess("warm_start")
        while at.episodes < self._settings.training.max_episodes:
            self._job.attempt("ppo", at.ppo_episodes, self._reinforce)
        self._checkpoint(now=True)
        return ranks.lead(partial(self._results.finish, at.episodes, at.assessments))

    def _assess(self, stage: str) -> None:
        self._at.assessments[stage] = ranks.lead(partial(self._results.validate, self._at.episodes))
        self._checkpoint(now=True)

    def _lessons(self) -> list[Episode]:
        """The best of the expert's games on each level where it wins one."""
        job, total, examples = self._job, self._at.lessons, []
        losses: dict[str, float] = {}
        starts = range(0, total, LESSONS_IN_A_ROUND)
        for first in range(0, len(starts), ranks.count()):
            own = ranks.own_part(starts[first : first + ranks.count()])
            for program, lost, example in ranks.together(partial(self._taught, own)):
                losses[program] = lost
                examples += [example] if example else []
            job.display.update("lessons", len(losses), total, {})
            self._checkpoint()
        if not self._at.epochs:
            for program, lost in losses.items():
                self._replay_buffer.note(program, [lost])
        return examples

    def _taught(self, starts: Sequence[int]) -> list[tuple[str, float, Episode | None]]:
        """Each level of these rounds, with the share of lives that the expert lost, and its best game."""
        job, lessons = self._job, list[tuple[str, float, Episode | None]]()
        for start in starts:
            count = min(LESSONS_IN_A_ROUND, self._at.lessons - start)
            with job.stopwatch.phase("draft", count):
                programs = self._replay_buffer.fresh(count, job.rng("lessons", start))
            with job.stopwatch.phase("teach", count):
                games = None if job.godot.facts["panel"] == 1 else 1
                reports = job.godot.playtest(programs, range(start, start + count), games, "expert")
                examples = job.background.map(self._retraced, programs, [one["replay"] for one in reports])
                lessons += zip(programs, [one["lives_lost_share"] for one in reports], examples, strict=True)
        return lessons

    def _retraced(self, program: str, moves: Sequence[Any] | None) -> Episode | None:
        if not moves:
            return None
        request = {"op": "retrace", "version": self._envs.version, "program": program, "moves": moves}
        reply = self._job.godot.simulators.ask(request)
        return Episode({}, observations_in(reply, self._envs.shapes), np.array(reply["actions"]))

    def _imitate(self, examples: list[Episode]) -> None:
        job, at = self._job, self._at
        while at.epochs < self._settings.warm_start.epochs:
            if examples:
                imitate_epoch(job, self._learner, examples, at.epochs, at.lessons, {})
            at.epochs += 1
            self._checkpoint(now=True)

    def _reinforce(self, rng: np.random.Generator) -> None:
        job, at, settings = self._job, self._at, self._settings
        job.follow_live_settings()
        self._learner.settings = training = job.settings.training
        total, each = training.max_episodes - at.lessons, settings.defender.games_per_level
        count = min(settings.ppo.rollout_episodes, total - at.ppo_episodes)

        with job.stopwatch.phase("draft", -(-count // each)):
            levels = ranks.lead(partial(self._replay_buffer.draw, -(-count // each), rng))
        with job.stopwatch.phase("play", count):
            programs = [program for program in levels for _ in range(each)][:count]
            side_by_side = training.num_parallel_envs if training.use_vectorized_env else 1
            own = ranks.own_part(programs), rng.spawn(ranks.count())[ranks.rank()]
            games = ranks.together(lambda: play_games(self._envs, self._network.decide, *own, side_by_side))
        for index, program in enumerate(levels):
            group = games[index * each : (index + 1) * each]
            self._replay_buffer.note(program, [game.lives_lost_share for game in group])
            with_level_baseline(group)
        with job.stopwatch.phase("learn", count):
            episodes = [game.episode for game in games]
            losses = ppo.update(self._learner, episodes, settings.ppo, at.ppo_episodes / total, rng)

        at.ppo_episodes += count
        lost = float(np.mean([game.lives_lost_share for game in games]))
        earned = float(np.mean([episode.rewards.sum() for episode in episodes]))
        figures = {"return": earned, "lives_lost_share": lost, **losses, **job.gauges.read()}
        job.folder.record("ppo", at.episodes, figures)
        job.display.update("PPO", at.ppo_episodes, total, {"lives lost": lost})
        if job.is_time_for_a_snapshot(at.ppo_episodes - count, at.ppo_episodes, total):
            at.assessments["after"] = ranks.lead(partial(self._results.validate, at.episodes))
        self._checkpoint()

    def _checkpoint(self, now: bool = False) -> None:
        self._job.checkpoint(self._at.episodes, self._state, now)

    def _state(self) -> dict[str, Any]:
        return {
            "position": asdict(self._at),
            "learner": self._learner.state_dict(),
            "pool": self._replay_buffer.state_dict(),
        }
