"""A run's failures by kind, and the alerts that someone should hear of: stalls, collapse and restarts."""

import hashlib
import json
import logging
import threading
import time
import urllib.request
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.config.schema import Alerts
from python_agent.errors import LevelCrash
from python_agent.files import write_atomically
from python_agent.learning.runs.status import FAILURES

ENGINE_FAILURES = {"engine_died", "engine_hung", "bad_message", "script_error", "blank_frame"}
RESTART_WINDOW_SECONDS = 600
WEBHOOK_SECONDS = 5
# Healthy designers level off with 0.6 to 0.75 of their training levels on brief.
HEALTHY_ON_BRIEF = 0.4
HEALTHY_LIVES_LOST = 0.1
QUICK_ROUNDS = 2

log = logging.getLogger(__name__)


def ruts(rounds: Sequence[Mapping[str, Any]], settings: Alerts) -> dict[str, bool]:
    """Whether PPO, after these rounds, is in a `stall` or a `collapse`."""
    return {
        "stall": _has_stalled(rounds, settings.stall_rounds),
        "collapse": rounds[-1].get("distinct", 1.0) < settings.collapse_share,
    }


def _has_stalled(rounds: Sequence[Mapping[str, Any]], window: int) -> bool:
    """Every run levels off in the end. It has stalled if it does so while it is still poor."""
    returns = [row["return"] for row in rounds]
    if len(returns) < 2 * window or _is_higher(returns[-window:], returns[-2 * window : -window]):
        return False
    if on_brief := [row["on_brief"] for row in rounds[-window:] if "on_brief" in row]:
        return bool(np.mean(on_brief) < HEALTHY_ON_BRIEF)
    lost = [row["lives_lost_share"] for row in rounds[-window:] if "lives_lost_share" in row]
    if lost and np.mean(lost) < HEALTHY_LIVES_LOST:
        return False
    # What is learnt within a few rounds hardly lowers the mean of a whole window.
    first, plateau = returns[:QUICK_ROUNDS], returns[-window:]
    rose_at_once = np.mean(plateau) - np.mean(first) > 4 * np.std(plateau) / np.sqrt(len(first))
    return not (rose_at_once or _is_higher(plateau, returns[:window]))


def _is_higher(later: Sequence[float], earlier: Sequence[float]) -> bool:
    """By more than two standard errors. Noise is taken from round to round, so that a trend is none."""
    steps = np.concatenate([np.diff(earlier), np.diff(later)])
    noise = steps.std() / np.sqrt(len(later)) if len(steps) else 0.0
    return bool(np.mean(later) - np.mean(earlier) > 2 * noise)


class Health:
    """Engines report from their own threads."""

    def __init__(self, run: Path, settings: Alerts) -> None:
        self._run, self._settings = run, settings
        self._lock = threading.Lock()
        self._restarts: deque[float] = deque(maxlen=settings.restarts)
        self._raised: set[str] = set()

    def failed(self, kind: str, words: str, count: int = 1) -> None:
        log.warning("%s", words)
        self.note(kind, words, count)

    def note(self, kind: str, words: str, count: int = 1) -> None:
        row = {
            "format": 1,
            "time": time.strftime("%Y-%m-%dT%H:%M:%S%z"),
            "kind": kind,
            "count": count,
            "words": words,
        }
        # On a full disk the failure is still logged, and the run's next write stops it. The line
        # break comes first in case an earlier line was cut short.
        with self._lock, suppress(OSError), (self._run / FAILURES).open("a") as lines:
            lines.write("\n" * (lines.tell() > 0) + json.dumps(row))
        if kind in ENGINE_FAILURES:
            self._restarts.append(time.monotonic())

    def set_aside(self, crash: LevelCrash) -> None:
        for program in crash.programs:
            path = self._run / "set_aside" / f"{hashlib.sha256(program.encode()).hexdigest()[:12]}.level"
            write_atomically(path, program)
            self.failed(crash.kind, f"Godot fails on {path} every time, so it is set aside. {crash}")

    def alerts(self, rounds: Sequence[Mapping[str, Any]]) -> dict[str, float]:
        """Given PPO's rounds so far, 1 for each alert that holds. Each is told once as it begins."""
        settings, restarts = self._settings, list(self._restarts)
        window, distinct = settings.stall_rounds, rounds[-1].get("distinct", 1.0)
        holds = {
            **ruts(rounds, settings),
            "restarts": len(restarts) == settings.restarts
            and time.monotonic() - restarts[0] < RESTART_WINDOW_SECONDS,
        }
        words = {
            "stall": f"the return has not risen in the last {window} rounds, and the policy is still poor",
            "collapse": f"only {distinct:.0%} of the last round's levels are distinct",
            "restarts": f"Godot was restarted {settings.restarts} times within ten minutes",
        }
        for name in holds:
            if holds[name] and name not in self._raised:
                self.failed(name, words[name])
                self._tell(name, words[name], rounds[-1]["episodes"])
        self._raised = {name for name in holds if holds[name]}
        return {f"alert/{name}": float(held) for name, held in holds.items()}

    def _tell(self, alert: str, words: str, episodes: int) -> None:
        if self._settings.webhook is None:
            return
        body = {
            "alert": alert,
            "text": f"Towerforge: {words}",
            "run": self._run.resolve().name,
            "episodes": episodes,
        }
        request = urllib.request.Request(
            self._settings.webhook, json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        try:
            urllib.request.urlopen(request, timeout=WEBHOOK_SECONDS).close()
        except (OSError, ValueError, HTTPException) as error:
            self.failed("webhook", f"the webhook was not told of the {alert}: {error}")
