"""Towerforge: trains a level designer against a real Godot game.

The names in `__all__` are the public ones. They load on first use, so that the command line starts fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from python_agent.config.loading import load_settings
    from python_agent.envs.defender import DefenderEnv, DefenderVectorEnv
    from python_agent.envs.designer import DesignerEnv, DesignerVectorEnv
    from python_agent.errors import InputError, TowerforgeError

__all__ = [
    "DefenderEnv",
    "DefenderVectorEnv",
    "DesignerEnv",
    "DesignerVectorEnv",
    "InputError",
    "TowerforgeError",
    "load_settings",
]

_MODULES = {
    "DefenderEnv": "envs.defender",
    "DefenderVectorEnv": "envs.defender",
    "DesignerEnv": "envs.designer",
    "DesignerVectorEnv": "envs.designer",
    "InputError": "errors",
    "TowerforgeError": "errors",
    "load_settings": "config.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
