"""Checks a batch of pictures and brings it to the device as floats from 0 to 1."""

import hashlib

import numpy as np
import torch
from torch import Tensor

from reward_gpu.errors import ScoringError

Pictures = np.ndarray | Tensor

# Resizing and tone mapping leave floats a rounding error outside their range.
_RANGE_SLACK = 1e-3


def checked(pictures: Pictures, name: str, input_range: tuple[float, float]) -> Tensor:
    """The batch as [n, H, W, 3], with its type and device unchanged."""
    batch = _as_tensor(pictures, name)
    if batch.ndim != 4 or 3 not in (batch.shape[1], batch.shape[3]) or 0 in batch.shape[1:]:
        raise ScoringError(
            f"{name} have shape {list(batch.shape)}; expected [n, height, width, 3] or "
            "[n, 3, height, width], at least one pixel each way"
        )
    if batch.is_floating_point() and len(batch):
        _check_values(batch, name, *input_range)
    return batch if batch.shape[3] == 3 else batch.permute(0, 2, 3, 1)


def on_device(batch: Tensor, device: torch.device) -> Tensor:
    """In its own type, so that bytes cross as bytes; to a GPU from pinned memory, without waiting."""
    if device.type == "cuda" and batch.device.type == "cpu":
        return batch.contiguous().pin_memory().to(device, non_blocking=True)
    return batch.to(device).contiguous()


def unit_floats(batch: Tensor, input_range: tuple[float, float]) -> Tensor:
    if batch.dtype == torch.uint8:
        return batch.float().div_(255)
    low, high = input_range
    return (batch.float() - low).div_(high - low)


def content_keys(batch: Tensor) -> list[bytes]:
    rows = batch.cpu().contiguous().flatten(1).view(torch.uint8).numpy()
    return [hashlib.sha256(row).digest() for row in rows]


def _as_tensor(pictures: Pictures, name: str) -> Tensor:
    if isinstance(pictures, Tensor):
        if pictures.dtype == torch.uint8 or pictures.is_floating_point():
            return pictures.detach()
    elif not isinstance(pictures, np.ndarray):
        raise ScoringError(f"{name} must be a numpy array or a torch tensor, not {type(pictures).__name__}")
    elif pictures.dtype in (np.uint8, np.float16, np.float32, np.float64):
        # torch refuses flipped views and warns about read-only buffers, such as bytes from a socket.
        return torch.from_numpy(np.require(pictures, requirements=["C", "W"]))
    raise ScoringError(f"{name} have type {pictures.dtype}; convert them to uint8 or floats")


def _check_values(batch: Tensor, name: str, low: float, high: float) -> None:
    least, most = (float(extreme) for extreme in torch.aminmax(batch))
    if not np.isfinite([least, most]).all():
        position = int(batch.isfinite().flatten(1).all(1).logical_not().nonzero()[0])
        raise ScoringError(f"{name}[{position}] holds NaN or infinite values")
    slack = _RANGE_SLACK * (high - low)
    if least < low - slack or most > high + slack:
        raise ScoringError(
            f"{name} hold values from {least:g} to {most:g}, outside input_range {low:g} to {high:g}; "
            "rescale them or change input_range"
        )
