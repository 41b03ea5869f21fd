"""Structural similarity (Wang et al. 2004): an 11-pixel Gaussian window over mirrored borders."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

_RADIUS = 5
_BELL = np.exp(-0.5 * (np.arange(-_RADIUS, _RADIUS + 1) / 1.5) ** 2)
_WINDOW = _BELL / _BELL.sum()
_C1, _C2 = 0.01**2, 0.03**2

# A matrix product costs a whole side for each pixel; past this length eleven shifted sums cost less.
_LONGEST_BANDED_SIDE = 512


def moments(pictures: Tensor) -> list[Tensor]:
    """Centred pixels, their local mean and their local variance, each [n, 3, H, W]."""
    # Centring halves the magnitudes whose squares cancel in the variance, where float32 is weakest.
    pixels = pictures.contiguous() - 0.5
    mean = _blur(pixels)
    variance = _blur(pixels * pixels).addcmul_(mean, mean, value=-1)
    return [pixels, mean, variance]


def similarity(first: list[Tensor], second: list[Tensor]) -> Tensor:
    """The SSIM of each pair, [n], from the two sides' moments."""
    (x, mean_x, variance_x), (y, mean_y, variance_y) = first, second
    covariance = _blur(x * y).addcmul_(mean_x, mean_y, value=-1)
    structure = covariance.mul_(2).add_(_C2).div_((variance_x + variance_y).add_(_C2))
    light_x, light_y = mean_x + 0.5, mean_y + 0.5
    energy = (light_x * light_x).addcmul_(light_y, light_y).add_(_C1)
    luminance = light_x.mul_(light_y).mul_(2).add_(_C1).div_(energy)
    return structure.mul_(luminance).mean((1, 2, 3))


def _blur(maps: Tensor) -> Tensor:
    height, width = maps.shape[-2:]
    # On CUDA a host program may have switched matrix products to TF32, which is too coarse for variances.
    if maps.is_cuda or max(height, width) > _LONGEST_BANDED_SIDE:
        return _shifted_sum(_shifted_sum(maps, -1), -2)
    return _band(height) @ (maps @ _band(width).T)


def _mirrored(length: int) -> np.ndarray:
    return np.pad(np.arange(length), _RADIUS, mode="reflect")


@lru_cache(maxsize=16)
def _band(length: int) -> Tensor:
    """The window as a [length, length] matrix, with the mirrored border folded into its edge rows."""
    matrix = np.zeros((length, length))
    rows, sources = np.arange(length), _mirrored(length)
    for offset, weight in enumerate(_WINDOW):
        matrix[rows, sources[offset : offset + length]] += weight
    return torch.from_numpy(matrix).float()


def _shifted_sum(maps: Tensor, axis: int) -> Tensor:
    length = maps.shape[axis]
    padded = maps.index_select(axis, torch.from_numpy(_mirrored(length)).to(maps.device))
    total = torch.zeros_like(maps)
    for offset, weight in enumerate(_WINDOW.tolist()):
        total.add_(padded.narrow(axis, offset, length), alpha=weight)
    return total
