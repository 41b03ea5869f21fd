"""Scoring one picture against another."""

import logging
import math
from pathlib import Path
from typing import Any, Literal

from python_agent.distribution import explaining_missing_packages
from python_agent.errors import InputError, SetupError
from python_agent.pictures import read_picture

# Scoring holds a few hundred bytes for each pixel.
MAX_SCORED_PIXELS = 4096 * 4096

log = logging.getLogger(__name__)


@explaining_missing_packages()
def score(
    picture: Path | str,
    target: Path | str,
    *,
    network: Literal["auto", "alex", "resnet18"] = "auto",
    weights: Path | str | None = None,
) -> dict[str, Any]:
    """`ssim`, `perceptual_distance`, `perceptual` (the network) and the `size` that they were scored at."""
    wanted = read_picture(target)
    height, width, _ = wanted.shape
    if width * height > MAX_SCORED_PIXELS:
        shrink = math.sqrt(MAX_SCORED_PIXELS / (width * height))
        width, height = max(1, int(width * shrink)), max(1, int(height * shrink))
        log.warning("%s is too large to score whole; scoring at %dx%d", target, width, height)
        wanted = read_picture(target, (width, height))
    drawn = read_picture(picture, (width, height))

    from reward_gpu import Scorer, ScoringError, WeightsError

    try:
        scorer = Scorer(network=network, weights=weights, cache_size=0)
        scores = scorer.score(drawn[None], wanted[None])
    except ScoringError as error:
        raise InputError(str(error)) from None
    except WeightsError as error:
        raise SetupError(str(error)) from None
    figures = {"ssim": float(scores.ssim[0]), "perceptual_distance": float(scores.perceptual_distance[0])}
    return {**figures, "perceptual": scorer.perceptual, "size": [width, height]}
