import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from samples import WINDING, straight, tiny_settings

from python_agent import DefenderEnv, DefenderVectorEnv, InputError
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv
from python_agent.learning.tasks.drills import LevelReplayBuffer

START_WAVE, CHOICES = 0, 6
BASIC, CANNON, ARCHER, FROST, UPGRADE, SELL = range(CHOICES)


def action(slot, choice):
    return 1 + slot * CHOICES + choice


@pytest.fixture(scope="module")
def env():
    with DefenderEnv(tiny_settings("training.max_steps_per_episode=20")) as opened:
        yield opened


def test_it_keeps_gymnasiums_contract(env):
    check_env(env, skip_render_check=True)


def test_random_legal_games_end_and_earn_minus_the_lives_lost():
    envs, rng = DefenderVectorEnv(8), np.random.default_rng(0)
    seen, _ = envs.reset(seed=0)
    returns, ended = np.zeros(8), []
    while len(ended) < 24:
        assert envs.observation_space.contains(seen)
        actions = (rng.random(envs.action_masks().shape) * envs.action_masks()).argmax(1)
        seen, rewards, terminated, truncated, infos = envs.step(actions)
        assert not truncated.any()
        returns += rewards
        ended += [(returns[index], infos["lives_lost_share"][index]) for index in np.flatnonzero(terminated)]
        returns[terminated] = 0
    envs.close()

    assert all(-1.5 <= earned < -1 if lost == 1 else np.isclose(earned, -lost) for earned, lost in ended)
    assert len({lost for _, lost in ended}) > 2


def test_sales_come_before_purchases_so_no_game_is_endless(env):
    env.reset(options={"program": straight("wave 1 normal\nwave 1 normal")})
    for taken in (action(0, BASIC), action(1, BASIC)):
        env.step(taken)
    assert not env.action_masks()[action(0, SELL)]
    env.step(START_WAVE)
    env.step(action(0, SELL))
    assert env.action_masks()[action(1, SELL)]
    env.step(action(0, ARCHER))
    assert not env.action_masks()[action(1, SELL)]


def test_a_wave_starts_by_itself_when_nothing_else_is_legal_and_is_remembered(env):
    env.reset(options={"program": straight("wave 10 flying\nwave 1 normal", gold=60)})

    seen, reward, *_ = env.step(action(0, CANNON))

    assert reward == pytest.approx(-0.1)
    assert seen["history"][0].tolist() == pytest.approx([0, 0, 0, 1, -0.1, 0])
    assert seen["history"][1].tolist() == pytest.approx([1, 0, 0, 0, 0, 0.6])


def test_options_say_what_a_tower_adds_against_each_coming_group(env):
    seen, _ = env.reset(options={"program": straight("wave 10 normal, 5 flying")})
    on_ground, in_air = seen["options"][..., 0], seen["options"][..., 1]

    assert in_air[0, CANNON] == 0 < on_ground[0, CANNON]
    assert on_ground[2, BASIC] == 0 < on_ground[2, ARCHER] < on_ground[0, ARCHER]
    after, *_ = env.step(action(0, ARCHER))
    assert after["waves"][:2, 1].tolist() == [on_ground[0, ARCHER], in_air[0, ARCHER]]


def test_illegal_actions_change_nothing_until_the_game_is_truncated(env):
    before, _ = env.reset(options={"program": WINDING})

    steps = [env.step(action(0, UPGRADE)) for _ in range(20)]

    assert all(np.array_equal(before[name], steps[-1][0][name]) for name in before)
    assert [step[1:] for step in steps[-2:]] == [
        (-0.01, False, cut, {"legal": False}) for cut in (False, True)
    ]


def test_a_program_that_does_not_fit_is_refused(env):
    slots = "".join(f"slot {x} {y}\n" for x in range(10) for y in range(1, 6))
    with pytest.raises(InputError, match="53 slots"):
        env.reset(options={"program": straight("wave 1 normal", slots)})
    with pytest.raises(InputError, match="line 1"):
        env.reset(options={"program": "dance"})


def test_a_restarted_engine_catches_up_with_its_games(godot):
    broken, whole = BatchedDefenderEnv(godot), BatchedDefenderEnv(godot)
    for envs in (broken, whole):
        for move in (WINDING, action(0, BASIC), START_WAVE):
            envs.advance({0: move})
    broken._episodes._engine.process.kill()

    (ours, our_results), (theirs, results) = (one.advance({0: action(1, FROST)}) for one in (broken, whole))

    assert our_results == results
    assert all(np.array_equal(ours[name], theirs[name]) for name in ours)


def test_failed_levels_are_drawn_more_often_than_won_or_hopeless_ones(godot):
    pool, rng = LevelReplayBuffer(godot, replay_share=1), np.random.default_rng(0)
    for name, losses in {"won": [0, 0], "failed": [1, 0.4], "hopeless": [1, 1]}.items():
        pool.note(name, losses)

    drawn = [pool.draw(1, rng)[0] for _ in range(400)]

    assert drawn.count("failed") > 3 * drawn.count("hopeless") > 3 * drawn.count("won") > 0


def test_more_workers_give_the_same_steps_on_levels_drawn_from_those_given():
    programs, records = [WINDING, WINDING + "# again\n"], []
    for workers in (1, 2):
        envs, rng = DefenderVectorEnv(3, workers=workers), np.random.default_rng(0)
        envs.reset(seed=1, options={"programs": programs})
        records.append(
            [
                envs.step((rng.random(envs.action_masks().shape) * envs.action_masks()).argmax(1))
                for _ in range(80)
            ]
        )
        with pytest.raises(InputError, match="program 2: line 1"):
            envs.reset(options={"programs": [WINDING, "nonsense"]})
        envs.close()
    np.testing.assert_equal(*records)
    assert {one for *_, infos in records[0] for one in infos.get("program", [])} - {None} == set(programs)
    with pytest.raises(InputError, match="workers is 4"):
        DefenderVectorEnv(3, workers=4)
