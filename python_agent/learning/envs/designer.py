"""Writing levels to a brief, as Gymnasium environments."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from python_agent.config.schema import Curriculum, Settings
from python_agent.learning.envs.base import MaskedVectorEnv, SingleEnv
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.envs.dressing import dressed
from python_agent.learning.episode import Arrays
from python_agent.learning.reward.judge import Judge
from python_agent.learning.reward.total import LevelReward
from python_agent.learning.tasks.briefs import BriefSource
from python_agent.levels.brief import CELL_PIXELS, Brief

ILLEGAL_ACTION_REWARD = -0.01


class DesignerVectorEnv(MaskedVectorEnv):
    """Many of `DesignerEnv`, stepped in one message. One that has ended restarts at its next step."""

    def __init__(self, num_envs: int = 8, settings: Settings | None = None) -> None:
        # Its spaces have one size, so it follows no curriculum.
        settings = (settings or Settings()).model_copy(update={"curriculum": Curriculum()})
        super().__init__(num_envs, settings)
        self._source = BriefSource(self._godot, settings, one_size=True)
        self._judge = Judge(self._godot, settings)
        self._envs = BatchedDesignerEnv(self._godot)
        self._reward = LevelReward(settings.reward)
        self._briefs: dict[int, Brief] = {}
        self._credit = np.zeros(num_envs)

        vocabulary, (width, height) = self._godot.vocabulary, settings.environment.grid_size
        actions = len(vocabulary["words"]) + len(vocabulary["cell_words"]) * width * height
        limit = vocabulary["state_limit"]
        observations = spaces.Dict(
            state=spaces.Box(-limit, limit, (vocabulary["state_size"],), np.float32),
            cursor=spaces.Discrete(width * height),
            hints=spaces.Box(0, 13, (3, width * height), np.uint8),
            action_mask=spaces.MultiBinary(actions),
            picture=spaces.Box(0, 255, (height * CELL_PIXELS, width * CELL_PIXELS, 3), np.uint8),
            has_picture=spaces.Discrete(2),
        )
        self._declare(actions, observations)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._reward.load_state_dict([])
        self._ended[:] = True
        return self._observed(self._envs.advance(self._new_briefs()).observations), {}

    def step(self, actions: np.ndarray) -> tuple[Arrays, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        acting = self._acting()
        moves: dict[int, Brief | int] = dict(enumerate(np.asarray(actions).tolist()))
        progress = self._envs.advance(moves | self._new_briefs())
        rewards, infos = np.zeros(self.num_envs), dict[str, Any]()
        for index in acting:
            result = progress.results[index]
            credit = self._reward.partial_credit(self._briefs[index], result["counts"])
            rewards[index] = credit - self._credit[index] if result["legal"] else ILLEGAL_ACTION_REWARD
            self._credit[index] = credit
            infos = self._add_info(infos, {"legal": result["legal"]}, index)

        terminated = np.array(["program" in result for result in progress.results])
        if finished := np.flatnonzero(terminated).tolist():
            programs = [progress.results[index]["program"] for index in finished]
            levels = self._judge.quickly(
                [self._briefs[index] for index in finished], programs, self.np_random
            )
            for index, level in zip(finished, levels, strict=True):
                parts = self._reward(level)
                rewards[index] += parts["total"]
                outcome = {"program": level.program, "difficulty": float(level.playtest["difficulty"])}
                infos = self._add_info(
                    infos, outcome | {"on_brief": not level.misses, "reward": parts}, index
                )
        truncated = self._truncated(terminated)
        return self._observed(progress.observations), rewards, terminated, truncated, infos

    def _new_briefs(self) -> dict[int, Brief]:
        ended = np.flatnonzero(self._ended).tolist()
        drawn = self._source.draw(len(ended), self.np_random) if ended else []
        briefs = dict(zip(ended, dressed(self._godot, drawn, self.np_random), strict=True))
        self._briefs |= briefs
        self._steps[ended], self._credit[ended], self._ended[ended] = 0, 0.0, False
        return briefs

    def _observed(self, rows: Mapping[str, np.ndarray]) -> Arrays:
        briefs = [self._briefs[index] for index in range(self.num_envs)]
        self._masks = rows["action_mask"].astype(bool)
        return {
            **rows,
            "cursor": rows["cursor"].astype(np.int64),
            "action_mask": rows["action_mask"].astype(np.int8),
            "picture": np.stack([brief.picture for brief in briefs]),
            "has_picture": np.array([brief.target is not None for brief in briefs], np.int64),
        }


class DesignerEnv(SingleEnv):
    """Write one level program, a statement at a time, for a brief drawn at random.

    Actions: `Discrete(plain words + cell words * cells)`; see `docs/reference/designer.md`. An illegal action
    changes nothing, earns -0.01 and sets `info["legal"]` to false.

    Observations:
        state        float32 [49], -8 to 8: the section being written, the brief, the program so far
        cursor       the cell at the end of the newest road
        hints        uint8 [3, cells], 0 to 13: three figures about the actions that touch each cell
        action_mask  1 for each legal action; `action_masks()` gives the same as booleans
        picture      uint8 [4 * height, 4 * width, 3]: the brief's picture, or black
        has_picture  0 or 1

    Reward: partial credit on the way, at most `reward.partial_credit` in all, and at the last
    statement the level's reward, about 0 to 1. `info` then has the `program`, its played
    `difficulty`, `on_brief`, and the `reward` by part.

    Start: an empty map of `environment.grid_size`.
    End: terminated by the `strength` statement; truncated after `training.max_steps_per_episode`.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__(DesignerVectorEnv(1, settings))
