"""Turns a folder's ratings into settings that a new or a running job follows."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.config.schema import Settings
from python_agent.config.writing import settings_toml
from python_agent.errors import InputError
from python_agent.files import write_atomically
from python_agent.jobs.ratings import preferences
from python_agent.jobs.ratings.evidence import Evidence, weigh
from python_agent.jobs.ratings.store import Store
from python_agent.learning.runs import live
from python_agent.learning.runs.status import settings_of, state_of
from python_agent.paths import EXPORTS
from python_agent.platforms import join_command

SETTINGS = "rated.toml"
HEADER = "# `towerforge rate --fit` replaces this file. Remove this line to keep your changes to it.\n"
LEAST_RATINGS = 20
LEAST_ODDS = 20
LEAST_CHANCE = 0.5
FURTHER_EPISODES = 4096


def teach(folder: Path, settings: Settings) -> dict[str, Any]:
    """`settings` stand in for those of a folder that is no run. `problem` says why nothing was changed."""
    rows, target = Store(folder).rows(), folder / SETTINGS
    found: dict[str, Any] = {"ratings": len(rows), "agreement": None, "reward": None, "live": False}
    found |= {"odds": None, "tastes": [], "command": None}
    if len(rows) < LEAST_RATINGS:
        return found | {"problem": f"{len(rows)} ratings are too few; {LEAST_RATINGS} are needed"}
    evidence = weigh(rows)
    found["odds"] = odds = math.exp(min(evidence.log_odds, 100))
    if odds < LEAST_ODDS:
        told = f"the odds of a taste against chance are {odds:.2g} to 1, and {LEAST_ODDS} to 1 are needed"
        return found | {"problem": f"{told}, so rate more levels"}
    found["agreement"] = preferences.held_out_agreement(rows, lambda part: weigh(part).model)
    found["tastes"] = tastes = _tastes(evidence)
    heeded = [one["name"] for one in tastes if one["chance"] >= min(LEAST_CHANCE, tastes[0]["chance"])]
    if set(heeded) <= set(preferences.ASKED):
        told = f"the ratings follow {' and '.join(heeded)}, which a brief decides"
        return found | {"problem": f"{told}; ask for that, or rate levels that are alike in it"}
    if target.exists() and not target.read_bytes().startswith(HEADER.encode()):
        raise InputError(f"{target} has been changed by hand; move it away to fit again")

    is_run = (folder / "run.json").is_file()
    settings = settings_of(folder) if is_run else settings
    model = replace(evidence.model, weights=evidence.model.weights * np.isin(preferences.NAMES, heeded))
    reward = preferences.recalibrated(model, rows, settings.reward)
    if is_live := is_run and state_of(folder) != "finished":
        live.add_changes(folder, settings, {"reward": reward})
    values = settings.model_dump()
    values["reward"] |= reward
    if (designer := (folder if is_run else EXPORTS) / "designer.onnx").is_file():
        values["training"] |= {"start_from": str(designer.resolve()), "max_episodes": FURTHER_EPISODES}
        values["warm_start"]["share"] = values["revision"]["episodes"] = 0
    write_atomically(target, HEADER + settings_toml(Settings.model_validate(values)))
    command = join_command(["towerforge", "train", str(target)])
    return found | {"reward": reward, "live": is_live, "command": command, "problem": ""}


def _tastes(evidence: Evidence) -> list[dict[str, Any]]:
    """The likeliest first. A weight is the log odds that a standard deviation of the feature adds."""
    model = evidence.model
    columns = (
        preferences.NAMES,
        model.weights.tolist(),
        (model.covariance.diagonal() ** 0.5).tolist(),
        evidence.chances.tolist(),
    )
    tastes = [
        dict(zip(("name", "weight", "error", "chance"), row, strict=True))
        for row in zip(*columns, strict=True)
    ]
    return sorted(tastes, key=lambda one: (-round(one["chance"], 2), -abs(one["weight"])))
