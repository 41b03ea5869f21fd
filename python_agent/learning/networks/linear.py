"""A linear layer for the learner on a CPU.

Torch gives matrix products to MKL, which on AMD's processors reaches less than half of their rate. It gives
convolutions to oneDNN, which reaches all of it. So many rows at once go through a 1x1 convolution.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

LEAST_ROWS, LEAST_OUTPUTS = 512, 8
# oneDNN compiles a kernel for each shape, so rows are padded to a number with this many significant bits.
BITS = 4
# With fewer pictures than this, torch would not choose oneDNN on one thread.
PICTURES = 16


def rounded_rows(count: int) -> int:
    """So many rows need no padding."""
    return count + -count % (1 << count.bit_length() - BITS) if count >= LEAST_ROWS else count


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        if torch.compiler.is_compiling() or not input.is_cpu or torch.is_inference_mode_enabled():
            return super().forward(input)
        count = input.numel() // self.in_features
        if count < LEAST_ROWS or self.out_features < LEAST_OUTPUTS:
            return super().forward(input)
        rows, spare = input.reshape(count, -1), rounded_rows(count) - count
        pictures = (F.pad(rows, (0, 0, 0, spare)) if spare else rows).view(PICTURES, -1, 1, self.in_features)
        outputs = F.conv2d(pictures.permute(0, 3, 1, 2), self.weight[:, :, None, None], self.bias)
        outputs = outputs.permute(0, 2, 3, 1).reshape(-1, self.out_features)
        return (outputs[:count] if spare else outputs).view(*input.shape[:-1], -1)
