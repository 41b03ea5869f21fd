"""The least-recently-used store of everything that depends on a target alone."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from torch import Tensor


class CacheInfo(NamedTuple):
    """A miss is a target that had to be computed; every other pair scored is a hit."""

    hits: int
    misses: int
    size: int
    capacity: int


class TargetCache:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._entries: OrderedDict[Hashable, list[Tensor]] = OrderedDict()
        self._hits = 0
        self._misses = 0

    def info(self) -> CacheInfo:
        return CacheInfo(self._hits, self._misses, len(self._entries), self._capacity)

    def fetch(
        self, keys: Sequence[Hashable], compute: Callable[[list[int]], list[Tensor]]
    ) -> list[list[Tensor]]:
        """Each key's tensors. `compute` gets the positions of new keys and returns batched tensors."""
        found = {key: self._entries[key] for key in keys if key in self._entries}
        missing = {key: position for position, key in enumerate(keys) if key not in found}
        if missing:
            batches = compute(list(missing.values()))
            for row, key in enumerate(missing):
                # A view would keep its whole batch alive after the other rows are evicted.
                found[key] = [batch[row].clone() if self._capacity else batch[row] for batch in batches]
        self._misses += len(missing)
        self._hits += len(keys) - len(missing)
        for key in keys:
            self._entries[key] = found[key]
            self._entries.move_to_end(key)
        while len(self._entries) > self._capacity:
            self._entries.popitem(last=False)
        return [found[key] for key in keys]
