"""`towerforge skin`."""

import json
import math
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from python_agent.errors import InputError, SetupError

if TYPE_CHECKING:
    import numpy as np


def skin(
    context: typer.Context,
    data: Annotated[Path, typer.Argument(help="A folder with a transforms.json or transforms_train.json.")],
    out: Annotated[Path, typer.Option(metavar="FILE.glb", help="The model; its previews go beside it.")],
    triangles: Annotated[int, typer.Option(metavar="N", min=100, max=100_000, help="At most.")] = 5000,
    box: Annotated[
        str | None,
        typer.Option(metavar="X,Y,Z,X,Y,Z", help="Keep only this: two corners, in the cameras' coordinates."),
    ] = None,
    up: Annotated[
        Literal["x", "y", "z", "-x", "-y", "-z"] | None,
        typer.Option(help="The data's upward axis; else found from the cameras."),
    ] = None,
    steps: Annotated[int, typer.Option(metavar="N", min=100, max=1_000_000, help="The fit's length.")] = 1200,
    size: Annotated[
        int, typer.Option(metavar="PIXELS", min=16, max=1024, help="Larger pictures are shrunk to this.")
    ] = 256,
    device: Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="auto prefers CUDA.")] = "auto",
    seed: Annotated[int, typer.Option(metavar="S", min=0, max=2**31, help="For the choice of rays.")] = 0,
    skip_missing: Annotated[
        bool, typer.Option("--skip-missing", help="Name missing pictures, but go on without them.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Fit a radiance field to posed pictures, and bake it into a game asset."""
    corners = _corners(box) if box is not None else None
    if out.suffix.lower() != ".glb" or out.is_dir():
        raise InputError(f"{out}: --out must be a file that ends in .glb")

    import numpy as np

    from python_agent.frontends.cli.progress import progress_bar
    from python_agent.jobs.skins.capture import read_capture
    from python_agent.jobs.skins.fitting import Fit
    from python_agent.jobs.skins.skinning import bake, companions, finish_fit
    from python_agent.locks import claimed_file
    from reward_gpu.devices import choose_device, cuda_problem

    if device == "cuda" and (problem := cuda_problem()):
        raise SetupError(f"--device cuda: {problem}; give --device cpu")
    capture = read_capture(data, size, corners, skip_missing)
    if up:
        capture = replace(capture, up=np.eye(3)["xyz".index(up[-1])] * (-1 if up[0] == "-" else 1))
    if capture.outline == "scene" and capture.crop is None:
        print(
            "no alpha, masks or plain backdrop: keeping the scene's middle; --box crops it", file=sys.stderr
        )
    check_writable(out.parent)
    context.with_resource(claimed_file(out))
    fit = Fit(capture, steps, choose_device(device).type, seed)
    checkpoint = companions(out)["checkpoint"]
    if checkpoint.exists():
        fit.resume(checkpoint)
    if fit.done:
        print(f"resuming at step {fit.done} of {steps}", file=sys.stderr)
    with progress_bar() as progress:
        task = progress.add_task("fitting", total=steps, completed=fit.done)

        def on_round(psnr: float) -> None:
            progress.update(task, completed=fit.done, description=f"fitting, {psnr:.1f} dB")
            if not progress.console.is_terminal:
                print(f"step {fit.done} of {steps}: {psnr:.1f} dB in training", file=sys.stderr, flush=True)

        finish_fit(fit, checkpoint, on_round)
    print("baking the mesh", file=sys.stderr)
    report = bake(fit, out, triangles)
    checkpoint.unlink()
    if as_json:
        print(json.dumps(report))
        return
    print(f"On {len(capture.held_out)} held-out views:")
    for name, row in (("field", report), ("mesh", report["mesh"]), ("nearest picture", report["baseline"])):
        if row:
            print(f"  {name:16} PSNR {row['psnr']:5.2f} dB   SSIM {row['ssim']:.3f}")
    print(f"{report['triangles']} triangles. Wrote {', '.join(report['files'].values())}")


def check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}; give an --out that you can write to") from None


def _corners(box: str) -> "np.ndarray":
    import numpy as np

    try:
        numbers = [float(word) for word in box.replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != 6 or not all(map(math.isfinite, numbers)) or np.equal(numbers[:3], numbers[3:]).any():
        raise InputError(f"--box {box}: give two opposite corners as six numbers, such as -1,-1,0,1,1,2")
    return np.sort(np.reshape(numbers, (2, 3)), axis=0)
