"""`towerforge serve`."""

from pathlib import Path
from typing import Annotated

import typer

from python_agent.frontends.cli.config import Overrides
from python_agent.frontends.cli.levels import RulesConfig
from python_agent.frontends.cli.packs import Packs, with_packs

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="With 0, the system chooses one.")]


def serve(
    port: Port = 8400,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback one needs TOWERFORGE_API_TOKEN.")
    ] = "127.0.0.1",
    workspace: Annotated[Path, typer.Option(metavar="DIR", help="It holds runs/ and jobs/.")] = Path(),
    queue: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Most unfinished jobs.")] = 32,
    config: RulesConfig = None,
    overrides: Overrides = None,
    packs: Packs = None,
) -> None:
    """Serve the HTTP API and its pages."""
    from python_agent.config.loading import load_settings
    from python_agent.frontends.server.app import serve_workspace

    serve_workspace(
        workspace,
        with_packs(load_settings(config, overrides or (), check_paths=True), packs),
        host,
        port,
        queue,
    )
