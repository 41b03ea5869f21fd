"""Engines that share a batch between them."""

import math
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from python_agent.engine.bridge.engine import GRACE_SECONDS, Engine
from python_agent.engine.bridge.wire import Message
from python_agent.errors import EngineError, LevelCrash

# So many requests are worth the start of an engine.
FOR_ANOTHER_ENGINE = 16
# A request that has waited this long calls up another engine.
PATIENCE_SECONDS = 0.05


class EnginePool:
    """Beyond the `least` engines, one is called up when a request has had to wait, and is closed once it
    has been idle for `idle_seconds`. Without `keep_warm`, each is closed after every request.
    """

    def __init__(
        self,
        engines: Sequence[Engine],
        least: int = 1,
        idle_seconds: float = math.inf,
        keep_warm: bool = True,
    ) -> None:
        self.engines = engines
        self.requests, self.waited_seconds = 0, 0.0
        self._least, self._idle_seconds, self._keep_warm = least, idle_seconds, keep_warm
        self._threads = ThreadPoolExecutor(len(engines), "engine")
        self._freed = threading.Condition()
        # The last to be freed is the first to be taken, so an engine that is not needed stays idle.
        self._idle_since = dict.fromkeys(reversed(engines[:least]), time.monotonic())
        self._reserve = list(reversed(engines[least:]))

    @property
    def size(self) -> int:
        return len(self.engines) - len(self._reserve)

    def ask(self, request: Message, since: float | None = None) -> Message:
        """`since` is when the request began to wait, if not now."""
        with self._engine(since or time.monotonic()) as engine:
            return engine.ask(request)

    def ask_afresh(self, requests: Sequence[Message]) -> list[Message]:
        """In new processes, each after the same others every time. The pool must be idle."""
        self.rest()
        engines = self.engines[: 1 + len(requests) // FOR_ANOTHER_ENGINE]
        parts = list(
            self._threads.map(
                lambda at: list(map(engines[at].ask, requests[at :: len(engines)])), range(len(engines))
            )
        )
        return [parts[at % len(engines)][at // len(engines)] for at in range(len(requests))]

    def retire_idle(self) -> None:
        with self._freed:
            for engine, since in list(self._idle_since.items()):
                if self.size > self._least and time.monotonic() - since >= self._idle_seconds:
                    del self._idle_since[engine]
                    engine.close()
                    self._reserve.append(engine)

    def rest(self) -> None:
        """Close the engines that are idle. Each starts again when it is next asked."""
        with self._freed:
            for engine in self._idle_since:
                engine.close()

    @contextmanager
    def _engine(self, since: float) -> Iterator[Engine]:
        with self._freed:
            while not self._idle_since:
                left = since + PATIENCE_SECONDS - time.monotonic()
                if left <= 0 and self._reserve:
                    self._idle_since[self._reserve.pop()] = since
                else:
                    self._freed.wait(left if self._reserve else None)
            engine, _ = self._idle_since.popitem()
            self.requests += 1
            self.waited_seconds += time.monotonic() - since
        try:
            yield engine
        finally:
            if not self._keep_warm:
                engine.close()
            self.retire_idle()
            with self._freed:
                self._idle_since[engine] = time.monotonic()
                self._freed.notify_all()

    def _ask_or_blame(self, since: float, request: Message) -> Message:
        """Where a batch of programs keeps failing, find those that fail alone."""
        try:
            return self.ask(request, since)
        except EngineError as error:
            items = [item for item in request["items"] if _program_of(item)]
            # An engine that cannot answer at all is no level's fault.
            if not items or self._fails({"op": "vocabulary"}):
                raise
            guilty = [item for item in items if len(items) == 1 or self._fails({**request, "items": [item]})]
            if not guilty:
                return self.ask(request)
            raise LevelCrash(str(error), list(map(_program_of, guilty))) from None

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
        return list(self._threads.map(partial(self._ask_or_blame, time.monotonic()), requests))

    def results(self, request: Message, items: Sequence[Message], most: int) -> list[Message]:
        """One result for each item."""
        return [result for reply in self.spread(request, items, most) for result in reply["results"]]

    def close(self, grace: float = GRACE_SECONDS) -> None:
        self._threads.shutdown(cancel_futures=True)
        for engine in self.engines:
            engine.close(grace)


def _program_of(item: Message) -> str:
    """Or the map whose waves are to be written."""
    return item.get("program") or item.get("brief", {}).get("map", "")
