"""What every training job shares: the run folder, the engines, the other ranks and the checkpoints."""

import logging
import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient, usable_cores
from python_agent.engine.install.game import ready_project
from python_agent.errors import InputError, LevelCrash, Stopped, TowerforgeError
from python_agent.learning.algorithms import ranks
from python_agent.learning.onnx_session import open_policy
from python_agent.learning.runs import live
from python_agent.learning.runs.display import Display
from python_agent.learning.runs.folder import RunFolder
from python_agent.learning.runs.follower import FollowerFolder, FollowerHealth
from python_agent.learning.runs.gauges import Gauges
from python_agent.learning.runs.report import curves, write_report
from python_agent.learning.runs.stopping import stop_requests
from python_agent.learning.training.allocator import keep_freed_memory
from python_agent.learning.training.background import Background, use_threads
from python_agent.stopwatch import Stopwatch

MOST_DETOURS = 6
PPO_CURVES = {
    "entropy": "Entropy",
    "kl": "KL divergence",
    "clip_fraction": "Clip fraction",
    "explained_variance": "Explained variance",
}
Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Job:
    def __init__(
        self,
        folder: RunFolder,
        godot: GodotClient,
        stopwatch: Stopwatch,
        display: Display,
        stop: threading.Event,
        game: Mapping[str, Any],
    ) -> None:
        """`game` holds the `rules` and the `panel`, or nothing for a job that starts no engine."""
        self._game = game
        # These follow `live.toml`; the folder's stay as the run began.
        self.settings = folder.settings
        self.folder, self.godot, self.stopwatch = folder, godot, stopwatch
        self.display, self.stop = display, stop
        self.health = folder.health
        self.saved_at = 0
        self.background = Background(self.settings)
        # Games and restarts: before this start, and on the other ranks as of the last round.
        self._earlier = self._elsewhere = np.zeros(2, int)
        self._detours: dict[str, int] = {}
        self._best, self._is_best = -math.inf, False
        self._changes: dict[str, Any] = {}
        self._refusal = ""
        godot.on_failure = self.health.failed
        if (state := folder.resumed) is not None:
            self._take_up(state)
        self.gauges = Gauges(godot, stopwatch)

    def rng(self, purpose: str, number: int = 0) -> np.random.Generator:
        """A generator that depends on no earlier draw, so a resumed run draws as an unbroken one."""
        detours = self._detours.get(f"{purpose} {number}", 0)
        return np.random.default_rng(
            [self.settings.training.seed, number, *purpose.encode(), *b"!" * detours]
        )

    def attempt(self, purpose: str, number: int, work: Callable[[np.random.Generator], Result]) -> Result:
        """Do a round's `work`. A level that keeps crashing Godot is set aside, and the round drawn anew."""
        for _ in range(MOST_DETOURS):
            try:
                return work(self.rng(purpose, number))
            except LevelCrash as crash:
                self.health.set_aside(crash)
                self._detours[f"{purpose} {number}"] = self._detours.get(f"{purpose} {number}", 0) + 1
        raise TowerforgeError(
            f"Godot fails on too many levels; see {self.folder.path / 'set_aside'} and run.log"
        )

    def follow_live_settings(self) -> None:
        try:
            changes = ranks.lead(lambda: live.read_changes(self.folder.path))
            settings = live.changed(self.folder.settings, changes)
        except InputError as error:
            if str(error) != self._refusal and ranks.rank() == 0:
                self.health.failed("live_edit", f"{error}. The run goes on as it was.")
            self._refusal = str(error)
            return
        if settings != self.settings:
            log.info("Following %s: %s", live.NAME, changes)
        self.settings, self._changes, self._refusal = settings, changes, ""

    def share_cores(self) -> None:
        """From here on, engines work while the learner does."""
        if self.settings.pipeline.mode != "serial":
            use_threads(self.settings.training.threads or max(1, usable_cores() // 2))

    def note_validation(self, score: float) -> None:
        """The checkpoint with the highest score is kept."""
        if score > self._best:
            self._best, self._is_best = score, True

    def checkpoint(self, episodes: int, state: Callable[[], Mapping[str, Any]], now: bool = False) -> None:
        """Save if it is time to, and end the job if it was asked to stop."""
        stopping = self._hear_from_all_ranks()
        for pool in (self.godot.simulators, self.godot.renderers):
            pool.retire_idle()
        is_due = episodes - self.saved_at >= self.settings.training.checkpoint_frequency
        if now or stopping or is_due or self._is_best:
            own = {
                **self._game,
                "restarts": self.restarts,
                "games": self.games,
                "phase_seconds": self.stopwatch.seconds,
                "items": self.stopwatch.items,
                "detours": dict(self._detours),
                "best": self._best,
                "live": self._changes,
            }
            self.folder.save({**state(), **own}, self._is_best)
            self.saved_at, self._is_best = episodes, False
        if stopping:
            option = {"designer": "--policy", "defender": "--player"}.get(self.folder.agent)
            raise Stopped(
                f"saved at {episodes} episodes; resume with `towerforge train --run {self.folder.path}`"
                + (f", or use it as it is with `{option} {self.folder.path}`" if option else "")
            )

    def is_time_for_a_snapshot(self, before: int, now: int, total: int) -> bool:
        snapshots = self.settings.logging.snapshots
        return before * snapshots // total < now * snapshots // total

    @property
    def restarts(self) -> int:
        return int(self._earlier[1] + self._elsewhere[1]) + self.godot.restarts

    @property
    def games(self) -> int:
        return int(self._earlier[0] + self._elsewhere[0]) + self.godot.games_played

    def finish(
        self, episodes: int, results: Mapping[str, Any], titles: Mapping[str, str], **shown: Any
    ) -> dict[str, Any]:
        """Write the report, with the curves in `titles`, and then `summary.json`, which is returned."""
        summary = {
            "episodes": episodes,
            "seconds": round(self.folder.seconds, 1),
            "seed": self.settings.training.seed,
            **self._game,
            "engine_restarts": self.restarts,
            "games": self.games,
            "ranks": ranks.count(),
            "cpu_busy": round(self.gauges.busy_share, 3),
            "phase_seconds": {name: round(seconds, 1) for name, seconds in self.stopwatch.seconds.items()},
            **results,
        }
        folder, plots = self.folder, curves(self.folder.metrics, {**titles, **PPO_CURVES})
        write_report(
            folder.path, f"{folder.agent}.html", self.settings, summary=summary, curves=plots, **shown
        )
        folder.finish(summary)
        log.info("Done in %.0f s. Open %s", summary["seconds"], folder.path / "report.html")
        return summary

    def _hear_from_all_ranks(self) -> bool:
        """The leader records the others' failures. Returns whether any rank was asked to stop."""
        untold = self.health.untold if isinstance(self.health, FollowerHealth) else []
        failures = [untold.pop(0) for _ in range(len(untold))]
        own = self.godot.games_played, self.godot.restarts
        stops, counts, told = zip(*ranks.each(lambda: (self.stop.is_set(), own, failures)), strict=True)
        self._elsewhere = np.sum(counts, axis=0) - own
        for rank, failures in enumerate(told if ranks.rank() == 0 else ()):
            for failure in failures:
                if isinstance(failure, LevelCrash):
                    self.health.set_aside(failure)
                else:
                    self.health.failed(failure[0], f"rank {rank}: {failure[1]}", failure[2])
        return any(stops)

    def _take_up(self, state: Mapping[str, Any]) -> None:
        if any(state[name] != value for name, value in self._game.items()):
            raise InputError(
                f"{self.folder.path}: the rules or the panel changed since this run began; start a new one"
            )
        self._earlier = np.array([state["games"], state["restarts"]])
        self._detours, self._best, self._changes = state["detours"], state["best"], state["live"]
        self.settings = live.changed(self.settings, self._changes)
        self.stopwatch.seconds, self.stopwatch.items = state["phase_seconds"], state["items"]


@contextmanager
def open_job(
    settings: Settings,
    run: Path | None,
    agent: str,
    callback: Callable[[dict[str, Any]], bool | None] | None = None,
) -> Iterator[Job]:
    use_threads(settings.training.threads or usable_cores())
    keep_freed_memory()
    torch.manual_seed(settings.training.seed)
    stopwatch, folder = Stopwatch(), RunFolder(run, settings, agent)
    try:
        with ExitStack() as opened:
            opened.enter_context(ranks.joined_job(settings.training.device, settings.pipeline.rank_timeout))
            if agent == "designer":
                # Engines load the ONNX extension as they start.
                ready_project(needs_extension=False)
            godot = opened.enter_context(GodotClient(settings))
            display = opened.enter_context(Display(stopwatch, is_quiet=ranks.rank() > 0))
            # Bad rules are refused before there is a folder.
            game = _agreed_game(godot, settings, () if agent == "own" else ("rules", "panel"))
            path, resumed = ranks.lead(lambda: (folder.path, opened.enter_context(folder).resumed))
            if ranks.rank() > 0:
                folder = FollowerFolder(path, settings, agent, resumed)
            if game and _began_under_panel_1(settings, agent, resumed):
                godot.use_panel(1)
                game = {**game, "panel": 1}
            stop = opened.enter_context(stop_requests())
            if callback is not None:
                folder.on_record = lambda row: stop.set() if callback(row) else None
            verb = "Training" if resumed is None else "Resuming"
            if game:
                log.info("%s the %s in %s (rules %s, panel %s)", verb, agent, path, *game.values())
            else:
                log.info("%s on your environment in %s", verb, path)
            job = Job(folder, godot, stopwatch, display, stop, game)
            with job.background:
                yield job
    except OSError as error:
        raise TowerforgeError(
            f"{error.filename or folder.path}: {error.strerror or error}. The checkpoints are whole; "
            "make room or mend that, and the same command resumes."
        ) from None


def _began_under_panel_1(settings: Settings, agent: str, resumed: Mapping[str, Any] | None) -> bool:
    """Such a run goes on under it, and so does the training of a defender that knows no other."""
    if resumed is not None:
        return resumed["panel"] == 1
    if agent != "defender" or settings.training.start_from is None:
        return False
    metadata = open_policy(Path(settings.training.start_from), {}).get_modelmeta().custom_metadata_map
    return metadata.get("inputs_version") == "1"


def _agreed_game(godot: GodotClient, settings: Settings, facts: Sequence[str]) -> Mapping[str, Any]:
    """Ranks may differ only in how they use their machines."""
    own = {"engine": True, "render": True, "logging": True, "training": {"threads"}, "scoring": {"weights"}}
    shared = settings.model_dump(exclude=own)  # type: ignore[arg-type]
    first, *others = ranks.each(lambda: shared | {name: godot.facts[name] for name in facts})
    for rank, other in enumerate(others, 1):
        if differing := [name for name in first if first[name] != other[name]]:
            raise InputError(f"rank {rank} differs from rank 0 in {', '.join(differing)}; give all the same")
    return {name: first[name] for name in facts}
