import pytest

from python_agent.bridge.studio import Studio

pytest_plugins = ["gltf_check", "local_server"]


@pytest.fixture(scope="session")
def studio():
    with Studio() as shared:
        yield shared
