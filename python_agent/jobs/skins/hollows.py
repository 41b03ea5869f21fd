"""Finds the hollows that outlines hide, by matching patches between neighbouring pictures.

A surface feels only what lies within a few cells of it, so one that started on the hull would cap a bowl
with a painted lid. This clears the way for it, and only where several pictures agree.
"""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from python_agent.jobs.skins.cameras import Camera
from python_agent.jobs.skins.capture import View
from python_agent.jobs.skins.field import Lattice, box_span, sample_grid
from python_agent.jobs.skins.hull import grid_points, sample_picture

MOST_VIEWS = 50
SIDE = 128
NEIGHBOURS = 4
PATCH = 5
# The nearest depth whose mismatch is within this factor and margin of the best is taken, so that plain or
# repeating paint digs no hole.
TOLERANCE, MARGIN = 1.25, 0.01
NO_MATCH = 0.2
FEWEST_VOTES = 3


def hollowed(lattice: Lattice, views: Sequence[View], backdrop: Tensor, surrounded: bool = False) -> Tensor:
    """The lattice's distances, less the space that the pictures see through. On the CPU."""
    shots = [_shot(view, backdrop) for view in views[:: -(-len(views) // MOST_VIEWS)]]
    places = torch.stack([camera.position for camera, _ in shots])
    inside = lattice.distance < 0
    points = grid_points(lattice.low, lattice.spacing, inside.shape)[inside.flatten()]
    through, on = torch.zeros(2, len(points))
    for camera, picture in shots:
        nearest = (places - camera.position).norm(dim=1).argsort()[1 : NEIGHBOURS + 1]
        depths = _depths(camera, picture, [shots[index] for index in nearest], lattice, surrounded)
        pixels, _, held = camera.project(points)
        x, y = (pixels * held[:, None]).long().T
        gap = (depths[y, x] - (points - camera.position).norm(dim=1)) / lattice.spacing
        through += held & (gap > 1)
        on += held & (gap.abs() <= 1)
    air = ~inside
    air[inside] = (through >= FEWEST_VOTES) & (through > on)
    return lattice.distance.maximum(torch.from_numpy(_dug(inside.numpy(), air.numpy())).float())


def _dug(inside: np.ndarray, air: np.ndarray) -> np.ndarray:
    """Signed distance to the air that was found inside the hull, positive in it."""
    # Both filters drop the lone tunnels and specks that false matches leave.
    dug = inside & air & (ndimage.uniform_filter(air.astype(np.float32), 3) > 0.5)
    dug &= ndimage.binary_dilation(ndimage.binary_erosion(dug), iterations=3)
    if not dug.any():
        return np.full(dug.shape, -np.inf)
    to_solid, to_dug = ndimage.distance_transform_edt(dug | ~inside), ndimage.distance_transform_edt(~dug)
    return np.where(dug | (~inside & (to_dug < to_solid + 1)), to_solid - 0.5, 0.5 - to_dug)


def _shot(view: View, backdrop: Tensor) -> tuple[Camera, Tensor]:
    """A small copy: [1, 4, height, width], of colour and of where there may be an object."""
    share = min(1, SIDE / max(view.counted.shape))
    height, width = (max(1, round(side * share)) for side in view.counted.shape)
    layers = torch.cat([view.over(backdrop), (view.alpha * torch.from_numpy(view.counted))[..., None]], 2)
    picture = functional.interpolate(layers.permute(2, 0, 1)[None], (height, width), mode="area")
    return Camera(view.camera.lens.resized(width, height), view.camera.pose), picture.contiguous()


def _depths(
    camera: Camera, picture: Tensor, others: list[tuple[Camera, Tensor]], lattice: Lattice, surrounded: bool
) -> Tensor:
    """Along each pixel's ray, [height, width]; NaN where there is nothing to match."""
    height, width = picture.shape[2:]
    origin, box, directions = camera.position, lattice.box, camera.directions()
    near, far = box_span(origin.expand_as(directions), directions, box)
    pixels = ((picture[0, 3].flatten() > 0.5) & (far > near)).nonzero()[:, 0]
    depths = torch.full((height * width,), torch.nan)
    if not len(pixels):
        return depths.view(height, width)
    along = torch.arange(float(near[pixels].min()), float(far[pixels].max()), lattice.spacing)
    if surrounded:
        along = torch.cat([along, along[-1] / torch.linspace(0.98, 0.01, max(height, width) // 3)])
    points = (origin + along[:, None, None] * directions[pixels]).flatten(0, 1)
    own = picture[0, :3].flatten(1)[:, None, pixels]
    mismatches = []
    for other, seen in others:
        found = sample_picture(seen[:, :3], other.project(points)[0]).view(3, len(along), -1)
        sheets = torch.zeros(len(along), height * width).index_copy_(1, pixels, (found - own).abs().sum(0))
        mismatches.append(_patch_means(sheets.view(-1, height, width)).flatten(1).index_select(1, pixels))
    # The best two count, since the others may not see this place.
    best = second = torch.full_like(mismatches[0], 9)
    for one in mismatches:
        best, second = best.minimum(one), second.minimum(best.maximum(one))
    hull = sample_grid(lattice.distance[None, None], (points - box[0]) / (box[1] - box[0]) * 2 - 1)
    beyond = (along[:, None] > far[pixels]) & surrounded
    mismatch = ((best + second) / 2).masked_fill_((hull.view_as(best) > 0.9) & ~beyond, torch.inf)
    least = mismatch.amin(0)
    good = mismatch <= TOLERANCE * least + MARGIN
    depths[pixels] = torch.where(least.isfinite(), along[good.byte().argmax(0)], torch.nan)
    if surrounded:
        # A plain sky matches at any depth, and a fine far floor at none. Neither is in the box.
        depths[pixels[(good & beyond).any(0) | (least > NO_MATCH)]] = torch.inf
    return depths.view(height, width)


def _patch_means(sheets: Tensor) -> Tensor:
    height, width = sheets.shape[1:]
    padded = functional.pad(sheets, [PATCH // 2] * 4)
    rows = sum((padded[:, shift : shift + height] for shift in range(1, PATCH)), padded[:, :height])
    return sum((rows[..., shift : shift + width] for shift in range(1, PATCH)), rows[..., :width]) / PATCH**2
