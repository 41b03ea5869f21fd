from pathlib import Path

import pytest
from godot_scripts import run_script


@pytest.fixture
def call(their_project):
    """A call is a method of `Towerforge`, its argument, and optionally a `rules` text or `policy` path."""

    def run(*calls: tuple, project: Path = their_project) -> list[dict]:
        request = [
            {"method": method, "argument": argument, **dict(*more)} for method, argument, *more in calls
        ]
        return run_script(project, Path(__file__).with_name("call_addon.gd"), request)

    return run
