"""A folder's pictures and cameras, in a world that is centred on the object and one camera distance wide."""

import hashlib
import logging
import os
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageChops
from scipy import ndimage
from torch import Tensor

from python_agent.errors import InputError
from python_agent.jobs.skins.cameras import Camera
from python_agent.jobs.skins.transforms import Frame, Listing, read_listing
from python_agent.pictures import eight_bit, opened_picture

FEWEST_VIEWS = 4
MOST_HELD_OUT = 32
MAX_PIXELS = 30_000_000
# A plain backdrop varies by no more than this in a channel, out of 255.
BACKDROP_NOISE = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class View:
    camera: Camera
    pixels: np.ndarray  # uint8 [height, width, 4]; alpha is 0 where there is certainly no object.
    counted: np.ndarray  # bool [height, width]; false where a mask says to ignore the picture.

    @property
    def alpha(self) -> Tensor:
        return torch.from_numpy(self.pixels[..., 3] / np.float32(255))

    def over(self, backdrop: Tensor) -> Tensor:
        """[height, width, 3] in 0 to 1."""
        return torch.lerp(
            backdrop, torch.from_numpy(self.pixels[..., :3] / np.float32(255)), self.alpha[..., None]
        )


@dataclass(frozen=True, eq=False)
class Capture:
    source: Path
    training: list[View]
    held_out: list[View]
    # "alpha" tells coverage, a plain "backdrop" only where there is none, and a "scene" nothing.
    outline: str
    backdrop: Tensor
    crop: Tensor | None  # [2, 3]
    up: np.ndarray
    to_data: np.ndarray  # [4, 4], from this world to the folder's.

    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr((self.outline, self.backdrop, self.crop)).encode())
        for view in self.training:
            for part in (view.pixels, view.counted, view.camera.pose):
                digest.update(part.tobytes())
            digest.update(repr(view.camera.lens).encode())
        return digest.hexdigest()


def read_capture(data: Path, size: int, box: np.ndarray | None = None, skip_missing: bool = False) -> Capture:
    """Pictures are shrunk to at most `size` pixels a side. `box` is in the folder's coordinates."""
    listing = read_listing(data)
    training, held_out = _present(listing, skip_missing)
    to_data = _world(np.stack([frame.pose for frame in training]), listing.file)
    centre, scale = to_data[:3, 3], to_data[0, 0]
    views: list[View] = []
    uses = Counter(frame.mask for frame in training + held_out)
    for frame in training + held_out:
        pose = frame.pose.copy()
        pose[:3, 3] = (pose[:3, 3] - centre) / scale
        views.append(_view(replace(frame, pose=pose), size, listing.transparent, uses[frame.mask] > 1))
        if len(views) == 1 and views[0].counted.size * len(training) > MAX_PIXELS:
            raise InputError(
                f"{listing.file}: {len(training)} pictures at this size are more than "
                f"{MAX_PIXELS // 10**6} million pixels; give a smaller --size"
            )
    outline, backdrop = _cut_out(views)
    box = listing.box if box is None else box
    crop = None if box is None else torch.tensor((box - centre) / scale, dtype=torch.float32)
    up = np.array(listing.up) if listing.up and any(listing.up) else _up(views)
    count = len(training)
    return Capture(listing.file, views[:count], views[count:], outline, backdrop, crop, up, to_data)


