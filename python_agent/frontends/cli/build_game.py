"""`towerforge build-game`."""

from pathlib import Path
from typing import Annotated

import typer

from python_agent.frontends.cli.options import Packs, Rules, checked_packs


def build_game(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the game.")],
    template: Annotated[
        Path | None, typer.Option(metavar="FILE", help="This platform's release export template to build on.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier build.")] = False,
    packs: Packs = None,
    rules: Rules = None,
) -> None:
    """Build a stand-alone game for this platform, with the policies, any packs and ONNX Runtime inside."""
    from python_agent.jobs import standalone

    print(
        standalone.build_game(
            out, template, force=force, packs=checked_packs(packs, rules=rules), rules=rules
        )
    )
