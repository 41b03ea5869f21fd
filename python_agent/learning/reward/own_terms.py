"""Reward terms that users write."""

from collections.abc import Callable, Iterable
from typing import Any

from python_agent.errors import InputError
from python_agent.own_code import function_at

# It is given level JSON with its `playtest`, `program` and `brief`, and returns what to add to the reward.
Term = Callable[[dict[str, Any]], float]


def load_terms(places: Iterable[str]) -> dict[str, Term]:
    """The function at each `FILE.py:FUNCTION`, by its name."""
    terms: dict[str, Term] = {}
    for place in places:
        if (name := place.rpartition(":")[2]) in terms:
            raise InputError(f"reward.own_terms: {place}: write FILE.py:FUNCTION, with a name of its own")
        terms[name] = function_at(place, "reward.own_terms")
    return terms
