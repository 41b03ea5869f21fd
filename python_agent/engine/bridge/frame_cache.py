"""The frames drawn last, so that a program is not drawn twice."""

import threading
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from cachetools import LRUCache


class FrameCache:
    def __init__(self, size: int) -> None:
        self.hits = self.misses = 0
        self._frames: LRUCache[tuple[str, Hashable], np.ndarray] = LRUCache(size)
        self._lock = threading.Lock()

    def frames(
        self, programs: Sequence[str], manner: Hashable, draw: Callable[[Sequence[str]], np.ndarray]
    ) -> np.ndarray:
        """A frame for each program; `draw` is given those that have not been drawn in this `manner`."""
        if not self._frames.maxsize or not programs:
            return draw(programs)
        with self._lock:
            found = {text: self._frames[text, manner] for text in programs if (text, manner) in self._frames}
            missing = list(dict.fromkeys(text for text in programs if text not in found))
            self.hits += len(programs) - len(missing)
            self.misses += len(missing)
        # A view would keep its whole batch alive.
        drawn = {text: frame.copy() for text, frame in zip(missing, draw(missing), strict=True)}
        with self._lock:
            self._frames.update({(text, manner): frame for text, frame in drawn.items()})
        found |= drawn
        return np.stack([found[text] for text in programs])
