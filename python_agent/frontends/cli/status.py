"""`towerforge status`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer


def status(
    run: Annotated[
        Path | None, typer.Argument(help="A run's folder; else the latest in `logging.log_dir`.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show how far a run has come, and what has failed in it."""
    from python_agent.config.loading import load_settings
    from python_agent.errors import InputError
    from python_agent.learning.runs.status import runs_in, status_of

    if run is None:
        folder = Path(load_settings().logging.log_dir)
        if (run := next(iter(runs_in(folder)), None)) is None:
            raise InputError(f"there is no run in {folder}; name one, as in `towerforge status RUN`")
    found = status_of(run)
    print(json.dumps(found) if as_json else _described(found))


def _described(found: dict[str, Any]) -> str:
    figures = ", ".join(f"{name} {value:.3f}" for name, value in found["figures"].items())
    state = f"crashed: {found['crash']}" if found["crash"] else found["state"]
    lines = [
        f"{found['run']}: the {found['agent']}, {state}",
        f"health       {', '.join(found['alerts']) or 'no alerts'}",
        f"progress     {found['episodes']} of {found['max_episodes']} episodes ({found['stage'] or 'start'})",
        f"last figures {figures or 'none yet'} ({found['idle_seconds']} s ago)",
        f"failures     {sum(kind['count'] for kind in found['failures'].values())}",
        *(
            f"  {name} x{kind['count']}: {kind['last'].partition(chr(10))[0]}"
            for name, kind in found["failures"].items()
        ),
    ]
    if found["state"] == "stopped":
        lines.append(f"Resume it with `towerforge train --run {found['run']} --agent {found['agent']}`.")
    return "\n".join(lines)
