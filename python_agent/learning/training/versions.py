"""Which designer a run trains."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from python_agent.config.schema import Settings
from python_agent.errors import InputError
from python_agent.learning.policies.policy_file import WAVES, metadata_of
from python_agent.learning.tasks.curriculum import MOST_SIDE
from python_agent.paths import CLASSIC_DESIGNER, SHIPPED_DESIGNER


def designer_version(settings: Settings, can_design: bool, resumed: Mapping[str, Any] | None = None) -> int:
    """`can_design` says whether the engine has the core and the ONNX extension, which version 2 needs."""
    needs_1 = {
        "environment.panel = 1": settings.environment.panel == 1,
        "a reviser": settings.revision.episodes > 0,
        "an aid": settings.aids.are_asked_for,
        "a set-up without the core and the ONNX extension": not can_design,
    }
    reasons, start = [name for name, holds in needs_1.items() if holds], settings.training.start_from
    version = settings.model.version
    if resumed is not None:
        version = 2 if WAVES in resumed else 1
    elif version is None and start is not None and not _is_shipped(start):
        version = 2 if WAVES in metadata_of(Path(start)) else 1
    version = version or (1 if reasons else 2)
    if version == 2 and reasons:
        raise InputError(f"{reasons[0]} goes only with a designer of version 1, and this one is of version 2")
    longest = max(*settings.environment.grid_size, settings.curriculum.last_side)
    if version == 1 and longest > MOST_SIDE:
        raise InputError(f"a designer of version 1 has sides of up to {MOST_SIDE}, not {longest}")
    return version


def start_for(settings: Settings, version: int) -> str | None:
    """The shipped designer of version 1 stands in for that of version 2."""
    start = settings.training.start_from
    return str(CLASSIC_DESIGNER) if version == 1 and start is not None and _is_shipped(start) else start


def _is_shipped(path: str) -> bool:
    return Path(path).resolve() == SHIPPED_DESIGNER.resolve()
