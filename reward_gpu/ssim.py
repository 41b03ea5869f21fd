"""Structural similarity (Wang et al. 2004): an 11-pixel Gaussian window over mirrored borders.

It is worked out from the sum and the difference of two pictures, which takes four blurs, not five.
"""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

_RADIUS = 5
_BELL = np.exp(-0.5 * (np.arange(-_RADIUS, _RADIUS + 1) / 1.5) ** 2)
_WINDOW = _BELL / _BELL.sum()
_C1, _C2 = 0.01**2, 0.03**2


def similarity(first: Tensor, second: Tensor) -> Tensor:
    """The SSIM of each pair, [n], of pictures [n, H, W, 3] from 0 to 1."""
    count, height, width, _ = first.shape
    # Every colour of every picture is a channel of one map, so a blur fills the vector registers.
    x, y = (side.flatten(1).T.contiguous().view(height, width, -1) for side in (first, second))
    # Centring lessens the magnitudes whose squares cancel in the variance, where float32 is weakest.
    total, variance_of_total = _moments((x + y).sub_(1))
    gap, variance_of_gap = _moments(x - y)
    luminance = _contrast(total.add_(1).square_(), gap.square_(), _C1)
    structure = _contrast(variance_of_total, variance_of_gap, _C2)
    return luminance.mul_(structure).view(height, -1, count).sum(0).sum(0) / (height * width * 3)


def _contrast(of_total: Tensor, of_gap: Tensor, constant: float) -> Tensor:
    """(total - gap + 2c) / (total + gap + 2c). It overwrites both."""
    below = of_total.add_(2 * constant) + of_gap
    return of_total.sub_(of_gap).div_(below)


def _moments(pixels: Tensor) -> tuple[Tensor, Tensor]:
    """The local mean and variance of [H, W, channels]."""
    height, width, channels = pixels.shape
    padded = pixels.view(-1, channels).index_select(0, _mirrored(height, width, pixels.device))
    padded = padded.view(1, height + 2 * _RADIUS, -1, channels).permute(0, 3, 1, 2)
    mean = _blur(padded)
    return mean, _blur(padded.square_()).addcmul_(mean, mean, value=-1)


def _blur(padded: Tensor) -> Tensor:
    channels = padded.shape[1]
    window = _window(channels, padded.device)
    down = functional.conv2d(padded, window.view(channels, 1, -1, 1), groups=channels)
    return (
        functional.conv2d(down, window.view(channels, 1, 1, -1), groups=channels)[0]
        .permute(1, 2, 0)
        .contiguous()
    )


@lru_cache(maxsize=16)
def _window(channels: int, device: torch.device) -> Tensor:
    return torch.from_numpy(_WINDOW).float().repeat(channels).to(device)


@lru_cache(maxsize=4)
def _mirrored(height: int, width: int, device: torch.device) -> Tensor:
    """For each pixel of the padded picture, the one that it repeats."""
    places = np.arange(height * width, dtype=np.int32).reshape(height, width)
    return torch.from_numpy(np.pad(places, _RADIUS, mode="reflect").ravel()).to(device)
