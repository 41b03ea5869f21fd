"""What a run's folder says of it, read without torch and without disturbing the trainer."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from python_agent.config.loading import load_settings
from python_agent.config.schema import Settings
from python_agent.errors import InputError
from python_agent.files import read_json_lines

LOCK = ".lock"
# It holds the trainer's process id, and is left behind by one that is killed.
TRAINER = ".trainer"
# It says what ended the last trainer, if an error did.
CRASH = ".crash"
FAILURES = "failures.jsonl"
ALERTS = ("stall", "collapse", "restarts")
SHOWN = ("return", "on_brief", "validation_usable_share", "lives_lost_share", "imitation_loss", "kl")


def runs_in(folder: Path) -> list[Path]:
    """The latest to start comes first."""
    markers = sorted(folder.glob("*/run.json"), key=lambda marker: marker.stat().st_mtime, reverse=True)
    return [marker.parent for marker in markers if marker.with_name("config.toml").is_file()]


def identity_of(run: Path) -> dict[str, Any]:
    try:
        return json.loads((run / "run.json").read_bytes())
    except OSError as error:
        raise InputError(f"{run}: not a run's folder (run.json: {error.strerror})") from None
    except ValueError:
        raise InputError(f"{run / 'run.json'} is damaged; restore it, or choose another folder") from None


def settings_of(run: Path) -> Settings:
    return load_settings(run / "config.toml", environ={})


def state_of(run: Path) -> str:
    if (run / "summary.json").exists():
        return "finished"
    try:
        with FileLock(run / LOCK, timeout=0):
            return "stopped"
    except Timeout:
        return "running"


def status_of(run: Path) -> dict[str, Any]:
    agent, settings = identity_of(run)["agent"], settings_of(run)
    metrics = read_json_lines(run / "metrics.jsonl")
    latest = {name: value for row in metrics for name, value in row.items()}
    failures: dict[str, dict[str, Any]] = {}
    for row in read_json_lines(run / FAILURES):
        count = failures.get(row["kind"], {"count": 0})["count"] + row["count"]
        failures[row["kind"]] = {"count": count, "last": row["words"], "time": row["time"]}
    touched = max(path.stat().st_mtime for path in (run / "run.json", *run.glob("metrics.jsonl")))
    return {
        "run": str(run),
        "agent": agent,
        "state": (state := state_of(run)),
        "crash": _crash_of(run) if state == "stopped" else None,
        "stage": latest.get("stage"),
        "episodes": latest.get("episodes", 0),
        "max_episodes": settings.training.max_episodes + settings.revision.episodes * (agent == "designer"),
        "idle_seconds": round(time.time() - touched),
        "figures": {name: latest[name] for name in SHOWN if name in latest},
        "alerts": [name for name in ALERTS if latest.get(f"alert/{name}")],
        "failures": failures,
    }


def _crash_of(run: Path) -> str | None:
    with suppress(OSError):
        return (run / CRASH).read_text("utf-8")
    return "its trainer was killed before it could save" if (run / TRAINER).exists() else None


def unfinished_run(settings: Settings, agent: str) -> Path | None:
    """The latest stopped run in `logging.log_dir` with these very settings."""
    for run in runs_in(Path(settings.logging.log_dir)):
        try:
            if (
                identity_of(run)["agent"] == agent
                and state_of(run) == "stopped"
                and settings_of(run) == settings
            ):
                return run
        except InputError:
            continue
    return None
