"""Frames drawn many to an atlas, against one level for each request and read-back."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import ATLAS_PIXELS
from python_agent.engine.bridge.configuration import engine_configuration
from python_agent.engine.bridge.engine import Engine
from python_agent.engine.bridge.screen import Screen
from python_agent.jobs.bench.measuring import Plan, Result, in_turn, timed, with_keep

PASSES = 4
# In steps of a byte, over all pixels.
MOST_SPRITE_ERROR = 3

log = logging.getLogger(__name__)


def measure(plan: Plan) -> Result:
    return with_keep(_measure, plan)


def _measure(plan: Plan) -> Result:
    programs, size = plan.programs * PASSES, plan.settings.scoring.size
    with drawing_engine(plan.settings) as engine:
        # The first frames also sculpt the art.
        draw(engine, plan.programs, size)
        sides = {
            "atlas": timed(lambda: draw(engine, programs, size)),
            "one by one": timed(lambda: draw(engine, programs, size, 1)),
        }
        in_turn(sides, 1)
        sides["triangles"] = timed(lambda: draw(engine, programs, size, 1, sprites=False))
        seconds = in_turn(sides, plan.repeats, look_alike)
        renderer = engine.ask({"op": "configure", **engine_configuration(plan.settings)})["renderer"]
    count = len(programs)
    details = {"frames": count, "size": size, "renderer": renderer}
    ours, single, triangles = (count / took for took in seconds.values())
    return Result(ours, single, "frames/s", 6, details, {"triangles": Result(ours, triangles, "frames/s")})


def look_alike(one: np.ndarray, other: np.ndarray) -> bool:
    return bool(np.abs(one.astype(int) - other).mean() < MOST_SPRITE_ERROR)


@contextmanager
def drawing_engine(settings: Settings) -> Iterator[Engine]:
    """One drawing engine, with no pool and no cache of frames before it."""
    configuration, render = engine_configuration(settings), settings.render
    with (
        closing(Screen(render.use_headless_gpu)) as screen,
        closing(
            Engine(configuration, render.render_timeout, lambda _, words: log.warning(words), screen)
        ) as engine,
    ):
        yield engine


def draw(
    engine: Engine, programs: Sequence[str], size: int, at_once: int | None = None, sprites: bool = True
) -> np.ndarray:
    items, at_once = [{"program": text} for text in programs], at_once or ATLAS_PIXELS // size**2
    request = {"op": "frames", "size": size, "proxy": False, "sprites": sprites}
    batches = (items[start : start + at_once] for start in range(0, len(items), at_once))
    return np.concatenate([engine.ask({**request, "items": batch})["frames"] for batch in batches])
