"""Writes settings as text that loads back to the same values."""

from typing import Any

import tomli_w
import yaml

from python_agent.config.layers import escaped
from python_agent.config.schema import Settings


def settings_toml(settings: Settings) -> str:
    """TOML has no null, so unset keys are left out; each of them is unset by default."""
    return tomli_w.dumps(_literal(settings.model_dump(mode="json", exclude_none=True)))


def settings_yaml(settings: Settings) -> str:
    return yaml.safe_dump(_literal(settings.model_dump(mode="json")), sort_keys=False)


def _literal(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _literal(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_literal(item) for item in value]
    return escaped(value) if isinstance(value, str) else value
