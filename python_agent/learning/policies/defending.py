"""A defender, in torch or as an ONNX file, plays levels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from python_agent.learning.envs.batched_defender import BatchedDefenderEnv, without_padding
from python_agent.learning.episode import Episode, Policy, RolloutBuffer, sample_actions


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
    names, buffer = list(obs), RolloutBuffer()
    while len(active):
        probabilities, values = policy(obs)
        if rng is None:
            actions, log_probs = probabilities.argmax(1), np.log(probabilities.max(1))
        else:
            actions, log_probs = sample_actions(probabilities, rng)
        after, results = envs.advance(dict(zip(active.tolist(), actions.tolist(), strict=True)), slots)
        rewards = np.array([result["reward"] for result in results], np.float32)
        taken = {"actions": actions, "log_probs": log_probs, "values": values, "rewards": rewards}
        buffer.add(active, **obs, **taken, wave=waves)
        for index, result in zip(active.tolist(), results, strict=True):
            if "lives_lost_share" in result:
                lost[index] = result["lives_lost_share"]
        kept = np.flatnonzero([index not in lost for index in active.tolist()])
        active, waves = active[kept], np.array([result["wave"] for result in results])[kept]
        obs = {name: rows[kept] for name, rows in after.items()}

    return [
        Defended(
            Episode({}, without_padding(steps, names), *(steps[name] for name in taken)),
            steps["wave"],
            lost[index],
        )
        for index, steps in enumerate(buffer.by_episode())
    ]
