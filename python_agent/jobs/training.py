"""Training a policy."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from python_agent.config.schema import Settings
from python_agent.distribution import explaining_missing_packages
from python_agent.errors import InputError
from python_agent.learning.reward.own_terms import Term
from python_agent.own_code import function_at

if TYPE_CHECKING:
    from python_agent.learning.envs.own import Factory


@explaining_missing_packages()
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
    from python_agent.learning.training.defender_job import DefenderJob
    from python_agent.learning.training.designer_job import DesignerJob
    from python_agent.learning.training.job import open_job
    from python_agent.learning.training.own_job import OwnJob, opened_envs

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
