"""Godot's pictures of a model, as a folder in the Blender-synthetic convention."""

import json
import math
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from python_agent.engine.bridge.children import start_child, stop_child
from python_agent.engine.bridge.screen import Screen
from python_agent.engine.install.drawing import DRAWING_OPTIONS
from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.project import imported_project
from python_agent.errors import EngineError, InputError
from python_agent.files import replacing, write_json
from python_agent.jobs.skins.cameras import Z_UP_TO_Y_UP, looking_at

FORMAT = 1
ANGLE = math.radians(40)
ELEVATIONS = math.radians(-10), math.radians(75)
MAX_BYTES = 512 * 2**20

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def photograph(model: Path, out: Path, views: int, held_out: int, size: int, seed: int = 0) -> None:
    """Training cameras lie evenly on a spiral, and held-out ones at random in the same band."""
    low, high = np.sin(ELEVATIONS)
    random = np.random.default_rng(seed)
    splits = {
        "train": (np.arange(views) * _GOLDEN_ANGLE + seed, np.linspace(low, high, views)),
        "test": (random.uniform(0, 2 * math.pi, held_out), random.uniform(low, high, held_out)),
    }
    shots = [
        (
            split,
            f"{split}/r_{index}",
            looking_at(np.zeros(3), 1.02 / math.sin(ANGLE / 2), turn, math.asin(up)),
        )
        for split, places in splits.items()
        for index, (turn, up) in enumerate(zip(*places, strict=True))
    ]
    frames: dict[str, list[dict[str, Any]]] = {split: [] for split in splits}
    poses = [Z_UP_TO_Y_UP @ pose for _, _, pose in shots]
    with _drawn(model, poses, ANGLE, size, fitted=True) as (sphere, pictures):
        for old in own_files(out):
            old.unlink()
        for (split, name, pose), picture in zip(shots, pictures, strict=True):
            with replacing(out / f"{name}.png") as scratch:
                picture.save(scratch)
            pose[:3, 3] = pose[:3, 3] * sphere["radius"] + Z_UP_TO_Y_UP[:3, :3].T @ sphere["centre"]
            frames[split].append({"file_path": f"./{name}", "transform_matrix": pose.tolist()})
    for split, listed in frames.items():
        document = {"format": FORMAT, "camera_angle_x": ANGLE, "frames": listed}
        write_json(out / f"transforms_{split}.json", document)


def own_files(out: Path) -> list[Path]:
    """The cameras come first, so that they never describe another model's pictures."""
    return [*out.glob("transforms*.json"), *out.glob("train/r_*.png"), *out.glob("test/r_*.png")]


def draw_in_godot(model: Path, poses: Sequence[np.ndarray], angle: float, size: int) -> np.ndarray:
    """From poses in the model's own coordinates: uint8 [n, size, size, 4]."""
    with _drawn(model, poses, angle, size, fitted=False) as (_, pictures):
        return np.stack([np.asarray(picture) for picture in pictures])


@contextmanager
def _drawn(
    model: Path, poses: Sequence[np.ndarray], angle: float, size: int, fitted: bool
) -> Iterator[tuple[dict[str, Any], Iterator[Image.Image]]]:
    """The model's bounding sphere, and its pictures one by one."""
    request = {"model": str(model.absolute()), "angle": angle, "size": size, "fitted": fitted}
    with tempfile.TemporaryDirectory(prefix="towerforge-") as scratch:
        folder = Path(scratch)
        write_json(folder / "request.json", request | {"poses": [pose[:3].tolist() for pose in poses]})
        printed = _run_godot(folder, seconds=120 + 10 * len(poses))
        if "SCRIPT ERROR" in printed or not (folder / "result.json").exists():
            raise EngineError(f"Godot failed to draw {model}:\n{printed[-1500:]}")
        result = json.loads((folder / "result.json").read_bytes())
        if "problem" in result:
            reasons = [line.removeprefix("ERROR: ") for line in printed.splitlines() if line[:6] == "ERROR:"]
            reason = f" ({reasons[0][:200]})" if reasons else ""
            raise InputError(f"{model}: {result['problem']}{reason}; export it again as uncompressed GLB")
        files = (folder / f"{index}.rgba" for index in range(len(poses)))
        yield result, (Image.frombytes("RGBa", (size, size), f.read_bytes()).convert("RGBA") for f in files)


def check_model(model: Path) -> None:
    try:
        with model.open("rb") as file:
            header, size = file.read(12), model.stat().st_size
    except OSError as error:
        raise InputError(f"{model}: {error.strerror}; give a GLB file") from None
    if size > MAX_BYTES:
        raise InputError(f"{model}: larger than the limit of {MAX_BYTES // 2**20} MB")
    if header[:4] != b"glTF":
        raise InputError(f"{model}: not a GLB file; export the model as binary glTF")
    if size < max(20, int.from_bytes(header[8:], "little")):
        raise InputError(f"{model}: the file is cut short; export or copy it again")


def _run_godot(folder: Path, seconds: float) -> str:
    project = imported_project()
    command = [
        str(find_godot()),
        *DRAWING_OPTIONS,
        "--path",
        str(project),
        "-s",
        "res://photography/photograph.gd",
    ]
    with closing(Screen(prefer_hardware=False)) as screen, (folder / "log").open("wb") as log:
        child = start_child([*command, "--", str(folder / "request.json")], log, screen.environment())
        try:
            child.wait(seconds)
        except subprocess.TimeoutExpired:
            raise EngineError(f"Godot did not finish drawing within {seconds:g} s", "engine_hung") from None
        finally:
            stop_child(child, grace=0)
    return (folder / "log").read_text("utf-8", "replace")
