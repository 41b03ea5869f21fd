"""Reward terms that users write."""

import runpy
from collections.abc import Callable, Iterable
from typing import Any

from python_agent.errors import InputError

# It is given level JSON with its `playtest`, `program` and `brief`, and returns what to add to the reward.
Term = Callable[[dict[str, Any]], float]


def load_terms(places: Iterable[str]) -> dict[str, Term]:
    """The function at each `FILE.py:FUNCTION`, by its name."""
    terms: dict[str, Term] = {}
    for place in places:
        path, _, name = place.rpartition(":")
        if not path or name in terms:
            raise InputError(f"reward.own_terms: {place}: write FILE.py:FUNCTION, with a name of its own")
        try:
            term = runpy.run_path(path).get(name)
        except Exception as error:  # The file is the user's, and may raise anything.
            raise InputError(f"reward.own_terms: {path}: {error!r}") from None
        if not callable(term):
            raise InputError(f"reward.own_terms: {path} has no function {name}")
        terms[name] = term
    return terms
