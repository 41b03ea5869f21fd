"""The main jobs as functions. The command line and the server call these."""

import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from python_agent.bridge.studio import Studio
from python_agent.config.schema import Settings
from python_agent.errors import InputError, SetupError, TowerforgeError
from python_agent.generation.delivery import Delivery, check_folder, deliver
from python_agent.generation.order import Order
from python_agent.levels.export import chosen_formats
from python_agent.levels.reading import confirmed_playtests, read_levels
from python_agent.own_code import function_at
from python_agent.paths import EXPORTS
from python_agent.pictures import read_picture
from python_agent.reward.own_terms import Term

if TYPE_CHECKING:
    from python_agent.envs.own import Factory

# Scoring holds a few hundred bytes for each pixel.
MAX_SCORED_PIXELS = 4096 * 4096

log = logging.getLogger(__name__)


def train(
    settings: Settings | None = None,
    run: Path | str | None = None,
    *,
    agent: Literal["designer", "defender", "own"] = "designer",
    callback: Callable[[dict[str, Any]], bool | None] | None = None,
    reward_terms: Mapping[str, Term] | None = None,
    environment: "Factory | None" = None,
) -> dict[str, Any]:
    """Train a policy, or resume the unfinished `run`. Returns `summary.json`, with the folder as `run`.

    `callback` gets each line of `metrics.jsonl`. If it returns true, the run is saved and `Stopped` is
    raised. `reward_terms` are added to the designer's reward, like those of `reward.own_terms`. With
    `environment`, or `environment.factory` in the settings, the agent is `own`: it learns in the Gymnasium
    environments that this makes.
    """
    from python_agent.training.defender_job import DefenderJob
    from python_agent.training.designer_job import DesignerJob
    from python_agent.training.job import open_job
    from python_agent.training.own_job import OwnJob, opened_envs

    settings, folder = settings or Settings(), None if run is None else Path(run)
    if agent not in ("designer", "defender", "own"):
        raise InputError(f"agent {agent}: choose designer, defender or own")
    if environment is None and settings.environment.factory is not None:
        environment = function_at(settings.environment.factory, "environment.factory")
    if environment is None:
        if agent == "own":
            raise InputError("agent own needs an environment; set environment.factory to FILE.py:NAME")
        with open_job(settings, folder, agent, callback) as job:
            summary = (DesignerJob(job, reward_terms) if agent == "designer" else DefenderJob(job)).run()
    elif agent == "defender" or reward_terms or settings.reward.own_terms:
        raise InputError(
            "your own environment has its own agent and reward; leave out the defender and reward terms"
        )
    else:
        with opened_envs(environment, settings) as envs, open_job(settings, folder, "own", callback) as job:
            summary = OwnJob(job, envs).run()
    return {**summary, "run": str(job.folder.path)}


def generate(
    out: Path | str,
    order: Order | None = None,
    *,
    policy: Path | str | None = None,
    formats: str | Iterable[str] = ("glb", "png"),
    force: bool = False,
    settings: Settings | None = None,
    callback: Callable[[Delivery], None] | None = None,
) -> Delivery:
    """Write each usable level into `out` as a program, as JSON and in `formats`.

    A shortfall is no exception: the result says why. `callback` gets the result so far.
    """
    out, settings, endings = (
        Path(out),
        settings or Settings(),
        chosen_formats(formats, also=("level", "json")),
    )
    order = order or Order()
    check_folder(out, order, force)
    designer = Path(policy or EXPORTS / "designer.onnx")
    with Studio(settings) as studio:
        try:
            return deliver(studio, order, designer, out, endings, settings, callback or _ignore)
        except OSError as error:
            raise TowerforgeError(f"{out}: {error.strerror}; choose another --out folder") from None


def playtest(
    levels: Sequence[Path | str],
    *,
    player: Path | str = "panel",
    seed: int = 0,
    settings: Settings | None = None,
) -> list[dict[str, Any]]:
    """A report on each level file. `player` is `panel`, one of its players, or a defender's `.onnx`."""
    name = str(player).lower()
    policy = _ready_policy(Path(player)) if name.endswith(".onnx") else None
    with Studio(settings) as studio:
        players = ["panel", *studio.facts["players"]]
        if policy is None and name not in players:
            raise InputError(f"--player {player}: choose from {', '.join(players)}, or give a FILE.onnx")
        programs, inspections = read_levels(studio, list(map(Path, levels)))
        chosen = policy or (None if name == "panel" else name)
        reports = confirmed_playtests(studio, programs, [seed] * len(programs), chosen)
    return [
        {"level": str(path), **report, "dead_lines": found["dead_lines"]}
        for path, report, found in zip(levels, reports, inspections, strict=True)
    ]


def score(
    picture: Path | str,
    target: Path | str,
    *,
    network: Literal["auto", "alex", "resnet18"] = "auto",
    weights: Path | str | None = None,
) -> dict[str, Any]:
    """`ssim`, `perceptual_distance`, `perceptual` (the network) and the `size` that they were scored at."""
    wanted = read_picture(target)
    height, width, _ = wanted.shape
    if width * height > MAX_SCORED_PIXELS:
        shrink = math.sqrt(MAX_SCORED_PIXELS / (width * height))
        width, height = max(1, int(width * shrink)), max(1, int(height * shrink))
        log.warning("%s is too large to score whole; scoring at %dx%d", target, width, height)
        wanted = read_picture(target, (width, height))
    drawn = read_picture(picture, (width, height))

    from reward_gpu import Scorer, ScoringError, WeightsError

    try:
        scorer = Scorer(network=network, weights=weights, cache_size=0)
        scores = scorer.score(drawn[None], wanted[None])
    except ScoringError as error:
        raise InputError(str(error)) from None
    except WeightsError as error:
        raise SetupError(str(error)) from None
    figures = {"ssim": float(scores.ssim[0]), "perceptual_distance": float(scores.perceptual_distance[0])}
    return {**figures, "perceptual": scorer.perceptual, "size": [width, height]}


def _ignore(_delivery: Delivery) -> None:
    pass


def _ready_policy(path: Path) -> Path:
    """Engines load the ONNX extension as they start, so it is built before any does."""
    from python_agent.install.game import ready_project

    if not path.is_file():
        raise InputError(
            f"--player {path}: there is no such file; {EXPORTS / 'defender.onnx'} is the shipped one"
        )
    ready_project()
    return path
