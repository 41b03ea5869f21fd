"""The least-recently-used store of everything that depends on a target alone."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from reward_gpu.batches import on_device, rows_of


class CacheInfo(NamedTuple):
    """A miss is a target that had to be computed; every other pair scored is a hit."""

    hits: int
    misses: int
    size: int
    capacity: int


class _Shelf:
    """The features of targets of one size, as rows of one tensor for each layer.

    A batch is then fetched by one call for each layer, where a call for each target would starve a GPU.
    """

    def __init__(self, like: Sequence[Tensor]) -> None:
        self.layers = [layer.new_empty(0, *layer.shape[1:]) for layer in like]
        self.free: list[int] = []

    def put(self, batches: Sequence[Tensor], capacity: int) -> list[int]:
        count, length = len(batches[0]), len(self.layers[0])
        if count > len(self.free):
            longer = min(max(2 * length, length + count), capacity)
            self.layers = [
                torch.cat([layer, layer.new_empty(longer - length, *layer.shape[1:])])
                for layer in self.layers
            ]
            self.free += range(length, longer)
        rows, self.free = self.free[:count], self.free[count:]
        places = on_device(torch.tensor(rows), batches[0].device)
        for layer, batch in zip(self.layers, batches, strict=True):
            layer.index_copy_(0, places, batch)
        return rows


class TargetCache:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._rows: OrderedDict[tuple[Hashable, Hashable], int] = OrderedDict()
        self._shelves: dict[Hashable, _Shelf] = {}
        self._hits = 0
        self._misses = 0

    def info(self) -> CacheInfo:
        return CacheInfo(self._hits, self._misses, len(self._rows), self._capacity)

    def clear(self) -> None:
        self._rows.clear()
        self._shelves.clear()

    def fetch(
        self, size: Hashable, keys: Sequence[Hashable], compute: Callable[[list[int]], list[Tensor]]
    ) -> list[Tensor]:
        """Layers with a row for each key. `compute` makes them for the positions of new keys."""
        known = [key for key in keys if (size, key) in self._rows]
        missing = {key: position for position, key in enumerate(keys) if (size, key) not in self._rows}
        layers = (
            rows_of(self._shelves[size].layers, [self._rows[size, key] for key in known]) if known else []
        )
        for key in known:
            self._rows.move_to_end((size, key))
        if missing:
            fresh = compute(list(missing.values()))
            self._store(size, list(missing), fresh)
            layers = [torch.cat(parts) for parts in zip(layers, fresh, strict=True)] if known else fresh
            if len(missing) < len(keys):
                places = {key: row for row, key in enumerate([*known, *missing])}
                layers = rows_of(layers, [places[key] for key in keys])
        self._misses += len(missing)
        self._hits += len(keys) - len(missing)
        return layers

    def _store(self, size: Hashable, keys: Sequence[Hashable], layers: Sequence[Tensor]) -> None:
        count = min(len(keys), self._capacity)
        if count == 0:
            return
        while len(self._rows) + count > self._capacity:
            (other, _), row = self._rows.popitem(last=False)
            shelf = self._shelves[other]
            shelf.free.append(row)
            if other != size and len(shelf.free) == len(shelf.layers[0]):
                del self._shelves[other]
        shelf = self._shelves.setdefault(size, _Shelf(layers))
        rows = shelf.put([layer[-count:] for layer in layers], self._capacity)
        self._rows.update(((size, key), row) for key, row in zip(keys[-count:], rows, strict=True))
