"""A run's checkpoints: the newest few, and the best. They hold only tensors and plain values."""

import io
import pickle
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch

from python_agent.errors import InputError
from python_agent.files import write_atomically

FORMAT = 1
KEPT = 3
BEST = "best.pt"


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def save(self, content: Mapping[str, Any], is_best: bool) -> None:
        saved, buffer = self.saved(), io.BytesIO()
        number = int(saved[0].stem.removeprefix("checkpoint-")) + 1 if saved else 1
        torch.save({"format": FORMAT, **content}, buffer)
        for name in [BEST] * is_best + [f"checkpoint-{number:06}.pt"]:
            write_atomically(self._folder / name, buffer.getvalue(), durable=True)
        for old in saved[KEPT - 1 :]:
            old.unlink()

    def newest(self, on_damage: Callable[[str], None]) -> dict[str, Any] | None:
        """The newest that is whole. Damaged ones are renamed, so that they push no good one out."""
        for scratch in self._folder.glob(".*.pt"):
            scratch.unlink()
        paths = self.saved() + list(self._folder.glob(BEST))
        for path in paths:
            if (content := read_checkpoint(path)) is not None:
                return content
            path.replace(path.with_suffix(".damaged"))
            instead = "starting from the beginning" if path == paths[-1] else "using the checkpoint before it"
            on_damage(f"{path} is damaged; {instead}")
        return None

    def saved(self) -> list[Path]:
        """Newest first."""
        return sorted(self._folder.glob("checkpoint-" + "[0-9]" * 6 + ".pt"), reverse=True)


def checkpoints_of(run: Path, checkpoint_dir: str, identity: str) -> Checkpoints:
    """A folder outside the run may be shared with other runs."""
    folder = run / checkpoint_dir
    return Checkpoints(folder if folder.resolve().is_relative_to(run.resolve()) else folder / identity)


def read_checkpoint(path: Path) -> dict[str, Any] | None:
    """None if it is damaged."""
    content = _whole(path)
    if not isinstance(content, dict) or "format" not in content:
        return None
    if content["format"] > FORMAT:
        raise InputError(f"{path}: a newer Towerforge wrote it; upgrade to resume this run")
    return content


def _whole(path: Path) -> object:
    stored = io.BytesIO(path.read_bytes())
    try:
        # Torch writes checksums, but does not read them.
        if zipfile.ZipFile(stored).testzip() is not None:
            return None
        stored.seek(0)
        return torch.load(stored, map_location="cpu", weights_only=True)
    except (zipfile.BadZipFile, RuntimeError, ValueError, EOFError, OSError, pickle.UnpicklingError):
        return None
