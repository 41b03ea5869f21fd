"""Functions in users' own files, which settings name as `FILE.py:NAME`."""

import runpy
from collections.abc import Callable
from typing import Any

from python_agent.errors import InputError


def function_at(place: str, setting: str) -> Callable[..., Any]:
    path, _, name = place.rpartition(":")
    if not path:
        raise InputError(f"{setting}: {place}: write FILE.py:FUNCTION")
    try:
        function = runpy.run_path(path).get(name)
    except Exception as error:  # The file is the user's, and may raise anything.
        raise InputError(f"{setting}: {path}: {error!r}") from None
    if not callable(function):
        raise InputError(f"{setting}: {path} has no function {name}")
    return function
