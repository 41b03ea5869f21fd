import os

import pytest

from python_agent import Order, generate
from python_agent.config.schema import Render, Settings
from python_agent.engine.bridge.client import GodotClient, usable_cores

# Tests run tiny networks beside engines; more threads only spin against them.
os.environ["OMP_NUM_THREADS"] = "1"

pytest_plugins = ["gltf_check", "local_server"]
# These have the longest files, which must not be the last to start.
FIRST = ["training", "faults", "defender", "aids", "install", "godot_rl"]


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    # Tests wait for processes often enough to leave room for one more.
    return usable_cores() + 1


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [*FIRST, item.path.parent.name].index(item.path.parent.name))


@pytest.fixture(scope="session")
def godot():
    # Tests that draw a level twice mean to.
    with GodotClient(Settings(render=Render(cache_size=0))) as shared:
        yield shared


@pytest.fixture(scope="session")
def some_levels(tmp_path_factory):
    """A folder of 40 generated levels. Copy it before rating them."""
    folder = tmp_path_factory.mktemp("levels")
    generate(folder, Order(count=40, difficulty=(0.2, 0.7)), formats="json")
    return folder
