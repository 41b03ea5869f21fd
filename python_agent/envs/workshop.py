"""Programs being written side by side in one engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from python_agent.bridge.studio import Studio
from python_agent.bridge.wire import Message
from python_agent.levels.brief import Brief


@dataclass(frozen=True)
class Progress:
    """A row for each program that was asked about."""

    observations: dict[str, np.ndarray]
    # Whether the last action was `legal`, the `counts` for partial credit, and the `program` once finished.
    results: list[Message]


class Workshop:
    """It keeps each program's actions, so that a restarted engine can catch up. Briefs share one size."""

    def __init__(self, studio: Studio) -> None:
        self._engine = studio.new_engine()
        self._briefs: dict[int, Message] = {}
        self._actions: dict[int, list[int]] = {}
        self._known_to_engine: set[int] = set()

    def advance(self, moves: Mapping[int, Brief | int]) -> Progress:
        """At each index, start a program for a brief, or take an action."""
        for index, move in moves.items():
            if isinstance(move, Brief):
                self._briefs[index], self._actions[index] = move.to_message(), []
                self._known_to_engine.discard(index)
            else:
                self._actions[index].append(int(move))

        def anew() -> Message:
            self._known_to_engine.clear()
            return self._request(list(moves))

        reply = self._engine.ask(self._request(list(moves)), anew)
        self._known_to_engine.update(moves)
        results = reply.pop("results")
        return Progress(reply, results)

    def _request(self, indices: Sequence[int]) -> Message:
        items = [
            {"index": index, "actions": self._actions[index][-1:]}
            if index in self._known_to_engine
            else {"index": index, "brief": self._briefs[index], "actions": self._actions[index]}
            for index in indices
        ]
        return {"op": "write", "items": items}
