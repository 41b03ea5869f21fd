import os

import pytest

from python_agent import Order, generate
from python_agent.bridge.studio import Studio
from python_agent.config.schema import Render, Settings

# Tests run tiny networks beside engines; more threads only spin against them.
os.environ["OMP_NUM_THREADS"] = "1"

pytest_plugins = ["gltf_check", "local_server"]


@pytest.fixture(scope="session")
def studio():
    # Tests that draw a level twice mean to.
    with Studio(Settings(render=Render(cache_size=0))) as shared:
        yield shared


@pytest.fixture(scope="session")
def some_levels(tmp_path_factory):
    """A folder of 40 generated levels. Copy it before rating them."""
    folder = tmp_path_factory.mktemp("levels")
    generate(folder, Order(count=40, difficulty=(0.2, 0.7)), formats="json")
    return folder
