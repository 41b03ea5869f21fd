"""Each hand-written fast path, beside the same work with the plain library call in its place."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.bench import learner, rendering, scoring, work
from python_agent.jobs.bench.measuring import Plan, Result, Side, in_turn, timed
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv
from python_agent.learning.networks import defender
from python_agent.learning.policies import policy_file
from python_agent.learning.policies.writing import outputs_along
from python_agent.learning.training.allocator import keep_freed_memory
from python_agent.levels.brief import overlap
from python_agent.levels.shapes import Shapes
from python_agent.paths import CLASSIC_DESIGNER
from reward_gpu import lanes, networks, ssim


def measure(plan: Plan) -> Result:
    """The first row is the spectral convolution."""
    scorer, pairs = scoring.new_scorer(plan.settings, 0), scoring.pairs(plan.levels, 1)

    def scores() -> np.ndarray:
        found = scorer.score(*pairs)
        return np.stack([found.ssim, found.perceptual_distance])

    def without(work: Callable[[], Any], plain: AbstractContextManager[Any]) -> Result:
        def plainly() -> Any:
            with plain:
                return work()

        return _beside(plan, timed(work), timed(plainly))

    spectral = without(scores, patch.object(networks, "MOST_PLACES", 0))
    others = {
        "lanes": without(scores, patch.object(lanes, "LEAST_PART", len(pairs[0]))),
        "ssim": without(scores, patch.object(ssim, "similarity", _stock_ssim)),
        "graph_parts": without(_writing, patch.object(policy_file, "reader_and_writer", lambda _: None)),
        "bands": without(_defending(plan), patch.object(defender, "BAND", 1000)),
        "shapes": _shapes(plan),
        "allocator": _allocator(plan),
        "selection": _selection(plan),
        "sprites": _sprites(plan),
    }
    return Result(spectral.ours, spectral.baseline, "s", also=others)


def _beside(plan: Plan, fast: Side, plain: Side) -> Result:
    sides, agree = {"fast": fast, "plain": plain}, partial(np.allclose, atol=scoring.TOLERANCE)
    in_turn(sides, 1, agree)
    seconds = in_turn(sides, plan.repeats, agree)
    return Result(seconds["fast"], seconds["plain"], "s")


def _stock_ssim(first: torch.Tensor, second: torch.Tensor) -> Any:
    from torchmetrics.functional.image import structural_similarity_index_measure

    first, second = first.permute(0, 3, 1, 2), second.permute(0, 3, 1, 2)
    return structural_similarity_index_measure(first, second, data_range=1.0, reduction="none")


def _writing() -> np.ndarray:
    designer = policy_file.OnnxDesigner(CLASSIC_DESIGNER, {})
    return np.concatenate([outputs.ravel() for outputs in outputs_along(designer, work.episodes()[1])])


def _defending(plan: Plan) -> Callable[[], np.ndarray]:
    with GodotClient(plan.settings) as godot:
        envs = BatchedDefenderEnv(godot)
        obs, _ = envs.advance(dict(enumerate(godot.drills(range(plan.levels)))))
    network = defender.DefenderNetwork(envs.shapes, plan.settings.defender)
    steps = network.tensors({name: rows[:, None].repeat(24, 1) for name, rows in obs.items()})

    def learn() -> np.ndarray:
        chances = network(steps)[0].softmax(-1)
        chances[..., 0].sum().backward()
        return chances.detach().numpy()

    return learn


def _selection(plan: Plan) -> Result:
    vocabulary, stored = work.episodes()
    one = learner.new_learner(plan.settings, vocabulary, compiles=False)
    sides = learner.beside_dense(one, learner.rollout(one, stored, 2 * plan.levels), plan.settings)
    selected, dense = in_turn(sides, plan.repeats, None).values()
    return Result(selected, dense, "s")


def _sprites(plan: Plan) -> Result:
    with rendering.drawing_engine(plan.settings) as engine:
        draw = partial(rendering.draw, engine, plan.programs, plan.settings.scoring.size)
        sides = {"sprites": timed(draw), "triangles": timed(partial(draw, sprites=False))}
        in_turn(sides, 1, rendering.look_alike)
        sprites, triangles = in_turn(sides, plan.repeats, None).values()
    return Result(sprites, triangles, "s")


def _shapes(plan: Plan) -> Result:
    """Each of many roads is compared with all those before it, as `generate` does."""
    places = np.random.default_rng(0).integers(0, 10, (16 * plan.levels, 30, 2)).tolist()
    roads = [frozenset((x, y) for x, y in road) for road in places]

    def as_bits() -> list[float]:
        shapes, found = Shapes(), []
        for road in roads:
            found.append(shapes.most_overlap(road))
            shapes.add(road)
        return found

    def as_sets() -> list[float]:
        return [max((overlap(one, other) for other in roads[:at]), default=0) for at, one in enumerate(roads)]

    return _beside(plan, timed(as_bits), timed(as_sets))


def _allocator(plan: Plan) -> Result:
    """A process cannot undo the tuning, so each side has its own."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, keep_freed_memory) as tuned, ProcessPoolExecutor(1, spawn) as stock:
        update = partial(_update, plan.settings, torch.get_num_threads())
        return _beside(plan, lambda: tuned.submit(update).result(), lambda: stock.submit(update).result())


def _update(settings: Settings, threads: int) -> tuple[float, Any]:
    torch.set_num_threads(threads)
    vocabulary, stored = work.episodes()
    one = learner.new_learner(settings, vocabulary, compiles=False)
    return learner.updates(one, learner.rollout(one, stored, settings.ppo.rollout_episodes), settings, [])()
