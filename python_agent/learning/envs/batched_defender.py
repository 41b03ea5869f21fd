"""Levels being defended side by side in one engine."""

import math
from collections.abc import Iterable, Mapping

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.learning.envs.remote_episodes import RemoteEpisodes
from python_agent.learning.episode import Arrays

BY_SLOT = ("slots", "options")
OUTCOME_BYTES = 32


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
        steps = {index: {"program": move} if isinstance(move, str) else move for index, move in moves.items()}
        reply = self._episodes.advance(steps, slots=int(slots))
        results: list[Message] = []
        for legal, reward, wave, lost in reply["rows"][:, :OUTCOME_BYTES].view("<f8").tolist():
            results.append({"legal": bool(legal), "reward": reward, "wave": int(wave)})
            if lost >= 0:
                results[-1]["lives_lost_share"] = lost
        return observations_in(reply, self.shapes), results


def observations_in(reply: Message, shapes: Mapping[str, list[int]]) -> Arrays:
    """Those in a reply's rows, which the addon's `defender/defence_rows.gd` lays out."""
    rows, slots = reply["rows"][:, OUTCOME_BYTES:], reply["slots"]
    actions = 1 + slots * shapes["options"][1]
    floats, obs, at = rows[:, actions + -actions % 8 :].view("<f4"), {}, 0
    for name, shape in shapes.items():
        own = [slots, *shape[1:]] if name in BY_SLOT else shape
        obs[name] = floats[:, at : (at := at + math.prod(own))].reshape(-1, *own).copy()
    return obs | {"action_mask": rows[:, :actions].copy()}


def without_padding(steps: Arrays, names: Iterable[str]) -> Arrays:
    """A copy of these observations of one game."""
    slots, choices = int(steps["slots"][0, :, 0].sum()), steps["options"].shape[2]
    lengths = dict.fromkeys(BY_SLOT, slots) | {"action_mask": 1 + slots * choices}
    return {name: steps[name][:, : lengths.get(name)].copy() for name in names}
