"""`towerforge score`: how closely one picture resembles another."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer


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
    from python_agent.jobs import scoring

    found = scoring.score(picture, target, network=network, weights=weights)
    if as_json:
        print(json.dumps(found))
    else:
        ssim, distance = found["ssim"], found["perceptual_distance"]
        print(f"SSIM                 {ssim:.4f}  (1 is identical)")
        print(f"Perceptual distance  {distance:.4f}  (0 is identical; {found['perceptual']})")
