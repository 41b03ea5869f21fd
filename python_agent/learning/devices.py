"""The device that a run learns on, and how busy it is."""

import torch

from python_agent.errors import InputError
from reward_gpu.devices import choose_device, cuda_problem


def training_device(wanted: str) -> torch.device:
    if wanted == "cuda" and (problem := cuda_problem()):
        raise InputError(f"training.device is cuda, but {problem}; use auto or cpu")
    return choose_device(wanted)


def is_using_a_gpu() -> bool:
    return torch.cuda.is_initialized() and not cuda_problem()


def gpu_busy_share() -> float | None:
    """The driver's last sample. Under WSL and MIG it has none."""
    try:
        return torch.cuda.utilization() / 100
    except Exception:  # NVML's errors, a missing NVML and torch's own share no narrower base.
        return None
