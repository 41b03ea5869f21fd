"""Engines that share a batch between them."""

import math
import queue
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from python_agent.bridge.engine import Engine
from python_agent.bridge.wire import Message
from python_agent.errors import EngineError, LevelCrash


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

    def _ask_or_blame(self, request: Message) -> Message:
        """Where a batch of programs keeps failing, find those that fail alone."""
        try:
            return self.ask(request)
        except EngineError as error:
            items = [item for item in request["items"] if "program" in item]
            # An engine that cannot answer at all is no level's fault.
            if not items or self._fails({"op": "vocabulary"}):
                raise
            guilty = [item for item in items if len(items) == 1 or self._fails({**request, "items": [item]})]
            if not guilty:
                return self.ask(request)
            raise LevelCrash(str(error), [item["program"] for item in guilty]) from None

    def _fails(self, request: Message) -> bool:
        try:
            self.ask(request)
        except EngineError:
            return True
        return False

    def spread(self, request: Message, items: Sequence[Message], most: int) -> list[Message]:
        """Send `items`, at most `most` to a message, and return the replies in order."""
        share = max(1, min(most, math.ceil(len(items) / len(self.engines))))
        requests = [{**request, "items": items[at : at + share]} for at in range(0, len(items), share)]
        return list(self._threads.map(self._ask_or_blame, requests))

    def results(self, request: Message, items: Sequence[Message], most: int) -> list[Message]:
        """One result for each item."""
        return [result for reply in self.spread(request, items, most) for result in reply["results"]]

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for engine in self.engines:
            engine.close()
