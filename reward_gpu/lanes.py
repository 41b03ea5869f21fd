"""Parts of a batch on a core each. Torch's own threads share out every small operation, and gain little."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

Result = TypeVar("Result")

# A smaller part would not pay for waking its thread.
LEAST_PART = 8


class Lanes:
    def __init__(self) -> None:
        self._pools: dict[int, ThreadPoolExecutor] = {}

    def map(self, work: Callable[[slice], Result], count: int, lanes: int) -> Iterable[Result]:
        """`work` on consecutive parts of `count` rows, in at most this many `lanes`."""
        parts = min(lanes, count // LEAST_PART)
        if parts < 2:
            return [work(slice(count))]
        if lanes not in self._pools:
            self._pools[lanes] = _one_core_threads(lanes)
        rows = [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]
        return self._pools[lanes].map(torch.inference_mode()(work), rows)


def _one_core_threads(count: int) -> ThreadPoolExecutor:
    pool, all_started = ThreadPoolExecutor(count, "scoring"), threading.Barrier(count)

    def prepare(_: int) -> None:
        # A thread's first use of torch takes up the count that any thread set last. This is that use.
        torch.get_num_threads()
        torch.set_num_threads(1)
        all_started.wait()

    own = torch.get_num_threads()
    list(pool.map(prepare, range(count)))
    torch.set_num_threads(own)
    return pool
