"""The perceptual networks. For both, a distance is the squared difference of two pictures' features."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn import functional

from reward_gpu.spectral import MOST_PLACES, SpectralConvolution

State = Mapping[str, Tensor]

_IMAGENET_MEAN = (0.485, 0.456, 0.406)
_IMAGENET_DEVIATION = (0.229, 0.224, 0.225)
_SMALLEST_SIDE = 31  # AlexNet's second pooling has no output below this.


class Network(Protocol):
    name: str

    def features(self, pictures: Tensor) -> list[Tensor]:
        """Layers as [n, h, w, channels], for pictures [n, H, W, 3] from -1 to 1, which it overwrites."""


def distance(first: Sequence[Tensor], second: Sequence[Sequence[Tensor]]) -> Tensor:
    """`first` has layers, which it overwrites. `second` has each picture's, as the cache does."""
    layers = []
    for depth, maps in enumerate(first):
        torch._foreach_sub_(maps.unbind(), [picture[depth] for picture in second])
        layers.append(maps.square_().sum(3).sum((1, 2)))
    return torch.stack(layers).sum(0)


class _Convolution(NamedTuple):
    kernel: Tensor
    bias: Tensor
    stride: int
    padding: int

    def __call__(self, maps: Tensor) -> Tensor:
        return functional.conv2d(maps, self.kernel, self.bias, self.stride, self.padding)


def _convolution(kernel: Tensor, bias: Tensor, stride: int, padding: int, on: torch.device) -> _Convolution:
    kernel = kernel.to(on, torch.float32).contiguous(memory_format=torch.channels_last)
    return _Convolution(kernel, bias.to(on, torch.float32), stride, padding)


class _Input:
    """Standardises pictures as both networks saw them in training, and enlarges tiny ones."""

    def __init__(self, device: torch.device) -> None:
        self._centre = torch.tensor(_IMAGENET_MEAN, device=device) * 2 - 1
        self._spread = torch.tensor(_IMAGENET_DEVIATION, device=device) * 2

    def __call__(self, pictures: Tensor) -> Tensor:
        _, height, width, _ = pictures.shape
        # A whole row at a time: broadcasting over three channels is not vectorised.
        pictures.flatten(2).sub_(self._centre.repeat(width)).div_(self._spread.repeat(width))
        pictures = pictures.permute(0, 3, 1, 2)
        if min(height, width) < _SMALLEST_SIDE:
            size = [side * math.ceil(_SMALLEST_SIDE / side) for side in (height, width)]
            pictures = functional.interpolate(pictures, size)
        return pictures.contiguous(memory_format=torch.channels_last)


def _directions(maps: Tensor, gain: Tensor | float, epsilon: float) -> Tensor:
    """Unit vectors along the channels, scaled so that a plain sum of squares is a weighted mean.

    It overwrites `maps`: fresh memory of this size costs more than the arithmetic.
    """
    vectors = maps.float().permute(0, 2, 3, 1)
    places = vectors.shape[1] * vectors.shape[2]
    squares = torch.linalg.vector_norm(vectors, dim=3, keepdim=True).square_()
    return vectors.mul_(squares.add_(epsilon).mul_(places).rsqrt_()).mul_(gain)


class LpipsAlex:
    """LPIPS 0.1 (Zhang et al. 2018): AlexNet's five layers under the published channel weights."""

    name = "lpips-alex"
    _LAYERS = ((0, 4, 2), (3, 1, 2), (6, 1, 1), (8, 1, 1), (10, 1, 1))  # index, stride, padding

    def __init__(self, trunk: State, channel_weights: State, epsilon: float, device: torch.device) -> None:
        self._input = _Input(device)
        self._epsilon = epsilon
        self._layers = [
            _convolution(trunk[f"features.{at}.weight"], trunk[f"features.{at}.bias"], stride, pad, device)
            for at, stride, pad in self._LAYERS
        ]
        # For each layer, the last size of map and the convolution for it.
        self._spectral: dict[int, tuple[tuple[int, int], SpectralConvolution]] = {}
        self._gains = [
            channel_weights[f"lin{depth}.model.1.weight"].flatten().sqrt().to(device) for depth in range(5)
        ]

    def features(self, pictures: Tensor) -> list[Tensor]:
        maps = self._layers[0](self._input(pictures)).relu_()
        layers = [maps]
        for depth in range(1, len(self._layers)):
            maps = self._convolve(depth, _pooled(maps) if depth <= 2 else maps).relu_()
            layers.append(maps)
        return [
            _directions(maps, gain, self._epsilon) for maps, gain in zip(layers, self._gains, strict=True)
        ]

    def _convolve(self, depth: int, maps: Tensor) -> Tensor:
        layer, (height, width) = self._layers[depth], maps.shape[2:]
        if maps.is_cuda or maps.dtype == torch.float16 or height * width > MOST_PLACES:
            return layer(maps)
        if self._spectral.get(depth, (None,))[0] != (height, width):
            with torch.autocast("cpu", enabled=False):
                self._spectral[depth] = (
                    (height, width),
                    SpectralConvolution(layer.kernel, layer.bias, height, width),
                )
        return self._spectral[depth][1](maps.permute(2, 3, 0, 1).contiguous()).permute(2, 3, 0, 1)


def _pooled(maps: Tensor) -> Tensor:
    """The greatest of each 3x3, at a stride of 2. On a CPU this keeps the layout, and finds no indices."""
    if maps.is_cuda:
        return functional.max_pool2d(maps, 3, 2)
    rows = torch.maximum(maps[:, :, :-2:2], maps[:, :, 1:-1:2]).clamp_(min=maps[:, :, 2::2])
    return torch.maximum(rows[..., :-2:2], rows[..., 1:-1:2]).clamp_(min=rows[..., 2::2])


class ResNetStage:
    """The mean cosine distance after each of the two blocks of ResNet-18's first stage.

    Features are never negative, so the distance lies between 0 and 1. It is not fitted to human judgement.
    """

    name = "resnet18"

    def __init__(self, state: State, device: torch.device) -> None:
        def folded(prefix: str, number: int, stride: int = 1, padding: int = 1) -> _Convolution:
            norm = f"{prefix}bn{number}"
            scale = state[f"{norm}.weight"] * (state[f"{norm}.running_var"] + 1e-5).rsqrt()
            kernel = state[f"{prefix}conv{number}.weight"] * scale.view(-1, 1, 1, 1)
            bias = state[f"{norm}.bias"] - state[f"{norm}.running_mean"] * scale
            return _convolution(kernel, bias, stride, padding, device)

        self._input = _Input(device)
        self._stem = folded("", 1, stride=2, padding=3)
        self._blocks = [(folded(f"layer1.{at}.", 1), folded(f"layer1.{at}.", 2)) for at in range(2)]

    def features(self, pictures: Tensor) -> list[Tensor]:
        maps = functional.max_pool2d(self._stem(self._input(pictures)), 3, 2, 1).relu_()
        gain = (2 * len(self._blocks)) ** -0.5  # |a - b|^2 of unit vectors is twice their cosine distance.
        layers = []
        for first, second in self._blocks:
            maps = second(first(maps).relu_()).add_(maps).relu_()
            layers.append(maps)
        return [_directions(maps, gain, 1e-12) for maps in layers]
