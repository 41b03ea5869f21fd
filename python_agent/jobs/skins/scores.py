"""How well pictures from the held-out cameras match the true ones, and what to compare that with."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from python_agent.jobs.skins.capture import Capture, View
from reward_gpu.ssim import similarity


def likeness(pictures: Sequence[Tensor], capture: Capture) -> dict[str, float]:
    """The mean `psnr` and `ssim` of [height, width, 3] pictures, over the pixels that count."""
    rows = []
    for picture, view in zip(pictures, capture.held_out, strict=True):
        truth, counted = view.over(capture.backdrop), torch.from_numpy(view.counted)
        picture = torch.where(counted[..., None], picture.clamp(0, 1), truth)
        error = (picture - truth).square().mean(2).sum() / counted.sum().clamp(min=1)
        ssim = float(similarity(picture[None], truth[None]))
        # The other pixels were made equal, which must earn nothing.
        ssim = 1 - (1 - ssim) / max(float(view.counted.mean()), 1e-6)
        rows.append((float(-10 * error.clamp(min=1e-10).log10()), ssim))
    psnr, mean_ssim = np.mean(rows, 0).tolist()
    return {"psnr": round(psnr, 2), "ssim": round(mean_ssim, 4)}


def nearest_pictures(capture: Capture) -> list[View]:
    """For each held-out view, the training picture whose camera is nearest, at the same size."""
    nearest = []
    for view in capture.held_out:
        other = min(
            capture.training, key=lambda it: float((it.camera.position - view.camera.position).norm())
        )
        pixels = Image.fromarray(other.pixels).resize((view.camera.lens.width, view.camera.lens.height))
        nearest.append(View(view.camera, np.array(pixels), view.counted))
    return nearest


def overlap(views: Sequence[View], capture: Capture) -> float:
    """The mean intersection over union of silhouettes: the pixels that are over half covered."""
    pairs = [(view.alpha > 0.5, true.alpha > 0.5) for view, true in zip(views, capture.held_out, strict=True)]
    return round(float(np.mean([(a & b).sum() / (a | b).sum().clamp(min=1) for a, b in pairs])), 4)
