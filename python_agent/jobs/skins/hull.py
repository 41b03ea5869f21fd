"""What the outlines alone tell: where the object is, and a shape that holds it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from python_agent.errors import InputError
from python_agent.jobs.skins.capture import Capture, View

MOST_VIEWS = 100
_SEARCH = 48


@dataclass(frozen=True, eq=False)
class Region:
    box: Tensor  # [2, 3]
    # Whether the pictures also show things outside the box.
    surrounded: bool


class Hull:
    """The intersection of the cones that the outlines cast from their cameras."""

    def __init__(self, views: Sequence[View]) -> None:
        self._views = views[:: -(-len(views) // MOST_VIEWS)]
        self._distances = [_outline_distance(view) for view in self._views]

    def distance(self, points: Tensor) -> Tensor:
        """Roughly the signed distance to the hull. What most pictures leave out is outside."""
        worst, second = torch.full((2, len(points)), -1.0)
        seen = torch.zeros(len(points))
        for view, distances in zip(self._views, self._distances, strict=True):
            lens = view.camera.lens
            pixels, depth, held = view.camera.project(points)
            found = sample_picture(distances, pixels)[0]
            found = torch.where(held, found * depth.abs() / lens.focal[0], -1)
            worst, second = worst.maximum(found), second.maximum(worst.minimum(found))
            seen += held
        # With pictures to spare, no single bad mask may cut the object.
        return torch.where(seen >= len(self._views) / 2, second if len(self._views) >= 20 else worst, 1)


def find_region(capture: Capture, hull: Hull) -> Region:
    crop = capture.crop
    if capture.outline == "scene":
        if crop is None:
            lenses = [view.camera.lens for view in capture.training]
            half = np.median(
                [min(lens.width / lens.focal[0], lens.height / lens.focal[1]) for lens in lenses]
            )
            crop = torch.tensor([[-1.0] * 3, [1.0] * 3]) * min(0.4, 0.4 * float(half))
        _tightened(crop, hull, capture)
        # The floor under the box is best fitted finely too, or its pattern is raised into the box.
        return Region(_grown(crop, 1.3), True)
    whole = _tightened(_tightened(torch.tensor([[-1.0] * 3, [1.0] * 3]), hull, capture), hull, capture)
    if crop is None:
        return Region(_grown(whole, 1.04), False)
    # What is cropped away must still be explained, or the fit would paint it onto the rest.
    _tightened(crop, hull, capture)
    room = _grown(crop, 1.1)
    if (whole[1] - whole[0]).prod() < 4 * (room[1] - room[0]).prod():
        return Region(_grown(whole, 1.04), False)
    return Region(torch.stack([whole[0].maximum(room[0]), whole[1].minimum(room[1])]), True)


def grid_points(low: Tensor, spacing: Tensor | float, shape: Sequence[int]) -> Tensor:
    return low + spacing * torch.cartesian_prod(*(torch.arange(side, dtype=torch.float32) for side in shape))


def sample_picture(picture: Tensor, pixels: Tensor) -> Tensor:
    """A [1, channels, height, width] picture at [n, 2] places in pixels: [channels, n]."""
    places = pixels * torch.tensor([2 / picture.shape[3], 2 / picture.shape[2]]) - 1
    return functional.grid_sample(picture, places[None, None], "bilinear", "border", False)[0, :, 0]


def _grown(box: Tensor, factor: float) -> Tensor:
    return box.mean(0) + (box - box.mean(0)) * factor


def _tightened(box: Tensor, hull: Hull, capture: Capture) -> Tensor:
    spacing = (box[1] - box[0]) / (_SEARCH - 1)
    points = grid_points(box[0], spacing, [_SEARCH] * 3)
    near = points[hull.distance(points) < 0.5 * spacing.norm()]
    if not len(near):
        cropped = box is capture.crop
        raise InputError(
            f"{capture.source}: the box holds no object; give it in the cameras' coordinates"
            if cropped
            else f"{capture.source}: the pictures' outlines have no part in common; check that each "
            "transform_matrix goes from camera to world, and that masks are white on the object"
        )
    return torch.stack([near.amin(0) - spacing / 2, near.amax(0) + spacing / 2])


def _outline_distance(view: View) -> Tensor:
    """In pixels, and negative inside: [1, 1, height, width]."""
    inside = (view.pixels[..., 3] > 48) | ~view.counted
    if inside.all() or not inside.any():
        return torch.full((1, 1, 1, 1), float(max(inside.shape)) * (-1 if inside.any() else 1))
    signed = np.where(
        inside, 0.5 - ndimage.distance_transform_edt(inside), ndimage.distance_transform_edt(~inside) - 0.5
    )
    return torch.tensor(signed, dtype=torch.float32)[None, None]
