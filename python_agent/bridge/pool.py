"""Engines that share a batch between them."""

import math
import queue
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from python_agent.bridge.engine import Engine
from python_agent.bridge.wire import Message


class EnginePool:
    """An engine starts when work first needs it, and stays warm unless `keep_warm` is off."""

    def __init__(self, engines: Sequence[Engine], keep_warm: bool = True) -> None:
        self.engines = engines
        self._keep_warm = keep_warm
        self._threads = ThreadPoolExecutor(len(engines), "engine")
        self._idle: queue.LifoQueue[Engine] = queue.LifoQueue()
        for engine in reversed(engines):
            self._idle.put(engine)

    def ask(self, request: Message) -> Message:
        engine = self._idle.get()
        try:
            return engine.ask(request)
        finally:
            if not self._keep_warm:
                engine.close()
            self._idle.put(engine)

    def spread(self, request: Message, items: Sequence[Message], most: int) -> list[Message]:
        """Send `items`, at most `most` to a message, and return the replies in order."""
        share = max(1, min(most, math.ceil(len(items) / len(self.engines))))
        requests = [{**request, "items": items[at : at + share]} for at in range(0, len(items), share)]
        return list(self._threads.map(self.ask, requests))

    def results(self, request: Message, items: Sequence[Message], most: int) -> list[Message]:
        """One result for each item."""
        return [result for reply in self.spread(request, items, most) for result in reply["results"]]

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for engine in self.engines:
            engine.close()
