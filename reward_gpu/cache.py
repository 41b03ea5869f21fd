"""The least-recently-used store of everything that depends on a target alone."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from cachetools import LRUCache
from torch import Tensor

Layers = Sequence[Tensor]


class CacheInfo(NamedTuple):
    """A miss is a target that had to be computed; every other pair scored is a hit."""

    hits: int
    misses: int
    size: int
    capacity: int


class TargetCache:
    def __init__(self, capacity: int) -> None:
        self._rows: LRUCache[tuple[Hashable, Hashable], Layers] = LRUCache(capacity)
        self._hits = self._misses = 0

    def info(self) -> CacheInfo:
        return CacheInfo(self._hits, self._misses, len(self._rows), int(self._rows.maxsize))

    def clear(self) -> None:
        self._rows.clear()

    def fetch(
        self, size: Hashable, keys: Sequence[Hashable], compute: Callable[[list[int]], Sequence[Layers]]
    ) -> list[Layers]:
        """The layers for each key. `compute` makes them for the positions of new keys."""
        found = {key: self._rows[size, key] for key in keys if (size, key) in self._rows}
        missing = {key: position for position, key in enumerate(keys) if key not in found}
        fresh = compute(list(missing.values())) if missing else []
        for key, rows in zip(missing, fresh, strict=True):
            found[key] = rows
            if self._rows.maxsize:
                # A view would keep its whole batch alive.
                self._rows[size, key] = [row.clone() for row in rows]
        self._misses += len(missing)
        self._hits += len(keys) - len(missing)
        return [found[key] for key in keys]
