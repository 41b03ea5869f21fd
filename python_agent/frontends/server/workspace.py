"""The folders that requests can reach. A name is looked up among those that exist, never joined to a path."""

import threading
from pathlib import Path

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import NotFound
from python_agent.frontends.server.jobs import Job, Jobs
from python_agent.frontends.server.rule_sets import RuleSets
from python_agent.jobs.campaigns.folder import RULES
from python_agent.jobs.ratings.level_set import LevelSet
from python_agent.learning.runs.status import runs_in
from python_agent.paths import EXPORTS

OPEN_SETS = 8
MAKERS = ("generate", "campaign", "retune")


class Workspace:
    def __init__(self, folder: Path, jobs: Jobs, settings: Settings, godot: GodotClient) -> None:
        self.runs_folder, self.jobs, self.settings = folder / "runs", jobs, settings
        self.rule_sets = RuleSets(folder / "rulesets", settings, godot)
        self._open: dict[Path, LevelSet] = {}
        self._lock = threading.Lock()

    def runs(self) -> dict[str, Path]:
        return {run.name: run for run in runs_in(self.runs_folder) if not run.is_symlink()}

    def run(self, name: str) -> Path:
        if (found := self.runs().get(name)) is None:
            raise NotFound(f"there is no run {name}")
        return found

    def policy(self, name: str, agent: str) -> Path:
        path = (EXPORTS if name == "shipped" else self.run(name)) / f"{agent}.onnx"
        if not path.is_file():
            raise NotFound(f"the run {name} has not left a {agent}")
        return path

    def set_folders(self) -> dict[str, Path]:
        """Generation jobs, the newest first, and then runs."""
        jobs = [job.id for job in reversed(self.jobs.all()) if job.kind in MAKERS and not job.changes]
        return {name: self.jobs.folder / name / "levels" for name in jobs} | self.runs()

    def job_of(self, name: str) -> Job | None:
        """The one that made a set, unless a run did."""
        return next((job for job in self.jobs.all() if job.id == name), None)

    def rules_of(self, name: str) -> Path | None:
        """A set with none of its own is under the server's."""
        job = self.job_of(name)
        return path if job and (path := self.jobs.folder / job.id / RULES).is_file() else None

    def level_set(self, name: str) -> LevelSet:
        if (folder := self.set_folders().get(name)) is None:
            raise NotFound(f"there is no run or generation job {name}")
        godot = self.rule_sets.godot_for(self.rules_of(name))
        with self._lock:
            self._open[folder] = found = self._open.pop(folder, None) or LevelSet(folder, godot)
            if len(self._open) > OPEN_SETS:
                del self._open[next(iter(self._open))]
        return found
