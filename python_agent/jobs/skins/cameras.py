"""Cameras as NeRF, nerfstudio and instant-ngp mean them.

A pose takes the camera's axes (+X right, +Y up, looking along -Z) to the world's. Pixels count from the
picture's top left corner, so the first one's centre is (0.5, 0.5). Distortion is OpenCV's, with y down.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
import torch
from torch import Tensor

# The turn that Blender's glTF exporter makes.
Z_UP_TO_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


@dataclass(frozen=True)
class Lens:
    width: int
    height: int
    focal: tuple[float, float]
    centre: tuple[float, float]
    radial: tuple[float, ...] = (0, 0, 0, 0)
    tangential: tuple[float, ...] = (0, 0)
    fisheye: bool = False

    @classmethod
    def square(cls, size: int, angle: float) -> Self:
        focal = focal_length(size, angle)
        return cls(size, size, (focal, focal), (size / 2, size / 2))

    def resized(self, width: int, height: int) -> Self:
        x, y = width / self.width, height / self.height
        focal, centre = (self.focal[0] * x, self.focal[1] * y), (self.centre[0] * x, self.centre[1] * y)
        return replace(self, width=width, height=height, focal=focal, centre=centre)

    def distort(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        """Of x and y over depth; for a fisheye, of the two parts of the angle from the axis."""
        (k1, k2, k3, k4), (p1, p2) = self.radial, self.tangential
        if not any((*self.radial, *self.tangential)):
            return x, y
        r2 = x * x + y * y
        gain = 1 + r2 * (k1 + r2 * (k2 + r2 * (k3 + r2 * k4)))
        return (
            x * gain + 2 * p1 * x * y + p2 * (r2 + 2 * x * x),
            y * gain + 2 * p2 * x * y + p1 * (r2 + 2 * y * y),
        )


@dataclass(frozen=True, eq=False)
class Camera:
    lens: Lens
    pose: np.ndarray  # [4, 4]

    @property
    def position(self) -> Tensor:
        return torch.tensor(self.pose[:3, 3], dtype=torch.float32)

    @property
    def _axes(self) -> Tensor:
        return torch.tensor(self.pose[:3, :3], dtype=torch.float32)

    def directions(self) -> Tensor:
        """A unit vector in the world through each pixel's centre, row by row: [pixels, 3]."""
        return _own_directions(self.lens)[0] @ self._axes.T

    def project(self, points: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each point's place in pixels [n, 2], its depth, and whether the picture holds it."""
        lens = self.lens
        x, y, z = self._axes.T @ (points - self.position).T
        depth = -z
        aside = (x * x + y * y).sqrt().clamp(min=1e-12)
        # Outside the picture the polynomial may fold back into it, so points there stop at a rim.
        rim = _own_directions(lens)[1] * 1.1
        if lens.fisheye:
            spread = torch.atan2(aside, depth)
        else:
            spread, rim = torch.where(depth > 0, aside / depth, torch.inf), math.tan(min(rim, 1.55))
        gain = spread.clamp(max=rim) / aside
        x, y = lens.distort(x * gain, -y * gain)
        u, v = x * lens.focal[0] + lens.centre[0], y * lens.focal[1] + lens.centre[1]
        held = (spread < rim) & (u >= 0) & (u < lens.width) & (v >= 0) & (v < lens.height)
        return torch.stack([u, v], 1), depth, held


def focal_length(pixels: float, angle: float) -> float:
    return 0.5 * pixels / math.tan(0.5 * angle)


def looking_at(target: np.ndarray, distance: float, azimuth: float, elevation: float) -> np.ndarray:
    """The pose of an upright camera in a world whose +Z is up."""
    right = np.array([-math.sin(azimuth), math.cos(azimuth), 0])
    back = np.array([right[1] * math.cos(elevation), -right[0] * math.cos(elevation), math.sin(elevation)])
    pose = np.eye(4)
    pose[:3] = np.stack([right, np.cross(back, right), back, target + distance * back], 1)
    return pose


@lru_cache(maxsize=8)
def _own_directions(lens: Lens) -> tuple[Tensor, float]:
    """In the camera's axes, with the widest angle that any of them makes with its line of sight."""
    v, u = torch.meshgrid(torch.arange(lens.height), torch.arange(lens.width), indexing="ij")
    x, y = _undistort(
        lens,
        (u.flatten().double() + 0.5 - lens.centre[0]) / lens.focal[0],
        (v.flatten().double() + 0.5 - lens.centre[1]) / lens.focal[1],
    )
    spread = torch.hypot(x, y).clamp(min=1e-12)
    angle = spread if lens.fisheye else spread.atan()
    aside = angle.sin() / spread
    return torch.stack([x * aside, -y * aside, -angle.cos()], 1).float(), float(angle.max())


def _undistort(lens: Lens, seen_x: Tensor, seen_y: Tensor) -> tuple[Tensor, Tensor]:
    """Newton's method, in bounded steps because a picture's corners may lie past what the lens can reach."""
    x, y, nudge = seen_x, seen_y, 1e-6
    for _ in range(12):
        at_x, at_y = lens.distort(x, y)
        miss_x, miss_y = seen_x - at_x, seen_y - at_y
        if torch.hypot(miss_x, miss_y).max() < 1e-7:
            break
        (a, c), (b, d) = (
            ((moved_x - at_x) / nudge, (moved_y - at_y) / nudge)
            for moved_x, moved_y in (lens.distort(x + nudge, y), lens.distort(x, y + nudge))
        )
        area = a * d - b * c
        inverse = torch.where(area > 1e-3, 1 / area, 0)
        x = x + ((d * miss_x - b * miss_y) * inverse).clamp(-0.2, 0.2)
        y = y + ((a * miss_y - c * miss_x) * inverse).clamp(-0.2, 0.2)
    return x, y
