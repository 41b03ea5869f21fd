import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from python_agent.engine.bridge.screen import Screen
from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.project import imported_project
from python_agent.paths import GODOT_PROJECT

HERE = Path(__file__).parent
THEMES = sorted(path.parent.name for path in GODOT_PROJECT.glob("addons/towerforge/packs/*/pack.json"))


@pytest.fixture(params=THEMES)
def theme(request):
    return request.param


@pytest.fixture(scope="session")
def valley():
    """Not square, with two roads that join, a ramp and every kind of ground."""
    return (HERE / "valley.level").read_text()


@pytest.fixture(scope="session")
def tangle():
    """Roads that cross, double back, climb four steps at once and lie wholly on another road."""
    return """size 5x9
        theme snow
        road 0 2\ngo east 4\ngo west 1\ngo north 2\ngo west 1\ngo south 6
        road 2 3\njoin
        road 4 6\ngo west 2
        height 2 4 4\nheight 2 6 1\nheight 1 2 2\nheight 0 6 3\nheight 0 7 1
        water 0 7 1\nslot 1 4\nwave 1 normal"""


@pytest.fixture(scope="session")
def scatter():
    """A function from a theme and a seed to a 10x10 program with things strewn about it."""

    def program(theme, seed):
        chance = random.Random(seed)
        row, column = chance.randrange(7), chance.randrange(2, 8)
        lines = ["size 10x10", f"theme {theme}", f"road 0 {row}", f"go east {column}", "go south 3"]
        free = [(x, y) for x in range(10) for y in range(10) if y != row and x != column]
        forms = ["slot {} {}", "resource {} {}", "water {} {} 0", "trees {} {} 0", "rocks {} {} 0"] * 5
        lines += [form.format(*cell) for form, cell in zip(forms, chance.sample(free, 25), strict=True)]
        lines += [f"hill {chance.randrange(10)} {chance.randrange(10)} 2" for _ in range(2)]
        return "\n".join([*lines, "wave 1 normal"])

    return program


@pytest.fixture(scope="session")
def examined(valley, tangle, tmp_path_factory):
    """What `examine.gd` finds in one drawing engine, with the `folder` that holds its pictures."""
    folder = tmp_path_factory.mktemp("view")
    request = folder / "request.json"
    request.write_text(json.dumps({"valley": valley, "tangle": tangle}))
    command = [find_godot(), "--rendering-driver", "opengl3", "--audio-driver", "Dummy"]
    command += ["--resolution", "64x64", "--path", imported_project(), "-s", HERE / "examine.gd"]
    screen = Screen(prefer_hardware=False)
    try:
        environment = os.environ | screen.environment()
        done = subprocess.run(
            [*command, "--", request], capture_output=True, text=True, timeout=120, env=environment
        )
    finally:
        screen.close()
    assert done.returncode == 0 and "ERROR" not in done.stderr, done.stderr
    return json.loads(done.stdout.splitlines()[-1]) | {"folder": folder}
