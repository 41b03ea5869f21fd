"""`towerforge photograph`."""

from pathlib import Path
from typing import Annotated

import typer

from python_agent.frontends.cli.skin import check_writable


def photograph(
    model: Annotated[Path, typer.Argument(help="A GLB file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    views: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="Training pictures.")] = 50,
    held_out: Annotated[int, typer.Option(metavar="N", min=0, max=1000, help="Test pictures.")] = 12,
    size: Annotated[int, typer.Option(metavar="PIXELS", min=16, max=1024, help="A picture's side.")] = 128,
    seed: Annotated[int, typer.Option(metavar="S", min=0, max=2**31, help="Moves the cameras.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace the pictures already in DIR.")] = False,
) -> None:
    """Photograph a model in Godot from all sides, into a folder that `skin` reads."""
    from python_agent.jobs.skins import photography
    from python_agent.locks import claimed, refuse_taken

    refuse_taken(photography.own_files(out), force)
    photography.check_model(model)
    check_writable(out)
    with claimed(out):
        refuse_taken(photography.own_files(out), force)
        photography.photograph(model, out, views, held_out, size, seed)
    print(f"Wrote {views} training and {held_out} held-out pictures to {out}")
