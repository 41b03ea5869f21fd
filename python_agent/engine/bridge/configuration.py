"""What each engine is told as it starts."""

from pathlib import Path

from python_agent.config.rules_file import rules_json
from python_agent.config.schema import Settings
from python_agent.engine.bridge.wire import Message

RULE_SETTINGS = {"max_towers", "max_enemies", "enemy_spawn_rate", "tower_types"}


def engine_configuration(settings: Settings) -> Message:
    environment = settings.environment
    configuration: Message = {
        "source": environment.rules or "settings",
        "environment": environment.model_dump(include=RULE_SETTINGS, exclude_none=True),
        "packs": [Path(folder).resolve().as_posix() for folder in settings.art.packs],
        "skins": settings.art.skins and bool(settings.art.packs),
    }
    if environment.rules is not None:
        configuration["rules"] = rules_json(environment.rules)
    return configuration
