"""PPO updates of the designer on stored episodes, as they are and compiled. Needs no Godot."""

import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
import torch

from python_agent.config.schema import Settings
from python_agent.engine.bridge.wire import Message
from python_agent.errors import SetupError
from python_agent.jobs.bench import work
from python_agent.jobs.bench.measuring import Plan, Result, Side, in_turn, timed
from python_agent.learning.algorithms import ppo
from python_agent.learning.algorithms.batches import Batch
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.episode import Episode
from python_agent.learning.networks.designer import DesignerNetwork

SAMPLE_SECONDS = 0.1
# Rounding differs under compilation, and more so in bfloat16.
TOLERANCE = 0.02


def measure(plan: Plan) -> Result:
    """The baseline is the compiled learner, so a ratio below 1 says that `use_torch_compile` pays."""
    settings = plan.settings
    vocabulary, stored = work.episodes()
    eager, compiled = (new_learner(settings, vocabulary, compiles) for compiles in (False, True))
    episodes = rollout(eager, stored, settings.ppo.rollout_episodes)
    busy: dict[str, list[int]] = {"eager": [], "compiled": []}
    sides = {
        "eager": updates(eager, episodes, settings, busy["eager"]),
        "compiled": updates(compiled, episodes, settings, busy["compiled"]),
    }
    try:
        first = in_turn(sides, 1, lambda one, other: np.allclose(one, other, TOLERANCE, TOLERANCE))
    except torch._dynamo.exc.BackendCompilerFailed as error:
        raise SetupError(f"torch.compile does not work here; it needs a C++ compiler.\n{error}") from None
    for samples in busy.values():
        samples.clear()
    seconds = in_turn(sides, plan.repeats, None)
    details: dict[str, object] = {
        "episodes": len(episodes),
        "device": eager.device.type,
        "compiling_seconds": first["compiled"] - seconds["compiled"],
    }
    if eager.device.type == "cuda":
        details["gpu_utilisation"] = {name: statistics.mean(samples) / 100 for name, samples in busy.items()}
    return Result(
        len(episodes) / seconds["eager"], len(episodes) / seconds["compiled"], "episodes/s", details=details
    )


def new_learner(settings: Settings, vocabulary: Message, compiles: bool) -> Learner:
    torch.manual_seed(settings.training.seed)
    training = settings.training.model_copy(update={"use_torch_compile": compiles})
    return Learner(DesignerNetwork(vocabulary, settings.model), training)


def rollout(learner: Learner, stored: list[Episode], count: int) -> list[Episode]:
    """The stored episodes over and over, as if this learner had played them for random rewards."""
    rng, episodes = np.random.default_rng(0), []
    for episode in stored[:count]:
        with torch.no_grad():
            _, taken, values, *_ = learner.evaluate(Batch.of([episode], learner.device))
        rewards = rng.normal(0, 0.1, len(taken)).astype(np.float32)
        episodes.append(
            replace(episode, log_probs=taken.cpu().numpy(), values=values.cpu().numpy(), rewards=rewards)
        )
    return list(islice(cycle(episodes), count))


def updates(learner: Learner, episodes: list[Episode], settings: Settings, busy: list[int]) -> Side:
    def update() -> list[float]:
        with _sampling(learner.device, busy):
            figures = ppo.update(learner, episodes, settings.ppo, 0.0, np.random.default_rng(0))
        return [figures[name] for name in ("policy_loss", "value_loss", "entropy")]

    return timed(update)


@contextmanager
def _sampling(device: torch.device, busy: list[int]) -> Iterator[None]:
    """Adds the percentage of time that a GPU is busy to `busy`, now and then."""
    if device.type != "cuda":
        yield
        return
    done = threading.Event()

    def sample() -> None:
        while True:
            is_last = done.wait(SAMPLE_SECONDS)
            busy.append(torch.cuda.utilization(device))
            if is_last:
                return

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield
    finally:
        done.set()
        sampler.join()
