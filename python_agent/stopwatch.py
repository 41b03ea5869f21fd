"""Where a job's time goes."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self.items: Counter[str] = Counter()

    @contextmanager
    def phase(self, name: str, items: int) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[name] = self.seconds.get(name, 0.0) + time.perf_counter() - started
            self.items[name] += items

    def speeds(self) -> dict[str, float]:
        """Items a second in each phase."""
        return {
            name: self.items[name] / seconds for name, seconds in self.seconds.items() if self.items[name]
        }
