import os

import pytest

from python_agent.bridge.studio import Studio

# Tests run tiny networks beside engines; more threads only spin against them.
os.environ["OMP_NUM_THREADS"] = "1"

pytest_plugins = ["gltf_check", "local_server"]


@pytest.fixture(scope="session")
def studio():
    with Studio() as shared:
        yield shared
