"""A run is a folder: its settings, log, metrics, checkpoints and results."""

import json
import logging
import pickle
import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from filelock import FileLock, Timeout
from torch.utils.tensorboard import SummaryWriter

from python_agent.config.loading import load_settings, settings_toml
from python_agent.config.schema import Settings
from python_agent.errors import InputError
from python_agent.files import replacing, write_atomically, write_json

FORMAT = 1
KEPT_CHECKPOINTS = 3
# What a checkpoint's weights and examples depend on; a resumed run cannot change these.
FIXED_SECTIONS = ("model", "defender", "environment", "warm_start", "targets")
LOGGERS = ("python_agent", "reward_gpu")

log = logging.getLogger(__name__)


class RunFolder:
    """Entering it takes the folder's lock and, where a run was under way, loads `resumed`."""

    def __init__(self, path: Path | None, settings: Settings, agent: str) -> None:
        self.path = path or Path(settings.logging.log_dir) / f"{agent}-{time.strftime('%Y%m%d-%H%M%S')}"
        self.settings = settings
        self.resumed: dict[str, Any] | None = None
        self.metrics: list[dict[str, Any]] = []
        self._agent = agent
        self._lock = FileLock(self.path / ".lock", timeout=0)
        self._seconds_before = 0.0
        self._started = time.monotonic()

    def __enter__(self) -> Self:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"{self.path}: another trainer is using it; choose another --run folder"
            ) from None
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}; choose another --run folder") from None
        try:
            self._checkpoints = self._claim()
            self._handler = logging.FileHandler(self.path / "run.log", encoding="utf-8")
            self._handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
            self._resume()
        except BaseException:
            self._lock.release()
            raise
        for name in LOGGERS:
            logging.getLogger(name).setLevel(logging.INFO)
            logging.getLogger(name).addHandler(self._handler)
        # TensorBoard hides what an earlier attempt logged after this step.
        redone_from = self.metrics[-1]["episodes"] + 1 if self.metrics else 0
        self._board = SummaryWriter(str(self.path / "tensorboard"), purge_step=redone_from)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, Exception):
            self._handler.handle(logging.makeLogRecord({"levelname": "ERROR", "msg": f"stopped: {error}"}))
        self._board.close()
        for name in LOGGERS:
            logging.getLogger(name).removeHandler(self._handler)
        self._handler.close()
        self._lock.release()

    @property
    def seconds(self) -> float:
        """Time spent on the run, over all its starts."""
        return self._seconds_before + time.monotonic() - self._started

    def record(self, stage: str, episodes: int, values: Mapping[str, float]) -> None:
        row = {
            "format": FORMAT,
            "episodes": episodes,
            "stage": stage,
            "seconds": round(self.seconds, 1),
            **values,
        }
        self.metrics.append(row)
        with (self.path / "metrics.jsonl").open("a") as lines:
            lines.write(json.dumps(row) + "\n")
        for name, value in values.items():
            self._board.add_scalar(f"{stage}/{name}", value, episodes)

    def show(self, name: str, picture: np.ndarray, step: int) -> None:
        self._board.add_image(name, picture, step, dataformats="HWC")

    def save(self, state: Mapping[str, Any]) -> None:
        """Write a checkpoint. `state` is only tensors and plain values, so loading runs no code."""
        saved = self._saved()
        number = int(saved[0].stem.removeprefix("checkpoint-")) + 1 if saved else 1
        content = {"format": FORMAT, "seconds": self.seconds, "metrics": self.metrics, "state": dict(state)}
        with replacing(self._checkpoints / f"checkpoint-{number:06}.pt") as scratch:
            torch.save(content, scratch)
        for old in saved[KEPT_CHECKPOINTS - 1 :]:
            old.unlink()

    def finish(self, summary: Mapping[str, Any]) -> None:
        """`summary.json` is written last: it marks the run as finished."""
        write_json(self.path / "summary.json", {"format": FORMAT, "agent": self._agent, **summary})

    def _claim(self) -> Path:
        """Check that this run may use the folder, and return where its checkpoints go."""
        marker = self.path / "run.json"
        if not marker.exists():
            if any(not entry.name.startswith(".") for entry in self.path.iterdir()):
                raise InputError(
                    f"{self.path}: it holds files but no run; choose a new or empty --run folder"
                )
            write_json(marker, {"format": FORMAT, "agent": self._agent, "id": uuid.uuid4().hex[:8]})
        elif (self.path / "summary.json").exists():
            raise InputError(f"{self.path}: this run is finished; choose another --run folder")
        elif not self.settings.training.auto_resume:
            raise InputError(f"{self.path}: it holds an unfinished run, and training.auto_resume is off")
        identity = json.loads(marker.read_text())
        if identity["agent"] != self._agent:
            raise InputError(
                f"{self.path}: this run trains the {identity['agent']}; add --agent {identity['agent']}"
            )
        folder = self.path / self.settings.training.checkpoint_dir
        # A folder outside the run may be shared with other runs.
        return folder if folder.resolve().is_relative_to(self.path.resolve()) else folder / identity["id"]

    def _resume(self) -> None:
        for path in self._saved():
            try:
                content = torch.load(path, map_location="cpu", weights_only=True)
            except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
                log.warning("%s is damaged; using the checkpoint before it", path)
                continue
            if content["format"] > FORMAT:
                raise InputError(f"{path}: a newer Towerforge wrote it; upgrade to resume this run")
            self._refuse_changes(load_settings(self.path / "config.toml", environ={}))
            self.resumed, self.metrics, self._seconds_before = (
                content["state"],
                content["metrics"],
                content["seconds"],
            )
            break
        write_atomically(self.path / "config.toml", settings_toml(self.settings))
        write_atomically(self.path / "metrics.jsonl", "".join(json.dumps(row) + "\n" for row in self.metrics))

    def _refuse_changes(self, stored: Settings) -> None:
        changed = [name for name in FIXED_SECTIONS if getattr(stored, name) != getattr(self.settings, name)]
        changed += ["training.seed"] * (stored.training.seed != self.settings.training.seed)
        if changed:
            raise InputError(
                f"{self.path}: the run began with other settings for {', '.join(changed)}; "
                f"resume it with `towerforge train --run {self.path}`, or choose another --run folder"
            )

    def _saved(self) -> list[Path]:
        """Newest first."""
        return sorted(self._checkpoints.glob("checkpoint-" + "[0-9]" * 6 + ".pt"), reverse=True)
