"""The radiance field: signed distance and colour on a lattice, drawn by volume rendering.

Opacity follows from distance as in NeuS (Wang et al. 2021), so the field has one surface for the mesh to
take. Only the cells near that surface are sampled or trained. Lengths are in cells unless said otherwise.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

# Past this many softnesses from the surface, space is wholly clear or wholly solid.
REACH = 4.0
STRIDE = 0.7
GLOSS_SIDE = 20

_TAIL = float(torch.sigmoid(torch.tensor(-REACH)))
_CLEAR, _SOLID = -1, -2


class Light(NamedTuple):
    colour: Tensor  # [rays, 3], multiplied by alpha
    alpha: Tensor  # [rays]
    depth: Tensor  # [rays], in the world's units and multiplied by alpha
    veil: Tensor  # [rays], the share that is stopped before the lattice


@dataclass(eq=False)
class Lattice:
    low: Tensor  # [3], the first node's place in the world
    spacing: float
    distance: Tensor  # [x, y, z]
    colour: Tensor  # [3, x, y, z]
    # How colour changes with the direction of view: a 3x3 matrix at each node of a coarse lattice.
    gloss: Tensor  # [1, 9, side, side, side]

    @property
    def box(self) -> Tensor:
        return torch.stack(
            [self.low, self.low + self.spacing * (self.low.new_tensor(self.distance.shape) - 1)]
        )

    def to(self, device: str) -> "Lattice":
        low, distance, colour, gloss = (
            part.to(device) for part in (self.low, self.distance, self.colour, self.gloss)
        )
        return Lattice(low, self.spacing, distance, colour, gloss)

    def doubled(self) -> "Lattice":
        shape = [2 * side - 1 for side in self.distance.shape]
        both = torch.cat([2 * self.distance[None], self.colour])[None]
        both = functional.interpolate(both, shape, mode="trilinear", align_corners=True)[0]
        return Lattice(self.low, self.spacing / 2, both[0].clone(), both[1:].clone(), self.gloss)


class Shell:
    """A copy of the lattice's nodes near its surface, packed so that a step costs by area, not volume."""

    def __init__(self, lattice: Lattice, softness: float) -> None:
        self.lattice, self.softness = lattice, softness
        distance, device = lattice.distance, lattice.distance.device
        _, ny, nz = distance.shape
        self._strides = (ny * nz, nz, 1)
        self._last = lattice.low.new_tensor(distance.shape) - 1
        reach = REACH * softness + 0.25
        cells = torch.full(distance.shape, _CLEAR, dtype=torch.int32, device=device)
        cells[:-1, :-1, :-1].masked_fill_(_any_corner(distance < reach), _SOLID)
        near = torch.zeros_like(cells, dtype=torch.bool)
        near[:-1, :-1, :-1] = _any_corner(distance < reach) & _any_corner(distance > -reach)
        firsts = near.flatten().nonzero()[:, 0]
        self._cells = cells.flatten()
        self._cells[firsts] = torch.arange(len(firsts), dtype=torch.int32, device=device)
        strides = torch.tensor(self._strides, device=device)
        corners = (
            firsts + (torch.cartesian_prod(*[torch.arange(2, device=device)] * 3) * strides).sum(1)[:, None]
        )
        used = torch.zeros_like(self._cells, dtype=torch.bool).index_fill_(0, corners.flatten(), True)
        self._nodes = used.nonzero()[:, 0]
        rows = torch.where(used, used.cumsum(0) - 1, -1)
        self._corners = rows[corners].T.contiguous()  # [cells, 8]
        inner = torch.zeros_like(near)
        inner[1:-1, 1:-1, 1:-1] = True
        middles = (used & inner.flatten()).nonzero()
        stars = rows[middles + torch.cat([strides[:1] * 0, strides, -strides])]
        self.stars = stars[(stars >= 0).all(1)]  # [nodes, 7]: a node, its neighbours ahead, and those behind
        self.distance = distance.flatten()[self._nodes][None]  # [1, nodes]
        self.colour = lattice.colour.flatten(1)[:, self._nodes]  # [3, nodes]

    def write_back(self) -> None:
        self.lattice.distance.view(-1)[self._nodes] = self.distance.detach()[0]
        self.lattice.colour.view(3, -1)[:, self._nodes] = self.colour.detach()

    def render(self, origins: Tensor, directions: Tensor, offsets: Tensor | None = None) -> Light:
        """Rays in the world. `offsets`, from 0 to 1, shift each one's samples along it."""
        count = len(origins)
        origins = (origins - self.lattice.low) / self.lattice.spacing
        ray, along, cell, places = self._march(origins, directions, offsets)
        distance = self._blend(self.distance, cell, places)[0]
        clear = ((torch.sigmoid(distance / self.softness) - _TAIL) / (1 - 2 * _TAIL)).clamp(1e-5, 1)

        # A section runs from the ray's previous sample to this one, and takes what `clear` falls by.
        starts = torch.ones_like(ray, dtype=torch.bool)
        starts[1:] = ray[1:] != ray[:-1]
        before = torch.where(starts, 1, clear.roll(1))
        passed = (clear / before).clamp(max=1)
        logs = passed.log().double()
        spent = logs.cumsum(0) - logs
        first = starts.nonzero()[:, 0][starts.cumsum(0) - 1]
        weight = (spent - spent.gather(0, first)).float().exp() * (1 - passed)
        alpha = origins.new_zeros(count).scatter_add(0, ray, weight)

        # Colour is read where a section's light is half spent. That place moves with the surface, which
        # lets a pattern pull the surface to where all pictures agree on it.
        seen = (weight > 2e-3).nonzero()[:, 0]
        ray, weight = ray.gather(0, seen), weight.gather(0, seen)
        here, previous = distance.gather(0, seen), distance.gather(0, (seen - 1).clamp(min=0))
        half = (
            (clear + before).detach().gather(0, seen) / 2 * (1 - 2 * _TAIL) + _TAIL
        ).logit() * self.softness
        back = ((half - here) / (previous - here).clamp(min=0.1)).clamp(0, 1)
        along = along.gather(0, seen) - STRIDE * back
        points = pick(origins.T, ray) + along * pick(directions.T, ray)  # [3, samples]
        floors = points.detach().clamp(min=0).minimum(self._last[:, None] - 1).floor()
        found = self._cells[self._flat(*floors)]
        colours = self._blend(self.colour, torch.where(found >= 0, found, cell[seen]), points - floors)
        sums = origins.new_zeros(5, count).scatter_add(
            1,
            ray.expand(5, -1),
            weight * torch.cat([colours, along.detach()[None], torch.ones_like(along)[None]]),
        )
        colour, depth = (sums[:4] / sums[4].clamp(min=1e-4)).split(3)
        hits = origins + depth.detach().T * directions
        gloss = sample_grid(self.lattice.gloss, hits / self._last * 2 - 1).view(3, 3, count)
        colour = colour + (gloss * directions.T).sum(1)
        return Light(
            (colour * alpha).T, alpha, depth[0] * alpha * self.lattice.spacing, torch.zeros_like(alpha)
        )

    def _march(self, origins: Tensor, directions: Tensor, offsets: Tensor | None) -> tuple[Tensor, ...]:
        """The samples in the shell and before any solid cell: ray, distance along it, cell, place in it."""
        near, far = box_span(origins, directions, torch.stack([self._last * 0 + 0.01, self._last - 0.01]))
        steps = int((far - near).max() / STRIDE) + 1
        first = near + STRIDE * (0.5 if offsets is None else offsets)
        along = first[:, None] + STRIDE * torch.arange(steps, device=origins.device)
        axes = [
            (along * directions[:, axis, None]).add_(origins[:, axis, None]).clamp_(0, side - 1).floor_()
            for axis, side in enumerate(self.lattice.distance.shape)
        ]
        cells = self._cells.index_select(0, self._flat(*axes).flatten()).view_as(along)
        solid, stop = (cells == _SOLID).max(1)
        far = torch.where(solid, far.minimum(first + STRIDE * stop), far)
        kept = ((cells >= 0) & (along < far[:, None])).flatten().nonzero()[:, 0]
        ray, along = kept // steps, along.take(kept)
        points = origins.index_select(0, ray) + along[:, None] * directions.index_select(0, ray)
        return ray, along, cells.take(kept), points.T - torch.stack([axis.take(kept) for axis in axes])

    def _flat(self, x: Tensor, y: Tensor, z: Tensor) -> Tensor:
        # Exact in float32, since a lattice has fewer than 2**24 nodes.
        return z.add(y, alpha=self._strides[1]).add_(x, alpha=self._strides[0]).int()

    def _blend(self, values: Tensor, cells: Tensor, places: Tensor) -> Tensor:
        """Trilinear: [channels, nodes] at [3, samples] within their cells gives [channels, samples]."""
        x, y, z = torch.stack([1 - places, places], 1)
        weights = (x[:, None, None] * y[None, :, None] * z[None, None]).flatten(0, 2)
        return (pick(values, self._corners.index_select(0, cells).T) * weights).sum(1)


def pick(values: Tensor, indices: Tensor) -> Tensor:
    """`values[:, indices]`, by the call whose gradient is several times faster on the CPU."""
    return values.gather(1, indices.flatten().expand(len(values), -1)).view(len(values), *indices.shape)


def sample_grid(grid: Tensor, places: Tensor) -> Tensor:
    """A [1, channels, x, y, z] grid at [n, 3] places from -1 to 1: [channels, n]."""
    return functional.grid_sample(grid, places.flip(1)[None, None, None], "bilinear", "border", True)[
        0, :, 0, 0
    ]


def box_span(origins: Tensor, directions: Tensor, box: Tensor) -> tuple[Tensor, Tensor]:
    """Where each ray enters and leaves the box. Both are the same for one that misses it."""
    ends = (box[:, None] - origins) / torch.where(directions.abs() < 1e-9, 1e-9, directions)
    near = ends.amin(0).amax(1).clamp(0, 1e6)
    return near, ends.amax(0).amin(1).maximum(near)


def _any_corner(nodes: Tensor) -> Tensor:
    nodes = nodes[1:] | nodes[:-1]
    nodes = nodes[:, 1:] | nodes[:, :-1]
    return nodes[:, :, 1:] | nodes[:, :, :-1]
