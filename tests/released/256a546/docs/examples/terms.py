"""A reward term of your own: `towerforge train --set reward.own_terms=docs/examples/terms.py:lakes`."""

from typing import Any


def lakes(level: dict[str, Any]) -> float:
    """Up to 0.3, for up to 15 cells of water."""
    return 0.02 * min(len(level["scenery"]["water"]), 15)
