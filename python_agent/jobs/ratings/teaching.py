"""Turns a folder's ratings into settings that a new or a running job follows."""

from pathlib import Path
from typing import Any

from python_agent.config.schema import Settings
from python_agent.config.writing import settings_toml
from python_agent.errors import InputError
from python_agent.files import write_atomically
from python_agent.jobs.ratings import preferences
from python_agent.jobs.ratings.store import Store
from python_agent.learning.runs import live
from python_agent.learning.runs.status import settings_of, state_of
from python_agent.paths import EXPORTS

SETTINGS = "rated.toml"
HEADER = "# `towerforge rate --fit` replaces this file. Remove this line to keep your changes to it.\n"
LEAST_RATINGS = 20
LEAST_AGREEMENT = 0.6
FURTHER_EPISODES = 4096


def teach(folder: Path, settings: Settings) -> dict[str, Any]:
    """`settings` stand in for those of a folder that is no run. `problem` says why nothing was changed."""
    rows, target = Store(folder).rows(), folder / SETTINGS
    found: dict[str, Any] = {"ratings": len(rows), "agreement": None, "reward": None, "live": False}
    if len(rows) < LEAST_RATINGS:
        return found | {"problem": f"{len(rows)} ratings are too few; {LEAST_RATINGS} are needed"}
    found["agreement"] = agreement = preferences.held_out_agreement(rows)
    if (agreement or 0.5) < LEAST_AGREEMENT:
        told = f"the model agrees with only {agreement or 0.5:.0%} of held-out ratings, so rate more levels"
        return found | {"problem": told}
    if target.exists() and not target.read_bytes().startswith(HEADER.encode()):
        raise InputError(f"{target} has been changed by hand; move it away to fit again")

    is_run = (folder / "run.json").is_file()
    settings = settings_of(folder) if is_run else settings
    reward = preferences.recalibrated(preferences.fit(rows), rows, settings.reward)
    if is_live := is_run and state_of(folder) != "finished":
        live.add_changes(folder, settings, {"reward": reward})
    values = settings.model_dump()
    values["reward"] |= reward
    if (designer := (folder if is_run else EXPORTS) / "designer.onnx").is_file():
        values["training"] |= {"start_from": str(designer.resolve()), "max_episodes": FURTHER_EPISODES}
        values["warm_start"]["share"] = values["revision"]["episodes"] = 0
    write_atomically(target, HEADER + settings_toml(Settings.model_validate(values)))
    return found | {"reward": reward, "live": is_live, "problem": ""}
