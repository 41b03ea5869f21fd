"""What every training job shares: the run folder, the engines, the display and the checkpoints."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from python_agent.bridge.studio import Studio, usable_cores
from python_agent.config.schema import Settings
from python_agent.errors import InputError, Stopped
from python_agent.runs.display import Display
from python_agent.runs.folder import RunFolder
from python_agent.runs.stopping import stop_requests
from python_agent.stopwatch import Stopwatch

log = logging.getLogger(__name__)


@dataclass
class Job:
    settings: Settings
    folder: RunFolder
    studio: Studio
    stopwatch: Stopwatch
    display: Display
    stop: threading.Event
    earlier_restarts: int = 0
    saved_at: int = 0

    def rng(self, purpose: str, number: int = 0) -> np.random.Generator:
        """A generator that depends on no earlier draw, so a resumed run draws as an unbroken one."""
        return np.random.default_rng([self.settings.training.seed, number, *purpose.encode()])

    def checkpoint(self, episodes: int, state: Callable[[], Mapping[str, Any]], now: bool = False) -> None:
        """Save if it is time to, and end the job if it was asked to stop."""
        stopping = self.stop.is_set()
        if now or stopping or episodes - self.saved_at >= self.settings.training.checkpoint_frequency:
            facts = {name: self.studio.facts[name] for name in ("rules", "panel")}
            totals = {
                "restarts": self.restarts,
                "phase_seconds": self.stopwatch.seconds,
                "items": dict(self.stopwatch.items),
            }
            self.folder.save({**state(), **facts, **totals})
            self.saved_at = episodes
        if stopping:
            raise Stopped(
                f"saved at {episodes} episodes; resume with `towerforge train --run {self.folder.path}`"
            )

    def is_time_for_a_snapshot(self, before: int, now: int, total: int) -> bool:
        snapshots = self.settings.logging.snapshots
        return before * snapshots // total < now * snapshots // total

    @property
    def restarts(self) -> int:
        return self.earlier_restarts + self.studio.restarts

    def summary(self, episodes: int) -> dict[str, Any]:
        """The fields of `summary.json` that every job has."""
        return {
            "episodes": episodes,
            "seconds": round(self.folder.seconds, 1),
            "seed": self.settings.training.seed,
            "rules": self.studio.facts["rules"],
            "panel": self.studio.facts["panel"],
            "engine_restarts": self.restarts,
            "phase_seconds": {name: round(seconds, 1) for name, seconds in self.stopwatch.seconds.items()},
        }


@contextmanager
def open_job(settings: Settings, run: Path | None, agent: str) -> Iterator[Job]:
    torch.set_num_threads(settings.training.threads or usable_cores())
    torch.manual_seed(settings.training.seed)
    stopwatch = Stopwatch()
    with Studio(settings) as studio, Display(stopwatch) as display:
        facts = studio.facts
        with RunFolder(run, settings, agent) as folder, stop_requests() as stop:
            job = Job(settings, folder, studio, stopwatch, display, stop)
            if (state := folder.resumed) is not None:
                if any(state[name] != facts[name] for name in ("rules", "panel")):
                    raise InputError(
                        f"{folder.path}: the rules or the panel changed since this run began; start a new one"
                    )
                job.earlier_restarts = state["restarts"]
                stopwatch.seconds.update(state["phase_seconds"])
                stopwatch.items.update(state["items"])
            verb = "Training" if state is None else "Resuming"
            log.info(
                "%s the %s in %s (rules %s, panel %s)",
                verb,
                agent,
                folder.path,
                facts["rules"],
                facts["panel"],
            )
            yield job
