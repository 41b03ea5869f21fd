"""What stands for the run folder on a rank that does not write it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from python_agent.config.schema import Settings
from python_agent.errors import LevelCrash
from python_agent.learning.runs.folder import RunFolder
from python_agent.learning.runs.health import Health


class FollowerHealth(Health):
    """It keeps its failures until the leader collects them."""

    def __init__(self, run: Path, settings: Settings) -> None:
        super().__init__(run, settings.alerts)
        self.untold: list[tuple[str, str, int] | LevelCrash] = []

    def failed(self, kind: str, words: str, count: int = 1) -> None:
        self.untold.append((kind, words, count))

    def set_aside(self, crash: LevelCrash) -> None:
        self.untold.append(crash)


class FollowerFolder(RunFolder):
    """It is never entered, and touches no file: `path` may be on another machine."""

    def __init__(self, path: Path, settings: Settings, agent: str, resumed: dict[str, Any] | None) -> None:
        super().__init__(path, settings, agent)
        self.health, self.resumed = FollowerHealth(path, settings), resumed

    def record(self, stage: str, episodes: int, values: Mapping[str, float]) -> None:
        """Only the leader's figures are kept."""

    def save(self, state: Mapping[str, Any], is_best: bool = False) -> None:
        """The leader has the same state."""
