"""Choosing a device. That torch sees a GPU does not mean that it has kernels for it."""

import logging
from functools import cache

import torch

from reward_gpu.errors import ScoringError

NO_GPU = "torch finds no GPU"

log = logging.getLogger("reward_gpu")


def choose_device(wanted: str | torch.device = "auto") -> torch.device:
    """ "auto" is CUDA where it works, and else the CPU, with a warning if there is a GPU."""
    if wanted == "auto":
        return torch.device("cpu" if _passes_over_the_gpu() else "cuda")
    try:
        device = torch.device(wanted)
    except RuntimeError as error:
        raise ScoringError(f"unknown device {wanted!r}; choose auto, cpu, cuda or cuda:N") from error
    if device.type not in ("cpu", "cuda"):
        raise ScoringError(f"device {device} is not supported; choose auto, cpu, cuda or cuda:N")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise ScoringError(f"this machine has no device {device}; choose auto or cpu")
    if device.type == "cuda" and (problem := cuda_problem(device.index)):
        raise ScoringError(f"{problem}; choose auto or cpu")
    return device


@cache
def cuda_problem(index: int | None = None) -> str:
    """Why a kernel does not run on that GPU, or on the current one; nothing if it does."""
    if not torch.cuda.is_available():
        return NO_GPU
    try:
        _run_a_kernel(torch.device("cuda" if index is None else f"cuda:{index}"))
    except RuntimeError as error:
        built_for, reason = " ".join(torch.cuda.get_arch_list()), str(error).partition("\n")[0]
        return f"the GPU does not run this torch, which is built for {built_for} ({reason})"
    return ""


def _run_a_kernel(device: torch.device) -> None:
    torch.ones(8, device=device).add_(1).sum().item()


@cache
def _passes_over_the_gpu() -> bool:
    if (problem := cuda_problem()) and problem != NO_GPU:
        log.warning("Using the CPU, since %s. Install a torch that is built for it.", problem)
    return bool(problem)
