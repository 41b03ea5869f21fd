"""Reads `transforms.json` as NeRF's Blender scenes, nerfstudio and instant-ngp write it."""

import json
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from python_agent.errors import InputError
from python_agent.files import json_fault, read_text
from python_agent.jobs.skins.cameras import Camera, Lens, focal_length

MAX_BYTES = 16 * 2**20
MAX_FRAMES = 2000
HOLD_OUT_EVERY = 8
ENDINGS = ("", ".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")

Positive = Annotated[float, Field(gt=0)]
Radians = Annotated[float, Field(gt=0, lt=math.pi)]
Degrees = Annotated[float, Field(gt=0, lt=180)]
CameraModel = Literal["OPENCV", "OPENCV_FISHEYE", "PINHOLE", "SIMPLE_PINHOLE", "RADIAL", "SIMPLE_RADIAL"]
Point = tuple[float, float, float]


class _Optics(BaseModel):
    """The keys that may stand at the top, for all frames, or in one frame, for that frame."""

    model_config = ConfigDict(allow_inf_nan=False)

    camera_model: Annotated[CameraModel, BeforeValidator(lambda name: str(name).strip().upper())] | None = (
        None
    )
    is_fisheye: bool = False
    w: Positive | None = None
    h: Positive | None = None
    x_fov: Degrees | None = None
    y_fov: Degrees | None = None
    fl_x: Positive | None = None
    fl_y: Positive | None = None
    camera_angle_x: Radians | None = None
    camera_angle_y: Radians | None = None
    cx: float | None = None
    cy: float | None = None
    k1: float = 0
    k2: float = 0
    k3: float = 0
    k4: float = 0
    p1: float = 0
    p2: float = 0
    distortion_params: tuple[float, float, float, float, float, float] | None = None
    # instant-ngp's other lenses, which would be misread as pinholes.
    latlong: object = None
    equirectangular: object = None
    orthographic: object = None
    ftheta_p0: object = None

    def focal(self, axis: str, pixels: float) -> float | None:
        """In instant-ngp's order of preference."""
        degrees, given, angle = (getattr(self, key % axis) for key in ("%s_fov", "fl_%s", "camera_angle_%s"))
        if degrees:
            return focal_length(pixels, math.radians(degrees))
        return given or (angle and focal_length(pixels, angle))


class _Frame(_Optics):
    file_path: str
    mask_path: str | None = None
    transform_matrix: Annotated[list[tuple[float, float, float, float]], Field(min_length=3, max_length=4)]


class _Document(_Optics):
    frames: Annotated[list[_Frame], Field(max_length=MAX_FRAMES)]
    train_filenames: list[str] | None = None
    val_filenames: list[str] | None = None
    test_filenames: list[str] | None = None
    up: Point | None = None
    aabb: tuple[Point, Point] | None = None
    render_aabb: tuple[Point, Point] | None = None
    scale: Positive = 0.33
    offset: Point | float = 0.5
    white_transparent: bool = False
    black_transparent: bool = False


@dataclass(frozen=True, eq=False)
class Frame:
    place: str
    picture: Path
    mask: Path | None
    pose: np.ndarray
    own: _Optics
    shared: _Optics

    def camera(self, width: int, height: int) -> Camera:
        """For a picture of this size, which may be a scaled copy of the one that `w` and `h` describe."""
        keys = set(_Optics.model_fields)
        given = [part.model_dump(include=keys, exclude_unset=True) for part in (self.shared, self.own)]
        optics = _Optics(**given[0] | given[1])
        for key in ("latlong", "equirectangular", "orthographic", "ftheta_p0"):
            if getattr(optics, key) not in (None, False):
                raise InputError(
                    f"{self.place}: `{key}` lenses are not read; use a perspective or fisheye one"
                )
        w, h = optics.w or width, optics.h or height
        if abs(w * height - h * width) > 1.5 * max(w, h, width, height):
            raise InputError(
                f"{self.place}: w and h say {w:g}x{h:g}, but {self.picture} is {width}x{height}; "
                "give the pictures that the cameras were found from, neither cropped nor turned"
            )
        x, y = self.own.focal("x", w), self.own.focal("y", h)
        shared_x, shared_y = self.shared.focal("x", w), self.shared.focal("y", h)
        # A frame that gives one focal length replaces a whole shared pair, but completes half of one.
        if not ((x or y) and shared_x and shared_y):
            x, y = x or shared_x, y or shared_y
        if not (either := x or y):
            raise InputError(
                f"{self.place}: no focal length; give fl_x in pixels or camera_angle_x in radians"
            )
        terms = optics.distortion_params or (optics.k1, optics.k2, optics.k3, optics.k4, optics.p1, optics.p2)
        fisheye = optics.is_fisheye or optics.camera_model == "OPENCV_FISHEYE"
        cx, cy = w / 2 if optics.cx is None else optics.cx, h / 2 if optics.cy is None else optics.cy
        focal = (x or either) * width / w, (y or either) * height / h
        centre = cx * width / w, cy * height / h
        tangential = (0, 0) if fisheye else terms[4:]
        return Camera(Lens(width, height, focal, centre, terms[:4], tangential, fisheye), self.pose)


@dataclass(frozen=True, eq=False)
class Listing:
    file: Path
    training: list[Frame]
    held_out: list[Frame]
    box: np.ndarray | None  # [2, 3]
    up: Point | None
    transparent: int | None  # The grey that stands for "no object" in these pictures.


