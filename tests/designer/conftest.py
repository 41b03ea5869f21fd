import numpy as np
import pytest

from python_agent.learning.envs.batched_designer import BatchedDesignerEnv


@pytest.fixture(scope="package")
def envs(godot):
    return BatchedDesignerEnv(godot)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
