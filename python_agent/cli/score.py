"""`towerforge score`: how closely one picture resembles another."""

import json
import math
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from python_agent.errors import InputError, SetupError

# Scoring holds a few hundred bytes for each pixel.
MAX_SCORED_PIXELS = 4096 * 4096


def score(
    picture: Annotated[Path, typer.Argument(help="The picture to judge; stretched to the target's size.")],
    target: Annotated[Path, typer.Argument(help="The picture it should resemble.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    network: Annotated[
        Literal["auto", "alex", "resnet18"],
        typer.Option(help="alex is LPIPS; auto takes it when its weights can be had, else resnet18."),
    ] = "auto",
    weights: Annotated[
        Path | None, typer.Option(help="The network's weights (.pth or .safetensors), instead of a download.")
    ] = None,
) -> None:
    """Compare a picture with a target by SSIM and perceptual distance."""
    from python_agent.pictures import read_picture

    wanted = read_picture(target)
    height, width, _ = wanted.shape
    if width * height > MAX_SCORED_PIXELS:
        shrink = math.sqrt(MAX_SCORED_PIXELS / (width * height))
        width, height = max(1, int(width * shrink)), max(1, int(height * shrink))
        print(f"{target} is too large to score whole; scoring at {width}x{height}", file=sys.stderr)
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

    ssim, distance = float(scores.ssim[0]), float(scores.perceptual_distance[0])
    if as_json:
        result = {"ssim": ssim, "perceptual_distance": distance, "perceptual": scorer.perceptual}
        print(json.dumps(result | {"size": [width, height]}))
    else:
        print(f"SSIM                 {ssim:.4f}  (1 is identical)")
        print(f"Perceptual distance  {distance:.4f}  (0 is identical; {scorer.perceptual})")
