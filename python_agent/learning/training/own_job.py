"""The job for a user's own environment: the same learner, PPO and run folder, and no Godot."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any

import numpy as np

from python_agent.config.schema import Settings
from python_agent.errors import InputError
from python_agent.learning.algorithms import ppo, ranks
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.envs.own import Factory, OwnEnv, play_episodes
from python_agent.learning.episode import Episode, Policy
from python_agent.learning.networks.exporting import export_difference, export_onnx
from python_agent.learning.networks.own import OwnNetwork
from python_agent.learning.onnx_session import FORMAT, policy_in
from python_agent.learning.tasks.briefs import SEEDS
from python_agent.learning.training.job import Job

POLICY = "own.onnx"
METADATA = {"format": str(FORMAT), "agent": "own", "inputs_version": "1"}
CURVES = {"validation_return": "Return on the validation seeds", "return": "PPO: return by episode"}

log = logging.getLogger(__name__)


@contextmanager
def opened_envs(factory: Factory, settings: Settings) -> Iterator[list[OwnEnv]]:
    training = settings.training
    count = (
        min(training.num_parallel_envs, settings.ppo.rollout_episodes) if training.use_vectorized_env else 1
    )
    with ExitStack() as opened:
        yield [opened.enter_context(closing(OwnEnv(factory))) for _ in range(count)]


class OwnJob:
    def __init__(self, job: Job, envs: Sequence[OwnEnv]) -> None:
        self._job, self._envs = job, envs
        self._network = OwnNetwork(envs[0], job.settings.model)
        self._learner = Learner(self._network, job.settings.training, job.health.failed)
        self._returns = ppo.RunningReturns()
        self._episodes, self._before = 0, dict[str, float]()
        if (state := job.folder.resumed) is not None:
            if state["sizes"] != envs[0].sizes:
                raise InputError(
                    f"{job.folder.path}: the environment's spaces changed since the run began; start anew"
                )
            self._episodes, self._before = state["episodes"], state["before"]
            self._learner.load_state_dict(state["learner"])
            self._returns.load_state_dict(state["returns"])
        job.saved_at = self._episodes

    def run(self) -> dict[str, Any]:
        job, total = self._job, self._job.settings.training.max_episodes
        if not self._before:
            self._before = ranks.lead(lambda: _figures(self._held_out(self._network.decide)))
        while (before := self._episodes) < total:
            self._reinforce(total)
            if job.is_time_for_a_snapshot(before, self._episodes, total):
                job.note_validation(ranks.lead(self._validate))
            job.checkpoint(self._episodes, self._state, now=self._episodes == total)
        return ranks.lead(self._finish)

    def _reinforce(self, total: int) -> None:
        job, first = self._job, self._episodes
        job.follow_live_settings()
        settings, rng = job.settings, job.rng("learn", first)
        self._learner.settings = settings.training
        seeds = rng.integers(SEEDS, size=min(settings.ppo.rollout_episodes, total - first)).tolist()
        with job.stopwatch.phase("play", len(seeds)):
            own = ranks.own_part(seeds), job.rng(f"play {ranks.rank()}", first)
            episodes = ranks.together(partial(self._play, self._network.decide, *own))
        with job.stopwatch.phase("learn", len(seeds)):
            returns = self._returns if settings.reward.normalize else None
            losses = ppo.update(self._learner, episodes, settings.ppo, first / total, rng, returns)
        self._episodes += len(seeds)
        figures = _figures(episodes)
        speeds = {f"speed/{name}": speed for name, speed in job.stopwatch.speeds().items()}
        job.folder.record("ppo", self._episodes, figures | losses | speeds)
        job.display.update("PPO", self._episodes, total, figures)

    def _play(self, decide: Policy, seeds: Sequence[int], rng: np.random.Generator) -> list[Episode]:
        return play_episodes(
            self._envs, decide, seeds, rng, self._job.settings.training.max_steps_per_episode
        )

    def _held_out(self, decide: Policy) -> list[Episode]:
        """Training draws only seeds below `SEEDS`."""
        return self._play(
            decide, range(SEEDS, SEEDS + self._job.settings.evaluation.briefs), self._job.rng("assess")
        )

    def _validate(self) -> float:
        job = self._job
        seeds = range(2 * SEEDS - job.settings.evaluation.validation_briefs, 2 * SEEDS)
        with job.stopwatch.phase("assess", len(seeds)):
            earned = _figures(self._play(self._network.decide, seeds, job.rng("validation")))["return"]
        job.folder.record("validation", self._episodes, {"validation_return": earned})
        return earned

    def _finish(self) -> dict[str, Any]:
        job, network, path = self._job, self._network.cpu(), self._job.folder.path / POLICY
        with job.stopwatch.phase("export", 0):
            export_onnx(network, self._envs[0].reset(0), METADATA, path)
        policy = policy_in(path, METADATA)
        episodes = self._held_out(policy)
        difference = export_difference(path, network.decide(episodes[0].steps), policy(episodes[0].steps))
        after = _figures(episodes)
        log.info("The mean return went from %.3f to %.3f", self._before["return"], after["return"])
        results = {"held_out_episodes": len(episodes), "before": self._before, "after": after}
        return job.finish(self._episodes, results | {"onnx_difference": difference}, CURVES)

    def _state(self) -> dict[str, Any]:
        return {
            "episodes": self._episodes,
            "before": self._before,
            "sizes": self._envs[0].sizes,
            "learner": self._learner.state_dict(),
            "returns": self._returns.state_dict(),
        }


def _figures(episodes: Sequence[Episode]) -> dict[str, float]:
    return {
        "return": float(np.mean([episode.rewards.sum() for episode in episodes])),
        "steps": float(np.mean([len(episode.actions) for episode in episodes])),
    }
