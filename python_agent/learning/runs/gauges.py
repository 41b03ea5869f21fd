"""How a run uses its machine, between one reading and the next."""

import time
from contextlib import suppress

import psutil
import torch

from python_agent.engine.bridge.client import GodotClient, usable_cores
from python_agent.learning.devices import gpu_busy_share, is_using_a_gpu
from python_agent.stopwatch import Stopwatch

MEGABYTE = 1 << 20


class Gauges:
    def __init__(self, godot: GodotClient, stopwatch: Stopwatch) -> None:
        self._godot, self._stopwatch = godot, stopwatch
        # By their names in `metrics.jsonl`.
        self._pools = {"players": godot.simulators, "painters": godot.renderers}
        self._first = self._last = self._totals()[0]

    @property
    def busy_share(self) -> float:
        """Of the cores' time since this start."""
        now, _ = self._totals()
        return (now["cpu"] - self._first["cpu"]) / (now["wall"] - self._first["wall"]) / usable_cores()

    def read(self) -> dict[str, float]:
        totals, memory = self._totals()
        added = {name: total - self._last.get(name, 0.0) for name, total in totals.items()}
        self._last = totals
        found = {name: value for name, value in added.items() if name.startswith("time/") and value}
        found |= {f"speed/{name}": speed for name, speed in self._stopwatch.speeds().items()}
        found |= {
            "cpu/busy": added["cpu"] / added["wall"] / usable_cores(),
            "cpu/memory_mb": memory / MEGABYTE,
        }
        for name, pool in self._pools.items():
            found[f"workers/{name}"] = pool.size
            found[f"queue_wait/{name}"] = added[f"{name} waited"] / max(added[f"{name} asked"], 1)
        found["cache/frame_hits"] = added["hits"] / max(added["hits"] + added["misses"], 1)
        if is_using_a_gpu():
            if (busy := gpu_busy_share()) is not None:
                found["gpu/busy"] = busy
            found["gpu/memory_mb"] = torch.cuda.max_memory_allocated() / MEGABYTE
            torch.cuda.reset_peak_memory_stats()
        return found

    def _totals(self) -> tuple[dict[str, float], int]:
        """What only grows, and the bytes now resident, of this process and all that it started."""
        cpu, memory, own = 0.0, 0, psutil.Process()
        for process in [own, *own.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                # User and system time, its own and that of its children that have ended.
                cpu += sum(process.cpu_times()[:4])
                memory += process.memory_info().rss
        cache = self._godot.frame_cache
        totals = {"wall": time.monotonic(), "cpu": cpu, "hits": cache.hits, "misses": cache.misses}
        for name, pool in self._pools.items():
            totals |= {f"{name} waited": pool.waited_seconds, f"{name} asked": pool.requests}
        return totals | {f"time/{name}": value for name, value in self._stopwatch.seconds.items()}, memory
