"""Where a job's time goes. Phases in different threads overlap, so they can add up to more than the whole."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch:
    def __init__(self) -> None:
        # These are replaced, never changed, so that any thread may read them.
        self.seconds: dict[str, float] = {}
        self.items: dict[str, int] = {}
        self._lock = threading.Lock()

    @contextmanager
    def phase(self, name: str, items: int) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            spent = time.perf_counter() - started
            with self._lock:
                self.items = self.items | {name: self.items.get(name, 0) + items}
                self.seconds = self.seconds | {name: self.seconds.get(name, 0.0) + spent}

    def speeds(self) -> dict[str, float]:
        """Items a second in each phase."""
        return {
            name: self.items[name] / seconds for name, seconds in self.seconds.items() if self.items[name]
        }
