"""`live.toml`: the settings that can be changed while a run goes on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

import tomli_w

from python_agent.config.documents import Unreadable, read_document
from python_agent.config.keys import all_fields
from python_agent.config.layers import Layers
from python_agent.config.schema import PartWeight, Settings
from python_agent.config.validation import validate
from python_agent.errors import InputError
from python_agent.files import write_atomically

NAME = "live.toml"
REWARD_WEIGHTS = (
    *get_args(PartWeight),
    "ssim_weight",
    "lpips_weight",
    "road_overlap_weight",
    "diversity_weight",
)
KEYS = {"training": ("learning_rate",), "reward": (*REWARD_WEIGHTS, "taste")}


def write_template(run: Path, settings: Settings) -> None:
    lines = ["# Take the # from a line, change it and save: the run follows at its next round."]
    for section, names in KEYS.items():
        lines.append(f"\n[{section}]")
        for name in names:
            value = getattr(getattr(settings, section), name)
            pairs = (
                {f"{name}.{key}": inner for key, inner in value.items()} if name == "taste" else {name: value}
            )
            lines += [f"# {key} = {inner}" for key, inner in pairs.items()]
    if not (run / NAME).exists():
        write_atomically(run / NAME, "\n".join(lines) + "\n")


def read_changes(run: Path) -> dict[str, Any]:
    def refuse(problem: str) -> None:
        raise Unreadable(problem)

    try:
        return read_document(run / NAME, refuse) if (run / NAME).exists() else {}
    except Unreadable as error:
        raise InputError(f"{run / NAME}: {error}") from None


def add_changes(run: Path, settings: Settings, changes: Mapping[str, Mapping[str, Any]]) -> None:
    """Lay `changes` over those in the file, unless the run would refuse the result."""
    merged = read_changes(run)
    changed(settings, merged)
    for section, values in changes.items():
        merged[section] = merged.get(section, {}) | dict(values)
    changed(settings, merged)
    write_atomically(run / NAME, tomli_w.dumps(merged))


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """`settings` with the changes, or an InputError that lists what is wrong with them."""
    layers = Layers({})
    layers.values = settings.model_dump()
    layers.add(NAME, changes)
    result = validate(layers, check_paths=False)
    if result is None:
        raise InputError("; ".join(layers.problems))
    before, after = settings.model_dump(), result.model_dump()
    for (section, *names), _ in all_fields():
        if (
            names
            and names[0] not in KEYS.get(section, ())
            and before[section][names[0]] != after[section][names[0]]
        ):
            raise InputError(f"{NAME}: {section}.{names[0]} cannot change while a run goes on")
    return result
