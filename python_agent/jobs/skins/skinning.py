"""From a capture to the files of a skin: fit, bake, score, write."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from python_agent.errors import Stopped
from python_agent.files import write_atomically
from python_agent.jobs.skins.asset import standing
from python_agent.jobs.skins.capture import View
from python_agent.jobs.skins.field import box_span
from python_agent.jobs.skins.fitting import Fit
from python_agent.jobs.skins.painting import paint
from python_agent.jobs.skins.previews import write_sheet, write_turntable
from python_agent.jobs.skins.scores import likeness, nearest_pictures
from python_agent.jobs.skins.surface import surface
from python_agent.learning.runs.stopping import stop_requests

SAVE_SECONDS = 10


def companions(out: Path) -> dict[str, Path]:
    """The other files of the skin at `out`."""
    endings = {"turntable": ".turntable.gif", "sheet": ".views.png", "checkpoint": ".fit"}
    return {name: out.with_suffix(ending) for name, ending in endings.items()}


def finish_fit(fit: Fit, checkpoint: Path, on_round: Callable[[float], None]) -> None:
    """Saves as it goes. Ctrl-C and SIGTERM save at the end of the round, and raise `Stopped`."""
    saved = time.monotonic()
    with stop_requests() as stopping:
        while fit.done < fit.steps:
            on_round(fit.advance())
            if stopping.is_set() or fit.done == fit.steps or time.monotonic() - saved > SAVE_SECONDS:
                fit.save(checkpoint)
                saved = time.monotonic()
            if stopping.is_set():
                raise Stopped(
                    f"at step {fit.done} of {fit.steps}; the same command resumes from {checkpoint}"
                )


def bake(fit: Fit, out: Path, triangles: int) -> dict[str, Any]:
    """Write the GLB and its previews, and return the report."""
    capture, files = fit.capture, companions(out)
    crop = fit.region.box if capture.crop is None and fit.region.surrounded else capture.crop
    if fit.region.surrounded:
        capture = replace(capture, held_out=[_through(fit.region.box, view) for view in capture.held_out])
    fit.trim_underside()
    asset = paint(surface(fit.lattice, crop, triangles), fit)
    stand = standing(asset.vertices, capture.up)
    placement = np.diag(capture.to_data.diagonal()) @ stand
    data_to_model = (placement @ np.linalg.inv(capture.to_data)).tolist()
    write_atomically(out, asset.glb(placement, {"data_to_model": data_to_model}))

    shell, backdrop = fit.shell(), capture.backdrop
    rows: dict[str, list] = {"truth": [], "field": [], "mesh": []}
    for view in capture.held_out:
        light, truth = fit.picture(shell, view.camera), view.over(backdrop)
        rows["truth"].append(truth)
        rows["field"].append((light.colour + (1 - light.alpha[:, None]) * backdrop).view_as(truth))
        rows["mesh"].append(asset.picture(view.camera, backdrop))
    write_sheet(files["sheet"], rows)
    write_turntable(files["turntable"], asset, stand)
    return {
        **likeness(rows["field"], capture),
        "triangles": len(asset.faces),
        # A cropped mesh is not meant to match the whole picture.
        "mesh": likeness(rows["mesh"], capture) if crop is None else None,
        "baseline": likeness([view.over(backdrop) for view in nearest_pictures(capture)], capture),
        "views": {"training": len(capture.training), "held_out": len(capture.held_out)},
        "outline": capture.outline,
        "data_to_model": data_to_model,
        "files": {"model": str(out), "turntable": str(files["turntable"]), "sheet": str(files["sheet"])},
    }


def _through(box: Tensor, view: View) -> View:
    """Only the pixels that look through the box count, since no others are fitted."""
    directions = view.camera.directions()
    near, far = box_span(view.camera.position.expand_as(directions), directions, box)
    return replace(view, counted=view.counted & (far > near).view(view.counted.shape).numpy())
