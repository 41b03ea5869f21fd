"""Batched SSIM and perceptual distance, on CUDA when present and otherwise on the CPU."""

from reward_gpu.cache import CacheInfo
from reward_gpu.errors import ScoringError, WeightsError
from reward_gpu.scorer import Scorer, Scores

__all__ = ["CacheInfo", "Scorer", "Scores", "ScoringError", "WeightsError"]
