"""`towerforge pack`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from python_agent.frontends.cli.options import Force, Rules, settings_from
from python_agent.platforms import join_command

app = typer.Typer(no_args_is_help=True, help="Make an asset pack of a folder of models.")


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of .glb or .gltf models.")],
    theme: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name that levels state; else the folder's.")
    ] = None,
    rules: Rules = None,
    force: Force = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Draft pack.json from the models' names and shapes, with a sheet that shows each."""
    from python_agent.jobs.kits.drafting import init_pack

    draft = init_pack(folder, settings_from(None, None, rules=rules), theme=theme, force=force)
    for file, fault in draft.faults.items():
        print(f"warning: {file} {fault}", file=sys.stderr)
    if not draft.uses:
        print("warning: no model's name says what it is for; add them to pack.json by hand", file=sys.stderr)
    if as_json:
        print(json.dumps(vars(draft), default=str))
        return
    for file, uses in draft.uses.items():
        print(f"{', '.join(uses):24} {file}")
    trial = ["towerforge", "generate", "--out", "trial", "--to", "png", "--pack", str(folder)]
    print(f"Wrote {draft.path}, with {len(draft.uses)} of {len(draft.uses) + len(draft.unused)} models.")
    print(f"These are guesses; {draft.sheet} shows every model. To see a level in them:")
    print(f"  {join_command(trial + (['--rules', rules] if rules else []))}")
