"""Saved results, and what has become slower since."""

import os
import platform
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import torch
from pydantic import BaseModel, Field, ValidationError

from python_agent.engine.bridge.client import usable_cores
from python_agent.errors import InputError
from python_agent.files import read_text, write_json
from python_agent.jobs.bench import work
from python_agent.jobs.bench.measuring import Result, gain

FORMAT = 1
MAX_BYTES = 1 << 20
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _Figures(BaseModel):
    ours: Positive
    ratio: Positive
    unit: str
    also: dict[str, "_Figures"] = {}


class Saved(BaseModel):
    format: Literal[1]
    work: int
    machine: dict[str, Any]
    results: dict[str, _Figures]


@dataclass(frozen=True)
class Change:
    """`speed` is the share of the saved speed: of ours on the same machine, and else of the ratio."""

    speed: float
    of: Literal["ours", "ratio"]
    regression: bool


def machine() -> dict[str, Any]:
    facts = Path("/proc/cpuinfo")
    named = re.search(r"^model name\s*: (.*)", facts.read_text(), re.MULTILINE) if facts.exists() else None
    return {
        "processor": named[1] if named else platform.machine(),
        "cores": usable_cores(),
        "threads": torch.get_num_threads(),
        "gpu": torch.cuda.get_device_name() if torch.cuda.is_available() else None,
    }


def check_writable(path: Path) -> None:
    """Before the minutes that measuring takes."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"--save {path}: give the name of a file in a folder that you can write to")


def save(path: Path, results: Mapping[str, Result]) -> None:
    figures = {name: result.to_json() for name, result in results.items()}
    try:
        write_json(path, {"format": FORMAT, "work": work.VERSION, "machine": machine(), "results": figures})
    except OSError as error:
        raise InputError(f"--save {path}: {error.strerror}") from None


def load(path: Path) -> Saved:
    try:
        saved = Saved.model_validate_json(read_text(path, MAX_BYTES))
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"{part}: " for part in first["loc"])
        raise InputError(f"{path}: {place}{first['msg']}; give a file that `bench --save` wrote") from None
    if saved.work != work.VERSION:
        raise InputError(f"{path}: it was measured on other levels; save a new result")
    return saved


def changes(saved: Saved, results: Mapping[str, Result], tolerance: float) -> dict[str, Change]:
    """For each row that both have."""
    is_same_machine, before = saved.machine == machine(), dict(rows(saved.results))
    found = {}
    for name, now in rows(results):
        if name in before and before[name].unit == now.unit:
            speed = (
                gain(now.ours, before[name].ours, now.unit)
                if is_same_machine
                else now.ratio / before[name].ratio
            )
            found[name] = Change(speed, "ours" if is_same_machine else "ratio", speed < 1 - tolerance)
    return found


def rows(results: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each result, followed by its variants as `name.variant`."""
    for name, result in results.items():
        yield name, result
        yield from ((f"{name}.{variant}", other) for variant, other in result.also.items())
