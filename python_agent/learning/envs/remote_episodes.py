"""Episodes that one engine keeps side by side."""

from collections.abc import Mapping, Sequence

from python_agent.engine.bridge.engine import Engine
from python_agent.engine.bridge.wire import Message


class RemoteEpisodes:
    """It keeps each episode's start and actions, so that a restarted engine can catch up."""

    def __init__(self, engine: Engine, op: str, fields: Message | None = None) -> None:
        self._engine = engine
        self._fields = {"op": op, **(fields or {})}
        self._starts: dict[int, Message] = {}
        self._actions: dict[int, list[int]] = {}
        self._known_to_engine: set[int] = set()

    def advance(self, moves: Mapping[int, Message | int], **more: int) -> Message:
        """At each index, start an episode with the fields given, or take an action. `more` is sent too."""
        for index, move in moves.items():
            if isinstance(move, dict):
                self._starts[index], self._actions[index] = move, []
                self._known_to_engine.discard(index)
            else:
                self._actions[index].append(int(move))

        def anew() -> Message:
            self._known_to_engine.clear()
            return self._request(list(moves)) | more

        reply = self._engine.ask(self._request(list(moves)) | more, anew)
        self._known_to_engine.update(moves)
        return reply

    def _request(self, indices: Sequence[int]) -> Message:
        items = [
            {"index": index, "actions": self._actions[index][-1:]}
            if index in self._known_to_engine
            else {"index": index, **self._starts[index], "actions": self._actions[index]}
            for index in indices
        ]
        return {**self._fields, "items": items}
