"""Steps a second of the Gymnasium environments, on one core and with more workers."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any

import numpy as np
import psutil

from python_agent.engine.bridge.client import usable_cores
from python_agent.jobs.bench.measuring import Plan, Result, in_turn
from python_agent.learning.envs.base import MaskedVectorEnv
from python_agent.learning.envs.defender import DefenderVectorEnv
from python_agent.learning.envs.designer import DesignerVectorEnv

ENVS_FOR_A_WORKER = 64
STEPS_A_LEVEL = 2


def measure(plan: Plan) -> Result:
    """On one core, a vector against a single environment; with more workers, against that vector."""
    settings, keep, given = plan.settings, plan.under_keep(), {"programs": plan.programs}
    with _one_core():
        first = _vector_and_single(plan, DefenderVectorEnv, given)
        also = {
            "keep": _vector_and_single(keep, DefenderVectorEnv, {"programs": keep.programs}),
            "drafted": _vector_and_single(plan, DefenderVectorEnv, {}),
            "designer": _vector_and_single(plan, DesignerVectorEnv, {}),
        }
    workers = 2
    while workers <= usable_cores():
        with closing(DefenderVectorEnv(ENVS_FOR_A_WORKER * workers, settings, workers)) as envs:
            also[f"workers_{workers}"] = Result(_rates(plan, [envs], given)[0], first.ours, "steps/s")
        workers *= 2
    return Result(first.ours, first.baseline, "steps/s", details={"envs": ENVS_FOR_A_WORKER}, also=also)


def _vector_and_single(
    plan: Plan, kind: type[DefenderVectorEnv | DesignerVectorEnv], options: dict[str, Any]
) -> Result:
    with ExitStack() as opened:
        both = [opened.enter_context(closing(kind(count, plan.settings))) for count in (ENVS_FOR_A_WORKER, 1)]
        vector, single = _rates(plan, both, options)
    return Result(vector, single, "steps/s")


def _rates(plan: Plan, vectors: Sequence[MaskedVectorEnv], options: dict[str, Any]) -> list[float]:
    rng = np.random.default_rng(0)

    def play(envs: MaskedVectorEnv) -> tuple[float, None]:
        """Random legal moves. The step that restarts an ended episode takes its time, but does not count."""
        steps, start = 0, time.perf_counter()
        for _ in range(STEPS_A_LEVEL * plan.levels):
            mask = envs.action_masks()
            infos = envs.step((rng.random(mask.shape, np.float32) + mask).argmax(1))[-1]
            steps += int(np.sum(infos.get("_legal", 0)))
        return (time.perf_counter() - start) / steps, None

    for envs in vectors:
        envs.reset(seed=0, options=options)
    sides = {str(at): partial(play, envs) for at, envs in enumerate(vectors)}
    return [1 / seconds for seconds in in_turn(sides, plan.repeats, None).values()]


@contextmanager
def _one_core() -> Iterator[None]:
    """For this thread, and the engines that it starts. macOS cannot hold a process to a core."""
    process = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        yield
        return
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[-1:])
    try:
        yield
    finally:
        process.cpu_affinity(cores)
