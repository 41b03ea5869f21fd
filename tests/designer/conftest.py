import numpy as np
import pytest

from python_agent.learning.envs.batched_designer import Workshop


@pytest.fixture(scope="package")
def workshop(studio):
    return Workshop(studio)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
