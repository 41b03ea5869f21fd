"""Levels being defended side by side in one engine."""

from collections.abc import Iterable, Mapping

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.learning.envs.remote_episodes import RemoteEpisodes
from python_agent.learning.episode import Arrays

BY_SLOT = ("slots", "options")


class BatchedDefenderEnv:
    def __init__(self, godot: GodotClient, version: int | None = None) -> None:
        """With inputs of `version` 2 the player also buys during waves. Unset, it is as in `DefenderEnv`."""
        inputs = godot.defender_inputs if version is None else godot.inputs_of_defender(version)
        self.shapes, self.version = inputs["shapes"], inputs["version"]
        self._episodes = RemoteEpisodes(godot.new_engine(), "defend", {"version": self.version})

    def advance(self, moves: Mapping[int, str | int], slots: int = 0) -> tuple[Arrays, list[Message]]:
        """At each index, start a game on a program, or take an action.

        Returns the observations, padded to at least `slots` slots, and for each game whether the
        action was `legal`, its `reward`, the `wave` reached and, once over, the `lives_lost_share`.
        """
        reply = self._episodes.advance(
            {index: {"program": move} if isinstance(move, str) else move for index, move in moves.items()}
        )
        return observations_in(reply, self.shapes, slots), reply["results"]


def observations_in(reply: Message, shapes: Mapping[str, list[int]], slots: int = 0) -> Arrays:
    """A reply's observations, a row each, with zeros for the slots that a level does not have."""
    counts, choices = reply["slot_counts"][:, None], shapes["options"][1]
    slots = max(slots, counts.max())
    obs = {}
    for name, shape in shapes.items():
        if name in BY_SLOT:
            obs[name] = np.zeros((len(counts), slots, *shape[1:]), np.float32)
            obs[name][np.arange(slots) < counts] = reply[name].reshape(-1, *shape[1:])
        else:
            obs[name] = reply[name].reshape(-1, *shape)
    exists = np.arange(1 + slots * choices) <= counts * choices
    obs["action_mask"] = np.zeros(exists.shape, np.uint8)
    obs["action_mask"][exists] = reply["action_mask"]
    return obs


def without_padding(steps: Arrays, names: Iterable[str]) -> Arrays:
    """A copy of these observations of one game."""
    slots, choices = int(steps["slots"][0, :, 0].sum()), steps["options"].shape[2]
    lengths = dict.fromkeys(BY_SLOT, slots) | {"action_mask": 1 + slots * choices}
    return {name: steps[name][:, : lengths.get(name)].copy() for name in names}
