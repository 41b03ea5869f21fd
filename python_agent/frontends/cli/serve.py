"""`towerforge serve`."""

from pathlib import Path
from typing import Annotated

import typer

from python_agent.frontends.cli.options import (
    Overrides,
    Packs,
    Port,
    Rules,
    RulesConfig,
    settings_from,
)


def serve(
    port: Port = 8400,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback one needs TOWERFORGE_API_TOKEN.")
    ] = "127.0.0.1",
    workspace: Annotated[Path, typer.Option(metavar="DIR", help="It holds runs/ and jobs/.")] = Path(),
    queue: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Most unfinished jobs.")] = 32,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Serve the HTTP API and its pages."""
    from python_agent.frontends.server.app import serve_workspace

    serve_workspace(
        workspace, settings_from(config, overrides, packs, check_paths=True, rules=rules), host, port, queue
    )
