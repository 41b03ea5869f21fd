"""The command table, and the one place where failures become messages and exit codes."""

import gc
import sys

import typer

from python_agent.distribution import explaining_missing_packages
from python_agent.errors import Stopped, TowerforgeError
from python_agent.frontends.cli import (
    bench,
    build_game,
    config,
    doctor,
    evaluate,
    generate,
    import_map,
    levels,
    photograph,
    play,
    rate,
    score,
    serve,
    skin,
    status,
    train,
    tune,
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(generate.generate)
app.command()(train.train)
app.command()(tune.tune)
app.command()(status.status)
app.command()(evaluate.evaluate)
app.command()(levels.playtest)
app.command()(levels.export)
app.command("import")(import_map.import_map)
app.command()(score.score)
app.command()(rate.rate)
app.command()(serve.serve)
app.command()(play.play)
app.command()(play.edit)
app.command()(build_game.build_game)
app.command()(skin.skin)
app.command()(photograph.photograph)
app.add_typer(config.app, name="config")
app.command()(bench.bench)
app.command()(doctor.doctor)
app.command()(doctor.setup)


@app.callback()
def towerforge() -> None:
    """Tower-defense levels to order."""


def main() -> None:
    try:
        with explaining_missing_packages():
            app(prog_name="towerforge")
    except TowerforgeError as error:
        print(f"{'stopped' if isinstance(error, Stopped) else 'error'}: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    finally:
        # Python would spend its last second collecting torch's modules.
        gc.freeze()
