"""`reward_gpu` against torchmetrics' SSIM and the `lpips` package, on the real AlexNet. Needs no Godot."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from python_agent.config.schema import Settings
from python_agent.errors import InputError
from python_agent.jobs.bench import work
from python_agent.jobs.bench.alexnet import alexnet_weights
from python_agent.jobs.bench.measuring import Plan, Result, in_turn, timed
from reward_gpu import Scorer, ScoringError
from reward_gpu.weights import alexnet_path, read_alexnet

# A GPU needs larger batches to be busy.
GPU_COPIES = 16
# The libraries get whichever of these suits them best on the machine.
BATCHES = {"cpu": (16, 64), "cuda": (1024, 4096)}
LAYOUTS = (torch.contiguous_format, torch.channels_last)
TOLERANCE = 5e-4
MIXED_TOLERANCE = 3e-3


def measure(plan: Plan) -> Result:
    weights = weights_file(plan.settings)
    device = new_scorer(plan.settings, 0).device
    frames, targets = pairs(plan.levels, GPU_COPIES if device.type == "cuda" else 1)
    count = len(frames)

    def ours(scorer: Scorer) -> np.ndarray:
        scores = scorer.score(frames, targets, range(count))
        return np.stack([scores.ssim, scores.perceptual_distance])

    libraries = _libraries(weights, device)
    ways = {
        f"batches of {batch}, {str(layout).removeprefix('torch.')}": timed(
            partial(libraries, frames, targets, batch, layout)
        )
        for batch in BATCHES[device.type]
        for layout in LAYOUTS
    }
    kinds = {"cached": (count, False), "fresh": (0, False), "mixed": (count, True), "mixed_fresh": (0, True)}
    sides = {name: timed(partial(ours, new_scorer(plan.settings, *kind))) for name, kind in kinds.items()}
    in_turn(sides | ways, 1, None)
    tried = in_turn(ways, 1, None)
    best = min(tried, key=tried.__getitem__)
    exact = {"libraries": ways[best], "cached": sides["cached"], "fresh": sides["fresh"]}
    in_turn(exact, 1, partial(np.allclose, atol=TOLERANCE))
    seconds = in_turn(exact | sides, plan.repeats, partial(np.allclose, atol=MIXED_TOLERANCE))
    rates = {name: count / took for name, took in seconds.items()}
    details = {
        "pairs": count,
        "device": device.type,
        "threads": torch.get_num_threads(),
        "libraries": {way: count / took for way, took in tried.items()},
    }
    rows = {
        name: Result(rates[name], rates["libraries"], "pairs/s", 5 if cache and device.type == "cpu" else 3)
        for name, (cache, _) in kinds.items()
    }
    return replace(rows.pop("cached"), details=details, also=rows)


def weights_file(settings: Settings) -> Path:
    if settings.scoring.weights is not None:
        return Path(settings.scoring.weights)
    return alexnet_path() if alexnet_path().is_file() else alexnet_weights()


def new_scorer(settings: Settings, cache_size: int, is_mixed: bool = False) -> Scorer:
    try:
        return Scorer(
            settings.training.device,
            "lpips",
            "alex",
            weights_file(settings),
            cache_size,
            mixed_precision=is_mixed,
        )
    except ScoringError as error:
        raise InputError(str(error)) from None


def pairs(levels: int, copies: int) -> tuple[np.ndarray, np.ndarray]:
    """Each frame in its four turns, against the frame before it."""
    drawn = work.frames()[:levels]
    frames = np.concatenate([np.rot90(drawn, turns, (1, 2)) for turns in range(4)] * copies)
    return np.ascontiguousarray(frames), np.ascontiguousarray(np.roll(frames, 1, axis=0))


def lpips_module(weights: Path) -> torch.nn.Module:
    """The package's own module, with the trunk from `weights` in place of its download."""
    import lpips

    with warnings.catch_warnings(action="ignore"):
        module = lpips.LPIPS(net="alex", pnet_rand=True, verbose=False)
    trunk = read_alexnet(weights)
    names = module.net.state_dict()
    module.net.load_state_dict({name: trunk[f"features.{name.partition('.')[2]}"] for name in names})
    return module.requires_grad_(False)


def _libraries(weights: Path, device: torch.device) -> Callable[..., np.ndarray]:
    from torchmetrics.functional.image import structural_similarity_index_measure

    lpips = lpips_module(weights).to(device)

    @torch.inference_mode()
    def score(frames: np.ndarray, targets: np.ndarray, batch: int, layout: torch.memory_format) -> np.ndarray:
        parts = []
        # In TF32, which cuDNN would choose, the libraries' SSIM is no longer the same value.
        with torch.backends.cudnn.flags(enabled=True, benchmark=True, allow_tf32=False):
            for start in range(0, len(frames), batch):
                first, second = (
                    torch.from_numpy(side[start : start + batch])
                    .to(device)
                    .permute(0, 3, 1, 2)
                    .contiguous(memory_format=layout)
                    / 255
                    for side in (frames, targets)
                )
                ssim = structural_similarity_index_measure(first, second, data_range=1.0, reduction="none")
                assert isinstance(ssim, torch.Tensor)
                parts.append(torch.stack([ssim, lpips(first, second, normalize=True).flatten()]))
        return torch.cat(parts, dim=1).cpu().numpy()

    return score
