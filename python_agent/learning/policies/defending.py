"""A defender, in torch or as an ONNX file, plays levels."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from python_agent.learning.envs.batched_defender import Arrays, BatchedDefenderEnv, rows_of_one_game
from python_agent.learning.episode import Episode, sample_actions

# Given a batch of observations, a policy returns their actions' probabilities and their values.
Policy = Callable[[Arrays], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Defended:
    episode: Episode
    waves: np.ndarray  # How many waves had been started before each action: [T]
    lives_lost_share: float


def play_games(
    envs: BatchedDefenderEnv,
    policy: Policy,
    programs: Sequence[str],
    rng: np.random.Generator | None = None,
    side_by_side: int = 128,
) -> list[Defended]:
    """One game on each program. Without `rng`, the likeliest action is always taken."""
    batches = (programs[start : start + side_by_side] for start in range(0, len(programs), side_by_side))
    return [game for batch in batches for game in _play(envs, policy, batch, rng)]


def _play(
    envs: BatchedDefenderEnv, policy: Policy, programs: Sequence[str], rng: np.random.Generator | None
) -> list[Defended]:
    active, waves = np.arange(len(programs)), np.zeros(len(programs), int)
    obs, _ = envs.advance(dict(enumerate(programs)))
    slots, lost = obs["slots"].shape[1], {}
    names, columns = list(obs), defaultdict[str, list[np.ndarray]](list)
    while len(active):
        probabilities, values = policy(obs)
        if rng is None:
            actions, log_probs = probabilities.argmax(1), np.log(probabilities.max(1))
        else:
            actions, log_probs = sample_actions(probabilities, rng)
        after, results = envs.advance(dict(zip(active.tolist(), actions.tolist(), strict=True)), slots)
        rewards = np.array([result["reward"] for result in results], np.float32)
        taken = {"actions": actions, "log_probs": log_probs, "values": values, "rewards": rewards}
        for name, column in dict(obs, **taken, owner=active, wave=waves).items():
            columns[name].append(column)
        for index, result in zip(active.tolist(), results, strict=True):
            if "lives_lost_share" in result:
                lost[index] = result["lives_lost_share"]
        kept = np.flatnonzero([index not in lost for index in active.tolist()])
        active, waves = active[kept], np.array([result["wave"] for result in results])[kept]
        obs = {name: rows[kept] for name, rows in after.items()}

    table = {name: np.concatenate(column) for name, column in columns.items()}
    observed, games = {name: table[name] for name in names}, []
    for index in range(len(programs)):
        rows = np.flatnonzero(table["owner"] == index)
        episode = Episode({}, rows_of_one_game(observed, rows), *(table[name][rows] for name in taken))
        games.append(Defended(episode, table["wave"][rows], lost[index]))
    return games
