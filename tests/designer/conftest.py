import numpy as np
import pytest

from python_agent.envs.workshop import Workshop


@pytest.fixture(scope="package")
def workshop(studio):
    return Workshop(studio)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
