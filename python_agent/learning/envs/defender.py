"""Defending levels, as Gymnasium environments."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from gymnasium import spaces

from python_agent.config.schema import Settings
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError
from python_agent.learning.envs.base import MaskedVectorEnv, SingleEnv
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv
from python_agent.learning.episode import Arrays
from python_agent.learning.tasks.drills import LevelReplayBuffer


class DefenderVectorEnv(MaskedVectorEnv):
    """Many of `DefenderEnv`, stepped in one message to each of `workers` engines.

    One that has ended restarts at its next step. The number of workers changes no result.
    """

    def __init__(self, num_envs: int = 8, settings: Settings | None = None, workers: int = 1) -> None:
        if not 1 <= workers <= num_envs:
            raise InputError(f"workers is {workers}; give from 1 to num_envs, which is {num_envs}")
        settings = settings or Settings()
        super().__init__(num_envs, settings)
        parts = np.array_split(np.arange(num_envs), workers)
        self._shards = {BatchedDefenderEnv(self._godot): part.tolist() for part in parts}
        self._envs, self._threads = next(iter(self._shards)), ThreadPoolExecutor(workers, "shard")
        self._replay_buffer = LevelReplayBuffer(
            self._godot, settings.defender.replay_share, self._envs.version
        )
        self._chosen: list[str] = []
        self._programs: dict[int, str] = {}

        shapes, limit = self._envs.shapes, self._godot.defender_inputs["limit"]
        self._slots, choices, _ = shapes["options"]
        actions = 1 + self._slots * choices
        boxes: dict[str, spaces.Space] = {
            name: spaces.Box(-limit, limit, shape, np.float32) for name, shape in shapes.items()
        }
        observations = spaces.Dict(boxes | {"action_mask": spaces.MultiBinary(actions)})
        self._declare(actions, observations)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            share = self._settings.defender.replay_share
            self._replay_buffer = LevelReplayBuffer(self._godot, share, self._envs.version)
        options = options or {}
        chosen = options.get("programs", []) if options.get("program") is None else [options["program"]]
        self._chosen = self._checked([chosen] if isinstance(chosen, str) else list(chosen))
        self._ended[:] = True
        return self._advance({})[0], {}

    def step(self, actions: np.ndarray) -> tuple[Arrays, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        acting = self._acting()
        obs, results = self._advance(dict(enumerate(np.asarray(actions).tolist())))
        terminated = np.array(["lives_lost_share" in result for result in results])
        has_acted = np.zeros(self.num_envs, bool)
        has_acted[acting] = True
        infos: dict[str, Any] = {}
        if acting:
            infos = {"legal": has_acted & [result["legal"] for result in results], "_legal": has_acted}
        for index in np.flatnonzero(terminated & has_acted).tolist():
            lost, program = results[index]["lives_lost_share"], self._programs[index]
            infos = self._add_info(infos, {"lives_lost_share": float(lost), "program": program}, index)
            if not self._chosen:
                self._replay_buffer.note(program, [lost])
        truncated = self._truncated(terminated)
        return obs, np.array([result["reward"] for result in results], float), terminated, truncated, infos

    def close_extras(self, **_: Any) -> None:
        self._threads.shutdown()
        super().close_extras()

    def _checked(self, programs: list[str]) -> list[str]:
        for number, found in enumerate(self._godot.inspect(programs), 1):
            name = f"program {number}" if len(programs) > 1 else "the program"
            if "problem" in found:
                raise InputError(f"{name}: {found['problem']}")
            if (slots := len(found["level"]["slots"])) > self._slots:
                raise InputError(f"{name} has {slots} slots; this environment holds {self._slots}")
        return programs

    def _advance(self, moves: dict[int, str | int]) -> tuple[Arrays, list[Message]]:
        """Take the actions, except where a game has ended: a new one starts there."""
        ended = np.flatnonzero(self._ended).tolist()
        levels = (
            [self._chosen[at] for at in self.np_random.integers(len(self._chosen), size=len(ended))]
            if self._chosen
            else self._replay_buffer.draw(len(ended), self.np_random)
        )
        started = dict(zip(ended, levels, strict=True))
        self._programs |= started
        self._steps[ended], self._ended[ended] = 0, False
        obs, results = self._ask(moves | started)
        self._masks = obs["action_mask"].astype(bool)
        return obs | {"action_mask": obs["action_mask"].astype(np.int8)}, results

    def _ask(self, moves: dict[int, str | int]) -> tuple[Arrays, list[Message]]:
        if len(self._shards) == 1:
            return self._envs.advance(moves, self._slots)

        def advance(shard: BatchedDefenderEnv) -> tuple[Arrays, list[Message]]:
            return shard.advance({index: moves[index] for index in self._shards[shard]}, self._slots)

        parts, results = zip(*self._threads.map(advance, self._shards), strict=True)
        obs = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return obs, [result for part in results for result in part]


class DefenderEnv(SingleEnv):
    """Defend one level, a move at a time, between its waves.

    Actions: `Discrete(1 + 44 * choices)`. 0 starts the wave; `1 + slot * choices + choice` builds each
    tower in turn, then upgrades, then sells. Between two waves, sales come before purchases. A wave
    is played out at once, and starts by itself when nothing else is legal. An illegal action changes
    nothing, earns -0.01 and sets `info["legal"]` to false.

    Observations, float32 from -8 to 8, with zeros for what does not exist:
        economy      [12]: gold, lives, waves left, income, how evenly the roads are guarded
        waves        [6, 14]: the coming groups of enemies, and the share of each that the towers can kill
        history      [3, 6]: the latest moves and their rewards
        slots        [44, 11]: cover, what stands there and nearby, resources
        options      [44, choices, 15]: what each move adds against each group, its price, its tower
        action_mask  1 for each legal action; `action_masks()` gives the same as booleans

    Reward: minus the share of the level's lives lost. A defeat also costs half the share of waves
    not cleared. At the end `info` has `lives_lost_share` and the level's `program`.

    Start: a drafted level of 7x7 to 20x20; failed ones come again (`defender.replay_share`).
    `reset(options={"program": text})` plays that level instead, and `{"programs": texts}` draws from those.
    End: terminated by a win or a defeat; truncated after `training.max_steps_per_episode`.

    Under rules of format 2 it has the inputs of version 2, and also asks during waves; see
    `docs/reference/defender.md`.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__(DefenderVectorEnv(1, settings))
