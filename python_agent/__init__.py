"""Towerforge: tower-defense levels to order, from a designer trained against a real Godot game.

The names in `__all__` are the public ones. They load on first use, so that the command line starts fast.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from python_agent.api import generate, playtest, score, train
    from python_agent.config.loading import load_settings
    from python_agent.config.schema import Settings
    from python_agent.envs.defender import DefenderEnv, DefenderVectorEnv
    from python_agent.envs.designer import DesignerEnv, DesignerVectorEnv
    from python_agent.errors import InputError, Stopped, TowerforgeError
    from python_agent.generation.delivery import Delivery
    from python_agent.generation.order import Order

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "DefenderEnv",
    "DefenderVectorEnv",
    "Delivery",
    "DesignerEnv",
    "DesignerVectorEnv",
    "InputError",
    "Order",
    "Settings",
    "Stopped",
    "TowerforgeError",
    "generate",
    "load_settings",
    "playtest",
    "score",
    "train",
]

_NAMES = {
    "api": ("generate", "playtest", "score", "train"),
    "config.loading": ("load_settings",),
    "config.schema": ("Settings",),
    "envs.defender": ("DefenderEnv", "DefenderVectorEnv"),
    "envs.designer": ("DesignerEnv", "DesignerVectorEnv"),
    "errors": ("InputError", "Stopped", "TowerforgeError"),
    "generation.delivery": ("Delivery",),
    "generation.order": ("Order",),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
