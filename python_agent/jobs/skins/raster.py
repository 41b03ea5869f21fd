"""Which triangle covers each pixel's centre, for pictures of a mesh and for its texture."""

from typing import NamedTuple

import torch
from torch import Tensor

from python_agent.jobs.skins.cameras import Camera

_MOST_TESTED = 1_000_000


class Coverage(NamedTuple):
    pixels: Tensor  # [n], counted row by row
    corners: Tensor  # [n, 3], the vertices of the nearest triangle
    weights: Tensor  # [n, 3]

    def blend(self, values: Tensor) -> Tensor:
        """[vertices, channels] to [n, channels]."""
        return (values[self.corners] * self.weights[..., None]).sum(1)


def seen_by(camera: Camera, vertices: Tensor, faces: Tensor) -> Coverage:
    places, depth, _ = camera.project(vertices)
    (ax, ay), (bx, by) = (places[faces[:, 1:]] - places[faces[:, :1]]).permute(1, 2, 0)
    facing = (ax * by < ay * bx) & (depth[faces] > 1e-4).all(1)
    return rasterise(places, depth, faces[facing], camera.lens.width, camera.lens.height)


def rasterise(places: Tensor, depth: Tensor, faces: Tensor, width: int, height: int) -> Coverage:
    """`places` are the vertices in pixels. Weights allow for perspective."""
    triangles, limit = places[faces], torch.tensor([width, height])
    low = (triangles.amin(1) - 0.5).ceil().clamp(min=0).minimum(limit).long()
    sides = ((triangles.amax(1) + 0.5).floor().minimum(limit).long() - low).clamp(min=0)
    areas = sides.prod(1)
    batches = torch.unique_consecutive(areas.cumsum(0) // _MOST_TESTED, return_counts=True)[1].tolist()
    found = []
    for batch in torch.arange(len(faces)).split(batches or [0]):
        face = batch.repeat_interleave(areas[batch])
        rank = torch.arange(len(face)) - (areas[batch].cumsum(0) - areas[batch]).repeat_interleave(
            areas[batch]
        )
        across = sides[face, 0]
        x, y = low[face, 0] + rank % across, low[face, 1] + rank // across
        ax, ay, bx, by, cx, cy = triangles.flatten(1).T[:, face] - (torch.stack([x, y]) + 0.5).repeat(3, 1)
        weights = torch.stack([bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx])
        weights = weights / weights.sum(0)
        inside = (weights.amin(0) >= -1e-5).nonzero()[:, 0]
        found.append(((y * width + x)[inside], faces[face[inside]], weights.T[inside]))
    pixels, corners, weights = (torch.cat(parts) for parts in zip(*found, strict=True))
    weights = weights / depth[corners]
    nearness = weights.sum(1)
    nearest = torch.zeros(width * height).scatter_reduce(0, pixels, nearness, "amax")
    front = (nearness == nearest[pixels]).nonzero()[:, 0]
    # Two triangles tie on an edge that they share.
    owners = torch.full((width * height,), -1).scatter_reduce(0, pixels[front], front, "amax")
    kept = owners[owners >= 0]
    return Coverage(pixels[kept], corners[kept], weights[kept] / nearness[kept, None])
