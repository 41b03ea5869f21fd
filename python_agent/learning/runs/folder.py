"""A run is a folder: its settings, log, metrics, checkpoints and results."""

import json
import logging
import os
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from python_agent.config.loading import settings_toml
from python_agent.config.schema import Settings
from python_agent.errors import InputError, Stopped
from python_agent.files import read_json_lines, write_atomically, write_json
from python_agent.learning.runs import live
from python_agent.learning.runs.boards import Boards
from python_agent.learning.runs.checkpoints import checkpoints_of
from python_agent.learning.runs.health import Health
from python_agent.learning.runs.status import CRASH, LOCK, TRAINER, identity_of, settings_of, unfinished_run

FORMAT = 1
# What a checkpoint's weights and examples depend on; a resumed run cannot change these.
FIXED_SECTIONS = ("model", "defender", "environment", "warm_start", "curriculum", "targets", "art")
LOGGERS = ("python_agent", "reward_gpu")
LOG_BYTES, OLD_LOGS = 5 << 20, 3
# `towerforge status` holds the lock for a moment, to see whether it is free.
LOCK_SECONDS = 1


class RunLog(RotatingFileHandler):
    def handleError(self, _record: logging.LogRecord) -> None:
        """A line that cannot be written is on the screen too; the run reports a full disk itself."""


class RunFolder:
    """Entering it takes the folder's lock and, where a run was under way, loads `resumed`."""

    def __init__(self, path: Path | None, settings: Settings, agent: str) -> None:
        if path is None and settings.training.auto_resume:
            path = unfinished_run(settings, agent)
        self.path = path or Path(settings.logging.log_dir) / f"{agent}-{time.strftime('%Y%m%d-%H%M%S')}"
        self.settings = settings
        self.health = Health(self.path, settings.alerts)
        self.resumed: dict[str, Any] | None = None
        self.metrics: list[dict[str, Any]] = []
        self.on_record: Callable[[dict[str, Any]], object] = lambda _row: None
        self.agent = agent
        self._seconds_before = 0.0
        self._started = time.monotonic()

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                opened.enter_context(FileLock(self.path / LOCK, timeout=LOCK_SECONDS))
            except Timeout:
                raise InputError(
                    f"{self.path}: another trainer is using it; choose another --run folder"
                ) from None
            except OSError as error:
                raise InputError(f"{self.path}: {error.strerror}; choose another --run folder") from None
            identity = self._claim()
            self._open_log(opened)
            if (self.path / TRAINER).exists():
                self.health.failed("trainer_killed", "the last trainer ended without saving")
            opened.callback((self.path / TRAINER).unlink, missing_ok=True)
            write_atomically(self.path / TRAINER, str(os.getpid()))
            self._resume(identity)
            (self.path / CRASH).unlink(missing_ok=True)
            self.boards = Boards(
                self.path, identity, self.settings, self.metrics[-1]["episodes"] + 1 if self.metrics else 0
            )
            opened.callback(self.boards.close)
            self._opened = opened.pop_all()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, Exception):
            self._log.handle(logging.makeLogRecord({"levelname": "ERROR", "msg": f"stopped: {error}"}))
            if not isinstance(error, Stopped):
                self.health.note("disk" if isinstance(error, OSError) else "stopped", str(error))
                with suppress(OSError):
                    write_atomically(self.path / CRASH, (str(error) or repr(error)).encode(errors="replace"))
        with suppress(OSError):
            self._opened.close()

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
        if stage == "ppo":
            alerts = self.health.alerts(
                [*(earlier for earlier in self.metrics if earlier["stage"] == stage), row]
            )
            row, values = row | alerts, {**values, **alerts}
        self.metrics.append(row)
        with (self.path / "metrics.jsonl").open("a") as lines:
            lines.write(json.dumps(row) + "\n")
        self.boards.record({f"{stage}/{name}": value for name, value in values.items()}, episodes)
        self.on_record(dict(row))

    def save(self, state: Mapping[str, Any], is_best: bool = False) -> None:
        self._checkpoints.save(
            {"seconds": self.seconds, "metrics": self.metrics, "state": dict(state)}, is_best
        )

    def finish(self, summary: Mapping[str, Any]) -> None:
        """`summary.json` is written last: it marks the run as finished."""
        write_json(self.path / "summary.json", {"format": FORMAT, "agent": self.agent, **summary})

    def _claim(self) -> str:
        """Check that this run may use the folder, and return the run's id."""
        marker = self.path / "run.json"
        if not marker.exists():
            if any(not entry.name.startswith(".") for entry in self.path.iterdir()):
                raise InputError(
                    f"{self.path}: it holds files but no run; choose a new or empty --run folder"
                )
            write_json(marker, {"format": FORMAT, "agent": self.agent, "id": uuid.uuid4().hex[:8]})
        elif (self.path / "summary.json").exists():
            raise InputError(f"{self.path}: this run is finished; choose another --run folder")
        elif not self.settings.training.auto_resume:
            raise InputError(f"{self.path}: it holds an unfinished run, and training.auto_resume is off")
        identity = identity_of(self.path)
        if identity["agent"] != self.agent:
            raise InputError(
                f"{self.path}: this run trains the {identity['agent']}; add --agent {identity['agent']}"
            )
        return identity["id"]

    def _open_log(self, opened: ExitStack) -> None:
        self._log = RunLog(self.path / "run.log", maxBytes=LOG_BYTES, backupCount=OLD_LOGS, encoding="utf-8")
        self._log.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        opened.callback(self._log.close)
        for logger in map(logging.getLogger, LOGGERS):
            logger.setLevel(logging.INFO)
            logger.addHandler(self._log)
            opened.callback(logger.removeHandler, self._log)

    def _resume(self, identity: str) -> None:
        self._checkpoints = checkpoints_of(self.path, self.settings.training.checkpoint_dir, identity)
        if (self.path / "config.toml").exists():
            self._refuse_changes(settings_of(self.path))
        if content := self._checkpoints.newest(lambda words: self.health.failed("damaged_checkpoint", words)):
            self.resumed, self.metrics = content["state"], content["metrics"]
            self._seconds_before = content["seconds"]
        write_atomically(self.path / "config.toml", settings_toml(self.settings), durable=True)
        write_atomically(self.path / "metrics.jsonl", "".join(json.dumps(row) + "\n" for row in self.metrics))
        live.write_template(self.path, self.settings)

    def _refuse_changes(self, stored: Settings) -> None:
        changed = [name for name in FIXED_SECTIONS if getattr(stored, name) != getattr(self.settings, name)]
        for name in ("seed", "checkpoint_dir"):
            changed += [f"training.{name}"] * (
                getattr(stored.training, name) != getattr(self.settings.training, name)
            )
        # A run that has recorded nothing has nothing to lose.
        if changed and read_json_lines(self.path / "metrics.jsonl"):
            raise InputError(
                f"{self.path}: the run began with other settings for {', '.join(changed)}; "
                f"resume it with `towerforge train --run {self.path}`, or choose another --run folder"
            )
