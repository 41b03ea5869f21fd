"""Programs being written side by side in one engine."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.learning.envs.remote_episodes import RemoteEpisodes
from python_agent.levels.brief import Brief


@dataclass(frozen=True)
class Progress:
    """A row for each program that was asked about."""

    observations: dict[str, np.ndarray]
    # Whether the last action was `legal`, the `counts` for partial credit, the `roads` (as numbered cells)
    # if it ended them, and the `program` once finished.
    results: list[Message]


class BatchedDesignerEnv:
    """Its briefs share one size."""

    def __init__(self, godot: GodotClient) -> None:
        self.godot = godot
        self._episodes = RemoteEpisodes(godot.new_engine(), "write")

    def advance(self, moves: Mapping[int, Brief | int]) -> Progress:
        """At each index, start a program for a brief, or take an action."""
        reply = self._episodes.advance(
            {
                index: {"brief": move.to_message()} if isinstance(move, Brief) else move
                for index, move in moves.items()
            }
        )
        results = reply.pop("results")
        return Progress(reply, results)
