"""`towerforge build-addon`."""

from pathlib import Path
from typing import Annotated

import typer

from python_agent.frontends.cli.options import Force


def build_addon(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The archive to write, a .zip.")],
    systems: Annotated[
        str, typer.Option(metavar="A,B", help="Any of linux, windows and macos.")
    ] = "linux,windows,macos",
    force: Force = False,
) -> None:
    """Build the Godot addon as a zip, with the policies and both extensions for x86-64 and ARM."""
    from python_agent.jobs import addon_archive

    print(addon_archive.build_addon(out, systems=systems.lower().replace(",", " ").split(), force=force))
