from contextlib import closing

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from samples import tiny_settings

from python_agent import DesignerEnv, DesignerVectorEnv


@pytest.fixture(scope="module")
def env():
    with closing(DesignerEnv(tiny_settings("environment.grid_size=[8,11]"))) as single:
        yield single


def test_the_environment_passes_check_env(env):
    check_env(env, skip_render_check=True)


def test_a_random_agent_finishes_levels(env, godot):
    env.action_space.seed(0)
    for seed in range(4):
        observation, _ = env.reset(seed=seed)
        total, terminated = 0.0, False
        while not terminated:
            assert (env.action_masks() == observation["action_mask"]).all()
            observation, reward, terminated, truncated, info = env.step(
                env.action_space.sample(observation["action_mask"])
            )
            assert observation in env.observation_space
            assert info["legal"] and not truncated
            total += reward
        assert godot.inspect([info["program"]])[0]["level"]["size"] == [8, 11]
        assert 0.06 < total - info["reward"]["total"] <= 0.1 + 1e-9, "partial credit"


def test_illegal_actions_cost_a_little_until_the_episode_is_cut_off():
    with closing(DesignerEnv(tiny_settings("training.max_steps_per_episode=20"))) as env:
        env.reset(seed=0)
        steps = [env.step(0)[1:4] for _ in range(20)]
    assert steps == [(-0.01, False, False)] * 19 + [(-0.01, False, True)]


@pytest.mark.slow
def test_a_random_agent_runs_the_vector_environment_through_its_restarts(rng):
    with closing(DesignerVectorEnv(5, tiny_settings())) as envs:
        observations, _ = envs.reset(seed=0)
        ended, programs = np.zeros(5, bool), []
        while len(programs) < 12:
            actions = np.array(
                [rng.choice(np.flatnonzero(mask)) if mask.any() else 0 for mask in envs.action_masks()]
            )
            observations, rewards, terminated, _, infos = envs.step(actions)
            assert observations in envs.observation_space
            assert (rewards[ended] == 0).all() and (observations["state"][ended, 0] == 1).all()
            programs += list(infos["program"][terminated]) if terminated.any() else []
            ended = terminated
    assert len(set(programs)) == len(programs)
