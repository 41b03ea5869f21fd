"""PPO updates of the designer on stored episodes, as they are and compiled. Needs no Godot."""

import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from python_agent.config.schema import Settings
from python_agent.engine.bridge.wire import Message
from python_agent.errors import SetupError
from python_agent.jobs.bench import work
from python_agent.jobs.bench.measuring import Plan, Result, Side, in_turn, timed
from python_agent.learning.algorithms import ppo
from python_agent.learning.algorithms.batches import Batch
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.devices import gpu_busy_share
from python_agent.learning.episode import Episode
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.networks.exporting import evaluate_densely
from python_agent.learning.networks.graphed_writer import GraphedWriter
from python_agent.learning.policies.writing import Designer

SAMPLE_SECONDS = 0.1
# Rounding differs under compilation, and more so in bfloat16.
TOLERANCE = 0.02


def measure(plan: Plan) -> Result:
    """The baseline is the compiled learner, so a ratio below 1 says that `use_torch_compile` pays."""
    settings = plan.settings
    vocabulary, stored = work.episodes()
    eager, compiled = (new_learner(settings, vocabulary, compiles) for compiles in (False, True))
    episodes = rollout(eager, stored, settings.ppo.rollout_episodes)
    busy: dict[str, list[float]] = {"eager": [], "compiled": []}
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
    if all(busy.values()):
        details["gpu_utilisation"] = {name: statistics.mean(samples) for name, samples in busy.items()}
    also = {"matrix_rate": _matrix_rate(plan, eager, episodes), "keep": _on_large_maps(plan)}
    if eager.device.type == "cuda":
        also["cuda_graphs"] = writing(plan, eager, stored)
    rates = (len(episodes) / seconds[name] for name in sides)
    return Result(next(rates), next(rates), "episodes/s", details=details, also=also)


def _matrix_rate(plan: Plan, learner: Learner, episodes: list[Episode]) -> Result:
    """The ratio is the learner's share of the best rate that the device has for large products."""
    update = updates(learner, episodes, plan.settings, [])
    with FlopCounterMode(display=False) as counter:
        update()
    is_gpu = learner.device.type == "cuda"
    side, kind = 8192 if is_gpu else 2048, torch.bfloat16 if learner.is_mixed else torch.float32
    matrix = torch.randn(side, side, device=learner.device, dtype=kind)
    # On a CPU a convolution goes to oneDNN and a product to MKL, and either may be the faster.
    as_pictures, kernel = matrix.view(16, -1, 1, side).permute(0, 3, 1, 2), matrix[:, :, None, None]
    sides = {
        "convolution": timed(lambda: torch.conv2d(as_pictures, kernel)[0, 0, 0, 0].item()),
        "product": timed(lambda: (matrix @ matrix)[0, 0].item()),
    }
    in_turn(sides, 1, None)
    seconds = in_turn(sides | {"learner": update}, plan.repeats, None)
    ours, best = counter.get_total_flops() / seconds.pop("learner"), 2 * side**3 / min(seconds.values())
    return Result(ours / 1e9, best / 1e9, "GFLOP/s")


def _on_large_maps(plan: Plan) -> Result:
    """Drafts of 24x16, against computing every action's logit at every step."""
    vocabulary, stored = work.episodes("keep")
    learner = new_learner(plan.settings, vocabulary, False)
    episodes = rollout(learner, stored, plan.settings.training.batch_size)
    seconds = in_turn(beside_dense(learner, episodes, plan.settings), plan.repeats, None)
    return Result(len(episodes) / seconds["ours"], len(episodes) / seconds["dense"], "episodes/s")


def beside_dense(learner: Learner, episodes: list[Episode], settings: Settings) -> dict[str, Side]:
    update = updates(learner, episodes, settings, [])

    def densely() -> tuple[float, Any]:
        with patch.object(DesignerNetwork, "evaluate", evaluate_densely):
            return update()

    sides = {"ours": update, "dense": densely}
    in_turn(sides, 1, None)
    return sides


def writing(plan: Plan, learner: Learner, stored: list[Episode]) -> Result:
    """The network's steps in writing a lot, by CUDA graphs and as they are."""
    network, lot = learner.network, list(islice(cycle(stored), plan.settings.training.num_parallel_envs))
    assert isinstance(network, DesignerNetwork)
    context = {name: np.stack([one.context[name] for one in lot]) for name in lot[0].context}
    steps = [
        {name: np.stack([one.steps[name][at] for one in lot]) for name in lot[0].steps}
        for at in range(min(len(one.actions) for one in lot))
    ]

    def write(designer: Designer) -> np.ndarray:
        step = designer(context)
        return np.stack([step(np.arange(len(lot)), obs)[0] for obs in steps])

    designers: dict[str, Designer] = {"graphs": partial(GraphedWriter, network), "plain": network.begin}
    sides = {name: timed(partial(write, designer)) for name, designer in designers.items()}
    in_turn(sides, 1, partial(np.allclose, atol=1e-3))
    graphs, plain = (len(lot) * len(steps) / took for took in in_turn(sides, plan.repeats, None).values())
    return Result(graphs, plain, "steps/s")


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


def updates(learner: Learner, episodes: list[Episode], settings: Settings, busy: list[float]) -> Side:
    def update() -> list[float]:
        with _sampling(learner.device, busy):
            figures = ppo.update(learner, episodes, settings.ppo, 0.0, np.random.default_rng(0))
        return [figures[name] for name in ("policy_loss", "value_loss", "entropy")]

    return timed(update)


@contextmanager
def _sampling(device: torch.device, busy: list[float]) -> Iterator[None]:
    """Adds the share of time that a GPU is busy to `busy`, now and then."""
    if device.type != "cuda":
        yield
        return
    done = threading.Event()

    def sample() -> None:
        while True:
            is_last = done.wait(SAMPLE_SECONDS)
            if (share := gpu_busy_share()) is not None:
                busy.append(share)
            if is_last:
                return

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield
    finally:
        done.set()
        sampler.join()
