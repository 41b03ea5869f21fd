import atexit
import contextlib
import json
import os
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

from python_agent.engine.bridge.screen import Screen
from python_agent.engine.install.game import ready_project
from python_agent.engine.install.godot import find_godot
from python_agent.learning.reward.parts import gameplay
from python_agent.levels.brief import Brief
from python_agent.levels.verdict import Judged
from python_agent.paths import ROOT


def step(env, moves):
    return env.step([moves])


def legal_moves(seen, rng):
    return [rng.choice(np.flatnonzero(one["action_mask"])) for one in seen]


def episodes(env, count):
    """The return and the last info of `count` episodes of random legal play."""
    rng, (seen, _), returns, ended = np.random.default_rng(0), env.reset(), np.zeros(env.num_envs), []
    while len(ended) < count:
        seen, rewards, done, _, infos = step(env, legal_moves(seen, rng))
        returns += rewards
        for agent, info in enumerate(infos):
            assert info["legal"]
            assert env.observation_space.contains({k: np.float32(v) for k, v in seen[agent].items()})
            if done[agent]:
                ended.append((returns[agent], info))
                returns[agent] = 0
    return ended


def frames_drawn_while_thinking(env):
    before = env.call("frames")[0]
    time.sleep(1)
    return env.call("frames")[0] - before


@contextlib.contextmanager
def running_game(home, *arguments, **environment):
    command = [find_godot(), "--path", ready_project(), "--audio-driver", "Dummy", *arguments]
    environment = {**os.environ, "XDG_DATA_HOME": str(home), **environment}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment
    ) as game:
        try:
            yield game
        finally:
            game.kill()


@pytest.mark.slow
def test_many_defenders_play_to_the_end_in_one_process(start):
    env = start(n_agents=5)

    ended = episodes(env, 20)

    assert (env.num_envs, env.action_space[0].n) == (5, 67)
    assert {info["is_success"] for _, info in ended} == {True, False}
    for earned, info in ended:
        assert not info["TimeLimit.truncated"]
        assert earned == pytest.approx(-info["lives_lost_share"]) if info["is_success"] else earned < -1


def test_the_designer_is_paid_the_gameplay_reward_that_training_pays(start, godot):
    ended = episodes(start(agent="designer", size="8x9", n_agents=4), 24)

    programs = [info["program"] for _, info in ended]
    played = zip(ended, godot.inspect(programs), godot.playtest(programs, [0] * len(ended)), strict=True)
    for (earned, info), found, report in played:
        brief = Brief((8, 9), info["brief"]["difficulty"], info["brief"]["road_length"])
        assert earned == pytest.approx(gameplay(Judged(brief, info["program"], found, report)))
    assert len({round(earned, 3) for earned, _ in ended}) > 10


def test_the_seed_chooses_the_levels(start):
    first, again, other = (start(seed=seed, n_agents=2).call("program") for seed in (3, 3, 4))

    assert first == again
    assert len({*first, *other}) == 4


@pytest.mark.parametrize("agent", ["defender", "designer"])
def test_illegal_actions_change_nothing_until_the_episode_is_truncated(start, agent):
    env = start(agent=agent, n_agents=4, max_steps=3)
    before, _ = env.reset()
    illegal = [before[0]["action_mask"].index(0), -1, 10**12, np.array([1.5, 2])]

    for _ in range(2):
        seen, rewards, done, _, infos = step(env, illegal)
        assert (seen, rewards, done) == (before, [-0.01] * 4, [False] * 4)
        assert infos == [{"legal": False}] * 4
    seen, _, done, _, infos = step(env, illegal)

    assert all(done)
    assert all(info["TimeLimit.truncated"] for info in infos)
    assert [info["terminal_observation"] for info in infos] == before != seen
    assert env.call("free") == [None] * 4


def test_a_window_keeps_drawing_for_an_attached_trainer_and_quits_when_it_goes(godot_env, port, tmp_path):
    with contextlib.closing(Screen(prefer_hardware=False)) as screen:
        arguments = ["--resolution", "320x240", "--", "--godot-rl", f"--port={port}", "--n_agents=2"]
        with running_game(tmp_path, *arguments, **screen.environment()) as game:
            assert any("Waiting for a godot-rl trainer" in line for line in game.stdout)
            env = godot_env(port=port)
            atexit.unregister(env._close)
            episodes(env, 2)
            # A game that waited for the trainer would be one frame further at each call.
            assert any(frames_drawn_while_thinking(env) > 3 for _ in range(60))
            env.connection.close()
            _, errors = game.communicate(timeout=60)

    assert game.returncode == 0
    assert "ERROR" not in errors


@pytest.mark.parametrize(
    ("frame", "complaint"),
    [
        (b"\xff\xff\xff\xff", "a frame of"),
        (b"\x02\0\0\0[]", "no godot-rl message"),
        (b'\x0f\0\0\0{"type": "fly"}', "unknown type 'fly'"),
    ],
)
def test_the_game_leaves_a_trainer_that_speaks_something_else(frame, complaint, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        with running_game(tmp_path, "--headless", f"--port={listener.getsockname()[1]}") as game:
            with listener.accept()[0] as connection:
                connection.sendall(frame)
                _, errors = game.communicate(timeout=60)

            assert game.returncode == 1
            assert complaint in errors


@pytest.mark.parametrize("option", ["--agent=dancer", "--size=3x99", "--n_agents=0", "--rules=/none.json"])
def test_a_bad_option_exits_2(option, port, tmp_path):
    with running_game(tmp_path, "--headless", f"--port={port}", option) as game:
        _, errors = game.communicate(timeout=60)

    assert game.returncode == 2
    assert errors.startswith(f"error: {option}: ")


def test_a_trainer_hears_of_a_bad_option_and_does_not_time_out(godot_env, port, tmp_path, monkeypatch):
    monkeypatch.setattr(atexit, "register", lambda _: None)
    with running_game(tmp_path, "--headless", f"--port={port}", "--agent=dancer") as game:
        with pytest.raises(AssertionError) as caught:
            godot_env(port=port)
        assert "--agent=dancer" in caught.traceback[-1].locals["json_dict"]["problem"]
        assert game.wait(30) == 2


@pytest.mark.slow
def test_the_example_trains_stable_baselines_to_above_random_play(packages, built_game, port):
    example = [ROOT / "docs/examples/stable_baselines.py", built_game, "--steps=6000", "--games=4"]
    done = subprocess.run(
        [sys.executable, *example, f"--port={port}"],
        capture_output=True,
        text=True,
        timeout=280,
        env={**os.environ, "PYTHONPATH": str(packages)},
    )

    assert done.returncode == 0, done.stderr
    lost = json.loads(done.stdout.splitlines()[-1])
    assert lost["ppo"] < lost["random"] - 0.1
