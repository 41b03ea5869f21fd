import numpy as np
from samples import WINDING

from python_agent.config.schema import Engine, Render, Settings
from python_agent.engine.bridge.client import GodotClient

PROGRAMS = [WINDING.replace("gold 150", f"gold {gold}") for gold in range(150, 156)]


def running(pool):
    return sum(engine.process is not None for engine in pool.engines)


def test_workers_grow_with_the_queue_and_shrink_when_idle_within_their_bounds():
    with GodotClient(Settings(engine=Engine(workers=3, min_workers=2, idle_seconds=3600))) as godot:
        pool = godot.simulators
        for program in PROGRAMS:
            godot.inspect([program])
        assert (pool.size, running(pool)) == (2, 1)
        godot.playtest(PROGRAMS * 4, range(24))
        pool.retire_idle()
        assert (pool.size, running(pool), pool.waited_seconds > 0) == (3, 3, True)
        pool._idle_seconds = 0
        pool.retire_idle()
        assert (pool.size, running(pool)) == (2, 2)
        assert len(godot.playtest(PROGRAMS * 4, range(24))) == 24


def test_frames_are_kept_by_program_and_manner_and_the_least_recent_go(godot):
    snow, desert = (WINDING.replace("meadow", theme) for theme in ("snow", "desert"))
    with GodotClient(Settings(render=Render(cache_size=2, pool_size=1))) as cached:

        def drawn(programs, *manner):
            before = cached.frame_cache.misses
            frames = cached.frames(programs, *manner)
            assert np.array_equal(frames, godot.frames(programs, *manner))
            frames[:] = 0
            return cached.frame_cache.misses - before

        assert [drawn([WINDING, snow, WINDING], 64), drawn([WINDING], 64), drawn([desert], 64)] == [2, 0, 1]
        assert [drawn([WINDING], 64), drawn([snow], 64), drawn([snow], 64, True)] == [0, 1, 1]
