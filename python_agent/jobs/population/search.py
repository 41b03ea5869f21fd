"""The search: one warm start, PPO in generations under Ray Tune, then the best member's export."""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import usable_cores
from python_agent.errors import InputError, SetupError, Stopped, TowerforgeError
from python_agent.files import write_json
from python_agent.jobs.training import train
from python_agent.learning.devices import training_device

FORMAT = 1
KEYS = (
    "training.learning_rate",
    "reward.gameplay_weight",
    "reward.visual_quality_weight",
    "reward.code_quality_weight",
    "reward.performance_weight",
)
# Members begin, and are drawn again, within this factor of the settings.
SPREAD = 3.0
# Ray reads these as it is imported. They keep it on this machine, silent, and in this working folder.
RAY_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_CHDIR_TO_TRIAL_DIR": "0",
}

log = logging.getLogger(__name__)


def search(settings: Settings, folder: Path, population: int) -> dict[str, Any]:
    """Returns what it writes as `search.json`. The winner's finished run is `best/`."""
    os.environ.update(RAY_ENVIRONMENT)
    try:
        from python_agent.jobs.population.member import with_choices
    except ImportError:
        raise SetupError(
            "`towerforge tune` needs the `tune` extra: pip install '.[tune]' in a checkout"
        ) from None
    _check(settings, folder)
    folder = folder.absolute()
    settings = _for_members(settings, population)
    _warm_start(settings, folder / "start")
    members, winner = _generations(settings, folder, population)
    shutil.copytree(winner, folder / "best")
    summary = train(with_choices(settings, members[0]["settings"]), folder / "best")
    found = {"format": FORMAT, "members": members, "held_out_usable_share": summary["after"]["usable_share"]}
    write_json(folder / "search.json", found)
    return found


def _check(settings: Settings, folder: Path) -> None:
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise InputError(f"{folder} is in use; choose a new or empty --run folder")
    if round(settings.training.max_episodes * settings.warm_start.share) == settings.training.max_episodes:
        raise InputError("warm_start.share leaves no episodes for PPO, so there is nothing to search")


def _for_members(settings: Settings, population: int) -> Settings:
    """A member is its folder, and has its share of the cores."""
    cores = max(1, usable_cores() // population)
    training = {
        "checkpoint_dir": "checkpoints",
        "auto_resume": True,
        "threads": settings.training.threads or cores,
    }
    engine = {"workers": settings.engine.workers or max(cores, settings.engine.min_workers)}
    return settings.model_copy(
        update={
            "training": settings.training.model_copy(update=training),
            "engine": settings.engine.model_copy(update=engine),
        }
    )


def _warm_start(settings: Settings, run: Path) -> None:
    assessments = []

    def is_over(row: dict[str, Any]) -> bool:
        assessments.extend([row] * (row["stage"] == "held_out"))
        return len(assessments) == 2

    with suppress(Stopped):
        train(settings, run, callback=is_over)
    if len(assessments) < 2:
        raise Stopped("the search ended in its warm start")


def _generations(settings: Settings, folder: Path, population: int) -> tuple[list[dict[str, Any]], Path]:
    """The members, best first, and the best one's run."""
    from ray import tune
    from ray.tune.schedulers import PopulationBasedTraining

    from python_agent.jobs.population.member import SCORE, Member

    given = {key: getattr(getattr(settings, key.split(".")[0]), key.split(".")[1]) for key in KEYS}
    # A weight of zero is the user's decision.
    given = {key: value for key, value in given.items() if value}
    ranges: dict[str, Any] = {
        key: tune.loguniform(value / SPREAD, value * SPREAD) for key, value in given.items()
    }
    np.random.seed(settings.training.seed)
    scheduler = PopulationBasedTraining(
        "training_iteration", perturbation_interval=1, hyperparam_mutations=ranges, synch=True
    )
    gpus = torch.cuda.device_count() if training_device(settings.training.device).type == "cuda" else 0
    share = {
        "cpu": max(1, usable_cores() // population),
        "gpu": min(1, 1 / -(-population // gpus)) if gpus else 0,
    }
    member = tune.with_parameters(Member, settings=settings, start=folder / "start")
    with local_ray():
        grid = tune.Tuner(
            tune.with_resources(member, share),
            param_space=ranges,
            tune_config=tune.TuneConfig(
                metric=SCORE,
                mode="max",
                num_samples=population,
                scheduler=scheduler,
                search_alg=tune.search.BasicVariantGenerator([given], random_state=settings.training.seed),
                reuse_actors=True,
                trial_dirname_creator=lambda trial: f"member_{trial.trial_id}",
            ),
            run_config=tune.RunConfig(
                "members",
                str(folder),
                checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=True),
                verbose=0,
            ),
        ).fit()
    if grid.errors:
        raise TowerforgeError(f"a member failed: {str(grid.errors[0]).strip().splitlines()[-1]}")
    results: list[Any] = [grid[index] for index in range(len(grid))]
    if not all(result.metrics.get("done") for result in results):
        raise Stopped(f"the search was ended early; its members' runs are in {folder / 'members'}")
    ranked = sorted(results, key=lambda result: -result.metrics[SCORE])
    members = [
        {
            SCORE: result.metrics[SCORE],
            "by_generation": result.metrics["by_generation"],
            "settings": result.config,
        }
        for result in ranked
    ]
    return members, Path(ranked[0].checkpoint.path) / "run"


@contextmanager
def local_ray() -> Iterator[None]:
    import ray
    from ray._private.node import Node

    # Even with no dashboard and no statistics, Ray's API server asks the clouds' metadata addresses who
    # its host is, and has no switch for that. Tune does not need that server. Ray's version is pinned.
    with tempfile.TemporaryDirectory(prefix="ray") as scratch:
        with patch.object(Node, "start_api_server"):
            ray.init(
                "local",
                num_cpus=usable_cores(),
                include_dashboard=False,
                log_to_driver=False,
                _temp_dir=scratch,
            )
        try:
            yield
        finally:
            ray.shutdown()
