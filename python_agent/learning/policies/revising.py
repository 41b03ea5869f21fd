"""A reviser, in torch or as an ONNX file, looks at levels that missed their briefs and edits them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.episode import Arrays, Policy, sample_actions, stacked
from python_agent.learning.policies.edits import Edit, Kind, Tree, edited
from python_agent.learning.policies.writing import Designer
from python_agent.learning.reward.parts import gameplay
from python_agent.levels.brief import CELL_PIXELS, resized
from python_agent.levels.verdict import Judged, log_odds

INPUTS_VERSION = 1
INPUTS = ("verdict", "history", "words", "nodes", "action_mask")
# For each action, `amounts` is the mean of a normal distribution with that `spread`.
OUTPUTS = ("probabilities", "amounts", "spread", "value")
MOST_ROUNDS = 3
FLAWS = ("winnable", "real_game", "difficulty", "road_length", "roads", "resources", "picture")
VERDICT_SIZE = len(FLAWS) + 11
HISTORY_SIZE = len(Kind) + 4
# A node has its builder's state, and these: that it exists, and its cell in the render and the target.
NODE_EXTRAS = 2 + 2 * 3 * CELL_PIXELS**2
RENDER_SIDE = 64
# For a level that misses before any game is played. It is about what a played miss earns.
UNPLAYED_REWARD = -0.7


@dataclass(frozen=True)
class Attempt:
    tree: Tree
    level: Judged
    # For each edit that led here, latest first: its kind, amount, reward and effect on the difficulty.
    history: tuple[np.ndarray, ...] = ()

    @property
    def can_be_revised(self) -> bool:
        return not self.level.is_sound and len(self.history) < MOST_ROUNDS

    def after(self, revision: "Revision", level: Judged) -> "Attempt":
        moved = log_odds(_difficulty(level)) - log_odds(_difficulty(self.level))
        figures = [
            1.0,
            *np.eye(len(Kind))[revision.edit.kind],
            3 * revision.edit.amount,
            reward(level),
            moved,
        ]
        return Attempt(revision.tree, level, (np.array(figures), *self.history))


@dataclass(frozen=True)
class Revision:
    tree: Tree
    edit: Edit
    obs: Arrays
    log_prob: float
    value: float


def reward(level: Judged) -> float:
    """What an edit earns. It is never above 0, so that the fewest rounds pay best."""
    return 0.5 * (gameplay(level) - 1) - 0.5 * (not level.is_sound) if level.playtest else UNPLAYED_REWARD


class Revising:
    def __init__(
        self, godot: GodotClient, envs: BatchedDesignerEnv, designer: Designer, reviser: Policy
    ) -> None:
        self._godot, self._envs, self._designer, self._reviser = godot, envs, designer, reviser

    def __call__(
        self, attempts: Sequence[Attempt], rng: np.random.Generator, explores: bool = False
    ) -> list[Revision]:
        """One edit for each attempt. Unless it `explores`, the kind and the amount are the likeliest."""
        if not attempts:
            return []
        pictured = [attempt.tree.program for attempt in attempts if attempt.tree.brief.target]
        renders = iter(self._godot.frames(pictured, RENDER_SIDE))
        obs = [self._observed(one, next(renders) if one.tree.brief.target else None) for one in attempts]
        batch = {name: stacked([row[name] for row in obs]) for name in INPUTS}
        probabilities, means, spreads, values = self._reviser(batch)
        actions, log_probs = sample_actions(probabilities if explores else _of_one_kind(probabilities), rng)
        noise = rng.standard_normal(len(actions)) * explores
        amounts = means[np.arange(len(actions)), actions] + spreads * noise
        log_probs = log_probs - noise**2 / 2 - np.log(spreads * math.sqrt(2 * math.pi))
        edits = list(map(Edit, actions.tolist(), amounts.tolist()))
        trees = edited(self._envs, self._designer, [attempt.tree for attempt in attempts], edits, rng)
        return list(map(Revision, trees, edits, obs, log_probs.tolist(), values.tolist()))

    def _observed(self, attempt: Attempt, render: np.ndarray | None) -> Arrays:
        tree = attempt.tree
        (width, height), plain = tree.brief.size, len(self._godot.vocabulary["words"])
        plane, cell = np.divmod(tree.actions - plain, width * height)
        on_cell = tree.actions >= plain
        y, x = np.divmod(np.where(on_cell, cell, np.append(tree.cursors[1:], 0)), width)

        picture = tree.brief.picture
        drawn = picture if render is None else resized(render, width * CELL_PIXELS, height * CELL_PIXELS)
        both = np.stack([drawn, picture], axis=2).reshape(height, CELL_PIXELS, width, -1) / 255
        road = attempt.level.brief.pictured_road
        astray = [
            road is not None and place not in road for place in zip(x.tolist(), y.tolist(), strict=True)
        ]
        nodes = np.column_stack([np.ones(len(x)), astray, tree.states, both[y, :, x].reshape(len(x), -1)])
        history = np.zeros((MOST_ROUNDS, HISTORY_SIZE), np.float32)
        history[: len(attempt.history)] = np.reshape(attempt.history, (-1, HISTORY_SIZE))
        return {
            "verdict": _verdict(attempt.level, float(np.abs(drawn / 255 - picture / 255).mean())),
            "history": history,
            "words": np.where(on_cell, plain + plane, tree.actions).astype(np.int64),
            "nodes": nodes.astype(np.float32),
            "action_mask": tree.legal_edits(attempt.level.flaws),
        }


def _of_one_kind(probabilities: np.ndarray) -> np.ndarray:
    kinds = np.array([Edit(action, 0.0).kind for action in range(probabilities.shape[1])])
    likeliest = (probabilities @ np.eye(len(Kind))[kinds]).argmax(axis=1)
    return probabilities * (kinds == likeliest[:, None])


def _difficulty(level: Judged) -> float:
    """One that was not played is taken at its brief's word."""
    return level.playtest["difficulty"] if level.playtest else level.brief.difficulty or 0.5


def _verdict(level: Judged, unlikeness: float) -> np.ndarray:
    """Its first figure is how much harder the level should be, in log-odds. The second is that times how
    gradual its losses are: where players lose all or nothing, a small change of strength goes far.
    """
    brief, measured = level.brief, _difficulty(level)
    asked = measured if brief.difficulty is None else brief.difficulty
    by_player = list(level.playtest["by_player"].values()) if level.playtest else [measured]
    too_long = brief.road_length is not None and len(level.level["roads"][0]) > brief.road_length
    gap, gradual = log_odds(asked) - log_odds(measured), np.mean([lost * (1 - lost) for lost in by_player])
    figures = [
        gap,
        10 * gap * gradual,
        5 * (asked - measured),
        log_odds(asked),
        log_odds(measured),
        by_player[0],
        by_player[-1],
        min(level.length_error, 4) * (0.5 if too_long else -0.5),
        brief.target is not None,
        2 * (1 - (1 if level.road_overlap is None else level.road_overlap)),
        3 * unlikeness,
    ]
    return np.array([*figures, *(2 * (flaw in level.flaws) for flaw in FLAWS)], np.float32)
