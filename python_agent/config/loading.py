"""Resolves settings from their layers: defaults, a profile or file, the environment, then `--set`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from python_agent.config.documents import ENDINGS, MAX_DEPTH, Unreadable, read_document
from python_agent.config.keys import choice_advice
from python_agent.config.layers import MOST_SHOWN, Layers, escaped
from python_agent.config.schema import Settings
from python_agent.config.validation import validate
from python_agent.config.writing import settings_toml
from python_agent.errors import InputError
from python_agent.paths import PROFILES

__all__ = ["VARIABLES", "load_settings", "profiles", "settings_toml"]

VARIABLES = {
    "MAX_EPISODES": "training.max_episodes",
    "LEARNING_RATE": "training.learning_rate",
    "CHECKPOINT_DIR": "training.checkpoint_dir",
    "LOG_DIR": "logging.log_dir",
}


def profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PROFILES.glob("*.toml"))}


def load_settings(
    config: str | Path | None = None,
    overrides: Sequence[str] = (),
    *,
    check_paths: bool = False,
    environ: Mapping[str, str] = os.environ,
) -> Settings:
    """The settings for a profile's name or a file, or one InputError that lists every problem.

    `check_paths` also requires that the files and folders the settings read from exist.
    """
    layers = Layers(environ)
    _add_config(layers, config, environ)
    for name, key in VARIABLES.items():
        if value := environ.get(name):
            layers.add_key(f"environment variable {name}", key, escaped(value))
    for override in overrides:
        key, equals, value = override.partition("=")
        if equals and key.strip() and key.count(".") < MAX_DEPTH:
            layers.add_key("--set", key.strip(), escaped(value))
        else:
            layers.problems.append(f"--set {override[:80]}: write KEY=VALUE, such as training.seed=1")
    settings = validate(layers, check_paths)
    if settings is None:
        raise InputError(_summary(list(dict.fromkeys(layers.problems))))
    return settings


def _add_config(layers: Layers, config: str | Path | None, environ: Mapping[str, str]) -> None:
    name = str(config or environ.get("RL_ENVIRONMENT") or "development")
    source = name if config else f"RL_ENVIRONMENT={name}"
    known = profiles()
    path = known.get(name, Path(name))
    if path.suffix.lower() not in ENDINGS:
        advice = choice_advice(name, known)
        layers.problems.append(f"{source}: neither a profile nor a .toml, .yaml or .yml file; {advice}")
        return
    source = str(path) if name in known else source

    def report(message: str) -> None:
        layers.problems.append(f"{source}: {message}")

    try:
        layers.add(source, read_document(path, report))
    except Unreadable as error:
        report(str(error))


def _summary(problems: list[str]) -> str:
    if len(problems) == 1:
        return problems[0]
    more = [f"and {len(problems) - MOST_SHOWN} more"] if len(problems) > MOST_SHOWN else []
    return "\n  ".join([f"{len(problems)} problems in the settings:", *problems[:MOST_SHOWN], *more])
