"""Routes that start, watch, adjust and stop training runs."""

import secrets
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from python_agent.config.keys import all_fields, bare, choice_advice
from python_agent.config.layers import Layers
from python_agent.config.loading import load_settings, profiles
from python_agent.config.validation import validate
from python_agent.config.writing import settings_toml
from python_agent.engine.bridge.configuration import RULE_SETTINGS
from python_agent.errors import InputError, NotFound
from python_agent.files import read_json_lines
from python_agent.frontends.server.downloads import stored_file
from python_agent.frontends.server.job_routes import shown
from python_agent.frontends.server.jobs import UNFINISHED
from python_agent.frontends.server.orders import Body, Key
from python_agent.frontends.server.workspace import Workspace
from python_agent.learning.runs import live
from python_agent.learning.runs.status import identity_of, settings_of, state_of, status_of

Changes = dict[str, dict[str, Any]]

# Any setting that holds free text may name a path, an address or code, so only the server's owner sets it.
OWNERS = {key for key, field in all_fields() if bare(field.annotation) in (str, tuple[str, ...])} - {
    ("environment", "tower_types")
}


class Training(Body):
    name: str | None = Field(default=None, pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")
    profile: str = "development"
    agent: Literal["designer", "defender"] = "designer"
    settings: Changes = Field(default={}, description="By section and key; none that holds free text.")
    start_from: str | None = Field(default=None, description="`shipped`, or the name of a finished run.")


def run_routes(workspace: Workspace) -> APIRouter:
    routes, jobs, editing = APIRouter(prefix="/runs", tags=["runs"]), workspace.jobs, threading.Lock()

    @routes.post("", status_code=202)
    def start_run(asked: Training, key: Key = None) -> dict[str, Any]:
        """Queue a run. It can be watched once its job has started."""
        if earlier := jobs.with_key(key):
            return shown(earlier)
        name = asked.name or f"{asked.agent}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        if asked.profile not in profiles():
            raise InputError(f"profile {asked.profile[:80]}: {choice_advice(asked.profile, profiles())}")
        if name == "shipped" or name in workspace.set_folders() or (workspace.runs_folder / name).exists():
            raise HTTPException(409, f"the name {name} is taken")
        layers, own = Layers({}), workspace.settings.model_dump()
        layers.values = load_settings(asked.profile, environ={}).model_dump()
        for section, setting in OWNERS | {("environment", one) for one in RULE_SETTINGS}:
            layers.values[section][setting] = own[section][setting]
        if asked.start_from is not None:
            layers.values["training"]["start_from"] = str(workspace.policy(asked.start_from, asked.agent))
        layers.add("settings", _allowed(asked.settings))
        if (settings := validate(layers, check_paths=False)) is None:
            raise InputError("; ".join(layers.problems))
        arguments = ["settings.toml", f"--run={workspace.runs_folder / name}", f"--agent={asked.agent}"]
        return shown(
            jobs.submit(
                "train", arguments, {"settings.toml": settings_toml(settings).encode()}, name, key=key
            )
        )

    @routes.get("")
    def list_runs() -> list[dict[str, Any]]:
        return [_status(run) for run in workspace.runs().values()]

    @routes.get("/{name}")
    def get_run(name: str) -> dict[str, Any]:
        """As `towerforge status --json`, with the `files` that it has left."""
        return _status(workspace.run(name))

    @routes.get("/{name}/files/{file:path}", response_class=Response)
    def get_file(name: str, file: str) -> Response:
        """`report.html`, a policy's `.onnx`, or a file that the report shows."""
        if (found := _files(workspace.run(name)).get(file)) is None:
            raise NotFound(f"the run {name} has no {file[:80]}")
        return stored_file(found)

    @routes.get("/{name}/metrics")
    def get_metrics(name: str, start: Annotated[int, Query(ge=0)] = 0) -> list[dict[str, Any]]:
        """The lines of `metrics.jsonl`, from line `start` on."""
        return read_json_lines(workspace.run(name) / "metrics.jsonl")[start:]

    @routes.patch("/{name}")
    def adjust_run(name: str, changes: Changes) -> Changes:
        """Change the learning rate or the reward's weights. Returns all that is changed so far."""
        run = workspace.run(name)
        if state_of(run) == "finished":
            raise HTTPException(409, f"the run {name} is finished")
        if any(value is None for values in changes.values() for value in values.values()):
            raise InputError("a changed setting needs a value")
        with editing:
            live.add_changes(run, settings_of(run), _allowed(changes))
            return live.read_changes(run)

    @routes.post("/{name}/stop")
    def stop_run(name: str) -> dict[str, Any]:
        """The run saves, then stops."""
        for job in jobs.all():
            if job.run == name and job.state in UNFINISHED:
                return shown(jobs.stop(job.id))
        raise HTTPException(409, f"{workspace.run(name).name} is not being trained by this server")

    @routes.post("/{name}/resume", status_code=202)
    def resume_run(name: str) -> dict[str, Any]:
        run = workspace.run(name)
        if (state := state_of(run)) != "stopped":
            raise HTTPException(409, f"the run {name} is {state}")
        return shown(jobs.submit("train", [f"--run={run}", f"--agent={identity_of(run)['agent']}"], {}, name))

    return routes


def _status(run: Path) -> dict[str, Any]:
    return status_of(run) | {"run": run.name, "files": [name for name in _files(run) if "/" not in name]}


def _files(run: Path) -> dict[str, Path]:
    found = [
        path
        for pattern in ("report.html", "*.onnx", "*.gif", "*.png", "levels/*")
        for path in run.glob(pattern)
    ]
    return {
        path.relative_to(run).as_posix(): path
        for path in found
        if not path.is_symlink() and path.name[0] != "."
    }


def _allowed(changes: Changes) -> Mapping[str, Mapping[str, Any]]:
    if named := [
        f"{section}.{key}" for section in changes for key in changes[section] if (section, key) in OWNERS
    ]:
        raise InputError(
            f"{', '.join(named)}: only the server's own settings can name paths, addresses or code"
        )
    return changes
