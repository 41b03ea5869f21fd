"""The command table, and the one place where failures become messages and exit codes."""

import gc
import sys
from importlib import import_module
from io import TextIOWrapper

import typer

from python_agent.distribution import explaining_missing_packages
from python_agent.errors import Stopped, TowerforgeError
from python_agent.frontends.cli import config, pack, rules

# In the order of the help. Each is `MODULE.FUNCTION`, or a module with a function of its own name.
COMMANDS = (
    "generate campaign workbench.explain workbench.balance workbench.retune train tune status evaluate "
    "levels.playtest levels.export import_map score rate "
    "serve play play.edit build_game build_addon skin photograph bench bundle doctor doctor.setup"
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(config.app, name="config")
app.add_typer(rules.app, name="rules")
app.add_typer(pack.app, name="pack")
for words in (command.split(".") for command in COMMANDS.split()):
    function = getattr(import_module(f"{__package__}.{words[0]}"), words[-1])
    app.command("import" if words == ["import_map"] else None)(function)


@app.callback()
def towerforge() -> None:
    """Tower-defense levels to order."""


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with explaining_missing_packages():
            app(prog_name="towerforge")
    except TowerforgeError as error:
        print(f"{'stopped' if isinstance(error, Stopped) else 'error'}: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    finally:
        # Python would spend its last second collecting torch's modules.
        gc.freeze()
