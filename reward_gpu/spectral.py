"""Convolutions on small maps, as products of their Fourier coefficients.

At 64 pixels AlexNet's last four layers see maps of 7x7 and 3x3. There this takes under a third of the
multiplications of a direct convolution, and gives the same values to float32's rounding.
"""

import numpy as np
import torch
from torch import Tensor

# The transforms are dense matrices, whose cost grows with the square of this.
MOST_PLACES = 49


class SpectralConvolution:
    """A convolution of stride 1 that keeps the size of maps of this `height` and `width`."""

    def __init__(self, kernel: Tensor, bias: Tensor, height: int, width: int) -> None:
        radius = kernel.shape[-1] // 2
        # With this period, whatever wraps around lands on the zero padding.
        period = np.array([height, width]) + radius
        places = np.indices((height, width)).reshape(2, -1)
        taps = radius - np.indices(kernel.shape[-2:]).reshape(2, -1)
        forward, filters, back = [], [], []
        for frequency in np.ndindex(*period):
            conjugate = tuple(-np.array(frequency) % period)
            if conjugate < frequency:
                continue
            x, w = (np.exp(-2j * np.pi * (frequency / period) @ at) for at in (places, taps))
            if conjugate == frequency:
                forward.append(x.real)
                filters.append(w.real)
                back.append(x.real)
            else:
                # Gauss's three real products for one complex one. The conjugate's share doubles each.
                forward += [x.real + x.imag, x.real, x.imag]
                filters += [w.real, w.imag - w.real, w.real + w.imag]
                back += [2 * (x.real + x.imag), 2 * x.imag, -2 * x.real]

        def matrix(rows: list[np.ndarray]) -> Tensor:
            return torch.from_numpy(np.array(rows)).to(kernel)

        self._forward = matrix(forward)  # [points, places]
        self._back = (matrix(back).T / int(period.prod())).contiguous()  # [places, points]
        self._filters = torch.tensordot(
            matrix(filters), kernel.flatten(2).permute(2, 0, 1), 1
        )  # [points, out, in]
        self._bias = bias
        self._halved: list[Tensor] = []

    def __call__(self, maps: Tensor) -> Tensor:
        """[height, width, n, in] to [height, width, n, out], in the type of `maps`."""
        height, width, count, channels = maps.shape
        places = maps.view(height * width, -1)
        if maps.dtype == torch.float32:
            points = _product(self._forward, places.T).view(-1, count, channels)
            convolved = _product(
                self._back, torch.stack(list(map(_product, points, self._filters))).flatten(1).T
            )
        else:
            self._halved = self._halved or [
                one.to(maps) for one in (self._forward, self._filters.mT, self._back)
            ]
            forward, filters, back = self._halved
            convolved = back @ ((forward @ places).view(-1, count, channels) @ filters).flatten(1)
        return convolved.view(height, width, count, -1).add_(self._bias)


def _product(first: Tensor, second: Tensor) -> Tensor:
    """first @ second.T, by oneDNN. Torch would choose MKL, which on AMD's processors takes twice as long."""
    if not torch.backends.mkldnn.is_available():
        return first @ second.T
    return torch.ops.mkldnn._linear_pointwise(first, second, None, "none", [], "")
