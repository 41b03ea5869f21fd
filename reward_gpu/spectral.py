"""Convolutions on small maps, as products of their Fourier coefficients.

At 64 pixels AlexNet's last four layers see maps of 7x7 and 3x3. There this takes under a third of the
multiplications of a direct convolution, and gives the same values to float32's rounding.
"""

import threading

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
            matrix(filters), kernel.flatten(2).permute(2, 1, 0), 1
        )  # [points, in, out]
        self._bias = bias
        # Kept between calls: the system would clear these megabytes each time that it lent them.
        self._kept = threading.local()

    def __call__(self, maps: Tensor) -> Tensor:
        count, _, height, width = maps.shape
        places = maps.permute(2, 3, 0, 1).reshape(height * width, -1)
        points, products = vars(self._kept).setdefault("buffers", (maps.new_empty(0), maps.new_empty(0)))
        torch.mm(self._forward, places, out=points.resize_(0))
        torch.bmm(points.view(len(points), count, -1), self._filters, out=products.resize_(0))
        convolved = torch.bmm(self._back.expand(count, -1, -1), products.transpose(0, 1))
        return convolved.view(count, height, width, -1).add_(self._bias).permute(0, 3, 1, 2)
