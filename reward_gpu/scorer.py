"""Scores frames against targets, computing each target's share of the work only once."""

import math
import threading
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from reward_gpu import networks, ssim
from reward_gpu.batches import Pictures, checked, content_keys, on_device, unit_floats
from reward_gpu.cache import CacheInfo, Layers, TargetCache
from reward_gpu.devices import choose_device
from reward_gpu.errors import ScoringError
from reward_gpu.lanes import Lanes
from reward_gpu.weights import BACKENDS, NETWORKS, load_network, log

# Pixels handled at once. A core is fastest while the maps fit its caches; a GPU wants few, large launches.
_CPU_CHUNK = 128 * 64 * 64
_CPU_SSIM_CHUNK = 16 * 64 * 64
_GPU_CHUNK = 1024 * 64 * 64


@dataclass(frozen=True)
class Scores:
    """One float32 for each pair. Equal pictures have an SSIM of 1 and a distance of 0."""

    ssim: np.ndarray
    perceptual_distance: np.ndarray


class Scorer:
    """SSIM and a perceptual distance for batches of RGB pictures.

    device: "auto" (CUDA where it works), or a torch device.
    backend: the package whose LPIPS is reproduced; the other one stands in if it is missing.
    network: "alex" for LPIPS, "resnet18", or "auto" for LPIPS whenever AlexNet's weights can be had.
    weights: a .pth or .safetensors file for the network (AlexNet under "auto"), in place of the download.
    cache_size: how many targets to remember; 0 for none.
    input_range: the values of black and white in float pictures. uint8 always runs from 0 to 255.
    normalize: stretch `input_range` to the -1 to 1 that the networks expect, or pass it on as it is.
    mixed_precision: run the network's convolutions in float16, or on a CPU in bfloat16, but not SSIM.
    """

    def __init__(
        self,
        device: str | torch.device = "auto",
        backend: Literal["lpips", "torchmetrics"] = "lpips",
        network: Literal["auto", "alex", "resnet18"] = "auto",
        weights: Path | str | None = None,
        cache_size: int = 512,
        input_range: tuple[float, float] = (0.0, 1.0),
        normalize: bool = True,
        mixed_precision: bool = False,
    ) -> None:
        for name, value, choices in (("backend", backend, BACKENDS), ("network", network, NETWORKS)):
            if value not in choices:
                raise ScoringError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
        if cache_size < 0:
            raise ScoringError(f"cache_size is {cache_size}; it must be 0 or more")
        low, high = input_range
        if not -math.inf < low < high < math.inf:
            raise ScoringError(f"input_range is {low} to {high}; give two finite numbers, the lower first")
        if not normalize and (low < -1 or high > 1):
            raise ScoringError(f"input_range {low:g} to {high:g} is outside -1 to 1, so it needs normalize")
        self.device = choose_device(device)
        self._input_range = (low, high)
        self._network_range = (-1.0, 1.0) if normalize else (low, high)
        self._network = load_network(network, backend, Path(weights) if weights else None, self.device)
        self._cache = TargetCache(cache_size)
        self._lanes = Lanes()
        self._is_mixed = mixed_precision
        self._half = torch.float16 if self.device.type == "cuda" else torch.bfloat16
        self._lock = threading.Lock()

    @property
    def perceptual(self) -> str:
        """The distance in use: "lpips-alex" or "resnet18"."""
        return self._network.name

    def cache_info(self) -> CacheInfo:
        return self._cache.info()

    def score(self, frames: Pictures, targets: Pictures, keys: Sequence[Hashable] | None = None) -> Scores:
        """Score frames[i] against targets[i]; both are [n, H, W, 3] or [n, 3, H, W], uint8 or float.

        `keys` name the targets for the cache, and one key must always mean one picture at a given size.
        Without them, targets are known by a hash of their pixels.
        """
        frames = checked(frames, "frames", self._input_range)
        targets = checked(targets, "targets", self._input_range)
        if frames.shape != targets.shape:
            raise ScoringError(
                f"frames are {list(frames.shape)} and targets {list(targets.shape)}; "
                "give each frame one target of its own size"
            )
        count, height, width, _ = frames.shape
        if keys is not None and len(keys) != count:
            raise ScoringError(f"{len(keys)} keys for {count} targets; give one key for each")
        if count == 0:
            return Scores(np.empty(0, np.float32), np.empty(0, np.float32))

        names = content_keys(targets) if keys is None else list(keys)
        on_gpu = self.device.type == "cuda"
        lanes = 1 if on_gpu else torch.get_num_threads()
        step = max(1, (_GPU_CHUNK if on_gpu else _CPU_CHUNK * lanes) // (height * width))
        chunks = [slice(start, start + step) for start in range(0, count, step)]

        def scored() -> np.ndarray:
            parts = [self._score_chunk(frames[rows], targets[rows], names[rows], lanes) for rows in chunks]
            return torch.cat(parts, dim=1).cpu().numpy()  # [2, n]

        with self._lock, torch.inference_mode(), _full_precision(self.device):
            values = scored()
            if self._is_mixed and not np.isfinite(values).all():
                log.warning("%s overflowed in float16; scoring in float32 from now on.", self.perceptual)
                self._is_mixed = False
                self._cache.clear()
                values = scored()
        if not np.isfinite(values).all():
            raise ScoringError(f"{self.perceptual} gave a non-finite score; its weights file is damaged")
        return Scores(*values)

    def _score_chunk(self, frames: Tensor, targets: Tensor, names: Sequence[Hashable], lanes: int) -> Tensor:
        frames, targets = on_device(frames, self.device), on_device(targets, self.device)

        def features_of_targets(rows: list[int]) -> list[Layers]:
            parts = self._lanes.map(lambda part: self._features(targets[rows[part]]), len(rows), lanes)
            return [picture for layers in parts for picture in zip(*layers, strict=True)]

        def compared(part: slice) -> Tensor:
            return self._compared(frames[part], targets[part], wanted[part])

        wanted = self._cache.fetch(targets.shape[1:], names, features_of_targets)
        return torch.cat(list(self._lanes.map(compared, len(frames), lanes)), dim=1)

    def _compared(self, frames: Tensor, targets: Tensor, wanted: Sequence[Layers]) -> Tensor:
        distances = networks.distance(self._features(frames), wanted)
        step = len(frames) if frames.is_cuda else max(1, _CPU_SSIM_CHUNK // frames[0, ..., 0].numel())
        similarities = [
            ssim.similarity(unit_floats(first, self._input_range), unit_floats(second, self._input_range))
            for first, second in zip(frames.split(step), targets.split(step), strict=True)
        ]
        return torch.stack([torch.cat(similarities), distances])

    def _features(self, batch: Tensor) -> list[Tensor]:
        low, high = self._network_range
        pictures = unit_floats(batch, self._input_range).mul_(high - low).add_(low)
        with torch.autocast(self.device.type, self._half, enabled=self._is_mixed):
            return self._network.features(pictures)


@contextmanager
def _full_precision(device: torch.device) -> Iterator[None]:
    """Keep a caller's mixed precision, and cuDNN's default TF32, out of the scores."""
    with torch.autocast(device.type, enabled=False):
        if device.type == "cuda":
            with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
                yield
        else:
            yield
