"""One member of a population: a designer's run that goes on from one validation to the next."""

import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ray.tune import Trainable

from python_agent.config.schema import Settings
from python_agent.errors import Stopped
from python_agent.files import read_json_lines
from python_agent.jobs.training import train
from python_agent.learning.runs import live

SCORE = "validation_usable_share"


def with_choices(settings: Settings, choices: Mapping[str, float]) -> Settings:
    """`choices` are by dotted key."""
    changes: dict[str, dict[str, float]] = {}
    for key, value in choices.items():
        section, name = key.split(".")
        changes.setdefault(section, {})[name] = float(value)
    return live.changed(settings, changes)


class Member(Trainable):
    def setup(self, config: dict[str, Any], settings: Settings, start: Path) -> None:  # type: ignore[override]
        self._settings, self._start = settings, start
        # This process's own: Ray may give it another member, while a new process takes up the first.
        self._run = Path(tempfile.mkdtemp(dir=self.logdir)) / "run"
        self._take_over(start)

    def reset_config(self, new_config: dict[str, Any]) -> bool:
        # The process now serves another member, whose checkpoint is loaded next if it has one.
        self._take_over(self._start)
        return True

    def step(self) -> dict[str, Any]:
        with suppress(Stopped):
            train(with_choices(self._settings, self.config), self._run, callback=lambda row: SCORE in row)
        rows = read_json_lines(self._run / "metrics.jsonl")
        last = rows[-1]
        return {
            SCORE: last[SCORE],
            # Ray's own log can lose generations: a member's restart replaces it with an older copy.
            "by_generation": [row[SCORE] for row in rows if SCORE in row],
            "episodes": last["episodes"],
            "done": last["episodes"] >= self._settings.training.max_episodes,
        }

    def save_checkpoint(self, checkpoint_dir: str) -> None:
        shutil.copytree(self._run, Path(checkpoint_dir) / "run")

    def load_checkpoint(self, checkpoint: str) -> None:  # type: ignore[override]
        self._take_over(Path(checkpoint) / "run")

    def _take_over(self, run: Path) -> None:
        shutil.rmtree(self._run, ignore_errors=True)
        shutil.copytree(run, self._run)
