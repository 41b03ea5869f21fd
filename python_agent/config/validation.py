"""Checks merged settings and words each problem: where it came from, the key, and the fix."""

import json
import os
import re
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from python_agent.config.keys import Key, all_fields, choice_advice, nearest
from python_agent.config.layers import Layers
from python_agent.config.rules_file import rules_json, rules_path
from python_agent.config.schema import Settings
from python_agent.errors import InputError

_PLAINER = {
    "tuple_type": "should be a list",
    "missing": "the list is too short",
    "int_parsing": "should be a whole number",
    "int_from_float": "should be a whole number",
    "float_parsing": "should be a number",
    "bool_parsing": "should be true or false",
    "string_pattern_mismatch": "should begin with http:// or https://",
    "string_type": "should be text",
}


def validate(layers: Layers, check_paths: bool) -> Settings | None:
    """The settings, unless `layers.problems` says why not."""
    # pydantic skips a section's own checks while one of its keys is bad. Each pass drops the bad keys,
    # so that the next can reach the contradictions behind them.
    keys = {key for key, _ in all_fields()}
    settings = None
    while settings is None:
        try:
            settings = Settings.model_validate(layers.values)
        except ValidationError as failure:
            for error in failure.errors():
                _report(layers, error, keys)
            dropped = [_drop(layers, _key(error, keys)) for error in failure.errors()]
            if not any(dropped):
                return None
    for key, problem in _outside_problems(settings, check_paths):
        layers.problems.append(f"{layers.sources_of(key)}: {'.'.join(key)}: {problem}")
    return None if layers.problems else settings


def _key(error: Mapping[str, Any], keys: set[Key]) -> Key:
    """The setting, or failing that the section, that an error lies in."""
    place = tuple(map(str, error["loc"]))
    return next((place[:length] for length in range(len(place)) if place[:length] in keys), place)


def _report(layers: Layers, error: Mapping[str, Any], keys: set[Key]) -> None:
    key = _key(error, keys)
    message = _PLAINER.get(error["type"]) or re.sub(r"^(Value error,|Input|String|Tuple) ", "", error["msg"])
    if key in keys:
        value = error["input"]
        message += f", but it is {'empty' if value in (None, '') else reprlib.repr(value)}"
        if error["type"] == "literal_error" and isinstance(value, str):
            guess = nearest(value, re.findall(r"'(.*?)'", error["ctx"]["expected"]))
            message += f"; did you mean {guess}?" if guess else ""
    elif any(_concerns(message, key, bad) for bad in layers.refused & keys):
        return  # It would describe the default that stood in for a bad value.
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
    layers.problems.append(f"{layers.sources_of(key)}: {place[1:] or 'settings'}: {message}")


def _concerns(message: str, section: Key, bad: Key) -> bool:
    return bad[: len(section)] == section and bad[-1] in re.findall(r"\w+", message)


def _drop(layers: Layers, key: Key) -> bool:
    if not key:
        return False
    table = layers.values
    for name in key[:-1]:
        table = table.get(name, {})
    dropped = key[-1] in table
    value = table.pop(key[-1], None)
    layers.refused.add(key)
    if isinstance(value, dict):
        layers.refused.update((*key, name) for name in value)
    return dropped


def _outside_problems(settings: Settings, check_paths: bool) -> Iterator[tuple[Key, str]]:
    """What only other files can show."""
    if check_paths:
        factory = settings.environment.factory
        for key, path, exists, what in (
            (
                ("environment", "rules"),
                settings.environment.rules,
                lambda one: rules_path(one).is_file(),
                "file",
            ),
            (("scoring", "weights"), settings.scoring.weights, os.path.isfile, "file"),
            (("targets", "folder"), settings.targets.folder, os.path.isdir, "folder"),
            *((("art", "packs"), folder, os.path.exists, "folder") for folder in settings.art.packs),
            (("training", "start_from"), settings.training.start_from, os.path.isfile, "file"),
            (
                ("environment", "factory"),
                factory and (factory.rpartition(":")[0] or factory),
                os.path.isfile,
                "file",
            ),
            *(
                (("reward", "own_terms"), term.rpartition(":")[0] or term, os.path.isfile, "file")
                for term in settings.reward.own_terms
            ),
        ):
            if path is not None and not exists(path):
                yield key, f"there is no {what} {path}"
    if towers := settings.environment.tower_types:
        known = _tower_names(settings.environment.rules or "classic")
        for name in dict.fromkeys(towers):
            if known and name not in known:
                yield (
                    ("environment", "tower_types"),
                    f"unknown tower {name[:80]!r}; {choice_advice(name, known)}",
                )


def _tower_names(rules: str) -> list[str]:
    """Empty unless the rules are readable and of format 1: the engine explains what is wrong with others."""
    try:
        document = json.loads(rules_json(rules))
        return [str(tower["name"]) for tower in document["towers"] if document.get("format", 1) == 1]
    except (InputError, ValueError, LookupError, TypeError, RecursionError):
        return []
