"""A coarse field for all that the pictures show outside the object's box. It is never baked."""

import torch
from torch import Tensor
from torch.nn import functional

from python_agent.jobs.skins.field import Light, box_span, sample_grid

SIDE = 48
IN_FRONT, BEHIND = 6, 18


def empty_surroundings(pixels: int) -> Tensor:
    """For pictures of that many pixels a side, which a grid nearly as fine would learn by heart."""
    grid = torch.zeros(1, 4, *[min(SIDE, max(4, pixels // 3))] * 3)
    grid[:, 3] = -4
    return grid


def surround(
    light: Light, grid: Tensor, box: Tensor, origins: Tensor, directions: Tensor, offsets: Tensor | None
) -> Light:
    """The object's `light` with what lies before and behind it. Its depth stays the object's share."""
    near, far = (ends[:, None] for ends in box_span(origins, directions, box))
    middle, half = box.mean(0), (box[1] - box[0]) / 2
    closest = ((middle - origins) * directions).sum(1, keepdim=True)
    near, far = (torch.where(far > near, ends, closest) for ends in (near, far))
    shift = 0.5 if offsets is None else offsets[:, None]
    front, back = ((torch.arange(count, device=grid.device) + shift) / count for count in (IN_FRONT, BEHIND))
    # Nothing is put close to a camera, where it could paint that one picture.
    along = torch.cat([near * (0.6 + 0.4 * front), far + half.mean() * back / (1.001 - back)], 1)
    points = (origins[:, None] + along[..., None] * directions[:, None] - middle) / half
    # The box fills the middle of the grid, and all the rest of space is drawn in around it.
    remoteness = points.abs().amax(2, keepdim=True).clamp(min=1)
    places = points / remoteness * (1 - 0.6 / remoteness)
    values = sample_grid(grid, places.flatten(0, 1)).view(4, len(origins), -1)
    hidden = torch.arange(IN_FRONT + BEHIND, device=grid.device) >= IN_FRONT
    # Haze that serves as one camera's background must be far thicker before it veils another's object.
    colour, alpha = values[:3].sigmoid(), (values[3] - 7 * ~hidden).sigmoid()
    passed = functional.pad((1 - alpha + 1e-6).cumprod(1), (1, 0), value=1)
    reaching = passed[:, IN_FRONT]
    weight = passed[:, :-1] * alpha * (1 - hidden * light.alpha[:, None])
    return Light(
        (weight * colour).sum(2).T + reaching[:, None] * light.colour,
        weight.sum(1) + reaching * light.alpha,
        reaching * light.depth,
        1 - reaching,
    )
