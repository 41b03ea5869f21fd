"""Tower-defense levels to order: the public API, as `docs/reference/python.md` describes it."""

from python_agent import __all__, __dir__, __getattr__  # noqa: F401
