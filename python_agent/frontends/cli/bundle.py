"""`towerforge bundle`."""

from pathlib import Path
from typing import Annotated

import typer


def bundle(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The archive to write, a .tar.")],
    weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="AlexNet's weights, where they cannot be downloaded.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier bundle.")] = False,
) -> None:
    """Pack all that training needs, for a Linux machine with no network."""
    from python_agent.jobs.bundling import NAME, write_bundle

    write_bundle(out, force=force, weights=weights)
    print(f"Wrote {out}. On the other machine: tar xf {out.name} && {NAME}/towerforge train production")
