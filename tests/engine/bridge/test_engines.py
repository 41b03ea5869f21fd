import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from samples import WINDING

from python_agent.config.schema import Engine, Render, Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import EngineError
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.levels.brief import Brief


def one_engine(timeout=60, **render):
    return GodotClient(
        Settings(
            engine=Engine(workers=1, timeout=timeout), render=Render(pool_size=1, cache_size=0, **render)
        )
    )


def children_of(process):
    return [
        int(child)
        for task in Path(f"/proc/{process}/task").iterdir()
        for child in (task / "children").read_text().split()
    ]


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def all_end(processes):
    deadline = time.monotonic() + 30
    while any(map(is_running, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(is_running, processes))


def test_a_batch_spread_over_engines_keeps_its_order(godot):
    programs = [WINDING.replace("gold 150", f"gold {gold}") for gold in range(100)]
    assert [found["level"]["gold"] for found in godot.inspect(programs)] == list(range(100))


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "hung"])
def test_a_dead_or_hung_engine_is_restarted_and_its_batch_done_again(fault):
    with one_engine(timeout=4) as godot:
        expected = godot.playtest([WINDING] * 2, [0, 1])
        victim = godot.simulators.engines[0].process.pid
        os.kill(victim, fault)
        assert godot.playtest([WINDING] * 2, [0, 1]) == expected
        assert godot.restarts == 1
        assert not is_running(victim)


def test_drawing_survives_the_death_of_its_display():
    before = set(children_of(os.getpid()))
    with one_engine() as godot:
        expected = godot.frames([WINDING], 64)
        started = set(children_of(os.getpid())) - before
        for process in started:
            os.kill(process, signal.SIGKILL)
        assert all_end(started)
        assert (godot.frames([WINDING], 64) == expected).all()
        assert godot.restarts == 1


def test_programs_being_written_survive_a_restart():
    def write(godot, kill_at):
        envs, rng = BatchedDesignerEnv(godot), np.random.default_rng(0)
        progress = envs.advance({0: Brief(), 1: Brief((10, 10), roads=2)})
        masks = dict(enumerate(progress.observations["action_mask"]))
        for step in range(16):
            if step == kill_at:
                os.kill(envs._episodes._engine.process.pid, signal.SIGKILL)
            index = step % 2
            progress = envs.advance({index: rng.choice(np.flatnonzero(masks[index]))})
            masks[index] = progress.observations["action_mask"][0]
        return np.stack(list(masks.values()))

    with one_engine() as godot:
        assert (write(godot, None) == write(godot, 9)).all()
        assert godot.restarts == 1


def test_a_script_error_is_reported_and_not_retried_for_ever():
    with one_engine() as godot:
        with pytest.raises(EngineError, match="SCRIPT ERROR"):
            godot.simulators.ask({"op": "playtest", "items": [{"program": WINDING}]})
        assert "level" in godot.inspect([WINDING])[0]


@pytest.mark.parametrize("warm", [True, False])
def test_the_context_pool_keeps_drawing_processes_alive(warm):
    with one_engine(enable_context_pool=warm) as godot:
        godot.frames([WINDING], 64)
        assert (godot.renderers.engines[0].process is not None) == warm


def test_closing_ends_every_process():
    before = set(children_of(os.getpid()))
    with one_engine() as godot:
        godot.inspect([WINDING])
        godot.frames([WINDING], 64)
        started = set(children_of(os.getpid())) - before
    assert len(started) == 3
    assert not any(map(is_running, started))


def test_no_process_outlives_a_killed_trainer_even_if_frozen():
    script = (
        "import sys; from python_agent.engine.bridge.client import GodotClient; godot = GodotClient();"
        "godot.inspect([sys.argv[1]]); godot.frames([sys.argv[1]], 64); print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, WINDING], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as trainer:
        trainer.stdout.readline()
        started = children_of(trainer.pid)
        for process in started:
            os.kill(process, signal.SIGSTOP)
        trainer.kill()
    assert len(started) == 3
    assert all_end(started)