def _present(listing: Listing, skip_missing: bool) -> tuple[list[Frame], list[Frame]]:
    frames = listing.training + listing.held_out
    paths = dict.fromkeys(path for frame in frames for path in (frame.picture, frame.mask) if path)
    missing = [path for path in paths if not os.path.isfile(path)]  # noqa: PTH113 (as in transforms.py)
    if missing:
        names = ", ".join(map(str, missing[:20])) + (" and more" if len(missing) > 20 else "")
        words = f"{listing.file}: {len(missing)} of its {len(paths)} pictures are missing: {names}"
        if not skip_missing:
            raise InputError(f"{words}. Restore them, or give --skip-missing")
        log.warning("%s", words)
    training, held_out = (
        [frame for frame in group if not {frame.picture, frame.mask} & set(missing)]
        for group in (listing.training, listing.held_out)
    )
    if not held_out and training:
        held_out = [training.pop(len(training) // 2)]
    if len(training) < FEWEST_VIEWS:
        raise InputError(
            f"{listing.file}: only {len(training)} frames are left to train on, and {FEWEST_VIEWS} are "
            "needed; about 50, from all sides, give a good skin"
        )
    chosen = np.linspace(0, len(held_out) - 1, min(len(held_out), MOST_HELD_OUT)).round().astype(int)
    return training, [held_out[index] for index in chosen]


def _view(frame: Frame, size: int, transparent: int | None, shared_mask: bool) -> View:
    # EXIF turns are not applied: the tools that find poses work on the pixels as stored.
    with opened_picture(frame.picture) as stored:
        camera = frame.camera(*stored.size)
        share = min(1, size / max(stored.size))
        small = max(1, round(stored.width * share)), max(1, round(stored.height * share))
        picture = eight_bit(stored).convert("RGBA")
    if transparent is not None:
        differs = Image.fromarray((np.asarray(picture)[..., :3] != transparent).any(2)).convert("L")
        picture.putalpha(ImageChops.darker(picture.getchannel("A"), differs))
    counted = np.ones(small[::-1], bool)
    if frame.mask:
        with opened_picture(frame.mask) as stored:
            grey, alpha = eight_bit(stored).convert("LA").split()
        mask = alpha if np.asarray(alpha).min() < 255 else grey
        if abs(mask.width / mask.height * picture.height / picture.width - 1) > 0.02:
            raise InputError(
                f"{frame.mask}: {mask.width}x{mask.height} does not fit {frame.picture}, "
                f"which is {picture.width}x{picture.height}; save the mask at that size"
            )
        if np.asarray(mask).max() == 1:
            mask = mask.point(lambda label: 255 * min(label, 1))
        # nerfstudio's masks hide passers-by, or the same rim of every picture. Others cut the object out.
        if not shared_mask and _border(np.asarray(mask)).mean() < 64:
            mask = mask.resize(picture.size, Image.Resampling.BILINEAR)
            picture.putalpha(ImageChops.darker(picture.getchannel("A"), mask))
        else:
            counted = np.asarray(mask.resize(small, Image.Resampling.BOX)) > 230
    pixels = np.array(picture.resize(small, Image.Resampling.BOX))
    return View(Camera(camera.lens.resized(*small), camera.pose), pixels, counted)


def _border(picture: np.ndarray) -> np.ndarray:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def _cut_out(views: list[View]) -> tuple[str, Tensor]:
    """The kind of outline and the backdrop's colour. Clears the alpha of a plain backdrop."""
    if np.mean([(view.pixels[..., 3] < 128).mean() > 0.01 for view in views]) > 0.5:
        return "alpha", torch.ones(3)
    border = np.concatenate([_border(view.pixels)[_border(view.counted), :3] for view in views])
    if not len(border):
        return "scene", torch.ones(3)
    colour = np.median(border, 0)
    if (np.abs(border - colour).max(1) <= BACKDROP_NOISE).mean() < 0.9:
        return "scene", torch.ones(3)
    for view in views:
        plain = np.abs(view.pixels[..., :3] - colour).max(2) <= BACKDROP_NOISE
        # That colour inside the outline may be a gap or may be paint, which is for the fit to decide.
        view.pixels[~ndimage.binary_fill_holes(~plain), 3] = 0
    return "backdrop", torch.tensor(colour / 255, dtype=torch.float32)


def _world(poses: np.ndarray, file: Path) -> np.ndarray:
    """Its origin is the point nearest to all lines of sight, and its unit the median distance to there."""
    backs, places = poses[:, :3, 2], poses[:, :3, 3]
    across = np.eye(3) - backs[:, :, None] * backs[:, None, :]
    if np.linalg.eigvalsh(across.mean(0))[0] < 0.005:
        raise InputError(f"{file}: all cameras look the same way; photograph the object from all sides")
    centre = np.linalg.solve(across.sum(0), (across @ places[..., None]).sum(0))[:, 0]
    distance = np.median(((places - centre) * backs).sum(1))
    if distance <= 1e-9 * np.abs(places).max():
        raise InputError(
            f"{file}: the cameras look at no common object. A transform_matrix goes from camera to world, "
            "and the camera looks along its -Z; for OpenCV's axes, negate the second and third columns"
        )
    to_data = np.diag([distance, distance, distance, 1])
    to_data[:3, 3] = centre
    return to_data


def _up(views: list[View]) -> np.ndarray:
    """People hold cameras level, so up is square to every camera's right. Failing that it is +Z."""
    axes = np.stack([view.camera.pose[:3, :3] for view in views])
    spreads, directions = np.linalg.eigh(axes[:, :, 0].T @ axes[:, :, 0])
    if spreads[0] > 0.15 * spreads[1]:
        return np.array([0.0, 0, 1])
    up = directions[:, 0] * (1 if directions[:, 0] @ axes[:, :, 1].sum(0) >= 0 else -1)
    return up.round() if np.abs(up).max() > np.cos(np.radians(3)) else up
