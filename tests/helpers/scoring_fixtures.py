"""Pretrained weights and level-like pictures for the scoring tests."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

from python_agent.jobs.bench.alexnet import alexnet_weights
from reward_gpu import Scorer


@pytest.fixture(scope="session")
def alexnet_file() -> Path:
    return alexnet_weights()


@pytest.fixture(scope="session")
def resnet() -> Scorer:
    return Scorer(device="cpu", network="resnet18")


@pytest.fixture(scope="session")
def sketches() -> Callable[..., np.ndarray]:
    def draw(count: int, height: int = 64, width: int = 64, seed: int = 0, grain: float = 6) -> np.ndarray:
        """Flat patches with sharp edges, as in a top-down render: uint8 [count, height, width, 3]."""
        random = np.random.default_rng(seed)
        pictures = np.empty((count, height, width, 3))
        for picture in pictures:
            picture[:] = random.integers(0, 256, 3)
            for _ in range(12):
                top, left = random.integers(height), random.integers(width)
                tall, wide = random.integers(1, height // 2 + 2), random.integers(1, width // 2 + 2)
                picture[top : top + tall, left : left + wide] = random.integers(0, 256, 3)
        return (pictures + random.normal(0, grain, pictures.shape)).clip(0, 255).astype(np.uint8)

    return draw
