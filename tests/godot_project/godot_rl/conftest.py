import importlib
from pathlib import Path

import pytest

from python_agent.jobs.bench.stock import stock_packages
from python_agent.jobs.standalone import build_game


@pytest.fixture(scope="session")
def packages() -> Path:
    return stock_packages()


@pytest.fixture
def godot_env(packages, monkeypatch):
    """The unchanged `GodotEnv` class."""
    monkeypatch.syspath_prepend(packages)
    return importlib.import_module("godot_rl.core.godot_env").GodotEnv


@pytest.fixture(scope="session")
def built_game(tmp_path_factory) -> Path:
    return build_game(tmp_path_factory.mktemp("game"))


@pytest.fixture
def start(godot_env, built_game, port):
    """Starts the built game by `env_path`. At the end each must quit when it is told to."""
    started = []

    def started_env(**options):
        started.append(godot_env(str(built_game), port=port, **options))
        return started[-1]

    yield started_env
    for env in started:
        env.close()
    try:
        assert [env.proc.wait(30) for env in started] == [0] * len(started)
    finally:
        for env in started:
            env.proc.kill()