def read_listing(data: Path) -> Listing:
    """`data` is a folder, or one JSON file in it."""
    if not data.exists():
        raise InputError(f"{data}: no such folder; give one that holds a transforms.json")
    files = _Files(data if data.is_dir() else data.parent)
    candidates = (
        [files.find(f"transforms{part}.json") for part in ("_train", "")] if data.is_dir() else [data]
    )
    file = next((path for path in candidates if path.exists()), None)
    if file is None:
        raise InputError(
            f"{data}: no transforms.json or transforms_train.json here; give the folder with one"
        )
    document, frames = _read(file, files)
    others = [files.find(f"transforms_{split}.json") for split in ("test", "val")]
    others = [path for path in others if path.exists() and file.name.lower() == "transforms_train.json"]
    held_out = next(filter(None, (_read(path, files)[1] for path in others)), [])

    def named(key: str) -> list[Frame]:
        wanted = {files.find(name, ENDINGS) for name in getattr(document, key) or ()}
        if unknown := wanted - {frame.picture for frame in frames}:
            raise InputError(f"{file}: {key} names {min(unknown)}, which no frame has; correct or remove it")
        return [frame for frame in frames if frame.picture in wanted]

    training = named("train_filenames") or frames
    splits = held_out, named("test_filenames"), named("val_filenames"), training[4::HOLD_OUT_EVERY]
    for held_out in splits:
        unseen = {frame.picture for frame in held_out}
        # A split that repeats all the training pictures holds nothing out.
        if unseen and (rest := [frame for frame in training if frame.picture not in unseen]):
            training = rest
            break
    transparent = 255 if document.white_transparent else 0 if document.black_transparent else None
    return Listing(file, training, held_out, _box(document, file), document.up, transparent)


def _read(file: Path, files: "_Files") -> tuple[_Document, list[Frame]]:
    try:
        document = _Document.model_validate(json.loads(read_text(file, MAX_BYTES)))
    except json.JSONDecodeError as error:
        raise InputError(f"{file}: {json_fault(error)}; save it as plain JSON") from None
    except RecursionError:
        raise InputError(f"{file}: nested too deeply to be a list of frames") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        words = "expected an object with its keys" if first["type"] == "model_type" else first["msg"]
        hint = " (it is in radians)" if "camera_angle" in place else ""
        raise InputError(f"{file}: {place[1:] or 'top level'}: {words}{hint}") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{file}: a number has too many digits") from None
    frames = []
    for index, frame in enumerate(document.frames):
        place = f"{file}: frames[{index}]"
        mask = files.find(frame.mask_path, ENDINGS) if frame.mask_path else None
        picture = files.find(frame.file_path, ENDINGS)
        frames.append(Frame(place, picture, mask, _pose(frame, place), frame, document))
    return document, frames


def _pose(frame: _Frame, place: str) -> np.ndarray:
    pose, rows = np.eye(4), np.array(frame.transform_matrix)
    if len(rows) == 4 and np.abs(rows[3, :3]).max() > 1e-4:
        raise InputError(f"{place}: transform_matrix must end in the row 0 0 0 1; is it transposed?")
    pose[:3] = rows[:3]
    # Blender writes a scaled camera object's scale into its matrix.
    axes = pose[:3, :3] = rows[:3, :3] / np.linalg.norm(rows[:3, :3], axis=0).clip(1e-300)
    if np.abs(axes.T @ axes - np.eye(3)).max() > 0.02 or np.linalg.det(axes) < 0:
        raise InputError(
            f"{place}: transform_matrix is not a rotation and a position; "
            "its columns are the camera's right, up, back and place"
        )
    return pose


def _box(document: _Document, file: Path) -> np.ndarray | None:
    box, scale, offset = None, document.scale, np.array(document.offset)
    for key in ("aabb", "render_aabb"):
        if (corners := getattr(document, key)) and not np.less(*corners).all():
            raise InputError(f"{file}: {key} must be the lowest corner, then the highest")
    if document.aabb:
        box = np.array(document.aabb)
        scale = 1 / np.ptp(box, axis=0).max()
        offset = 0.5 - scale * box.mean(0)
    if document.render_aabb:
        # This one is in instant-ngp's own cube, whose axes are the data's y, z and x.
        box = (np.array(document.render_aabb)[:, [2, 0, 1]] - offset) / scale
    return box


class _Files:
    """Finds paths as Windows would: with either slash, in any letter case."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listed: dict[Path, dict[str, str]] = {}

    def find(self, name: str, endings: tuple[str, ...] = ("",)) -> Path:
        """The file with the first of those endings that exists, or else the path as written."""
        written = name.strip().replace("\\", "/")
        for ending in endings:
            path = self._folder
            for part in Path(written + ending).parts:
                exact = os.path.exists(path / part)  # noqa: PTH110 (Path.exists raises on an overlong name)
                path /= part if exact else self._names(path).get(part.lower(), part)
            if os.path.isfile(path):  # noqa: PTH113
                return path
        return self._folder / written

    def _names(self, folder: Path) -> dict[str, str]:
        if folder not in self._listed:
            try:
                self._listed[folder] = {entry.name.lower(): entry.name for entry in folder.iterdir()}
            except (OSError, ValueError):
                self._listed[folder] = {}
        return self._listed[folder]
