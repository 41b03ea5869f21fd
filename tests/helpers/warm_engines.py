"""In the first tier, the engines of a closed client serve the next one that has the same configuration."""

import copy
import json
import os
import threading

import pytest
from samples import HARBOUR

from python_agent.engine.bridge import client
from python_agent.engine.bridge.engine import Engine
from python_agent.engine.bridge.screen import Screen
from python_agent.paths import ROOT

MOST_IDLE = 10
# These look at how engines start and end.
COLD = {"engine", "test_recovery.py", "test_reference_settings.py", "test_doctor.py"}
PROCESS = ("process", "_connection", "_output", "_printed", "_display")


class SharedScreen(Screen):
    def close(self):
        pass


def kind_of(engine):
    return json.dumps([engine._configuration, id(engine._screen), os.environ.get("GODOT")])


@pytest.fixture(scope="session")
def idle_engines():
    idle, screen = [], SharedScreen(prefer_hardware=False)
    yield idle, screen
    for _, engine in idle:
        engine.close()
    Screen.close(screen)


@pytest.fixture(autouse=True)
def warm_engines(request, idle_engines):
    (idle, screen), start, close, lock = idle_engines, Engine._start, Engine.close, threading.Lock()

    def start_or_take_over(engine):
        with lock:
            found = next((pair for pair in idle if pair[0] == kind_of(engine)), None)
            idle[:] = [pair for pair in idle if pair is not found]
        if found is None:
            start(engine)
        else:
            vars(engine).update({name: getattr(found[1], name) for name in PROCESS})

    def close_or_keep(engine, grace=2):
        # A failure closes with no grace, and a test may rewrite its own pack.
        own_packs = set(engine._configuration["packs"]) - {str(HARBOUR)}
        if not grace or engine.process is None or own_packs or engine._screen not in (None, screen):
            close(engine, grace)
            return
        with lock:
            idle.append((kind_of(engine), copy.copy(engine)))
            engine.process = engine._connection = engine._output = None
            if len(idle) > MOST_IDLE:
                close(idle.pop(0)[1])

    with pytest.MonkeyPatch.context() as patch:
        if not request.config.option.slow and not COLD & set(request.path.relative_to(ROOT).parts):
            patch.setattr(Engine, "_start", start_or_take_over)
            patch.setattr(Engine, "close", close_or_keep)
            patch.setattr(client, "Screen", lambda _prefer_hardware: screen)
        yield
