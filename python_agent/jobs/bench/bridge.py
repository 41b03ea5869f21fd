"""A defender's decisions through our bridge, against the same through the stock godot-rl client."""

import time
from collections.abc import Callable
from itertools import cycle

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.bench.measuring import Plan, Result, in_turn, with_keep
from python_agent.jobs.bench.stock import squashed, stock_env
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv
from python_agent.learning.episode import Arrays

AGENTS = 16
STEPS_A_LEVEL = 3
# Given each agent's action, it returns what they see next and their rewards.
Step = Callable[[np.ndarray], tuple[Arrays, np.ndarray]]
Record = list[tuple[Arrays, np.ndarray]]


def measure(plan: Plan) -> Result:
    return with_keep(_measure, plan)


def _measure(plan: Plan) -> Result:
    programs, steps = plan.programs, len(plan.programs) * STEPS_A_LEVEL
    # No two agents begin on one level, where our side would survey it only once.
    queues = [programs[agent::AGENTS] for agent in range(min(AGENTS, len(programs)))]
    with GodotClient(plan.settings) as godot:
        slots = max(len(found["level"]["slots"]) for found in godot.inspect(programs))
        envs = BatchedDefenderEnv(godot)

        def ours() -> tuple[float, Record]:
            levels = list(map(cycle, queues))

            def step(actions: np.ndarray) -> tuple[Arrays, np.ndarray]:
                obs, results = envs.advance(dict(enumerate(actions.tolist())), slots)
                if ended := [agent for agent, result in enumerate(results) if "lives_lost_share" in result]:
                    fresh, _ = envs.advance({agent: next(levels[agent]) for agent in ended}, slots)
                    for name, rows in fresh.items():
                        obs[name][ended] = rows
                return obs, np.array([result["reward"] for result in results])

            return _play(envs.advance(dict(enumerate(map(next, levels))), slots)[0], step, steps)

        def stock() -> tuple[float, Record]:
            with stock_env(len(queues), slots, queues, rules=plan.rules) as env:
                return _play(env.reset(), lambda actions: env.step(actions[:, None])[:2], steps)

        seconds = in_turn({"ours": ours, "godot-rl": stock}, plan.repeats, _agree)
    decisions = steps * len(queues)
    details = {"agents": len(queues), "decisions": decisions}
    return Result(decisions / seconds["ours"], decisions / seconds["godot-rl"], "decisions/s", 10, details)


def _play(obs: Arrays, step: Step, steps: int) -> tuple[float, Record]:
    """Seeded random legal moves."""
    rng, record = np.random.default_rng(0), []
    start = time.perf_counter()
    for _ in range(steps):
        mask = obs["action_mask"]
        obs, rewards = step((rng.random(mask.shape) * mask).argmax(1))
        record.append((obs, rewards))
    return time.perf_counter() - start, record


def _agree(ours: Record, stock: Record) -> bool:
    return all(
        np.allclose(rewards, stock_rewards, atol=1e-6)
        and all(np.allclose(rows, stock_obs[name], atol=1e-4) for name, rows in squashed(obs).items())
        for (obs, rewards), (stock_obs, stock_rewards) in zip(ours, stock, strict=True)
    )
