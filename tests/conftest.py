import gc
import os
import socket
from unittest.mock import patch

import numpy as np
import pytest

from python_agent import Order, generate
from python_agent.config.schema import Environment, Render, Settings
from python_agent.engine.bridge.client import GodotClient, usable_cores
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.paths import cache_folder

# Tests run tiny networks beside engines; more threads only spin against them.
os.environ["OMP_NUM_THREADS"] = "1"
# Windows get a home of their own, in which each would compile its shaders again.
os.environ["MESA_SHADER_CACHE_DIR"] = str(cache_folder() / "shaders")
# With torch loaded, the collector's walks are a quarter of an import or a trace.
gc.set_threshold(200_000, 20, 100)

pytest_plugins = [
    "chat_server",
    "gltf_check",
    "local_server",
    "pack_fixtures",
    "projects",
    "scoring_fixtures",
    "sharing",
    "stand_ins",
    "warm_engines",
]
# These have the longest files, which must not be the last to start.
FIRST = ["stress", "released", "training", "population", "editor", "game", "server"]


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the second tier instead of the first")


def pytest_configure(config):
    import samples

    # The first tier's runs make do with one transformer block.
    if not config.option.slow:
        samples.TINY_RUN.append("model.layers=1")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    # Tests wait for processes often enough to leave room for one more.
    return usable_cores() + 1


def pytest_collection_modifyitems(config, items):
    others = [item for item in items if bool(item.get_closest_marker("slow")) != config.option.slow]
    config.hook.pytest_deselected(items=others)
    items[:] = [item for item in items if item not in others]
    for item in items if config.option.slow else ():
        item.add_marker(pytest.mark.timeout(900))
    items.sort(key=lambda item: [*FIRST, item.path.parent.name].index(item.path.parent.name))


@pytest.fixture(scope="session")
def godot():
    # Tests that draw a level twice mean to.
    with GodotClient(Settings(render=Render(cache_size=0))) as shared:
        yield shared


@pytest.fixture(scope="session")
def envs(godot):
    return BatchedDesignerEnv(godot)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def some_levels(made_once):
    """A folder of 40 generated levels. Copy it before rating them."""
    order = Order(count=40, difficulty=(0.2, 0.7))
    with patch("python_agent.jobs.generation.delivery._draw_report"):
        return made_once("levels", lambda out: generate(out, order, formats="json"))


@pytest.fixture(scope="session")
def panel_1():
    with GodotClient(Settings(environment=Environment(panel=1))) as shared:
        yield shared
